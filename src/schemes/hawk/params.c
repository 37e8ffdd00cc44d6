#include "schemes/hawk/hawk.h"

#include "base/cpu.h"

/* The signer's distribution (Algorithm 14). Among the integers of one parity, x has the weight
 * exp(-x^2 / (8 sigma^2)). Row r holds the chance that |x| / 2, rounded down, exceeds r: for even x
 * and for odd x, times 2^78 and rounded down. tests/hawk/gaussian.py works them out.
 * Each number comes as its bits from 64 up, and those below. */
#define LIMB0(high, low) (uint32_t)((uint64_t)(low)&INT32_MAX)
#define LIMB1(high, low) (uint32_t)((uint64_t)(low) >> 31 & INT32_MAX)
#define LIMB2(high, low) (uint32_t)((uint64_t)(low) >> 62 | (high) << 2)
#define ROW(even, odd)                                                                             \
    { {LIMB0 even, LIMB0 odd}, {LIMB1 even, LIMB1 odd}, {LIMB2 even, LIMB2 odd}, }

/* sigma = 1.278 */
const wt_hawk_gaussian wt_hawk_gaussian_512 = {{
    ROW((0x2c05, 0x8c27920a04f8f267), (0x1afc, 0xbc689d9213449dc9)),
    ROW((0x0e9a, 0x1c4ff17c204aa058), (0x06eb, 0xfb908c81fce3524f)),
    ROW((0x02db, 0xde63263be0098ffd), (0x0106, 0x4ebefd8ff4f07378)),
    ROW((0x0051, 0x56aedfb0876a3bd8), (0x0015, 0xc628bc6b23887196)),
    ROW((0x0005, 0x061e21d588cc61cc), (0x0000, 0xff769211f07b326f)),
    ROW((0x0000, 0x2ba568d92eec18e7), (0x0000, 0x0668f461693dff8f)),
    ROW((0x0000, 0x00cf0f8687d3b009), (0x0000, 0x001670db65964485)),
    ROW((0x0000, 0x000216a0c344eb45), (0x0000, 0x00002ab6e11c2552)),
    ROW((0x0000, 0x000002edf0b98a84), (0x0000, 0x0000002c253c7e81)),
    ROW((0x0000, 0x000000023af3b2e7), (0x0000, 0x0000000018c14abf)),
    ROW((0x0000, 0x0000000000ebcc6a), (0x0000, 0x000000000007876e)),
    ROW((0x0000, 0x00000000000034cf), (0x0000, 0x000000000000013d)),
    ROW((0x0000, 0x0000000000000006), (0x0000, 0x0000000000000000)),
}};

/* sigma = 1.299 */
const wt_hawk_gaussian wt_hawk_gaussian_1024 = {{
    ROW((0x2c58, 0x3aaa2eb76504e560), (0x1b7f, 0x01ae2b17728df2de)),
    ROW((0x0f1d, 0x70e1c03e49bb683e), (0x0750, 0x6a00b82c69624c93)),
    ROW((0x0319, 0x55cda662ef2d1c48), (0x0125, 0x2685db30348656a4)),
    ROW((0x005e, 0x31e874b355421bb7), (0x001a, 0x430192770e205503)),
    ROW((0x0006, 0x57c0676c029895a7), (0x0001, 0x5353bd4091aa96db)),
    ROW((0x0000, 0x3d4d67696e51f820), (0x0000, 0x09915a53d8667bee)),
    ROW((0x0000, 0x014a1a8a93f20738), (0x0000, 0x0026670030160d5f)),
    ROW((0x0000, 0x0003daf47e8dfb21), (0x0000, 0x0000557cd1c5f797)),
    ROW((0x0000, 0x000006634617b3ff), (0x0000, 0x0000006965e15b13)),
    ROW((0x0000, 0x00000005dbefb646), (0x0000, 0x0000000047e9ab38)),
    ROW((0x0000, 0x0000000002f93038), (0x0000, 0x00000000001b2445)),
    ROW((0x0000, 0x000000000000d5a7), (0x0000, 0x00000000000005aa)),
    ROW((0x0000, 0x0000000000000021), (0x0000, 0x0000000000000000)),
}};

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
     .public_key_size = WT_HAWK_MAX_PUBLIC_KEY,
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
    return WT_AVX2_KERNELS_FOR(wt_hawk, wt_backend());
}
