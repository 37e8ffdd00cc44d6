/* The constant term of 1 / (ff* + gg*) is the mean of its values at the roots. */
#include "base/secret.h"
#include "ntru/spectrum.h"

/* The values of ff* + gg* at half of the roots sum to (|f|^2 + |g|^2) n/2, which is below 2^24. */
enum { SCALE = 12, BOUND_BITS = 48, SUM_BITS = WT_FIXED_BITS - (WT_NTRU_MAX_LOGN - 1) };

bool wt_ntru_dual_norm_within(const int8_t *f, const int8_t *g, unsigned logn, uint64_t bound) {
    WT_ALIGNED wt_spectrum first;
    WT_ALIGNED wt_spectrum second;
    WT_ALIGNED wt_spectrum gram;
    const size_t points = (size_t)1 << (logn - 1);
    wt_spectrum_of(first, f, logn, SCALE, gram);
    wt_spectrum_of(second, g, logn, SCALE, gram);
    wt_spectrum_gram(gram, first, second, logn);

    const wt_fixed one = wt_fixed_of(1, 2 * SCALE);
    for (size_t i = 0; i < points; i++) {
        first[i] = one;
        first[points + i] = 0;
    }
    wt_ntru_current()->divide(second, first, gram, logn);
    /* These two live across no call, which would spill them into this frame. */
    uint64_t sum = 0;
    uint64_t over = 0;
    for (size_t i = 0; i < points; i++) {
        sum += second[i] >> (WT_FIXED_BITS - SUM_BITS);
        /* A value below 1 is out of the kernel's range, but its reciprocal alone is too large. */
        over |= gram[i] - one;
    }
    over |= (bound << (SUM_BITS - BOUND_BITS + logn - 1)) - sum;
    /* A pair that fails is thrown away. */
    const uint32_t too_large = wt_reveal(wt_opaque((uint32_t)(over >> 63)));

    wt_wipe(second, sizeof *second << logn);
    wt_wipe(gram, sizeof *gram << logn);
    wt_wipe_stack();
    return too_large == 0;
}
