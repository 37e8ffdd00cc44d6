/* Putting a scheme's name together, in a zeroed buffer that is known to be large enough. Each call
 * returns the new end. */
#ifndef WT_SCHEMES_NAME_WRITER_H
#define WT_SCHEMES_NAME_WRITER_H

#include "base/compiler.h"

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
