/* Each command, with its help, is defined beside its code. */
#ifndef WATTLE_COMMANDS_H
#define WATTLE_COMMANDS_H

#include "wattle/request.h"

extern const command list_command;
extern const command keygen_command;
extern const command sign_command;
extern const command verify_command;
extern const command encap_command;
extern const command decap_command;
extern const command key_show_command;
extern const command key_public_command;
extern const command key_convert_command;
extern const command key_split_command;
extern const command key_bind_command;
extern const command key_advance_command;

#endif
