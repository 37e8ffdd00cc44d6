#ifndef LEDGER_STATUS_H
#define LEDGER_STATUS_H

#include "ledger/commands/invocation.h"

/* Prints the open ledger's rules and head. */
bool show_status(invocation *asked);

#endif
