/* What the schemes do to the stack: how much they use, and that no secret stays on it. */
#ifndef TESTS_API_STACK_PAINTED_H
#define TESTS_API_STACK_PAINTED_H

#include "support/stack.h"

#include "hash/sponge.h"

#include <string.h>

typedef struct scheme_job {
    wattle_scheme scheme;
    wattle_scheme_info info;
    const wattle_key *key;
    wattle_pool *pool;
    uint8_t random[80];
    uint8_t public_key[2592];
    uint8_t secret_key[4896];
    uint8_t output[4627];
    uint8_t shared[32];
    wattle_status (*call)(const wattle_options *);
    const uint8_t *top;
} scheme_job;

extern scheme_job job;

wattle_status keygen(const wattle_options *options);
wattle_status encap(const wattle_options *options);
wattle_status decap(const wattle_options *options);
wattle_status sign(const wattle_options *options);
wattle_status verify(const wattle_options *options);
wattle_status import_secret(const wattle_options *options);

/* Returns the bytes of stack that the call used. */
size_t run(wattle_status (*call)(const wattle_options *));

/* `most` is the documented limit, which holds where the wipe is 4 KiB deep. */
void run_secret(wattle_status (*call)(const wattle_options *), size_t most);

/* A word of small coefficients could be there by chance, so this looks for the last 32 bytes. */
void assert_end_gone(const void *array, size_t size);

/* The final state of a sponge gives away its output and, run backwards, its input. The first
 * `public_len` bytes of it are no secret. */
void assert_sponge_gone(uint8_t *output, wt_sponge_kind kind, wattle_bytes first,
                        wattle_bytes second, size_t public_len);

void begin(wattle_key *keys[2], wattle_scheme scheme, size_t most);

/* The tests, by family. */
void ml_kem(void **state);
void kyber(void **state);
void key_exchange(void **state);
void ml_dsa(void **state);
void ml_dsa_in_little_memory(void **state);
void ml_dsa_pools(void **state);
void falcon(void **state);
void the_ntru_solver_leaves_one_stack_for_all_keys(void **state);
void haetae(void **state);
void hawk(void **state);
void hashes(void **state);
void sha2_schedules_in_lanes(void **state);

#endif
