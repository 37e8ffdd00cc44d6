/* Hashing secret input: one stream, pieces and lanes. */
#include "base/cpu.h"
#include "hash/aes.h"
#include "hash/lanes.h"
#include "hash/many.h"
#include "taint.h"

enum { MESSAGES = 19, LONGEST = 1200 };

static uint8_t secret[LONGEST];
static uint8_t digests[MESSAGES * WATTLE_MAX_DIGEST_SIZE];

static void require_secret_digests(size_t count, size_t size) {
    for (size_t i = 0; i < count; i++) {
        require(taint_is_secret(digests + i * size, size));
    }
    wt_fill(digests, 0, sizeof digests);
}

static void mark_messages(wattle_bytes messages[MESSAGES]) {
    wt_classify(secret, sizeof secret);
    for (size_t i = 0; i < MESSAGES; i++) {
        messages[i] = (wattle_bytes){secret + i, 1 + 59 * i};
    }
}

TAINT_CASE(hashes) {
    wattle_bytes messages[MESSAGES];
    mark_messages(messages);
    for (wattle_hash_id hash = WATTLE_SHA2_256; hash <= WATTLE_SHAKE_256; hash++) {
        const size_t size = wattle_hash_size(hash);
        wattle_hasher hasher;
        require_ok(wattle_hash(digests, size, hash, secret, sizeof secret));
        require_secret_digests(1, size);
        require_ok(wattle_hasher_begin(&hasher, hash));
        require_ok(wattle_hasher_update(&hasher, secret, 7));
        require_ok(wattle_hasher_update(&hasher, secret, 300));
        require_ok(wattle_hasher_finish(&hasher, digests, size));
        require_secret_digests(1, size);
        require_ok(wattle_hash_many(digests, size, hash, messages, MESSAGES));
        require_secret_digests(MESSAGES, size);
    }
}

/* Enough sponges for the widest kernel, and some for the others. */
TAINT_CASE(fans) {
    wt_fan fan = {WT_SHAKE256,
                  secret,
                  64,
                  2,
                  .nonce_step = 1,
                  .count = MESSAGES,
                  .output = wt_output_bytes(digests, 64),
                  .stride = 64};
    wt_lanes lanes;
    wt_classify(secret, sizeof secret);
    wt_lanes_begin(&lanes);
    wt_lanes_add_fan(&lanes, &fan);
    wt_lanes_wait_fan(&lanes, &fan);
    wt_lanes_end(&lanes);
    require_secret_digests(MESSAGES, 64);
}

TAINT_CASE(sha256_without_its_instructions) {
    wattle_bytes messages[MESSAGES];
    mark_messages(messages);
    const unsigned hidden_before = wt_cpu_has(WT_CPU_VBMI) ? 0 : WT_CPU_VBMI;
    wt_cpu_hide(hidden_before | WT_CPU_SHA);
    wt_sha2_hash(digests, 32, &wt_sha256, secret, sizeof secret);
    require_secret_digests(1, 32);
    wt_sha2_many(digests, 32, &wt_sha256, messages, MESSAGES);
    require_secret_digests(MESSAGES, 32);
    wt_cpu_hide(hidden_before);
}

TAINT_CASE(aes) {
    const wt_aes_kernels *kernels = wt_aes_current();
    wt_aes_key key;
    wt_classify(secret, sizeof secret);
    kernels->expand(&key, secret);
    kernels->stream(digests, 7, &key, 1, 0);
    require_secret_digests((size_t)7 * 4, WT_AES_BLOCK);
}
