/* A bound key's counter in etcd: finding it, judging whether it can be trusted, and replacing it.
 * Apart from connecting, these calls print nothing; after a failure `error` has the cause. */
#ifndef KEYS_BOUND_SHARED_H
#define KEYS_BOUND_SHARED_H

#include "etcd/client.h"
#include "keys/bound/record.h"
#include "wattle/request.h"

enum { COUNTER_KEY_SIZE = 128 };

typedef struct shared_key {
    const char *path;
    wattle_file_store_info share;
    etcd_client *etcd;
    char prefix[COUNTER_KEY_SIZE];      /* of the counters of all shares of this public key */
    char counter_key[COUNTER_KEY_SIZE]; /* of this share's */
    record_file record;
    char error[8192];
} shared_key;

/* Takes the endpoints from the options, the environment or the binding, in that order. The share
 * need not be bound yet. Reports a failure. shared_disconnect() follows either way. */
bool shared_connect(shared_key *key, const request *asked, const char *path);
void shared_disconnect(shared_key *key);

/* Turns to another share of the same key. */
bool shared_adopt(shared_key *key, const char *path, const wattle_file_store_info *share);

/* Set `error`, and return false. */
__attribute__((format(printf, 2, 3))) bool shared_fail(shared_key *key, const char *format, ...);
bool shared_fail_in_etcd(shared_key *key);

typedef enum counter_state {
    COUNTER_READY,
    COUNTER_MISSING,
    COUNTER_DAMAGED,
    COUNTER_NEWER,
    COUNTER_BEHIND,
    COUNTER_RESTORED
} counter_state;

/* The counter at one moment. */
typedef struct sighting {
    counter_state state;
    bool has_value;
    counter value;    /* as it is stored, whatever the state */
    int64_t modified; /* the revision of its last write; zero if it is missing */
    log_mark now;
} sighting;

/* Reads the record, the counter and etcd's log. False if one of them cannot be read. */
bool shared_look(sighting *seen, shared_key *key);

/* True if the counter is ready; otherwise names the cause and the remedy. */
bool shared_check_ready(shared_key *key, const sighting *seen);

typedef enum swap_outcome {
    SWAP_DONE,
    SWAP_CONFLICT, /* someone else was first */
    SWAP_UNKNOWN,
    SWAP_FAILED
} swap_outcome;

/* Compare-and-swap: stores `value` unless the counter has changed since it was seen. Creating a
 * counter fails if another share's has some of its leaves. `written` may be NULL. */
swap_outcome shared_swap(etcd_header *written, shared_key *key, const sighting *seen,
                         const counter *value);

/* A write that waited for etcd to come back could have met a restored counter that matches. Sets
 * `same_log` if it did not; otherwise another look decides. */
bool shared_confirm(bool *same_log, shared_key *key, const sighting *seen,
                    const etcd_header *written);

/* Fails if another share's counter has any of these leaves, as of *revision. */
bool shared_check_overlap(int64_t *revision, shared_key *key, const wattle_count *first,
                          const wattle_count *end);

/* Bounds the rounds of one change to the counter. */
typedef struct contest {
    int64_t deadline_ms;
    unsigned rounds;
} contest;

contest contest_begin(const shared_key *key);

/* After SWAP_CONFLICT or SWAP_UNKNOWN, pauses for a random while. Fails when the time is up. */
bool contest_goes_on(contest *rounds, shared_key *key, swap_outcome last);

#endif
