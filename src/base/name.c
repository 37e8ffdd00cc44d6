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
