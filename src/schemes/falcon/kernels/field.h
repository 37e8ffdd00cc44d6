/* Constants modulo q = 12289, all worked out by the compiler.
 *
 * A root z is stored as z * 2^16 mod q, centred, and beside it that value's quotient by q modulo
 * 2^16. Montgomery's product of a and z is then at most (q + 1) / 2 + 3|a| / 32.
 *
 * Only 2.66q fits in 16 bits. So every second layer of the forward transform first shrinks the
 * input that it does not multiply, by a - round(3a / 2^15) * q. That leaves at most 9561, and at
 * most 8194 of an input below 27307. */
#ifndef WT_FALCON_KERNELS_FIELD_H
#define WT_FALCON_KERNELS_FIELD_H

#include "schemes/falcon/falcon.h"

#define Q WT_FALCON_Q
#define TIMES(a, b) ((a) * (b) % Q)
#define CENTRED(a) (((a) + Q / 2) % Q - Q / 2)
#define QUOTIENT(a) ((((a)*Q_INVERSE + 0x8000) & 0xffff) - 0x8000)

enum {
    Q_INVERSE = -12287, /* modulo 2^16 */
    MONTGOMERY = (1 << 16) % Q,
    /* PSI_n is 7^n, 7 being a primitive 2048th root of unity. Two are written out, because Frama-C
     * works out the whole chain at every use. */
    PSI_1 = 7,
    PSI_2 = TIMES(PSI_1, PSI_1),
    PSI_4 = TIMES(PSI_2, PSI_2),
    PSI_8 = 1260,
    PSI_16 = TIMES(PSI_8, PSI_8),
    PSI_32 = TIMES(PSI_16, PSI_16),
    PSI_64 = 3542,
    PSI_128 = TIMES(PSI_64, PSI_64),
    PSI_256 = TIMES(PSI_128, PSI_128),
    PSI_512 = TIMES(PSI_256, PSI_256),
    /* The inverse transform ends by multiplying by 2^16 / n: alone, and with the last root. */
    SCALE_512 = CENTRED(TIMES(MONTGOMERY, 128)),
    SCALE_1024 = CENTRED(TIMES(MONTGOMERY, 64)),
    SCALED_ROOT_512 = CENTRED(TIMES(SCALE_512 + Q, PSI_512)),
    SCALED_ROOT_1024 = CENTRED(TIMES(SCALE_1024 + Q, PSI_512)),
    /* Of 2^16 values, those from here on are rejected. */
    POINT_LIMIT = 5 * Q,
    POINT_CANDIDATES = WT_SHAKE256_RATE / 2
};
_Static_assert((Q * Q_INVERSE - 1) % 65536 == 0, "Q_INVERSE");
_Static_assert(PSI_8 == TIMES(PSI_4, PSI_4) && PSI_64 == TIMES(PSI_32, PSI_32), "PSI_n");
_Static_assert(TIMES(PSI_512, PSI_512) == Q - 1, "PSI_1");

/* Roots, then their quotients. Root k is 7^BitRev10(k), and splits node k of the transform into
 * nodes 2k and 2k + 1. Its inverse is minus the root in the mirrored place of the same layer. */
extern const int16_t wt_falcon_zetas[2][WT_FALCON_MAX_N];

/* For the layer whose butterflies are `distance` apart. The first layer has no need to. */
WT_INLINE bool wt_falcon_layer_shrinks(size_t distance) {
    return (distance & 0x155) != 0;
}

#endif
