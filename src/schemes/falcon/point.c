#include "schemes/falcon/point.h"

void wt_falcon_point_finish(uint16_t *point, wt_sponge *sponge, unsigned logn) {
    const wt_keccak_kernels *keccak = wt_keccak_current();
    wt_sampler *sample = wt_falcon_poly_current()->sample_point;
    wt_sponge_pad(sponge);
    for (size_t have = 0; have < (size_t)1 << logn;) {
        keccak->absorb(sponge->state, NULL, 1, 0);
        have = sample(point, have, sponge->state);
    }
}
