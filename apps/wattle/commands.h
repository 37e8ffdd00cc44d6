/* Each command, with its help, is defined beside its code. */
#ifndef WATTLE_COMMANDS_H
#define WATTLE_COMMANDS_H

#include "wattle/request.h"

extern const app_command list_command;
extern const app_command keygen_command;
extern const app_command sign_command;
extern const app_command verify_command;
extern const app_command mu_command;
extern const app_command encap_command;
extern const app_command decap_command;
extern const app_command encrypt_command;
extern const app_command decrypt_command;
extern const app_command key_show_command;
extern const app_command key_public_command;
extern const app_command key_convert_command;
extern const app_command key_split_command;
extern const app_command key_adopt_command;
extern const app_command key_log_command;
extern const app_command key_bind_command;
extern const app_command key_advance_command;

#endif
