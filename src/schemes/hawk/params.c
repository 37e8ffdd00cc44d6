#include "schemes/hawk/params.h"

#include "base/cpu.h"

static const wt_hawk_params sets[] = {
    {.scheme = WATTLE_HAWK_512,
     .name = "Hawk-512",
     .level = 1,
     .oid_arc = 2,
     .logn = 9,
     .seed_size = 24,
     .key_hash_size = 32,
     .public_key_size = 1024,
     .signature_size = 555,
     .q00 = {5, 9},
     .q01 = {9, 12},
     .s1 = {5, 9},
     .q11_bits = 15,
     .s0_bits = 13,
     .least_key_norm = (uint32_t)(2 * 512 * 1.425 * 1.425) + 1,
     .most_dual_norm = UINT32_MAX / 1000,
     .most_point_norm = (uint32_t)(8 * 512 * 1.425 * 1.425),
     .gaussian = &wt_hawk_gaussian_512},
    {.scheme = WATTLE_HAWK_1024,
     .name = "Hawk-1024",
     .level = 5,
     .oid_arc = 3,
     .logn = 10,
     .seed_size = 40,
     .key_hash_size = 64,
     .public_key_size = 2440,
     .signature_size = 1221,
     .q00 = {6, 10},
     .q01 = {10, 14},
     .s1 = {6, 10},
     .q11_bits = 17,
     .s0_bits = 14,
     .least_key_norm = (uint32_t)(2 * 1024 * 1.974 * 1.974) + 1,
     .most_dual_norm = UINT32_MAX / 3000,
     .most_point_norm = (uint32_t)(8 * 1024 * 1.571 * 1.571),
     .gaussian = &wt_hawk_gaussian_1024},
};

const wt_hawk_params *wt_hawk_params_at(size_t index) {
    return index < WT_COUNT(sets) ? &sets[index] : NULL;
}

const wt_hawk_kernels *wt_hawk_current(void) {
    return WT_AVX2_KERNELS_FOR(wt_hawk, wattle_backend_current());
}
