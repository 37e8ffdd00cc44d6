/* The hashes of RFC 8554 in one lane. Each begins with I, four bytes and two bytes. */
#include "base/bytes.h"
#include "merkle/kernels/single.h"

enum { PREFIX = WT_LMS_ID_BYTES + 6 };

static void begin(wt_single *message, const wt_merkle_jobs *jobs) {
    const wt_merkle_key *key = jobs->keys[0];
    wt_single_begin(message, key, &wt_sha256, NULL);
    wt_copy(message->bytes, key->public_seed, WT_LMS_ID_BYTES);
    wt_store_be32(message->bytes + WT_LMS_ID_BYTES, jobs->address[WT_ADDRESS_LEAF][0]);
    message->bytes[PREFIX - 2] = (uint8_t)(jobs->address[WT_ADDRESS_CHAIN][0] >> 8);
    message->bytes[PREFIX - 1] = (uint8_t)jobs->address[WT_ADDRESS_CHAIN][0];
}

/* Appendix A, then Algorithm 1, step 4. */
static void walk(const wt_merkle_jobs *jobs) {
    const wt_merkle_key *key = jobs->keys[0];
    wt_single message;
    uint8_t *value = message.bytes + PREFIX + 1;
    begin(&message, jobs);
    wt_single_pad(&message, PREFIX + 1 + key->n);
    wt_single_copy(value, jobs->seeded ? key->secret_seed : jobs->from[0], key->n);
    if (jobs->seeded) {
        message.bytes[PREFIX] = WT_LMS_SEED;
        wt_single_hash(value, &message);
    }
    for (unsigned i = 0; i < jobs->steps; i++) {
        message.bytes[PREFIX] = (uint8_t)(jobs->address[WT_ADDRESS_STEP][0] + i);
        wt_single_hash(value, &message);
    }
    wt_single_copy(jobs->to[0], value, key->n);
}

static void pair(const wt_merkle_jobs *jobs) {
    const size_t n = jobs->parameters->n;
    wt_single message;
    begin(&message, jobs);
    wt_single_pad(&message, PREFIX + 2 * n);
    wt_single_copy(message.bytes + PREFIX, jobs->from[0], n);
    wt_single_copy(message.bytes + PREFIX + n, jobs->right[0], n);
    wt_single_hash(jobs->to[0], &message);
}

static void join(const wt_merkle_jobs *jobs) {
    wt_single message;
    begin(&message, jobs);
    wt_single_hash_long(jobs->to[0], &message, PREFIX, jobs->from[0], jobs->values * message.n);
}

const wt_merkle_engine wt_lms_single = {1, {walk, pair, join}, NULL};
