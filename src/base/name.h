/* The names of schemes: reading them as people type them, and putting them together. */
#ifndef WT_BASE_NAME_H
#define WT_BASE_NAME_H

#include "base/compiler.h"

/* Equal but for ASCII letter case and the separators - _ / . and space. */
bool wt_same_name(const char *a, const char *b);

/* If *name begins with `word` in that sense, moves it past the word. */
bool wt_take_name(const char **name, const char *word);

/* Putting a scheme's name together, in a zeroed buffer that is known to be large enough. Each call
 * returns the new end. */
WT_INLINE char *wt_put_text(char *end, const char *text) {
    while (*text != '\0') {
        *end++ = *text++;
    }
    return end;
}

/* `before`, then a number from 1 to 68: that far, 26/256 serves as a tenth. */
WT_INLINE char *wt_put_number(char *end, const char *before, unsigned number) {
    end = wt_put_text(end, before);
    const unsigned tens = number * 26 >> 8;
    if (tens > 0) {
        *end++ = (char)('0' + tens);
    }
    *end++ = (char)('0' + number - 10 * tens);
    return end;
}

#endif
