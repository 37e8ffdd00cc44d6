/* quad.h, a lane at a time. */
#ifndef WT_SCHEMES_FALCON_KERNELS_QUAD_PORTABLE_H
#define WT_SCHEMES_FALCON_KERNELS_QUAD_PORTABLE_H

#include "base/secret.h"

typedef struct quad {
    real lane[4];
} quad;

#include "schemes/falcon/kernels/quad.h"

#define EACH_LANE(F) ((quad){{F(0), F(1), F(2), F(3)}})

/* Adding this rounds to an integer, and leaves it in the lowest bits. */
#define ROUNDER REAL(0x1.8p52)

WT_INLINE quad quad_splat(real a) {
    return (quad){{a, a, a, a}};
}

WT_INLINE quad quad_load(const double *source) {
#define LOAD(i) real_load(source + (i))
    return EACH_LANE(LOAD);
}

WT_INLINE void quad_store(double *target, quad a) {
    WT_UNROLL
    for (size_t i = 0; i < 4; i++) {
        real_store(target + i, a.lane[i]);
    }
}

WT_INLINE quad quad_of(const real lanes[4]) {
    return (quad){{lanes[0], lanes[1], lanes[2], lanes[3]}};
}

#define CONVERT(i) real_from_int(source[i])

WT_INLINE quad quad_from_int8(const int8_t *source) {
    return EACH_LANE(CONVERT);
}

WT_INLINE quad quad_from_int16(const int16_t *source) {
    return EACH_LANE(CONVERT);
}

WT_INLINE quad quad_from_int32(const int32_t *source) {
    return EACH_LANE(CONVERT);
}

WT_INLINE void quad_to_int16(int16_t *target, quad a) {
    WT_UNROLL
    for (size_t i = 0; i < 4; i++) {
        target[i] = (int16_t)real_bits(real_add(a.lane[i], ROUNDER));
    }
}

WT_INLINE quad quad_add(quad a, quad b) {
#define ADD(i) real_add(a.lane[i], b.lane[i])
    return EACH_LANE(ADD);
}

WT_INLINE quad quad_sub(quad a, quad b) {
#define SUB(i) real_sub(a.lane[i], b.lane[i])
    return EACH_LANE(SUB);
}

WT_INLINE quad quad_mul(quad a, quad b) {
#define MUL(i) real_mul(a.lane[i], b.lane[i])
    return EACH_LANE(MUL);
}

WT_INLINE quad quad_invert(quad a) {
#define INVERT(i) real_invert(a.lane[i])
    return EACH_LANE(INVERT);
}

WT_INLINE uint32_t quad_less(quad a, quad b) {
    uint32_t mask = 0;
    WT_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        mask |= real_less(a.lane[i], b.lane[i]) << i;
    }
    return mask;
}

WT_INLINE void quad_transpose(quad rows[4]) {
    const quad given[4] = {rows[0], rows[1], rows[2], rows[3]};
    WT_UNROLL
    for (size_t column = 0; column < 4; column++) {
#define PICK(i) given[i].lane[column]
        rows[column] = EACH_LANE(PICK);
    }
}

WT_INLINE quad quad_significand(quad *exponent, quad a) {
    WT_UNROLL
    for (size_t i = 0; i < 4; i++) {
        const uint64_t moved = real_bits(a.lane[i]) + (ONE_BITS - ROOT_HALF_BITS);
        exponent->lane[i] = real_from_int((int32_t)(moved >> 52) - 1023);
        a.lane[i] = real_from_bits((moved & WT_BINARY64_FRACTION) + ROOT_HALF_BITS);
    }
    return a;
}

WT_INLINE real real_fraction(real a) {
    const real nearest = real_sub(real_add(a, ROUNDER), ROUNDER);
    /* Not a - nearest, which is minus zero if `a` is. */
    const uint64_t overshot = 0 - (uint64_t)wt_opaque(real_less(REAL(0), real_sub(nearest, a)));
    return real_add(real_sub(a, nearest), real_from_bits(overshot & ONE_BITS));
}

#endif
