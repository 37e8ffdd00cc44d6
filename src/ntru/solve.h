/* The NTRU equation fG - gF = q over Z[x]/(x^n + 1), for n = 2^logn of 256, 512 or 1024. Below, a*
 * is the adjoint a(1/x). Everything is integer arithmetic, in a time that depends only on logn, q
 * and the verdict, and wipes its work. */
#ifndef WT_NTRU_SOLVE_H
#define WT_NTRU_SOLVE_H

#include "base/compiler.h"

enum { WT_NTRU_MIN_LOGN = 8, WT_NTRU_MAX_LOGN = 10, WT_NTRU_MAX_N = 1 << WT_NTRU_MAX_LOGN };

/* The solver's working memory in bytes, for a logn of at most 9 and for 10. */
#define WT_NTRU_ROOM(logn) ((size_t)((int)(logn) < WT_NTRU_MAX_LOGN ? 39 : 64) * 1024)

typedef enum wt_ntru_outcome {
    WT_NTRU_SOLVED,
    WT_NTRU_COMMON_FACTOR, /* of the resultants of f and g with x^n + 1 */
    WT_NTRU_TOO_LARGE,     /* a coefficient of the solution is outside [-127, 127] */
    /* The pair is unlike those that its scheme accepts: its field norms outgrow their room (see
     * tower.h), or at some root ff* + gg* is below 1, or f or g is below 2^-16. The last is the
     * likeliest, at about 2^-35. Outgrown norms can also show as a common factor. */
    WT_NTRU_OUT_OF_REACH
} wt_ntru_outcome;

/* Finds the one solution for which every coefficient of (Ff* + Gg*) / (ff* + gg*) lies within 1/2
 * of zero (judged to about 2^-40), and checks the equation exactly. q is 12289 for Falcon or 1 for
 * Hawk, and |f|^2 + |g|^2 is below 2^15. The outcome is declassified; without a solution, F and G
 * are zero. `room` is aligned to WT_ALIGNMENT. */
wt_ntru_outcome wt_ntru_attempt(int8_t *big_f, int8_t *big_g, const int8_t *f, const int8_t *g,
                                unsigned logn, uint32_t q, void *room);

WT_INLINE bool wt_ntru_solve(int8_t *big_f, int8_t *big_g, const int8_t *f, const int8_t *g,
                             unsigned logn, uint32_t q, void *room) {
    return wt_ntru_attempt(big_f, big_g, f, g, logn, q, room) == WT_NTRU_SOLVED;
}

/* Whether the constant term of 1 / (ff* + gg*) is at most bound / 2^48, for a bound below 2^49 / n.
 * Times q^2, that term is the squared Gram-Schmidt norm of (F, G). |f|^2 + |g|^2 is below 2^15. The
 * verdict is declassified. */
bool wt_ntru_dual_norm_within(const int8_t *f, const int8_t *g, unsigned logn, uint64_t bound);

#endif
