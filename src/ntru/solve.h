/* The NTRU equation fG - gF = q over Z[x]/(x^n + 1), for n = 2^logn of 256, 512 or 1024. Below, a*
 * is the adjoint a(1/x). Everything is integer arithmetic, in a time that depends only on logn, q
 * and the verdict, and wipes its work. */
#ifndef WT_NTRU_SOLVE_H
#define WT_NTRU_SOLVE_H

#include "base/compiler.h"

enum { WT_NTRU_MIN_LOGN = 8, WT_NTRU_MAX_LOGN = 10, WT_NTRU_MAX_N = 1 << WT_NTRU_MAX_LOGN };

/* Finds the one solution for which every coefficient of (Ff* + Gg*) / (ff* + gg*) lies within 1/2
 * of zero (judged to about 2^-40), and checks the equation exactly. q is 12289 for Falcon or 1 for
 * Hawk, and |f|^2 + |g|^2 is below 2^15.
 *
 * Returns false, with F and G zero, if the resultants of f and g with x^n + 1 share a factor, or if
 * a coefficient of the solution is outside [-127, 127]. The verdict is declassified. It may also
 * refuse a pair that is unlike those its scheme accepts: one whose field norms outgrow their room
 * (see tower.h), whose ff* + gg* is below 1 at a root, or whose f or g is below 2^-16 there. */
bool wt_ntru_solve(int8_t *big_f, int8_t *big_g, const int8_t *f, const int8_t *g, unsigned logn,
                   uint32_t q);

/* Whether the constant term of 1 / (ff* + gg*) is at most bound / 2^48, for a bound below 2^49 / n.
 * Times q^2, that term is the squared Gram-Schmidt norm of (F, G). |f|^2 + |g|^2 is below 2^15. The
 * verdict is declassified. */
bool wt_ntru_dual_norm_within(const int8_t *f, const int8_t *g, unsigned logn, uint64_t bound);

#endif
