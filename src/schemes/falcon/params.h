/* Falcon's parameter sets (Table 3.3 of the specification), and the sizes of its encodings. */
#ifndef WT_FALCON_PARAMS_H
#define WT_FALCON_PARAMS_H

#include "base/compiler.h"

#include <wattle/scheme.h>

enum {
    WT_FALCON_Q = 12289,
    WT_FALCON_MAX_LOGN = 10,
    WT_FALCON_MAX_N = 1 << WT_FALCON_MAX_LOGN,
    WT_FALCON_SALT_BYTES = 40,
    /* A signature is a header byte, the salt, then s2. */
    WT_FALCON_S2_OFFSET = 1 + WT_FALCON_SALT_BYTES,
    /* The largest coefficient of s2 that the submitters' code writes or reads. */
    WT_FALCON_MAX_S2 = 2047,
    WT_FALCON_MAX_SIGNATURE = 1462,
    WT_FALCON_H_BITS = 14,
    /* A header byte is one of these plus logn. */
    WT_FALCON_PUBLIC_HEADER = 0x00,
    WT_FALCON_SIGNATURE_HEADER = 0x30,
    WT_FALCON_SECRET_HEADER = 0x50
};

typedef struct wt_falcon_params {
    wattle_scheme scheme;
    char name[20];
    uint8_t level;
    uint8_t oid_arc;
    bool padded;
    unsigned logn;
    size_t signature_size; /* exact if padded, and otherwise the largest */
} wt_falcon_params;

/* NULL past the last set. */
const wt_falcon_params *wt_falcon_params_at(size_t index);

WT_INLINE const wt_falcon_params *wt_falcon_params_of(wattle_scheme scheme) {
    return wt_falcon_params_at((size_t)(scheme >> 8) - 1);
}

/* The largest |s1|^2 + |s2|^2 of a valid signature. */
WT_INLINE uint32_t wt_falcon_norm_bound(unsigned logn) {
    return logn == 9 ? 34034726 : 70265242;
}

/* Of a coefficient of f or g in a secret key. The most negative value is not allowed. */
WT_INLINE unsigned wt_falcon_fg_bits(unsigned logn) {
    return logn == 9 ? 6 : 5;
}

WT_INLINE size_t wt_falcon_public_size(unsigned logn) {
    return 1 + ((size_t)WT_FALCON_H_BITS << (logn - 3));
}

/* A secret key is a header byte, f, g, then F in a byte for each coefficient. */
WT_INLINE size_t wt_falcon_secret_size(unsigned logn) {
    return 1 + ((size_t)(2 * wt_falcon_fg_bits(logn) + 8) << (logn - 3));
}

#endif
