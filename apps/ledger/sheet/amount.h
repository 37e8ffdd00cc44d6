/* Whole amounts, as people type them and spreadsheets show them. */
#ifndef LEDGER_AMOUNT_H
#define LEDGER_AMOUNT_H

#include <stdbool.h>
#include <stdint.h>

/* Takes 1234567, 1,234,567, 1.234.567,00 and the like, but nothing that reads differently in
 * different countries, as 1,234 does. NULL, or else what is wrong with it. */
const char *amount_parse(uint64_t *amount, const char *text);

/* Whether a comma between the two would set off thousands, as in "1" and "500" or "500.00". */
bool amount_may_continue(const char *text, const char *next);

#endif
