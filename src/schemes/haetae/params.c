#include "schemes/haetae/haetae.h"

#include "base/cpu.h"
#include "schemes/haetae/gaussian_table.h"

#define SQUARE(bound) ((uint32_t)((bound) * (bound)))
/* The radius allows for rounding each of root^2 coefficients by half a unit. */
#define MASK(bound, root)                                                                          \
    .mask_bound = SQUARE(bound), .radius = (uint32_t)((bound)*8192 + (root) / 2)
#define CHALLENGE(weight, gamma)                                                                   \
    .tau = (weight), .singular_values = WT_HAETAE_N / (weight) + 1,                                \
    .singular_bound = (uint32_t)((gamma) * (gamma)*WT_HAETAE_N)

static const wt_haetae_params sets[] = {
    {WATTLE_HAETAE_2, "HAETAE-2", .level = 2, .k = 2, .l = 4, CHALLENGE(58, 48.858),
     .public_bits = 15, .low_bits = 9, .signature_size = 1474, MASK(9846.02, 39.192),
     .response_bound = SQUARE(9838.98), .verify_bound = SQUARE(12777.52),
     .tangent = WT_HAETAE_TANGENT_6,
     .z1 = {132, {6, -6, {1, 1, 1, 5, 58, 246, 398, 247, 59, 5, 1, 1, 1}}},
     .hint = {7, {6, 0, {382, 246, 65, 7, 1, 1, 1, 1, 1, 1, 7, 65, 246}}}},
    {WATTLE_HAETAE_3, "HAETAE-3", .level = 3, .k = 3, .l = 6, CHALLENGE(80, 57.707),
     .public_bits = 15, .low_bits = 9, .signature_size = 2349, MASK(18314.98, 48.0),
     .response_bound = SQUARE(18307.70), .verify_bound = SQUARE(21906.65),
     .tangent = WT_HAETAE_TANGENT_9,
     .z1 = {376, {8, -8, {1, 1, 1, 1, 8, 37, 112, 216, 269, 216, 112, 38, 8, 1, 1, 1, 1}}},
     .hint = {127, {8, 0, {266, 213, 113, 40, 9, 1, 1, 1, 1, 1, 1, 1, 1, 9, 40, 113, 213}}}},
    {WATTLE_HAETAE_5, "HAETAE-5", .level = 5, .k = 4, .l = 7, CHALLENGE(128, 55.13),
     .public_bits = 16, .low_bits = 8, .signature_size = 2948, MASK(22343.66, 53.066),
     .response_bound = SQUARE(22334.95), .verify_bound = SQUARE(24441.49),
     .tangent = WT_HAETAE_TANGENT_11,
     .z1 = {501, {9, -9, {1, 1, 1, 1, 2, 13, 48, 118, 204, 245, 204, 118, 48, 14, 2, 1, 1, 1, 1}}},
     .hint = {358, {16, 0, {122, 117, 102, 81, 59, 39, 23, 13, 6, 3,  1,  1,  1,  1,  1,   1,  1,
                            1,   1,   1,   1,  1,  1,  1,  3,  6, 13, 24, 39, 59, 81, 102, 118}}}},
};

const wt_haetae_params *wt_haetae_params_at(size_t index) {
    return index < WT_COUNT(sets) ? &sets[index] : NULL;
}

const wt_haetae_ring_kernels *wt_haetae_ring_current(void) {
    const wattle_backend backend = wt_backend();
    return WT_AVX2_KERNELS_FOR(wt_haetae_ring, backend);
}
