/* Each step of making, checking and preparing a key wipes its own stack. In a whole call, a later
 * step would hide what an earlier one left. */
#include "ntru/room.h"
#include "support/stack.h"

#include "schemes/falcon/falcon.h"
#include "schemes/falcon/kernels/signing.h"

#include <string.h>

static unsigned logn;
static uint8_t seed[WT_FALCON_KEYGEN_SEED_BYTES];
static wt_falcon_secret secret;
static wt_falcon_secret output;
static uint8_t secret_key[2305];
static uint8_t public_key[1793];

static wattle_scheme scheme(void) {
    return logn == 9 ? WATTLE_FALCON_512 : WATTLE_FALCON_1024;
}

static void choose_key(uint8_t number) {
    memset(seed, number, sizeof seed);
    wt_falcon_derive_basis(secret.f, secret.g, secret.big_f, secret.big_g, seed, logn, ntru_room);
    wt_falcon_encode_secret(secret_key, &secret, logn);
}

/* Minus a basis has the same public key. */
static void choose_sign(uint8_t number) {
    choose_key(0);
    for (size_t i = 0; number == 1 && i < WT_FALCON_MAX_N; i++) {
        secret.f[i] = (int8_t)-secret.f[i];
        secret.g[i] = (int8_t)-secret.g[i];
        secret.big_f[i] = (int8_t)-secret.big_f[i];
    }
    wt_falcon_encode_secret(secret_key, &secret, logn);
}

static wattle_status draw(void) {
    wt_falcon_draw_candidate(output.f, output.g, seed, logn, 0);
    return WATTLE_OK;
}

static wattle_status bound_the_dual_norm(void) {
    return wt_ntru_dual_norm_within(secret.f, secret.g, logn, (UINT64_C(1) << 48) / 8000)
               ? WATTLE_OK
               : WATTLE_ERR_ARGUMENT;
}

static wattle_status invert(void) {
    return wt_falcon_is_invertible(secret.f, logn) ? WATTLE_OK : WATTLE_ERR_ARGUMENT;
}

static wattle_status load(void) {
    return wt_falcon_load_secret(&output, secret_key, logn);
}

static wattle_status check(void) {
    return wt_falcon_check_secret(public_key, scheme(), secret_key);
}

/* With one public key for all, which it does not check. */
static wattle_status prepare(void) {
    static WT_ALIGNED uint8_t
        prepared[sizeof(wt_falcon_prepared) + sizeof(double[WT_FALCON_EXPANDED(10)])];
    const wt_key key = {.scheme = scheme(), .public_key = public_key, .secret_key = secret_key};
    public_key[0] = (uint8_t)logn;
    wt_falcon_prepare(prepared, &key);
    return WATTLE_OK;
}

static wattle_status keep_f(void) {
    volatile int8_t copy[512];
    for (size_t i = 0; i < sizeof copy; i++) {
        copy[i] = secret.f[i];
    }
    return WATTLE_OK;
}

static void steps_leave_nothing_of_the_key(void **state) {
    (void)state;
    for (logn = 9; logn <= 10; logn++) {
        assert_int_not_equal(bytes_left_of_key(keep_f, choose_key), 0);
        assert_int_equal(bytes_left_of_key(draw, choose_key), 0);
        assert_int_equal(bytes_left_of_key(bound_the_dual_norm, choose_key), 0);
        assert_int_equal(bytes_left_of_key(invert, choose_key), 0);
        assert_int_equal(bytes_left_of_key(load, choose_key), 0);
        assert_int_equal(bytes_left_of_key(prepare, choose_key), 0);
        assert_int_equal(bytes_left_of_key(check, choose_sign), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(steps_leave_nothing_of_the_key)};
    return run_on_each_backend(tests);
}
