#include "schemes/haetae/singular.h"

#include "base/secret.h"

/* A challenge can put tau of its N parts of energy on each peak, and what is left on the last. The
 * scheme gives the smaller weight to every peak that equals the last, so that stays. */
uint32_t wt_haetae_is_too_long(const int32_t peaks[WT_HAETAE_PEAKS],
                               const wt_haetae_params *params) {
    const size_t last = params->singular_values - 1;
    const uint32_t left = (uint32_t)(WT_HAETAE_N - last * params->tau);
    uint32_t total = 0;
    for (size_t i = 0; i <= last; i++) {
        const uint32_t higher = wt_opaque((uint32_t)wt_haetae_sign_mask(peaks[last] - peaks[i]));
        /* With the power of the polynomial 1, and 6 bits behind the point. */
        const uint32_t power = ((uint32_t)peaks[i] + (1U << 16) + (1U << 9)) >> 10;
        total += power * (left + (higher & (params->tau - left)));
    }
    const uint32_t capped = (uint32_t)(WT_HAETAE_POWER_CAP - 1 - peaks[0]);
    return ((params->singular_bound - ((total + (1U << 5)) >> 6)) | capped) >> 31;
}
