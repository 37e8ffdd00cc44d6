#ifndef LEDGER_COMMANDS_H
#define LEDGER_COMMANDS_H

#include "ledger/commands/session.h"

extern const app_command init_command;
extern const app_command address_command;
extern const app_command send_command;
extern const app_command rekey_command;
extern const app_command seal_command;
extern const app_command status_command;
extern const app_command balances_command;
extern const app_command blocks_command;
extern const app_command transactions_command;
extern const app_command export_command;
extern const app_command import_command;
extern const app_command replay_command;

/* Prints the open ledger's rules and head, as `status` does. */
bool show_status(session *asked);

#endif
