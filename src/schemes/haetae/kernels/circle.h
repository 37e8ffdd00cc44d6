/* Points of the unit circle for the FFT, with 16 bits behind the point. Index 0 is the real part.
 */
#ifndef WT_SCHEMES_HAETAE_KERNELS_CIRCLE_H
#define WT_SCHEMES_HAETAE_KERNELS_CIRCLE_H

#include "schemes/haetae/poly.h"

typedef struct wt_haetae_points {
    WT_ALIGNED int32_t twist[2][WT_HAETAE_N]; /* exp(-i pi n / N), for coefficient n */
    int32_t twiddle[2][WT_HAETAE_N / 2];      /* twist BitRev8(g), for group g of any layer */
} wt_haetae_points;

extern const wt_haetae_points wt_haetae_circle;

#endif
