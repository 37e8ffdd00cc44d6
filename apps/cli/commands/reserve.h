/* Signing with a stateful key: one reservation for all the files, and what the user should know of
 * the leaves that are left. */
#ifndef CLI_COMMANDS_RESERVE_H
#define CLI_COMMANDS_RESERVE_H

#include "cli/request.h"

/* Puts the opened key in the place of the loaded public one, holding a leaf for each operand. */
bool reserve_leaves(request *asked);

void warn_near_end(request *asked);

#endif
