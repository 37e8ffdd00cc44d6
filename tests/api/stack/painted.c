#include "base/secret.h"

#include "api/stack/painted.h"

scheme_job job;

wattle_status keygen(const wattle_options *options) {
    return wattle_key_generate_raw(job.public_key, sizeof job.public_key, job.secret_key,
                                   sizeof job.secret_key, job.scheme, options);
}

wattle_status encap(const wattle_options *options) {
    return wattle_encap(job.output, sizeof job.output, job.shared, 32, job.key, options);
}

wattle_status decap(const wattle_options *options) {
    (void)options;
    return wattle_decap(job.shared, 32, job.key, job.output, job.info.ciphertext_size, NULL);
}

wattle_status sign(const wattle_options *options) {
    size_t len = 0;
    return wattle_sign(job.output, sizeof job.output, &len, job.key, "", 0, options);
}

wattle_status verify(const wattle_options *options) {
    return wattle_verify(job.key, job.output, job.info.signature_size, "", 0, options);
}

wattle_status import_secret(const wattle_options *options) {
    (void)options;
    wattle_key *key = NULL;
    const wattle_status status = wattle_key_import(&key, job.scheme, WATTLE_KEY_SECRET,
                                                   job.secret_key, job.info.secret_key_size);
    wattle_key_free(key);
    return status;
}

static wattle_status call_with_options(void) {
    wattle_bytes random = {job.random, sizeof job.random};
    const wattle_options options = {
        .flags = WATTLE_ALLOW_BROKEN, .random = fixed_random, .random_state = &random};
    job.top = (const uint8_t *)&options;
    return job.call(&options);
}

/* A wipe that stops short leaves the deepest kernel's spills, whatever secret they are part of.
 * Counts and addresses are below 2^48, and a few other words may be stack guards. */
static void assert_bottom_wiped(const uint8_t *lowest) {
    const uint8_t *bottom = stack + (lowest - stack) / 8 * 8;
    size_t large = 0;
    for (const uint8_t *at = bottom; at < bottom + 2 * KIB; at += 8) {
        int64_t word = 0;
        memcpy(&word, at, sizeof word);
        large += word >> 48 != 0 && word >> 48 != -1 && !(at[6] == PAINT && at[7] == PAINT);
    }
    assert_in_range(large, 0, 4);
}

size_t run(wattle_status (*call)(const wattle_options *)) {
    job.call = call;
    stack_run(call_with_options);
    return (size_t)(job.top - stack_low);
}

void run_secret(wattle_status (*call)(const wattle_options *), size_t most) {
    const size_t used = run(call);
    assert_in_range(used, KIB, most + WT_WIPED_STACK - 4 * KIB);
    assert_bottom_wiped(job.top - used);
}

void assert_end_gone(const void *array, size_t size) {
    for (size_t at = 0; at < STACK; at += 32) {
        assert_false(stack[at] != PAINT &&
                     memcmp(stack + at, (const uint8_t *)array + size - 32, 32) == 0);
    }
}

void assert_sponge_gone(uint8_t *output, wt_sponge_kind kind, wattle_bytes first,
                        wattle_bytes second, size_t public_len) {
    wt_sponge sponge;
    wt_sponge_begin(&sponge, kind);
    wt_sponge_absorb(&sponge, first.data, first.len);
    wt_sponge_absorb(&sponge, second.data, second.len);
    wt_sponge_squeeze(&sponge, output, 64);
    assert_false(on_stack(sponge.state + public_len, sizeof sponge.state - public_len));
}

void begin(wattle_key *keys[2], wattle_scheme scheme, size_t most) {
    uint64_t seed = scheme;
    job.scheme = scheme;
    job.info = scheme_info(scheme);
    seeded_fill(&seed, job.random, sizeof job.random);
    run_secret(keygen, most);
    assert_false(on_stack(job.random, sizeof job.random));
    assert_ok(wattle_key_import(&keys[0], scheme, WATTLE_KEY_SEED, job.random, job.info.seed_size));
    assert_ok(wattle_key_prepare(&keys[1], keys[0]));
}
