/* Moving a key's next leaves to a new file: what `key split` and `key bind` share. */
#ifndef WATTLE_KEY_SPLIT_H
#define WATTLE_KEY_SPLIT_H

#include "wattle/request.h"

/* Checks -o, loads the key, reads --count, and begins the request's store. */
bool split_begin(wattle_count *count, request *asked);

/* key_store_check() for the call that moves them. */
bool split_check(request *asked, const wattle_count *count, wattle_status status);

#endif
