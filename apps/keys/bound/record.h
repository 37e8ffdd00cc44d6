/* The signer's record: how far this account has leased a bound key's leaves. It outlives whatever
 * happens to etcd. After a failure `error` has the cause. */
#ifndef KEYS_BOUND_RECORD_H
#define KEYS_BOUND_RECORD_H

#include "keys/bound/formats.h"

#include <limits.h>

typedef struct record_file {
    char folder[PATH_MAX]; /* empty if there is no home directory */
    char name[2 * SHARE_ID_SIZE + 1];
    signer_record highest; /* of all that was read or written; at first, the share's first leaf */
    char error[PATH_MAX + 256];
} record_file;

void record_locate(record_file *file, const wattle_file_store_info *share);

/* Brings `highest` up to date. A missing record is that of a new signer. */
bool record_read(record_file *file);

/* Makes sure that it can be written, so that no lease is lost for that. */
bool record_prepare(record_file *file);

/* Durably raises it to the counter's next leaf, unless another process has taken it further. */
bool record_raise(record_file *file, const counter *leased);

#endif
