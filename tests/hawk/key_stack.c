/* Each step of making and expanding a key wipes its own stack, though in a whole call a later step
 * would hide what it left. So does signing, even if it fails. */
#include "hawk/fixtures.h"
#include "ntru/room.h"
#include "support/stack.h"

#include "schemes/hawk/hawk.h"

#include <string.h>

static size_t set;
static key_pair pair;
static wt_hawk_solution solution;

static void choose_key(uint8_t number) {
    pair = seeded_pair(set, number);
    assert_true(wt_hawk_solve(&solution, pair.params, pair.secret_key, pair.params->most_dual_norm,
                              ntru_room));
}

/* Minus a basis has the same public key. */
static void choose_sign(uint8_t number) {
    choose_key(0);
    for (size_t i = 0; number == 1 && i < 2 * pair.n; i++) {
        solution.fg[i] = (int8_t)-solution.fg[i];
        solution.big_fg[i] = (int8_t)-solution.big_fg[i];
    }
}

/* (F, G) + (f, g) signs too, and with the same salts. */
static void choose_solution(uint8_t number) {
    choose_key(0);
    for (size_t i = 0; i < 2 * pair.n; i++) {
        solution.big_fg[i] = (int8_t)(solution.big_fg[i] + number * solution.fg[i]);
    }
    wt_hawk_parities(pair.secret_key + pair.params->seed_size, solution.big_fg, 2 * pair.n);
}

static wattle_status sample(void) {
    static WT_ALIGNED int8_t fg[2 * MAX_N];
    wt_hawk_sample_fg(fg, pair.params, pair.secret_key);
    return WATTLE_OK;
}

static wattle_status expand(void) {
    static wt_hawk_basis basis;
    wt_hawk_expand_basis(&basis, pair.params, pair.secret_key);
    return WATTLE_OK;
}

static wattle_status multiply_out(void) {
    static wt_hawk_gram gram;
    return wt_hawk_compute_gram(&gram, pair.params, solution.fg, solution.big_fg)
               ? WATTLE_OK
               : WATTLE_ERR_ARGUMENT;
}

static wattle_status multiply_bits(void) {
    static uint8_t sum[MAX_N / 8];
    wt_hawk_current()->add_bit_product(sum, pair.secret_key + pair.params->seed_size,
                                       pair.public_key, pair.params->logn);
    return WATTLE_OK;
}

/* As a key that has been checked, since checking would refuse the second solution. */
static wattle_status sign_with_zeros(size_t random_len) {
    static uint8_t signature[MAX_SIGNATURE];
    static const uint8_t zeros[4 * WT_HAWK_MAX_SEED];
    wattle_bytes random = {zeros, random_len};
    const wt_key key = {pair.params->scheme, pair.public_key, pair.secret_key,
                        .may_allocate = true};
    size_t len = 0;
    return wt_hawk_sign(signature, &len, &key, &(wt_message){.body = zeros},
                        &(wt_randomness){.source = fixed_random, .state = &random});
}

static wattle_status sign(void) {
    return sign_with_zeros((size_t)4 * WT_HAWK_MAX_SEED);
}

/* The second draw of randomness fails. */
static wattle_status sign_half_way(void) {
    return sign_with_zeros(pair.params->seed_size) == WATTLE_ERR_RANDOM ? WATTLE_OK
                                                                        : WATTLE_ERR_ARGUMENT;
}

static void steps_leave_nothing_of_the_key(void **state) {
    (void)state;
    for (set = 0; set < SETS; set++) {
        assert_int_equal(bytes_left_of_key(sample, choose_key), 0);
        assert_int_equal(bytes_left_of_key(expand, choose_key), 0);
        assert_int_equal(bytes_left_of_key(multiply_out, choose_sign), 0);
        /* A kernel leaves its spills to the caller, but not its table of 4n bytes. */
        assert_in_range(bytes_left_of_key(multiply_bits, choose_solution), 0, pair.n);
        assert_int_equal(bytes_left_of_key(sign, choose_solution), 0);
        assert_int_equal(bytes_left_of_key(sign_half_way, choose_solution), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(steps_leave_nothing_of_the_key)};
    return run_on_each_backend(tests);
}
