#include "base/cpu.h"

#include "api/stack/painted.h"

static wattle_hash_id hash;

static wattle_status hash_one(const wattle_options *options) {
    (void)options;
    return wattle_hash(job.output, wattle_hash_size(hash), hash, job.random, 48);
}

static wattle_status hash_two(const wattle_options *options) {
    (void)options;
    const wattle_bytes messages[] = {{job.random, 48}, {job.random, 48}};
    return wattle_hash_many(job.output, wattle_hash_size(hash), hash, messages, 2);
}

static uint8_t long_message[16 * 128];

static wattle_status hash_long(const wattle_options *options) {
    (void)options;
    return wattle_hash(job.output, wattle_hash_size(hash), hash, long_message, sizeof long_message);
}

/* Their frame is deeper than a caller's wipe. */
void sha2_schedules_in_lanes(void **state) {
    (void)state;
    const wattle_backend backend = wattle_backend_current();
    uint64_t seed = 1;
    seeded_fill(&seed, long_message, sizeof long_message);
    for (hash = WATTLE_SHA2_256; hash <= WATTLE_SHA2_512; hash++) {
        const bool special = hash == WATTLE_SHA2_256 && wt_cpu_has(WT_CPU_SHA);
        if (!special && (backend == WATTLE_BACKEND_AVX2 || backend == WATTLE_BACKEND_AVX512)) {
            run_secret(hash_long, 12 * KIB);
        }
    }
}

/* The copies of a message, and a sponge's state. SHA-2's spills are its caller's to wipe. */
void hashes(void **state) {
    (void)state;
    const wattle_hash_id ids[] = {WATTLE_SHA2_256, WATTLE_SHA2_512, WATTLE_SHAKE_256};
    uint64_t seed = 1;
    seeded_fill(&seed, job.random, sizeof job.random);
    for (size_t i = 0; i < 2 * WT_COUNT(ids); i++) {
        uint8_t unused[64];
        hash = ids[i / 2];
        run(i % 2 == 0 ? hash_one : hash_two);
        for (size_t at = 0; at + 48 <= STACK; at += 8) {
            assert_true(stack[at] != job.random[0] || memcmp(stack + at, job.random, 48) != 0);
        }
        assert_sponge_gone(unused, WT_SHAKE256, (wattle_bytes){job.random, 48}, (wattle_bytes){0},
                           0);
    }
}
