#include "measure/compare/words.h"

#include <stdio.h>

compare_words compare_time(double ns) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    compare_words words = {"-"};
    size_t unit = 0;
    for (; ns >= 999.5 && unit < 3; unit++) {
        ns /= 1000;
    }
    if (ns > 0) {
        const int decimals = (ns < 9.995) + (ns < 99.95);
        (void)snprintf(words.text, sizeof words.text, "%.*f %s", decimals, ns, units[unit]);
    }
    return words;
}

compare_words compare_count(double number) {
    compare_words words = {"-"};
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
