/* The text of a file that a spreadsheet or an editor has saved. */
#ifndef LEDGER_UNICODE_H
#define LEDGER_UNICODE_H

#include "ledger/chain/list.h"

/* Fills an empty list with UTF-8 that has no byte-order mark and no zero byte, whose lines all end
 * in '\n', and which a zero byte follows. Reads UTF-8, UTF-16, UTF-32 and else Windows-1252. */
bool unicode_decode(ledger_list *text, wattle_bytes contents, const char *name);

/* Cuts all kinds of space, and invisible characters, off both ends. */
wattle_bytes unicode_trim(wattle_bytes text);

#endif
