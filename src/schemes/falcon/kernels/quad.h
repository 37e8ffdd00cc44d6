/* `quad`: four binary64 values. This is what an instruction set supplies to the signing kernels,
 * after the `real` of fpu.h or signing_emulated.c. Memory need not be aligned. */
#ifndef WT_SCHEMES_FALCON_KERNELS_QUAD_H
#define WT_SCHEMES_FALCON_KERNELS_QUAD_H

/* A constant that binary64 holds exactly. */
#define REAL(constant) real_load(&(const double){constant})
#define QUAD(constant) quad_splat(REAL(constant))

/* The bits of 1 and of sqrt(1/2). */
#define ONE_BITS ((uint64_t)0x3ff << 52)
#define ROOT_HALF_BITS ((uint64_t)0x3fe6a09e667f3bcd)

WT_INLINE quad quad_splat(real a);
WT_INLINE quad quad_load(const double *source);
WT_INLINE void quad_store(double *target, quad a);
WT_INLINE quad quad_of(const real lanes[4]);
WT_INLINE quad quad_from_int8(const int8_t *source);
WT_INLINE quad quad_from_int16(const int16_t *source);
WT_INLINE quad quad_from_int32(const int32_t *source);
/* Rounds to nearest. The results fit. */
WT_INLINE void quad_to_int16(int16_t *target, quad a);

WT_INLINE quad quad_add(quad a, quad b);
WT_INLINE quad quad_sub(quad a, quad b);
WT_INLINE quad quad_mul(quad a, quad b);
/* Only for invert_normal(). */
WT_INLINE quad quad_invert(quad a);

/* Bit i says whether a < b in lane i. `a` is not minus zero. */
WT_INLINE uint32_t quad_less(quad a, quad b);
WT_INLINE void quad_transpose(quad rows[4]);
/* Writes a positive `a` as 2^exponent times the result, which is in [sqrt(1/2), sqrt(2)). */
WT_INLINE quad quad_significand(quad *exponent, quad a);

/* a - floor(a), for |a| below 2^51. Never minus zero. */
WT_INLINE real real_fraction(real a);

/* By the sign of the difference, since a comparison may be compiled to a branch. */
WT_INLINE uint32_t real_less(real a, real b) {
    return (uint32_t)(real_bits(real_sub(a, b)) >> 63);
}

#endif
