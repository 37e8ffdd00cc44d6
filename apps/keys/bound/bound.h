/* Stateful keys that count their leaves in etcd. docs/shared-keys.md describes them. A call that
 * returns false has told the user why. */
#ifndef KEYS_BOUND_BOUND_H
#define KEYS_BOUND_BOUND_H

#include "keys/stateful.h"
#include "kit/etcd_options.h"

#include <jansson.h>

/* A key file, and where etcd is if not where the file says. */
typedef struct bound_source {
    const char *path;
    const wattle_file_store_info *share;
    etcd_options etcd;
} bound_source;

/* Opens a bound key for signing. `store` must outlive it. */
bool bound_key_open(wattle_key **key, key_store *store, const bound_source *source);

/* Brings the fields of `key show` up to date, and changes nothing else. False if the key could not
 * sign now. */
bool bound_key_show(json_t *fields, const bound_source *source);

/* Moves the parent's next `count` leaves to etcd, and writes the bound key to `path`. */
bool bound_key_create(const char *path, key_store *store, const bound_source *parent,
                      const wattle_count *count);

/* Lets the counter go on from `leaf`, or from where it is if that is higher. */
bool bound_key_advance(const bound_source *source, const wattle_count *leaf);

#endif
