#include "measure/compare/words.h"

#include <stdio.h>

figure_text compare_count(double number) {
    figure_text words = {"-"};
    char digits[28];
    const int len = snprintf(digits, sizeof digits, number < 9.5 ? "%.2g" : "%.0f", number);
    if (number <= 0 || len >= (int)sizeof digits) {
        return words;
    }
    char *at = words.text;
    for (int i = 0; i < len; i++) {
        if (number >= 9.5 && i > 0 && (len - i) % 3 == 0) {
            *at++ = ',';
        }
        *at++ = digits[i];
    }
    *at = '\0';
    return words;
}
