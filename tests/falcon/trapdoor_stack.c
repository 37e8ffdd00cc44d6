/* How much stack the trapdoor's calls use, and that they leave no secret on it. Each runs in a
 * thread on a painted stack. */
#include "fourier_model.h"
#include "signing_kernels.h"
#include "support/stack.h"

#include <string.h>

static model_key key;
static wt_falcon_sampler sampler;
static uint16_t point[MAX_N];
static int16_t s2[MAX_N];
static const uint8_t seed[48] = {1};

static wattle_status expand(void) {
    return wt_falcon_expand(key.expanded, &key.basis) == WT_FALCON_SOUND ? WATTLE_OK
                                                                         : WATTLE_ERR_ARGUMENT;
}

static wattle_status sample(void) {
    wt_falcon_sampler_begin(&sampler, seed, sizeof seed);
    wt_falcon_sample(s2, &sampler, key.basis.logn, key.expanded, point);
    return WATTLE_OK;
}

/* The kernels alone, which wipe nothing. */
static wattle_status leave_secrets(void) {
    static WT_ALIGNED double work[WT_FALCON_SAMPLING_WORK(WT_FALCON_MAX_LOGN)];
    return kernels->expand(key.expanded, &key.basis) == WT_FALCON_SOUND &&
                   kernels->attempt(s2, work, &sampler, key.basis.logn, key.expanded, point,
                                    1 << 29)
               ? WATTLE_OK
               : WATTLE_ERR_ARGUMENT;
}

typedef struct traces {
    size_t depth;
    size_t numbers; /* words that look like a computed double, or are from the sampler's key */
} traces;

static traces run(stack_job *call) {
    traces found = {stack_run(call), 0};
    for (const uint8_t *at = stack; at + 8 <= stack_top; at += 8) {
        double value;
        memcpy(&value, at, sizeof value);
        found.numbers += fabs(value) > 0x1p-30 && fabs(value) < 0x1p40;
        for (size_t i = 0; i < WT_COUNT(sampler.key); i++) {
            found.numbers += memcmp(at, &sampler.key[i], 4) == 0;
        }
    }
    return found;
}

static void assert_clean_within(stack_job *call, size_t kibibytes) {
    const traces found = run(call);
    assert_in_range(found.depth, KIB, kibibytes * KIB);
    assert_int_equal(found.numbers, 0);
}

static void calls_are_bounded_and_wipe(void **state) {
    (void)state;
    uint64_t points = 1;
    random_point(point, &points);
    for (unsigned logn = 9; logn <= 10; logn++) {
        make_model_key(&key, logn, 0);
        wt_falcon_sampler_begin(&sampler, seed, sizeof seed);
        const traces unwiped = run(leave_secrets);
        assert_true(unwiped.numbers > 0);
        assert_in_range(unwiped.depth, KIB, WT_FALCON_KERNEL_STACK);
        assert_clean_within(expand, 9);
        assert_clean_within(sample, 25);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(calls_are_bounded_and_wipe)};
    return run_on_each_kernel_table(tests);
}
