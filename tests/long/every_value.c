/* Every input of the lattice kernels' roundings and reductions that has 32 bits or fewer, on every
 * back end. mlkem.kernels already tries every value of Compress and Decompress. */
#include "mldsa/kernels.h"

#include "schemes/mlkem/mlkem.h"

enum { LEAST_LOOSE = -(Q / 2), MOST_LOOSE = Q + Q / 2 };

/* The next N values, of which those past `last` repeat it. */
static void count_up(wt_mldsa_poly *p, int32_t first, int32_t last) {
    for (int32_t i = 0; i < N; i++) {
        p->c[i] = first + i < last ? first + i : last;
    }
}

static void decompose_and_use_hint(void **state) {
    (void)state;
    for (int32_t first = LEAST_LOOSE; first <= MOST_LOOSE; first += N) {
        wt_mldsa_poly w;
        count_up(&w, first, MOST_LOOSE);
        for (unsigned i = 0; i < 4; i++) {
            wt_mldsa_hint hint;
            memset(&hint, i % 2 == 0 ? 0 : 0xff, sizeof hint);
            check_rounding(&w, i < 2 ? 4 : 6, &hint);
        }
    }
}

static void power2round(void **state) {
    (void)state;
    for (int32_t first = LEAST_LOOSE; first <= MOST_LOOSE; first += N) {
        wt_mldsa_poly sum;
        count_up(&sum, first, MOST_LOOSE);
        wt_mldsa_poly t = sum;
        wt_mldsa_poly s = {{0}};
        kernels()->power2round(&t, &s);
        for (size_t i = 0; i < N; i++) {
            assert_true(t.c[i] % 8192 == 0 && s.c[i] > -4096 && s.c[i] <= 4096);
            assert_int_equal(t.c[i] + s.c[i], model_mod(sum.c[i], Q));
        }
    }
}

/* Each c * t0 that passes, in both of its loose forms, with r0 at either end and under each kind of
 * high part. */
static void make_hint(void **state) {
    (void)state;
    for (unsigned round = 0; round < 24; round++) {
        const unsigned bits = 4 + 2 * (round % 2);
        const int32_t gamma2 = gamma2_of(bits);
        const int32_t low = round / 2 % 2 == 0 ? gamma2 - 1 : 1 - gamma2;
        const int32_t form = round / 4 % 2 == 0 ? 0 : Q;
        const int32_t high = round / 8 == 2 ? (Q - 1) / (2 * gamma2) - 1 : (int32_t)(round / 8);
        uint8_t w1[32 * 6];
        wt_mldsa_poly r0;
        count_up(&r0, low, low);
        for (size_t i = 0; i < N; i++) {
            model_set_field(w1, i, bits, (uint32_t)high);
        }
        for (int32_t first = form + 1 - gamma2; first < form + gamma2; first += N) {
            wt_mldsa_poly ct0;
            wt_mldsa_hint hint;
            count_up(&ct0, first, form + gamma2 - 1);
            assert_int_equal(kernels()->make_hint(&hint, &r0, &ct0, w1, bits), 0);
            for (size_t i = 0; i < N; i++) {
                int32_t rest = 0;
                assert_int_equal(model_field(hint.bits, i, 1),
                                 model_high(&rest, high * 2 * gamma2 + low + ct0.c[i], gamma2) !=
                                     high);
            }
        }
    }
}

/* ML-KEM's dot product sums eight terms of at most 4095 * 2800, and reduces that. Here the sum is
 * 1 * low + 4096 * high, which is beyond the row's contract but takes every value of that range. */
static void montgomery_reduction(void **state) {
    (void)state;
    enum { MOST_HIGH = 8 * 2800, KEM_Q = WT_MLKEM_Q };
    static wt_mlkem_poly row[2];
    static wt_mlkem_factor factors[2];
    for (size_t i = 0; i < N; i++) {
        row[0].c[i] = i % 2 == 0 ? 1 : 4096;
    }
    for (int32_t first = -MOST_HIGH * 4096; first < MOST_HIGH * 4096; first += N) {
        for (int32_t i = 0; i < N; i++) {
            int16_t *pair = (i % 2 == 0 ? factors[0].even : factors[0].odd) + (i - i % 2);
            pair[0] = (int16_t)((first + i) & 4095);
            pair[1] = (int16_t)((first + i) >> 12);
        }
        wt_mlkem_poly sum;
        wt_mlkem_current()->dot(&sum, row, factors, 2);
        bool right = true;
        for (int32_t i = 0; i < N; i++) {
            right &= abs(sum.c[i]) <= KEM_Q && (sum.c[i] * 65536 - (first + i)) % KEM_Q == 0;
        }
        assert_true(right);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(decompose_and_use_hint),
                                       cmocka_unit_test(power2round), cmocka_unit_test(make_hint),
                                       cmocka_unit_test(montgomery_reduction)};
    return run_on_each_variant(tests);
}
