/* Whole amounts, as people type them and spreadsheets show them. */
#ifndef LEDGER_AMOUNT_H
#define LEDGER_AMOUNT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct amount_fault {
    char text[256]; /* "the amount '1.5' has a fraction, ..." */
} amount_fault;

/* Takes 1234567, 1,234,567, 1.234.567,00 and the like, but nothing that reads differently in
 * different countries, as 1,234 does. It reports nothing, and `fault` may be NULL. */
bool amount_parse(uint64_t *amount, amount_fault *fault, const char *text);

/* Whether a person could take the text for money, as with "$5.50" or "-3", but not a date. */
bool amount_is_resembled_by(const char *text);

typedef enum amount_comma {
    COMMA_SEPARATES,
    COMMA_MAY_GROUP,     /* "1" and "500" */
    COMMA_MAY_BE_DECIMAL /* "12" and "50" */
} amount_comma;

/* What an unquoted comma between these two cells may have been meant as. */
amount_comma amount_comma_between(const char *text, const char *next);

#endif
