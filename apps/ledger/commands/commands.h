#ifndef LEDGER_COMMANDS_H
#define LEDGER_COMMANDS_H

#include "ledger/commands/invocation.h"

extern const ledger_command init_command;
extern const ledger_command address_command;
extern const ledger_command send_command;
extern const ledger_command rekey_command;
extern const ledger_command seal_command;
extern const ledger_command status_command;
extern const ledger_command balances_command;
extern const ledger_command blocks_command;
extern const ledger_command transactions_command;
extern const ledger_command export_command;
extern const ledger_command import_command;
extern const ledger_command replay_command;
extern const ledger_command study_command;

#endif
