#include "model.h"
#include "ntru/room.h"

#include "support/support.h"

#include <complex.h>
#include <math.h>

enum { MAX_N = WT_NTRU_MAX_N };

static int8_t draw_gaussian(size_t n, uint64_t *seed) {
    const double variance = 1.17 * 1.17 * 12289 / (2.0 * (double)n);
    for (;;) {
        const int x = (int)(seeded_next(seed) % 63) - 31;
        if (ldexp((double)(seeded_next(seed) >> 11), -53) < exp(-x * x / (2 * variance))) {
            return (int8_t)x;
        }
    }
}

static int8_t draw_binomial(size_t n, uint64_t *seed) {
    const int coins = (int)(n / 64);
    return (int8_t)(__builtin_popcountll(seeded_next(seed) >> (64 - coins)) - coins / 2);
}

void ntru_draw(ntru_basis *basis, unsigned logn, uint32_t q, uint64_t *seed) {
    const size_t n = (size_t)1 << logn;
    int8_t (*const draw)(size_t, uint64_t *) = q == 1 ? draw_binomial : draw_gaussian;
    *basis = (ntru_basis){.logn = logn, .q = q};
    const uint64_t bound = (UINT64_C(1) << 48) / (q == 1 ? n * 3 / 4 : 8000);
    do {
        for (size_t i = 0; i < n; i++) {
            basis->f[i] = draw(n, seed);
            basis->g[i] = draw(n, seed);
        }
    } while (!wt_ntru_dual_norm_within(basis->f, basis->g, logn, bound));
}

wt_ntru_outcome ntru_attempt(ntru_basis *basis) {
    return wt_ntru_attempt(basis->big_f, basis->big_g, basis->f, basis->g, basis->logn, basis->q,
                           ntru_room);
}

int32_t ntru_squared_norm(const ntru_basis *basis) {
    int32_t sum = 0;
    for (size_t i = 0; i < (size_t)1 << basis->logn; i++) {
        sum += basis->f[i] * basis->f[i] + basis->g[i] * basis->g[i];
    }
    return sum;
}

/* exp(i pi power / 2^logn) */
static double complex root_power(size_t power, unsigned logn) {
    static double complex powers[2 * MAX_N];
    if (powers[0] == 0) {
        for (size_t i = 0; i < WT_COUNT(powers); i++) {
            powers[i] = cexp(I * M_PI * (double)i / MAX_N);
        }
    }
    return powers[(power << (WT_NTRU_MAX_LOGN - logn)) % WT_COUNT(powers)];
}

/* At root k of x^n + 1. Those below n/2 have the others as conjugates. */
static double complex value_at(const int8_t *poly, size_t k, unsigned logn) {
    double complex sum = 0;
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        sum += poly[i] * root_power((2 * k + 1) * i, logn);
    }
    return sum;
}

double ntru_dual_norm(const ntru_basis *basis) {
    const size_t half = (size_t)1 << (basis->logn - 1);
    double sum = 0;
    for (size_t k = 0; k < half; k++) {
        const double complex f = value_at(basis->f, k, basis->logn);
        const double complex g = value_at(basis->g, k, basis->logn);
        sum += 1 / creal(f * conj(f) + g * conj(g));
    }
    return sum / (double)half;
}

/* The prime is below 2^26, so that the sums fit. */
bool ntru_divides_resultant(uint32_t prime, const int8_t *poly, unsigned logn) {
    int64_t a[MAX_N] = {0};
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        a[i] = (int)poly[i];
    }
    for (size_t n = (size_t)1 << logn; n > 1; n /= 2) {
        int64_t product[2 * MAX_N] = {0};
        for (size_t i = 0; i < n; i++) {
            for (size_t j = i % 2; j < n; j += 2) {
                product[i + j] += (i % 2 == 0 ? a[i] : -a[i]) * a[j];
            }
        }
        for (size_t i = 0; i < n / 2; i++) {
            a[i] = (product[2 * i] - product[2 * i + n]) % prime;
        }
    }
    return a[0] == 0;
}

static bool is_prime(uint32_t number) {
    for (uint32_t divisor = 2; divisor * divisor <= number; divisor++) {
        if (number % divisor == 0) {
            return false;
        }
    }
    return true;
}

bool ntru_finds_common_factor(const ntru_basis *basis) {
    for (uint32_t at = 1; at < 1U << 26; at += 2U << basis->logn) {
        const uint32_t prime = at == 1 ? 2 : at;
        if (is_prime(prime) && ntru_divides_resultant(prime, basis->f, basis->logn) &&
            ntru_divides_resultant(prime, basis->g, basis->logn)) {
            return true;
        }
    }
    return false;
}

static void assert_equation(const ntru_basis *basis) {
    const size_t n = (size_t)1 << basis->logn;
    int32_t sums[2 * MAX_N] = {0};
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            sums[i + j] += basis->f[i] * basis->big_g[j] - basis->g[i] * basis->big_f[j];
        }
    }
    for (size_t i = 0; i < n; i++) {
        assert_int_equal(sums[i] - sums[n + i], i == 0 ? basis->q : 0);
    }
}

void assert_reduced_solution(const ntru_basis *basis) {
    const unsigned logn = basis->logn;
    const size_t n = (size_t)1 << logn;
    double quotient[MAX_N] = {0};
    assert_equation(basis);
    for (size_t k = 0; k < n / 2; k++) {
        const double complex f = value_at(basis->f, k, logn);
        const double complex g = value_at(basis->g, k, logn);
        const double complex value = (value_at(basis->big_f, k, logn) * conj(f) +
                                      value_at(basis->big_g, k, logn) * conj(g)) /
                                     creal(f * conj(f) + g * conj(g));
        for (size_t i = 0; i < n; i++) {
            const double complex root = root_power((2 * k + 1) * i, logn);
            quotient[i] +=
                (creal(value) * creal(root) + cimag(value) * cimag(root)) * 2 / (double)n;
        }
    }
    for (size_t i = 0; i < n; i++) {
        assert_true(fabs(quotient[i]) < 0.5 + 1e-11);
    }
}
