/* A bound key's counter in etcd: finding it, reading it, and replacing it. Unless they say so,
 * these calls print nothing; after a failure `error` has the cause. */
#ifndef KEYS_BOUND_COUNTER_H
#define KEYS_BOUND_COUNTER_H

#include "etcd/history.h"
#include "keys/bound/bound.h"
#include "keys/bound/record.h"

enum { COUNTER_KEY_SIZE = 128 };

typedef struct bound_key {
    const char *path;
    wattle_file_store_info share;
    etcd_client *etcd;
    char prefix[COUNTER_KEY_SIZE];      /* of the counters of all shares of this public key */
    char counter_key[COUNTER_KEY_SIZE]; /* of this share's */
    record_file record;
    bool marker_was_reset; /* in the epoch below */
    uint8_t reset_epoch[EPOCH_SIZE];
    char error[8192];
} bound_key;

/* ---- connect.c ---- */

/* Takes the endpoints from the options, the environment or the binding, in that order. The share
 * need not be bound yet. Reports a failure. counter_disconnect() follows either way. */
bool counter_connect(bound_key *key, const bound_source *source);
void counter_disconnect(bound_key *key);

/* Turns to another share of the same key. Reports a failure. */
bool counter_select(bound_key *key, const char *path, const wattle_file_store_info *share);

/* Sets `error`, and returns false. */
__attribute__((format(printf, 2, 3))) bool counter_fail(bound_key *key, const char *format, ...);

/* True for ETCD_OK; otherwise sets `error`. */
bool counter_check_etcd(bound_key *key, etcd_outcome outcome);

/* Release 0.1.0 bound keys to such clusters, and they go on signing. */
void counter_warn_of_default_token(bound_key *key);

/* ---- counter_read.c ---- */

typedef enum counter_state {
    COUNTER_READY,
    COUNTER_MISSING,
    COUNTER_DAMAGED,
    COUNTER_NEWER,
    COUNTER_BEHIND,
    COUNTER_RESTORED
} counter_state;

/* The counter at one moment. */
typedef struct counter_reading {
    counter_state state;
    bool has_value;
    counter value;    /* as it is stored, whatever the state */
    int64_t modified; /* the revision of its last write; zero if it is missing */
    etcd_position now;
} counter_reading;

/* Reads the record, the counter and etcd's Raft log. False if one of them cannot be read. */
bool counter_read(counter_reading *seen, bound_key *key);

/* Reads the marker of the counter's epoch. If that shows a restore, so do later readings. */
bool counter_read_marker(etcd_marker *marker, bound_key *key, const counter *value, uint64_t term);
void counter_set_marker(bound_key *key, const counter *value, uint64_t term, bool patient);

/* A write that waited for etcd to come back could have met a restored counter that matches. Sets
 * `same_log` if the Raft log has gone on since `seen`; otherwise another reading decides. */
bool counter_confirm(bool *same_log, etcd_position *now, bound_key *key,
                     const counter_reading *seen, const etcd_header *written);

/* True if the counter is ready; otherwise names the cause and the remedy. */
bool counter_check_ready(bound_key *key, const counter_reading *seen);

/* ---- counter_write.c ---- */

typedef enum swap_outcome {
    SWAP_DONE,
    SWAP_CONFLICT, /* someone else was first */
    SWAP_UNKNOWN,
    SWAP_FAILED
} swap_outcome;

/* Compare-and-swap: stores `value` unless the counter has changed since it was seen. Creating a
 * counter fails if another share's has some of its leaves. `written` may be NULL. */
swap_outcome counter_swap(etcd_header *written, bound_key *key, const counter_reading *seen,
                          const counter *value);

/* Fails if another share's counter has any of these leaves, as of *revision. */
bool counter_check_overlap(int64_t *revision, bound_key *key, const wattle_count *first,
                           const wattle_count *end);

/* Bounds the attempts at one change to the counter. */
typedef struct retries {
    int64_t deadline_ms;
    unsigned count;
} retries;

retries retries_begin(const bound_key *key);

/* After SWAP_CONFLICT or SWAP_UNKNOWN, pauses for a random while. Fails when the time is up. */
bool retries_go_on(retries *tries, bound_key *key, swap_outcome last);

#endif
