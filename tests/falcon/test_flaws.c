/* Bases that the trapdoor must refuse, and their nearest sound neighbours. */
#include "fourier_model.h"
#include "ntru/room.h"
#include "samplerz.h"
#include "signing_kernels.h"

typedef int8_t polynomials[4][MAX_N];

static model_key keys[2];

static void assert_flaw(unsigned logn, polynomials p, wt_falcon_flaw flaw) {
    static WT_ALIGNED double expanded[WT_FALCON_EXPANDED(WT_FALCON_MAX_LOGN)];
    const wt_falcon_basis basis = {logn, p[0], p[1], p[2], p[3]};
    assert_int_equal(kernels->expand(expanded, &basis), flaw);
    assert_int_equal(wt_falcon_expand(expanded, &basis), flaw);
}

static void the_ntru_equation_must_hold_exactly(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (const model_key *key = keys; key < keys + 2; key++) {
        const unsigned logn = key->basis.logn;
        polynomials p;
        for (size_t round = 0; round < 8; round++) {
            memcpy(p, key->secret, sizeof p);
            p[round % 4][seeded_next(&seed) % key->n] ^= 1;
            assert_flaw(logn, p, WT_FALCON_NOT_NTRU);
        }
        /* fG - gF = 0, which is q modulo q. */
        memcpy(p, key->secret, sizeof p);
        memcpy(p[2], p[0], 2 * sizeof p[0]);
        assert_flaw(logn, p, WT_FALCON_NOT_NTRU);
        memset(p, 0, sizeof p);
        assert_flaw(logn, p, WT_FALCON_NOT_NTRU);
        memset(p, 0x80, sizeof p);
        assert_flaw(logn, p, WT_FALCON_NOT_NTRU);
        /* 96 * 127 + 1 * 97 = q, and then the smallest errors. */
        for (int error = -1; error <= 1; error++) {
            memset(p, 0, sizeof p);
            p[0][0] = 96;
            p[1][0] = 1;
            p[2][0] = (int8_t)(error - 97);
            p[3][0] = 127;
            assert_flaw(logn, p, error == 0 ? WT_FALCON_SOUND : WT_FALCON_NOT_NTRU);
        }
    }
}

/* The same lattice, from (F, G, -f, -g). */
static void exchanged_rows_are_too_long(void **state) {
    (void)state;
    for (const model_key *key = keys; key < keys + 2; key++) {
        polynomials p;
        for (size_t i = 0; i < sizeof p; i++) {
            const int8_t *row = key->secret[i / MAX_N ^ 2];
            p[i / MAX_N][i % MAX_N] = (int8_t)(i < sizeof p / 2 ? row[i % MAX_N] : -row[i % MAX_N]);
        }
        assert_flaw(key->basis.logn, p, WT_FALCON_TOO_LONG);
    }
}

/* Algorithm 5, line 9: the squares of both norms. */
static void gram_schmidt_squares(double squares[2], polynomials p, size_t n) {
    double complex f[MAX_N];
    double complex g[MAX_N];
    MODEL_FFT(f, p[0], n);
    MODEL_FFT(g, p[1], n);
    squares[0] = squares[1] = 0;
    for (size_t j = 0; j < n; j++) {
        const double d = creal(f[j] * conj(f[j]) + g[j] * conj(g[j]));
        squares[0] += d / (double)n;
        squares[1] += Q * Q / d / (double)n;
    }
}

/* Walks from the key to a basis whose norm `which` is just on one side of the bound, while the
 * other norm is within it. */
static void find_neighbour(polynomials p, const model_key *key, size_t which, bool outside) {
    const double goal = LONGEST_SQUARED + (outside ? 0.5 : -0.5);
    uint64_t seed = 2;
    double gap = INFINITY;
    memcpy(p, key->secret, sizeof(polynomials));
    for (size_t step = 0;; step++) {
        assert_true(step < 100000);
        int8_t *changed = &p[step % 2][seeded_next(&seed) % key->n];
        const int change = seeded_next(&seed) % 2 == 0 ? 1 : -1;
        double squares[2];
        *changed = (int8_t)(*changed + change);
        gram_schmidt_squares(squares, p, key->n);
        /* Once near, it may stray a little, to try other pairs that the solver may take. */
        if (squares[1 - which] >= LONGEST_SQUARED || fabs(squares[which] - goal) > fmax(gap, 3)) {
            *changed = (int8_t)(*changed - change);
            continue;
        }
        gap = fabs(squares[which] - goal);
        if (gap < 0.5 && wt_ntru_solve(p[2], p[3], p[0], p[1], key->basis.logn, Q, ntru_room)) {
            return;
        }
    }
}

static void both_gram_schmidt_norms_are_bounded_to_the_unit(void **state) {
    (void)state;
    static polynomials neighbours[8];
    for (size_t i = 0; i < WT_COUNT(neighbours); i++) {
        const model_key *key = &keys[i / 4];
        if (all_zero(neighbours[i], sizeof neighbours[i])) {
            find_neighbour(neighbours[i], key, i / 2 % 2, i % 2 == 1);
        }
        assert_flaw(key->basis.logn, neighbours[i], i % 2 ? WT_FALCON_TOO_LONG : WT_FALCON_SOUND);
    }
}

int main(void) {
    make_model_key(&keys[0], 9, 0);
    make_model_key(&keys[1], 10, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ntru_equation_must_hold_exactly),
        cmocka_unit_test(exchanged_rows_are_too_long),
        cmocka_unit_test(both_gram_schmidt_norms_are_bounded_to_the_unit),
    };
    return run_on_each_kernel_table(tests);
}
