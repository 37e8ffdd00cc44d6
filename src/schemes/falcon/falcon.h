/* Falcon, as submitted to round 3 of NIST's process. Names and the numbers of algorithms are those
 * of specification 1.2. Polynomials have n = 2^logn coefficients, for a logn of 9 or 10.
 *
 * params.c, public.c and the integer kernels are all that verifying needs. They have no floating
 * point, and link without the rest. */
#ifndef WT_SCHEMES_FALCON_FALCON_H
#define WT_SCHEMES_FALCON_FALCON_H

#include "hash/lanes.h"
#include "schemes/family.h"

extern const wt_family wt_falcon_family;

/* ---- Parameters (params.c), from Table 3.3 ---- */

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

/* ---- The integer kernels ---- */

/* Bounds are on absolute values, and inclusive. The transform evaluates at the roots of x^n + 1 in
 * bit-reversed order, and then reorders each run of 32 values by wt_falcon_transform_place(). That
 * is where vector butterflies leave them. */
enum {
    WT_FALCON_TRANSFORM_BOUND = 3 * WT_FALCON_Q / 2,
    /* Above both norm bounds. */
    WT_FALCON_NORM_CAP = 1 << 27,
    /* What sampling a point may write past its n coefficients. */
    WT_FALCON_POINT_SLACK = 96,
    /* A sign, seven low bits, and the one that ends the unary high bits. */
    WT_FALCON_MIN_S2_BITS = 9
};

typedef struct wt_falcon_poly {
    WT_ALIGNED int16_t c[WT_FALCON_MAX_N];
} wt_falcon_poly;

/* A hashed message, with coefficients below q. */
typedef struct wt_falcon_point {
    WT_ALIGNED uint16_t c[WT_FALCON_MAX_N + WT_FALCON_POINT_SLACK];
} wt_falcon_point;

typedef struct wt_falcon_poly_kernels {
    wattle_backend backend;
    /* These three take constant time. From at most q, to at most the transform bound. */
    void (*ntt)(int16_t *p, unsigned logn);
    /* a * b / 2^16, value by value: from at most the transform bound, to at most q. */
    void (*multiply)(int16_t *product, const int16_t *a, const int16_t *b, unsigned logn);
    /* Also multiplies by 2^16. From at most q, to at most q. */
    void (*inverse_ntt)(int16_t *p, unsigned logn);

    /* One SHAKE256 block of HashToPoint (Algorithm 3), into a wt_falcon_point. */
    wt_sampler *sample_point;
    /* Big-endian fields of 14 bits. False if one is not below q. */
    bool (*unpack_public)(int16_t *h, const uint8_t *bytes, unsigned logn);
    /* Decompress (Algorithm 18). `bits` ends with the last set bit of `bytes`, is at least 9n, and
     * fits the longest signature. False unless those bits are exactly n coefficients, of at most
     * WT_FALCON_MAX_S2 and with no minus zero. */
    bool (*decompress)(int16_t *s2, const uint8_t *bytes, size_t bits, unsigned logn);
    /* |s1|^2 + |s2|^2, or the cap if that is less, where s1 is the shortest residue of
     * point - product. `product` is at most q, and s2 at most WT_FALCON_MAX_S2. */
    uint32_t (*squared_norm)(const uint16_t *point, const int16_t *product, const int16_t *s2,
                             unsigned logn);
} wt_falcon_poly_kernels;

extern const wt_falcon_poly_kernels wt_falcon_poly_portable, wt_falcon_poly_avx2,
    wt_falcon_poly_neon;

const wt_falcon_poly_kernels *wt_falcon_poly_current(void);

/* From a value of at most 2q either way, but not 2q, to [0, q). */
WT_INLINE int16_t wt_falcon_least_residue(int16_t a) {
    a = (int16_t)(a + (a >> 15 & 2 * WT_FALCON_Q) - WT_FALCON_Q);
    return (int16_t)(a + (a >> 15 & WT_FALCON_Q));
}

/* For an i below 32. */
WT_INLINE unsigned wt_falcon_transform_place(unsigned i) {
    return (i & 1) << 4 | (i & 16) >> 1 | (i & 2) << 1 | (i & 4) >> 1 | (i & 8) >> 3;
}

/* ---- What both verifiers share (public.c) ---- */

/* HashToPoint (Algorithm 3), whose time depends on the salt and the message. The sponge absorbs the
 * message between these two calls. */
WT_INLINE void wt_falcon_point_begin(wt_sponge *sponge, const uint8_t *salt) {
    wt_sponge_begin(sponge, WT_SHAKE256);
    wt_sponge_absorb(sponge, salt, WT_FALCON_SALT_BYTES);
}

/* Writes n coefficients, and up to WT_FALCON_POINT_SLACK more. */
void wt_falcon_point_finish(uint16_t *point, wt_sponge *sponge, unsigned logn);

/* Gives h. */
wattle_status wt_falcon_decode_public(int16_t *h, const uint8_t *public_key, unsigned logn);

/* Checks the key, and gives the transform of h. Every prepared key begins with it. */
wattle_status wt_falcon_expand_public(int16_t *h, const uint8_t *public_key, unsigned logn);

/* False unless the signature is the one encoding of a salt and an s2 that the set accepts. */
bool wt_falcon_decode_signature_var(int16_t *s2, const wt_falcon_params *params,
                                    const uint8_t *signature, size_t len);

/* A signature too short to have a salt gets zeros, and is refused with the other malformed ones. */
const uint8_t *wt_falcon_salt_of(const uint8_t *signature, size_t len);

/* `h` is a transform, and the other two are not. */
void wt_falcon_times_h(int16_t *product, const int16_t *s2, const int16_t *h, unsigned logn);

/* ---- Verifying (verify.c) ---- */

wattle_status wt_falcon_check_public(wattle_scheme scheme, const uint8_t *public_key);

wattle_status wt_falcon_verify(const wt_input *input);
void wt_falcon_verify_group(wattle_status *verdicts, const wt_input *inputs, size_t count);

/* In pieces: between these two, `sponge` absorbs the message. */
void wt_falcon_verify_begin(wt_sponge *sponge, const wt_input *input);
wattle_status wt_falcon_verify_finish(wt_sponge *sponge, const wt_input *input);

/* ---- The encodings of section 3.11 that only a key's owner needs (encoding.c) ---- */

typedef struct wt_falcon_secret {
    WT_ALIGNED int8_t f[WT_FALCON_MAX_N];
    int8_t g[WT_FALCON_MAX_N];
    int8_t big_f[WT_FALCON_MAX_N];
    int8_t big_g[WT_FALCON_MAX_N];
} wt_falcon_secret;

/* h is in [0, q). */
void wt_falcon_encode_public(uint8_t *public_key, const int16_t *h, unsigned logn);

/* Both take constant time, and leave out G. The caller wipes `secret` in any case. */
void wt_falcon_encode_secret(uint8_t *secret_key, const wt_falcon_secret *secret, unsigned logn);
wattle_status wt_falcon_decode_secret(wt_falcon_secret *secret, const uint8_t *secret_key,
                                      unsigned logn);

/* Whether s2 has an encoding in this set. Nothing else is revealed of an s2 that has none. */
bool wt_falcon_s2_fits(const wt_falcon_params *params, const int16_t *s2);

/* For an s2 that fits (Compress, Algorithm 17). Returns the length. */
size_t wt_falcon_encode_signature_var(uint8_t *signature, const wt_falcon_params *params,
                                      const uint8_t *salt, const int16_t *s2);

/* ---- The trapdoor (trapdoor.c) ---- */

/* All of the floating point is behind these calls, and they give the same bytes on every back end.
 * Each wipes its own working memory. What they return is public. */

/* The state of Falcon's Gaussian sampler: a ChaCha20 stream, and a queue of trials made from it.
 *
 * A trial of SamplerZ (Algorithm 15) draws z0, a sign and a uniform u in (0, 1], and accepts its
 * candidate z if u < ccs exp(z0^2 / 2 sigma_max^2 - (z - r)^2 / 2 sigma'^2). In logarithms:
 *
 *     (z - r)^2 < (limit + offset) width,  where  limit  = z0^2 / 2 sigma_max^2 - ln u,
 *                                                 offset = ln ccs  and  width = 2 sigma'^2.
 *
 * z and the limit depend only on random bits, so they are made ahead in vectors. The offset and the
 * width depend only on the key. Little is left to do once the center r is known. */
enum {
    WT_FALCON_BATCH = 56, /* the trials that 16 blocks of the stream make */
    WT_FALCON_WINDOW = 8, /* the trials that a leaf looks at together */
    WT_FALCON_QUEUE = WT_FALCON_WINDOW + WT_FALCON_BATCH
};

/* Replaces each of a leaf's two centers by its distance from a sample, center - z. */
typedef void wt_falcon_substitute(void *state, double pair[2], const double *width);

typedef struct wt_falcon_sampler {
    WT_ALIGNED double candidates[WT_FALCON_QUEUE];
    double limits[WT_FALCON_QUEUE];
    uint32_t key[8];
    uint64_t block; /* of the stream */
    size_t next;    /* the first unused trial */
    /* NULL, except where tests put the specification's SamplerZ under the Fourier sampling. */
    wt_falcon_substitute *substitute;
    void *substitute_state;
} wt_falcon_sampler;

/* The seed is secret and uniform, has at least 32 bytes, and serves one point only. The caller
 * wipes the sampler after the signature. */
void wt_falcon_sampler_begin(wt_falcon_sampler *sampler, const uint8_t *seed, size_t seed_len);

/* 2^logn coefficients each, of any values. */
typedef struct wt_falcon_basis {
    unsigned logn;
    const int8_t *f;
    const int8_t *g;
    const int8_t *big_f;
    const int8_t *big_g;
} wt_falcon_basis;

typedef enum wt_falcon_flaw {
    WT_FALCON_SOUND,
    WT_FALCON_NOT_NTRU, /* fG - gF is not q */
    WT_FALCON_TOO_LONG  /* a leaf of the tree is out of range, by the Gram-Schmidt bound */
} wt_falcon_flaw;

/* A multiple of WT_ALIGNMENT. */
size_t wt_falcon_expanded_size(unsigned logn);

/* Builds the tree in memory aligned to WT_ALIGNMENT, which the caller wipes in any case. */
wt_falcon_flaw wt_falcon_expand(void *expanded, const wt_falcon_basis *basis);

/* Algorithm 10, lines 3 to 9: samples until (s1, s2) is within the norm bound. `point` has
 * coefficients below q, and `expanded` is from a sound basis. s2 stays marked as secret. Another
 * call with the same sampler gives an independent s2, for when the first does not compress. */
void wt_falcon_sample(int16_t *s2, wt_falcon_sampler *sampler, unsigned logn, const void *expanded,
                      const uint16_t *point);

/* ---- Secret keys (keys.c) ---- */

/* These three take a time that depends only on logn, wipe their work, and declassify the result. */
bool wt_falcon_is_invertible(const int8_t *f, unsigned logn);

/* The public polynomial g / f, in [0, q), for an invertible f. */
void wt_falcon_public_poly(int16_t *h, const int8_t *f, const int8_t *g, unsigned logn);

/* G = gF / f, which solves fG - gF = q modulo q. False if f has no inverse, or if a coefficient of
 * G is outside [-127, 127]. */
bool wt_falcon_complete_basis(int8_t *big_g, const int8_t *f, const int8_t *g, const int8_t *big_f,
                              unsigned logn);

enum { WT_FALCON_KEY_DIGEST_BYTES = 64 };

/* A prepared public key is `h` alone. */
typedef struct wt_falcon_prepared {
    wt_falcon_poly h;
    uint8_t key_digest[WT_FALCON_KEY_DIGEST_BYTES];
    WT_ALIGNED uint8_t expanded[];
} wt_falcon_prepared;

/* Decodes a secret key and works out G. The trapdoor makes the remaining checks. The caller wipes
 * `secret` in any case. */
wattle_status wt_falcon_load_secret(wt_falcon_secret *secret, const uint8_t *secret_key,
                                    unsigned logn);

/* Stands for the secret key when signing derives its randomness. */
void wt_falcon_digest_key(uint8_t digest[WT_FALCON_KEY_DIGEST_BYTES], const uint8_t *secret_key,
                          unsigned logn);

WT_INLINE wt_falcon_basis wt_falcon_basis_of(const wt_falcon_secret *secret, unsigned logn) {
    return (wt_falcon_basis){logn, secret->f, secret->g, secret->big_f, secret->big_g};
}

/* Decodes and checks a secret key, and writes wt_falcon_expanded_size() bytes for the caller to
 * wipe. */
wattle_status wt_falcon_expand_secret(void *expanded, const uint8_t *secret_key, unsigned logn);

wattle_status wt_falcon_check_secret_in(void *room, uint8_t *public_key, wattle_scheme scheme,
                                        const uint8_t *secret_key);
wattle_status wt_falcon_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                     const uint8_t *secret_key);
size_t wt_falcon_prepared_size(wattle_scheme scheme, bool secret);
void wt_falcon_prepare(void *prepared, const wt_key *key);

/* ---- Key generation (keygen.c) ---- */

enum { WT_FALCON_KEYGEN_SEED_BYTES = 48 };

/* NTRUGen (Algorithm 5). Writes f, g, F and G, with the help of WT_NTRU_ROOM(logn) bytes. They fit
 * the secret key's encoding, f is invertible modulo q, fG - gF = q, and both Gram-Schmidt norms are
 * at most 1.17 sqrt(q), which puts every leaf of the tree in range. */
void wt_falcon_derive_basis(int8_t *f, int8_t *g, int8_t *big_f, int8_t *big_g,
                            const uint8_t seed[WT_FALCON_KEYGEN_SEED_BYTES], unsigned logn,
                            void *room);

/* The pair that wt_falcon_derive_basis() tries in that place, before any test. */
void wt_falcon_draw_candidate(int8_t *f, int8_t *g, const uint8_t seed[WT_FALCON_KEYGEN_SEED_BYTES],
                              unsigned logn, uint32_t candidate);

wattle_status wt_falcon_keygen_in(void *room, uint8_t *public_key, uint8_t *secret_key,
                                  wattle_scheme scheme, const uint8_t *seed);
wattle_status wt_falcon_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                               const uint8_t *seed);

/* ---- Signing (sign.c) ---- */

enum {
    /* Part of what the salt is derived from. Raise it with any change that makes the sampler give
     * another s2 for the same seed, key and point: a new stream, order of trials or rounding. */
    WT_FALCON_SAMPLER_VERSION = 2,
    WT_FALCON_RANDOM_BYTES = 48,
    WT_FALCON_SECRET_BYTES = 48,
    /* This many coefficients name a point as well as SHAKE256's capacity can. */
    WT_FALCON_NAMING_COEFFICIENTS = 40,
    WT_FALCON_SAMPLER_SEED_BYTES = WT_FALCON_SECRET_BYTES + 2 * WT_FALCON_NAMING_COEFFICIENTS
};

typedef struct wt_falcon_stream {
    wt_sponge sponge; /* absorbs the message */
    /* The salt, then the sampler's seed: a secret, and the start of the point. They are made in
     * place, because a compiler may leave a copy of what is copied. */
    uint8_t bytes[WT_FALCON_SALT_BYTES + WT_FALCON_SAMPLER_SEED_BYTES];
} wt_falcon_stream;

wattle_status wt_falcon_sign_begin(wt_falcon_stream *stream, const wt_key *key,
                                   const wt_randomness *randomness);

/* Wipes the stream. */
wattle_status wt_falcon_sign_finish(wt_falcon_stream *stream, uint8_t *signature,
                                    size_t *signature_len, const wt_key *key);

wattle_status wt_falcon_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                             const wt_message *message, const wt_randomness *randomness);

#endif
