/* The end of each kernel file: specialises its functions on their constants, and names them all. */
#ifndef WT_SCHEMES_MLKEM_KERNELS_ENTRIES_H
#define WT_SCHEMES_MLKEM_KERNELS_ENTRIES_H

/* The vector back ends share one transform, over their own butterflies. */
#ifdef WT_BASE_VECTOR_NTT_H
WT_INLINE void ntt(wt_mlkem_poly *p) {
    wt_ntt_transform(p->c, p->c, &wt_mlkem_forward, false);
}

WT_INLINE void inverse_ntt(wt_mlkem_poly *p) {
    wt_ntt_transform(p->c, p->c, &wt_mlkem_inverse, true);
}
#endif

static void sample_noise(wt_mlkem_poly *p, const uint8_t *bytes, unsigned eta) {
    if (eta == 2) {
        sample_noise_of(p, bytes, 2);
    } else {
        sample_noise_of(p, bytes, 3);
    }
}

WT_INLINE void dot(wt_mlkem_poly *sum, const wt_mlkem_poly *row, const wt_mlkem_factor *factors,
                   unsigned count) {
    if (WT_FOR_SIZE) {
        dot_of(sum, row, factors, count);
    } else if (count == 2) {
        dot_of(sum, row, factors, 2);
    } else if (count == 3) {
        dot_of(sum, row, factors, 3);
    } else {
        dot_of(sum, row, factors, 4);
    }
}

/* The scale is 2^d / q, with as many bits of fraction as the kernel file's SCALE_BITS. */
static void encode(uint8_t *bytes, const wt_mlkem_poly *p, unsigned bits) {
#define ENCODE(d) encode_at(bytes, p, d, ((1 << (SCALE_BITS + (d))) + Q / 2) / Q)
    FOR_WIDTH(bits, ENCODE);
}

static uint32_t decode(wt_mlkem_poly *p, const uint8_t *bytes, unsigned bits) {
    uint32_t excess = 0;
#define DECODE(d) excess = decode_at(p, bytes, d)
    FOR_WIDTH(bits, DECODE)
    return excess;
}

#define WT_MLKEM_KERNELS(backend)                                                                  \
    {                                                                                              \
        backend, sample_uniform, sample_noise, ntt, inverse_ntt, make_factor, dot, add, subtract,  \
            encode, decode                                                                         \
    }

#endif
