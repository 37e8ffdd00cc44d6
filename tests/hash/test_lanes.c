/* The lane scheduler gives what one sponge at a time gives, whatever shares the lanes. */
#include "support/support.h"

#include "hash/lanes.h"
#include "support/stack.h"

#include <string.h>

enum { MAX_JOBS = 12, MAX_FANS = 3, MAX_SPONGES = 19, MAX_BYTES = 700 };

/* FIPS 202, Algorithms 5 and 6. */
static void round_constants_follow_their_definition(void **state) {
    (void)state;
    unsigned shift_register = 1;
    for (size_t round = 0; round < 24; round++) {
        uint64_t constant = 0;
        for (unsigned j = 0; j < 7; j++) {
            constant |= (uint64_t)(shift_register & 1) << ((1U << j) - 1);
            shift_register = shift_register << 1 ^ (shift_register >> 7) * 0x171;
        }
        assert_int_equal(wt_keccak_constants[round], constant);
    }
}

static wt_sponge_kind any_kind(uint64_t *seed) {
    static const wt_sponge_kind kinds[] = {WT_SHA3_256, WT_SHA3_384, WT_SHAKE128, WT_SHAKE256};
    return kinds[seeded_next(seed) % WT_COUNT(kinds)];
}

/* Often at the edge of a block. */
static size_t any_length(uint64_t *seed, wt_sponge_kind kind) {
    const uint64_t choice = seeded_next(seed);
    return choice % 2 == 0 ? choice / 2 % MAX_BYTES
                           : (uint8_t)kind * (1 + choice / 2 % 3) + choice / 8 % 3 - 1;
}

typedef struct planned_job {
    wt_job job;
    wt_sponge_kind kind;
    size_t len;
    size_t fed;
    uint8_t input[2][MAX_BYTES]; /* twice, so that pieces can be apart in memory */
    uint8_t output[MAX_BYTES];
} planned_job;

static void feed_some(wt_lanes *lanes, planned_job *plan, uint64_t *seed, bool rest) {
    const size_t left = plan->len - plan->fed;
    const size_t piece = rest ? left : seeded_next(seed) % (left + 1);
    wt_lanes_feed(lanes, &plan->job, plan->input[seeded_next(seed) % 2] + plan->fed, piece);
    plan->fed += piece;
}

static void assert_fan(const wt_fan *fan) {
    for (unsigned i = 0; i < fan->count; i++) {
        uint8_t input[66];
        uint8_t expected[MAX_BYTES];
        const unsigned nonce = fan->nonce + i * fan->nonce_step;
        memcpy(input, fan->seed, fan->seed_len);
        input[fan->seed_len] = (uint8_t)nonce;
        input[fan->seed_len + 1] = (uint8_t)(nonce >> 8);
        wt_sponge_hash(expected, fan->output.want, fan->kind, input,
                       fan->seed_len + fan->nonce_len);
        assert_memory_equal((uint8_t *)fan->output.data + i * fan->stride, expected,
                            fan->output.want);
    }
}

static void run_a_mixture(uint64_t *seed, const wt_keccak_kernels *keccak) {
    static planned_job plans[MAX_JOBS];
    static uint8_t fan_outputs[MAX_FANS][MAX_SPONGES][MAX_BYTES];
    wt_fan fans[MAX_FANS];
    uint8_t fan_seed[64];
    seeded_fill(seed, fan_seed, sizeof fan_seed);
    const size_t job_count = seeded_next(seed) % (MAX_JOBS + 1);
    const size_t fan_count = seeded_next(seed) % (MAX_FANS + 1);
    wt_lanes lanes;
    wt_lanes_begin(&lanes);
    lanes.keccak = keccak;
    /* However wrong, a hint changes no result. */
    const size_t chain = seeded_next(seed) % 20;
    wt_lanes_expect(&lanes, (wt_hash_work){chain, seeded_next(seed) % 100});
    for (planned_job *plan = plans; plan < plans + job_count; plan++) {
        plan->kind = any_kind(seed);
        plan->len = any_length(seed, plan->kind);
        plan->fed = 0;
        seeded_fill(seed, plan->input[0], plan->len);
        memcpy(plan->input[1], plan->input[0], plan->len);
        wt_lanes_open(&lanes, &plan->job,
                      wt_output_bytes(plan->output, any_length(seed, plan->kind)), plan->kind);
        feed_some(&lanes, plan, seed, false);
    }
    for (size_t i = 0; i < fan_count; i++) {
        const uint64_t choice = seeded_next(seed);
        const wt_sponge_kind kind = any_kind(seed);
        fans[i] = (wt_fan){.kind = kind,
                           .seed = fan_seed,
                           .seed_len = 32U << (choice & 1),
                           .nonce_len = 1 + (unsigned)(choice >> 1 & 1),
                           .nonce = (uint16_t)(choice >> 8),
                           .nonce_step = (unsigned)(choice >> 24) % 300,
                           .count = (unsigned)(choice >> 40) % (MAX_SPONGES + 1),
                           .output = wt_output_bytes(fan_outputs[i][0], any_length(seed, kind)),
                           .stride = MAX_BYTES};
        wt_lanes_add_fan(&lanes, &fans[i]);
    }
    for (size_t i = 0; i < 2 * job_count; i++) {
        feed_some(&lanes, &plans[seeded_next(seed) % job_count], seed, false);
    }
    for (size_t i = job_count; i-- > 0;) {
        uint8_t expected[MAX_BYTES];
        feed_some(&lanes, &plans[i], seed, true);
        wt_lanes_wait(&lanes, &plans[i].job);
        const size_t len = plans[i].job.output.want;
        wt_sponge_hash(expected, len, plans[i].kind, plans[i].input[0], plans[i].len);
        assert_memory_equal(plans[i].output, expected, len);
    }
    for (size_t i = fan_count; i-- > 0;) {
        wt_lanes_wait_fan(&lanes, &fans[i]);
        assert_fan(&fans[i]);
    }
    wt_lanes_end(&lanes);
}

static void mixtures_of_jobs_and_fans(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 500; i++) {
        run_a_mixture(&seed, wt_keccak_current());
    }
}

/* NEON's, and both of AVX-512's: a machine has at most one of them. */
static void mixtures_in_other_processors_lanes(void **state) {
    (void)state;
    const unsigned shapes[][2] = {{2, 2}, {8, 4}, {8, 8}};
    uint64_t seed = 2;
    for (size_t i = 0; i < 100 * WT_COUNT(shapes); i++) {
        wt_keccak_kernels keccak = wt_keccak_portable;
        keccak.lanes = shapes[i % WT_COUNT(shapes)][0];
        keccak.cheap_lanes = shapes[i % WT_COUNT(shapes)][1];
        run_a_mixture(&seed, &keccak);
    }
}

static char widths[32];

static void note_width(uint8_t *const *states, unsigned count) {
    wt_keccak_portable.permute(states, count);
    widths[strlen(widths)] = (char)('0' + count);
}

/* The lanes of each permutation, for a job of six and a fan of sponges with three each. */
static const char *widths_for(unsigned cheap_lanes, unsigned sponges, wt_hash_work hint) {
    static const uint8_t input[800];
    static uint8_t output[12][3 * WT_SHAKE128_RATE];
    wt_keccak_kernels noting = wt_keccak_portable;
    noting.lanes = 8;
    noting.cheap_lanes = cheap_lanes;
    noting.permute = note_width;
    memset(widths, 0, sizeof widths);
    wt_lanes lanes;
    wt_job job;
    wt_fan fan = {WT_SHAKE128,
                  input,
                  32,
                  1,
                  .count = sponges,
                  .output = wt_output_bytes(output[1], sizeof output[1]),
                  .stride = sizeof output[1]};
    wt_lanes_begin(&lanes);
    lanes.keccak = &noting;
    wt_lanes_expect(&lanes, hint);
    wt_lanes_hash(&lanes, &job, wt_output_bytes(output[0], 32), WT_SHA3_256, input, sizeof input);
    wt_lanes_add_fan(&lanes, &fan);
    wt_lanes_wait_fan(&lanes, &fan);
    return widths;
}

static void a_hint_spreads_fans_over_the_cheap_lanes(void **state) {
    (void)state;
    assert_string_equal(widths_for(4, 6, (wt_hash_work){6, 24}), "444444");
    assert_string_equal(widths_for(4, 10, (wt_hash_work){6, 36}), "888444");
    assert_string_equal(widths_for(4, 6, (wt_hash_work){0, 0}), "777");
    assert_string_equal(widths_for(8, 6, (wt_hash_work){6, 24}), "777");
}

/* In order, the eighth would run alone, as "888222". */
static void the_last_sponges_take_turns(void **state) {
    (void)state;
    assert_string_equal(widths_for(8, 8, (wt_hash_work){0, 0}), "8884");
}

static void ending_wipes_the_fans_states(void **state) {
    (void)state;
    static wt_lanes lanes;
    const uint8_t seed[32] = {1};
    uint8_t output[13][32];
    wt_fan fan = {WT_SHAKE256,
                  seed,
                  32,
                  1,
                  .nonce_step = 1,
                  .count = 13,
                  .output = wt_output_bytes(output[0], 32),
                  .stride = 32};
    wt_lanes_begin(&lanes);
    wt_lanes_add_fan(&lanes, &fan);
    wt_lanes_wait_fan(&lanes, &fan);
    assert_false(all_zero(lanes.places, sizeof lanes.places));
    wt_lanes_end(&lanes);
    assert_true(all_zero(lanes.places, sizeof lanes.places));
}

static unsigned wide_blocks;

/* A wide kernel for any processor, which counts its blocks. */
static void note_squeeze(const wt_squeezing *work) {
    do {
        wt_keccak_portable.permute(work->states, work->count);
        wide_blocks += work->count;
    } while (work->read(work->reader));
}

/* How many blocks of two or three fans the wide kernel gives, with three to each sponge. */
static unsigned wide_blocks_for(unsigned first, wt_sponge_kind second_kind, unsigned second,
                                unsigned third) {
    static const uint8_t seed[32];
    static uint8_t output[3][MAX_SPONGES][3 * WT_SHAKE128_RATE];
    wt_keccak_kernels noting = wt_keccak_portable;
    noting.lanes = noting.cheap_lanes = 4;
    noting.squeeze = note_squeeze;
    wide_blocks = 0;
    wt_lanes lanes;
    wt_lanes_begin(&lanes);
    lanes.keccak = &noting;
    wt_fan fans[3];
    const unsigned counts[] = {first, second, third};
    const size_t fan_count = third > 0 ? 3 : 2;
    for (size_t i = 0; i < fan_count; i++) {
        const wt_sponge_kind kind = i == 1 ? second_kind : WT_SHAKE128;
        fans[i] = (wt_fan){kind,
                           seed,
                           32,
                           1,
                           .nonce_step = 1,
                           .count = counts[i],
                           .output = wt_output_bytes(output[i][0], 3U * (uint8_t)kind),
                           .stride = sizeof output[i][0]};
        wt_lanes_add_fan(&lanes, &fans[i]);
    }
    wt_lanes_wait_fan(&lanes, &fans[1]);
    for (size_t i = 0; i < fan_count; i++) {
        wt_lanes_wait_fan(&lanes, &fans[i]);
        assert_fan(&fans[i]);
    }
    return wide_blocks;
}

static void only_a_full_load_of_one_kind_goes_wide(void **state) {
    (void)state;
    const unsigned used = WT_KECCAK_MAX_SQUEEZED == 16 ? 3 : 0;
    assert_int_equal(wide_blocks_for(7, WT_SHAKE128, 7, 0), 14 * used);
    assert_int_equal(wide_blocks_for(10, WT_SHAKE128, 10, 0), 16 * used);
    assert_int_equal(wide_blocks_for(16, WT_SHAKE256, 4, 0), 16 * used);
    assert_int_equal(wide_blocks_for(6, WT_SHAKE128, 6, 0), 0);
    assert_int_equal(wide_blocks_for(8, WT_SHAKE256, 8, 0), 0);
    /* The third fan waits until the second's sponges, which are of another kind, have ended. */
    assert_int_equal(wide_blocks_for(2, WT_SHAKE256, 2, 14), 14 * used);
}

static uint8_t secret_seed[32];

static void choose_seed(uint8_t number) {
    memset(secret_seed, 0x35 + number * 0x4d, sizeof secret_seed);
}

static wattle_status run_a_wide_fan(void) {
    static uint8_t output[MAX_SPONGES][300];
    wt_fan fan = {WT_SHAKE256,
                  secret_seed,
                  32,
                  1,
                  .nonce_step = 1,
                  .count = MAX_SPONGES,
                  .output = wt_output_bytes(output[0], sizeof output[0]),
                  .stride = sizeof output[0]};
    wt_lanes lanes;
    wt_lanes_begin(&lanes);
    wt_lanes_add_fan(&lanes, &fan);
    wt_lanes_wait_fan(&lanes, &fan);
    wt_lanes_end(&lanes);
    return WATTLE_OK;
}

/* No search for bytes finds them once they are sliced. */
static void a_fan_leaves_its_seed_on_the_stack_in_no_form(void **state) {
    (void)state;
    const size_t left = bytes_left_of_key(run_a_wide_fan, choose_seed);
    assert_true(left == 0 || !frames_are_real);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_constants_follow_their_definition),
        cmocka_unit_test(mixtures_of_jobs_and_fans),
        cmocka_unit_test(mixtures_in_other_processors_lanes),
        cmocka_unit_test(a_hint_spreads_fans_over_the_cheap_lanes),
        cmocka_unit_test(the_last_sponges_take_turns),
        cmocka_unit_test(only_a_full_load_of_one_kind_goes_wide),
        cmocka_unit_test(a_fan_leaves_its_seed_on_the_stack_in_no_form),
        cmocka_unit_test(ending_wipes_the_fans_states)};
    return run_on_each_backend(tests);
}
