/* Signing with a stateful key: one reservation for all the files, and what the user should know of
 * the leaves that are left. */
#ifndef WATTLE_RESERVE_H
#define WATTLE_RESERVE_H

#include "wattle/request.h"

/* Puts the opened key in the place of the loaded public one. */
bool open_stateful_key(request *asked);

/* The same, holding a leaf for each operand. */
bool reserve_leaves(request *asked);

/* Explains WATTLE_ERR_EXHAUSTED, and returns false. */
bool refuse_exhausted(request *asked);

/* At the end, with the number of leaves that are still in a pool: tells of those that are lost,
 * and warns if few remain. */
void report_leaves(request *asked, uint64_t pooled);

#endif
