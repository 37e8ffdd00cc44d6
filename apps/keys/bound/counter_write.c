/* Replacing the counter. */
#include "keys/bound/counter.h"

#include <inttypes.h>
#include <openssl/rand.h>
#include <string.h>
#include <time.h>

enum { FIRST_PAUSE_US = 2000, MOST_DOUBLINGS = 7 };

static bool check_other(bound_key *key, const etcd_item *item, const wattle_count *first,
                        const wattle_count *end) {
    const char *name = item->key.data;
    counter other;
    if (strcmp(name, key->counter_key) == 0) {
        return true;
    }
    if (counter_decode(&other, item->value.data, item->value.len) != STORED_INTACT) {
        return counter_fail(key, "cannot tell which leaves the counter %s in etcd has", name);
    }
    const count_text other_first = count_to_text(&other.first);
    const count_text other_end = count_to_text(&other.end);
    return wattle_count_compare(&other.end, first) <= 0 ||
           wattle_count_compare(end, &other.first) <= 0 ||
           counter_fail(key,
                        "leaves %s up to %s of this key are bound already, to %s in etcd; an old "
                        "copy of the key file is in use, and must not sign",
                        other_first.digits, other_end.digits, name);
}

bool counter_check_overlap(int64_t *revision, bound_key *key, const wattle_count *first,
                           const wattle_count *end) {
    const etcd_query all = {.keys = {.key = etcd_text(key->prefix), .prefix = true}};
    etcd_reply reply;
    bool ok = counter_check_etcd(key, etcd_range(key->etcd, &reply, &all));
    for (size_t i = 0; ok && i < reply.item_count; i++) {
        ok = check_other(key, &reply.items[i], first, end);
    }
    *revision = reply.header.revision;
    etcd_reply_free(&reply);
    return ok;
}

/* Revisions repeat after a restore, so the value is compared too. */
static bool add_condition(etcd_comparison *condition, uint8_t old_bytes[COUNTER_SIZE],
                          bound_key *key, const counter_reading *seen) {
    if (seen->has_value) {
        *condition = (etcd_comparison){.key = etcd_text(key->counter_key),
                                       .target = ETCD_VALUE,
                                       .value = {old_bytes, COUNTER_SIZE}};
        return counter_encode(old_bytes, &seen->value) ||
               counter_fail(key, "cannot hash a counter");
    }
    int64_t revision = 0;
    const bool ok = counter_check_overlap(&revision, key, &key->share.first, &key->share.end);
    *condition = (etcd_comparison){.key = etcd_text(key->prefix),
                                   .target = ETCD_ALL_CREATED,
                                   .relation = ETCD_LESS,
                                   .number = revision + 1};
    return ok;
}

swap_outcome counter_swap(etcd_header *written, bound_key *key, const counter_reading *seen,
                          const counter *value) {
    const wattle_bytes name = etcd_text(key->counter_key);
    etcd_comparison when[2] = {{.key = name, .target = ETCD_MODIFIED, .number = seen->modified}};
    uint8_t old_bytes[COUNTER_SIZE];
    uint8_t bytes[COUNTER_SIZE];
    counter stamped = *value;
    /* A halted counter goes on naming the cluster that it came from. */
    if (value->halt == HALT_NONE) {
        stamped.written_after = seen->now;
    }
    if (!add_condition(&when[1], old_bytes, key, seen) ||
        !(counter_encode(bytes, &stamped) || counter_fail(key, "cannot hash a counter"))) {
        return SWAP_FAILED;
    }
    const etcd_operation put = {ETCD_PUT, {.key = name}, {bytes, sizeof bytes}};
    etcd_reply reply;
    const etcd_outcome outcome = etcd_transact(
        key->etcd, &reply,
        &(etcd_transaction){.when = when, .when_count = 2, .then = &put, .then_count = 1});
    const bool succeeded = reply.succeeded;
    if (written != NULL) {
        *written = reply.header;
    }
    etcd_reply_free(&reply);
    if (counter_check_etcd(key, outcome)) {
        return succeeded ? SWAP_DONE : SWAP_CONFLICT;
    }
    return outcome == ETCD_UNKNOWN ? SWAP_UNKNOWN : SWAP_FAILED;
}

retries retries_begin(const bound_key *key) {
    return (retries){.deadline_ms = etcd_clock_ms() + etcd_timeout_ms(key->etcd)};
}

bool retries_go_on(retries *tries, bound_key *key, swap_outcome last) {
    if (last == SWAP_FAILED) {
        return false;
    }
    if (etcd_clock_ms() >= tries->deadline_ms) {
        return last == SWAP_CONFLICT &&
               counter_fail(key,
                            "other signers were first at the counter for %" PRId64
                            " s; take longer leases, as with --lines --pool",
                            etcd_timeout_ms(key->etcd) / 1000);
    }
    const unsigned doublings = tries->count < MOST_DOUBLINGS ? tries->count++ : MOST_DOUBLINGS;
    uint32_t random = 0;
    (void)RAND_bytes((uint8_t *)&random, sizeof random);
    const uint32_t pause_us = random % ((uint32_t)FIRST_PAUSE_US << doublings);
    (void)nanosleep(&(struct timespec){.tv_nsec = (long)pause_us * 1000}, NULL);
    return true;
}
