/* The end of each kernel file: specialises its functions on their constants, and names them all. */
#ifndef WT_SCHEMES_MLDSA_KERNELS_ENTRIES_H
#define WT_SCHEMES_MLDSA_KERNELS_ENTRIES_H

/* The vector back ends share one transform, over their own butterflies. */
#ifdef WT_BASE_VECTOR_NTT_H
/* Sums double with each of the 8 layers, and 256 * q is just below 2^31. */
WT_INLINE wt_vec wt_ntt_limit(wt_vec sum, unsigned layer) {
    (void)layer;
    return sum;
}

WT_INLINE void ntt(wt_mldsa_poly *p) {
    wt_ntt_transform(p->c, p->c, &wt_mldsa_forward, false);
}

WT_INLINE void inverse_ntt(wt_mldsa_poly *p) {
    wt_ntt_transform(p->c, p->c, &wt_mldsa_inverse, true);
}
#endif

static size_t sample_eta2(void *output, size_t have, const uint8_t *block) {
    return sample_bounded(output, have, block, 2);
}

static size_t sample_eta4(void *output, size_t have, const uint8_t *block) {
    return sample_bounded(output, have, block, 4);
}

static void pack(uint8_t *bytes, const wt_mldsa_poly *p, unsigned bits) {
#define PACK(width) pack_at(bytes, p, width)
    FOR_WIDTH(bits, PACK)
}

static void unpack(wt_mldsa_poly *p, const uint8_t *bytes, unsigned bits) {
#define UNPACK(width) unpack_at(p, bytes, width)
    FOR_WIDTH(bits, UNPACK)
}

static void decompose(uint8_t *w1, wt_mldsa_poly *w, unsigned bits) {
    if (bits == 4) {
        decompose_at(w1, w, 4);
    } else {
        decompose_at(w1, w, 6);
    }
}

static void use_hint(uint8_t *w1, const wt_mldsa_poly *w, const wt_mldsa_hint *hint,
                     unsigned bits) {
    if (bits == 4) {
        use_hint_at(w1, w, hint, 4);
    } else {
        use_hint_at(w1, w, hint, 6);
    }
}

static uint32_t make_hint(wt_mldsa_hint *hint, const wt_mldsa_poly *r0, const wt_mldsa_poly *ct0,
                          const uint8_t *w1, unsigned bits) {
    return bits == 4 ? make_hint_at(hint, r0, ct0, w1, 4) : make_hint_at(hint, r0, ct0, w1, 6);
}

static void unpack_small(wt_mldsa_small *s, const uint8_t *bytes, unsigned eta, bool negate) {
    if (eta == 2) {
        unpack_small_at(s, bytes, 3, negate);
    } else {
        unpack_small_at(s, bytes, 4, negate);
    }
}

WT_INLINE uint32_t add_product(wt_mldsa_poly *p, const wt_mldsa_small *s,
                               const wt_mldsa_challenge *c, unsigned eta, int32_t bound) {
    return eta == 2 ? add_product_in(p, s, c, 2, bound) : add_product_in(p, s, c, 4, bound);
}

#define WT_MLDSA_KERNELS(which, at_once)                                                           \
    {                                                                                              \
        .backend = (which), .attempts = (at_once), .sample_uniform = sample_uniform,               \
        .sample_eta2 = sample_eta2, .sample_eta4 = sample_eta4, .ntt = ntt,                        \
        .inverse_ntt = inverse_ntt, .dot = dot, .pack = pack, .unpack = unpack,                    \
        .check_norm = check_norm, .power2round = power2round, .decompose = decompose,              \
        .use_hint = use_hint, .make_hint = make_hint, .unpack_small = unpack_small,                \
        .add_product = add_product                                                                 \
    }

#endif
