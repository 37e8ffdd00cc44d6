#include "measure/compare/words.h"

#include <string.h>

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

void compare_print_item(FILE *stream, const char *text, int indent) {
    enum { LINE_WIDTH = 100 };
    const size_t room = (size_t)(LINE_WIDTH - indent - 2);
    (void)fprintf(stream, "%*s- ", indent, "");
    while (strlen(text) > room) {
        const char *space = memrchr(text, ' ', room + 1);
        const size_t len = space != NULL ? (size_t)(space - text) : room;
        (void)fprintf(stream, "%.*s\n%*s", (int)len, text, indent + 2, "");
        text += len + (space != NULL);
    }
    (void)fprintf(stream, "%s\n", text);
}
