/* The calls of cli/bound.h. */
#ifndef CLUSTER_KEYS_COMMANDS_H
#define CLUSTER_KEYS_COMMANDS_H

#include "cli/bound.h"

bool shared_key_open(request *asked);
bool shared_key_show(json_t *fields, request *asked);
bool shared_key_bind(request *asked);
bool shared_key_advance(request *asked);

#endif
