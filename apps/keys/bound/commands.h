/* The calls of cli/bound.h. */
#ifndef KEYS_BOUND_COMMANDS_H
#define KEYS_BOUND_COMMANDS_H

#include "wattle/bound.h"

bool shared_key_open(request *asked);
bool shared_key_show(json_t *fields, request *asked);
bool shared_key_bind(request *asked);
bool shared_key_advance(request *asked);

#endif
