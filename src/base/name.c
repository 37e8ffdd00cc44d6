#include "base/name.h"

/* The next significant character, in upper case; zero at the end. */
static int next_character(const char **text) {
    int c = 0;
    do {
        c = (unsigned char)*(*text)++;
    } while (c == '-' || c == '_' || c == '/' || c == '.' || c == ' ');
    return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

bool wt_same_name(const char *a, const char *b) {
    for (;;) {
        const int c = next_character(&a);
        if (c != next_character(&b)) {
            return false;
        }
        if (c == 0) {
            return true;
        }
    }
}

bool wt_take_name(const char **name, const char *word) {
    const char *rest = *name;
    for (int c = next_character(&word); c != 0; c = next_character(&word)) {
        if (c != next_character(&rest)) {
            return false;
        }
    }
    *name = rest;
    return true;
}
