/* The NTRU solver alone, with a secret pair that it solves and one that it refuses. */
#include "ntru/room.h"
#include "taint.h"

enum { MAX_N = WT_NTRU_MAX_N };

/* Coefficients about as large as Hawk's, with a sum of the given parity. */
static void draw(int8_t *poly, unsigned logn, uint32_t *state, int parity) {
    const size_t n = (size_t)1 << logn;
    const int largest = (int)logn - 7;
    int sum = 0;
    for (size_t i = 1; i < n; i++) {
        *state = *state * 1664525 + 1013904223;
        poly[i] = (int8_t)((int)(*state >> 16) % (2 * largest + 1) - largest);
        sum += poly[i];
    }
    poly[0] = (int8_t)((sum + parity) & 1);
    wt_classify(poly, n);
}

TAINT_CASE(ntru_solver) {
    uint32_t state = 1;
    for (unsigned logn = WT_NTRU_MIN_LOGN; logn <= WT_NTRU_MAX_LOGN; logn++) {
        const size_t n = (size_t)1 << logn;
        int8_t f[MAX_N];
        int8_t g[MAX_N];
        int8_t big_f[MAX_N];
        int8_t big_g[MAX_N];
        draw(f, logn, &state, (int)logn % 2);
        draw(g, logn, &state, 1);
        require(!wt_ntru_dual_norm_within(f, g, logn, 1));
        require(wt_ntru_attempt(big_f, big_g, f, g, logn, 1, ntru_room) == WT_NTRU_SOLVED);
        require(taint_is_secret(big_f, n) && taint_is_secret(big_g, n));
        require(wt_ntru_attempt(big_f, big_g, g, g, logn, 12289, ntru_room) ==
                WT_NTRU_COMMON_FACTOR);
    }
}
