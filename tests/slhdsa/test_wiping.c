/* SK.seed, SK.prf and the hedge are gone from the stack when a call returns. */
#include "slhdsa/fixtures.h"
#include "support/stack.h"

#include "schemes/slhdsa/slhdsa.h"

static struct {
    wattle_scheme scheme;
    uint8_t seed[96];
    uint8_t hedge[32];
    wattle_key *key, *prepared;
} job;

static wattle_status generate(void) {
    wattle_key_free(job.key);
    return wattle_key_import(&job.key, job.scheme, WATTLE_KEY_SEED, job.seed,
                             (size_t)3 * wt_slh_params_of(job.scheme)->n);
}

static wattle_status prepare(void) {
    wattle_key_free(job.prepared);
    return wattle_key_prepare(&job.prepared, job.key);
}

static wattle_status sign(void) {
    static uint8_t signature[LARGEST_SIGNATURE];
    wattle_bytes hedge = {job.hedge, sizeof job.hedge};
    const wattle_options options = {.random = fixed_random, .random_state = &hedge};
    size_t len = 0;
    return wattle_sign(signature, sizeof signature, &len, job.prepared, "", 0, &options);
}

/* A stream stops here, with no deeper work to write over what is left. */
static wattle_status begin_prf_msg(void) {
    static wt_slh_hash hash;
    wt_slh_prf_msg_begin(&hash, wt_slh_params_of(job.scheme), job.seed, job.hedge);
    return WATTLE_OK;
}

static void assert_nothing_left(stack_job *call) {
    const size_t n = wt_slh_params_of(job.scheme)->n;
    stack_run(call);
    uint8_t padded[2][32];
    for (size_t i = 0; i < n; i++) {
        padded[0][i] = job.seed[n + i] ^ 0x36;
        padded[1][i] = job.seed[n + i] ^ 0x5c;
    }
    const uint8_t *const secrets[] = {job.seed, job.seed + n, job.hedge, padded[0], padded[1]};
    for (size_t i = 0; frames_are_real && i < WT_COUNT(secrets); i++) {
        assert_false(on_stack(secrets[i], n) || on_stack_in_any_lanes(secrets[i], n));
    }
}

static void no_call_leaves_a_secret(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t set = 0; set < WT_COUNT(quick_sets); set++) {
        job.scheme = quick_sets[set];
        seeded_fill(&seed, job.seed, sizeof job.seed);
        seeded_fill(&seed, job.hedge, sizeof job.hedge);
        assert_nothing_left(generate);
        assert_nothing_left(prepare);
        assert_nothing_left(sign);
        assert_nothing_left(begin_prf_msg);
    }
    wattle_key_free(job.key);
    wattle_key_free(job.prepared);
    job.key = job.prepared = NULL;
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_call_leaves_a_secret)};
    return run_on_each_backend(tests);
}
