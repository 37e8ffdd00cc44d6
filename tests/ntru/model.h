/* What a solution of the NTRU equation is, by slow and plain means that share nothing with the
 * solver. */
#ifndef TESTS_NTRU_MODEL_H
#define TESTS_NTRU_MODEL_H

#include "ntru/solve.h"

typedef struct ntru_basis {
    unsigned logn;
    uint32_t q;
    int8_t f[WT_NTRU_MAX_N];
    int8_t g[WT_NTRU_MAX_N];
    int8_t big_f[WT_NTRU_MAX_N];
    int8_t big_g[WT_NTRU_MAX_N];
} ntru_basis;

/* Draws f and g as Falcon does if q is 12289, or else as Hawk does, until they pass a bound on
 * the dual norm that is looser than the scheme's. */
void ntru_draw(ntru_basis *basis, unsigned logn, uint32_t q, uint64_t *seed);

wt_ntru_outcome ntru_attempt(ntru_basis *basis);

int32_t ntru_squared_norm(const ntru_basis *basis);

/* The constant term of 1 / (ff* + gg*). */
double ntru_dual_norm(const ntru_basis *basis);

/* Whether a prime divides the resultant with x^n + 1. */
bool ntru_divides_resultant(uint32_t prime, const int8_t *poly, unsigned logn);

/* Looks for a prime that divides both resultants, among 2 and the small ones that are 1 modulo 2n.
 * For random pairs, others hardly ever do. */
bool ntru_finds_common_factor(const ntru_basis *basis);

/* fG - gF = q, and no coefficient of (Ff* + Gg*) / (ff* + gg*) is beyond 1/2. */
void assert_reduced_solution(const ntru_basis *basis);

#endif
