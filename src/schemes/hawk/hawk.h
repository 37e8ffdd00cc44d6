/* Hawk. Names and the numbers of algorithms and lines are those of its specification, v1.0. */
#ifndef WT_SCHEMES_HAWK_HAWK_H
#define WT_SCHEMES_HAWK_HAWK_H

#include "hash/sponge.h"
#include "schemes/family.h"
#include "schemes/hawk/kernels/poly.h"

extern const wt_family wt_hawk_family;

/* ---- Parameters (params.c) ---- */

/* Values lie in [-2^bits, 2^bits). There are at most 10 low bits, and at most 4 others. */
typedef struct wt_hawk_code {
    unsigned low_bits;
    unsigned bits;
} wt_hawk_code;

enum {
    WT_HAWK_MAX_SEED = 40, /* and salt */
    WT_HAWK_MAX_KEY_HASH = 64,
    WT_HAWK_MAX_PUBLIC_KEY = 2440,
    WT_HAWK_DIGEST = 64 /* M */
};

typedef struct wt_hawk_params {
    wattle_scheme scheme;
    char name[16];
    uint8_t level;
    uint8_t oid_arc;
    unsigned logn;
    size_t seed_size; /* and that of the salt */
    size_t key_hash_size;
    size_t public_key_size;
    size_t signature_size;
    wt_hawk_code q00, q01, s1;
    unsigned q11_bits;
    unsigned s0_bits;
    uint32_t least_key_norm;  /* of (f, g), squared: the first above 2n * sigma_krsec^2 */
    uint32_t most_dual_norm;  /* beta_0 * 2^32 */
    uint32_t most_point_norm; /* of x, squared: 8n * sigma_verify^2 */
    const wt_hawk_gaussian *gaussian;
} wt_hawk_params;

/* NULL past the last set. */
const wt_hawk_params *wt_hawk_params_at(size_t index);

WT_INLINE const wt_hawk_params *wt_hawk_params_of(wattle_scheme scheme) {
    return wt_hawk_params_at((size_t)(scheme >> 8) - 1);
}

WT_INLINE size_t wt_hawk_degree(const wt_hawk_params *params) {
    return (size_t)1 << params->logn;
}

/* A secret key is the seed of f and g, F and G modulo 2, then the hash of the public key. */
WT_INLINE size_t wt_hawk_key_hash_offset(const wt_hawk_params *params) {
    return params->seed_size + wt_hawk_degree(params) / 4;
}

WT_INLINE size_t wt_hawk_secret_key_size(const wt_hawk_params *params) {
    return wt_hawk_key_hash_offset(params) + params->key_hash_size;
}

/* ---- Hawk's uses of SHAKE256 ---- */

WT_INLINE void wt_hawk_hash_key(uint8_t *key_hash, const wt_hawk_params *params,
                                const uint8_t *public_key) {
    wt_sponge_hash(key_hash, params->key_hash_size, WT_SHAKE256, public_key,
                   params->public_key_size);
}

/* A sponge that has absorbed the whole message. */
WT_INLINE void wt_hawk_absorb_message(wt_sponge *sponge, const wt_message *message) {
    wt_sponge_begin(sponge, WT_SHAKE256);
    wt_sponge_absorb(sponge, message->body, message->body_len);
}

/* M, from such a sponge. */
WT_INLINE void wt_hawk_finish_digest(uint8_t digest[WT_HAWK_DIGEST], wt_sponge *sponge,
                                     const wt_hawk_params *params, const uint8_t *key_hash) {
    wt_sponge_absorb(sponge, key_hash, params->key_hash_size);
    wt_sponge_squeeze(sponge, digest, WT_HAWK_DIGEST);
}

/* h0, then h1: 2n bits. */
WT_INLINE void wt_hawk_hash_target(uint8_t *h, const wt_hawk_params *params,
                                   const uint8_t digest[WT_HAWK_DIGEST], const uint8_t *salt) {
    WT_ALIGNED wt_sponge sponge;
    wt_sponge_begin(&sponge, WT_SHAKE256);
    wt_sponge_absorb(&sponge, digest, WT_HAWK_DIGEST);
    wt_sponge_absorb(&sponge, salt, params->seed_size);
    wt_sponge_squeeze(&sponge, h, wt_hawk_degree(params) / 4);
}

/* ---- Encodings (encoding.c) ---- */

/* Hawk's Golomb-Rice code (Algorithms 6 and 7), for public values: all the signs, then all the low
 * bits, then the high parts in unary. A negative value is coded as its complement, so every value
 * has one encoding. `count` is a multiple of 32. */

/* Pads to `size` bytes with zeros, and returns the bits before the padding. Returns zero, having
 * written nothing, if a value is out of range or they do not fit. */
size_t wt_hawk_encode_var(uint8_t *bytes, size_t size, const int32_t *values, size_t count,
                          wt_hawk_code code);

/* Returns the bits used, or zero if a value is out of range or the bytes run out. */
size_t wt_hawk_decode_var(int32_t *values, size_t count, const uint8_t *bytes, size_t size,
                          wt_hawk_code code);

/* Whether every bit from number `first` on is zero. */
bool wt_hawk_is_padding_var(const uint8_t *bytes, size_t size, size_t first);

/* Algorithm 8. False if a coefficient is out of range or they do not fit. Spoils q00[0]. */
bool wt_hawk_encode_public(uint8_t *public_key, const wt_hawk_params *params, int32_t *q00,
                           const int32_t *q01);

/* Algorithm 9, which here also refuses padding that is not zero. */
bool wt_hawk_decode_public(int32_t *q00, int32_t *q01, const wt_hawk_params *params,
                           const uint8_t *public_key);

/* ---- Verifying (verify.c), in variable time ---- */

/* An expanded key is three sections of 3n / 2 words: the FFTs, then the NTTs modulo p1 and p2. Each
 * has half of q00's transform, then q01's. */
enum { WT_HAWK_SECTIONS = 3, WT_HAWK_MAX_EXPANDED = WT_HAWK_SECTIONS * 3 * WT_HAWK_MAX_N / 2 };

WT_INLINE size_t wt_hawk_section_offset(const wt_hawk_params *params, size_t section) {
    return section * 3 * wt_hawk_degree(params) / 2;
}

WT_INLINE wt_hawk_form wt_hawk_section(const int32_t *expanded, const wt_hawk_params *params,
                                       size_t section) {
    const int32_t *start = expanded + wt_hawk_section_offset(params, section);
    return (wt_hawk_form){start, start + wt_hawk_degree(params) / 2};
}

/* Values of so many bits enter the FFT with 29. */
WT_INLINE unsigned wt_hawk_fft_shift(unsigned bits) {
    return 29 - bits;
}

/* The first section alone. False if q00 is not positive, or too large for it. */
bool wt_hawk_expand_ffts(int32_t *expanded, const wt_hawk_params *params, int32_t *q00,
                         const int32_t *q01);

/* False if the key is malformed, or its q00 is not positive or has no inverse modulo a prime. */
bool wt_hawk_expand_public(int32_t *expanded, const wt_hawk_params *params,
                           const uint8_t *public_key);

bool wt_hawk_is_public_key(const wt_hawk_params *params, const uint8_t *public_key);

/* w1 * q01 / q00, in the fixed point of Algorithm 18. Returns the bits behind the point, or zero if
 * it overflows. w1 has one bit more than s1. */
unsigned wt_hawk_project(int32_t *ratio, const wt_hawk_params *params, const int32_t *expanded,
                         const int32_t *w1);

/* Algorithm 20 from line 12, for the 2n bits of h. Spoils s1. */
bool wt_hawk_is_close(const wt_hawk_params *params, const int32_t *expanded, const uint8_t *h,
                      int32_t *s1);

wattle_status wt_hawk_verify(const wt_input *input);
void wt_hawk_verify_group(wattle_status *verdicts, const wt_input *inputs, size_t count);
wattle_status wt_hawk_stream_verify(void *stream, const wt_input *input);

/* ---- Key generation (keygen.c) ---- */

/* SHAKE256x4, with the streams one after the other instead of interleaved. */
void wt_hawk_hash_streams(uint8_t *streams, size_t stream_size, const uint8_t *seed,
                          size_t seed_size);

/* Algorithm 12: f, then g. */
void wt_hawk_sample_fg(int8_t *fg, const wt_hawk_params *params, const uint8_t *seed);

/* One bit for each of `count` coefficients, a multiple of 8. */
void wt_hawk_parities(uint8_t *bits, const int8_t *coefficients, size_t count);

/* The Gram matrix of the secret basis, which is the public key. */
typedef struct wt_hawk_gram {
    WT_ALIGNED int32_t q00[WT_HAWK_MAX_N];
    int32_t q01[WT_HAWK_MAX_N];
} wt_hawk_gram;

/* Algorithm 13, lines 7 and 19 to 21, for (f, g) and (F, G). False if a coefficient of the matrix
 * is out of range. The matrix is declassified. */
bool wt_hawk_compute_gram(wt_hawk_gram *gram, const wt_hawk_params *params, const int8_t *fg,
                          const int8_t *big_fg);

/* The same, then lines 9, 23 and 24. */
bool wt_hawk_publish(uint8_t *public_key, const wt_hawk_params *params, const int8_t *fg,
                     const int8_t *big_fg);

typedef struct wt_hawk_solution {
    WT_ALIGNED int8_t fg[2 * WT_HAWK_MAX_N];
    int8_t big_fg[2 * WT_HAWK_MAX_N];
} wt_hawk_solution;

/* Algorithm 13, lines 2 to 17 but for 9. Here and below, `room` has WT_NTRU_ROOM(logn) bytes.
 * `most_dual_norm` stands for beta_0 * 2^32. */
bool wt_hawk_solve(wt_hawk_solution *s, const wt_hawk_params *params, const uint8_t *seed,
                   uint32_t most_dual_norm, void *room);

/* Makes the rest of the secret key from the seed at its start. False where line 1 would repeat. */
bool wt_hawk_try_seed(uint8_t *public_key, uint8_t *secret_key, const wt_hawk_params *params,
                      void *room);

wattle_status wt_hawk_keygen_in(void *room, uint8_t *public_key, uint8_t *secret_key,
                                wattle_scheme scheme, const uint8_t *seed);
wattle_status wt_hawk_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                             const uint8_t *seed);

/* ---- Checking and preparing keys (keys.c) ---- */

wattle_status wt_hawk_check_secret_in(void *room, uint8_t *public_key, wattle_scheme scheme,
                                      const uint8_t *secret_key);
wattle_status wt_hawk_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                   const uint8_t *secret_key);

/* f and g in the forms that signing needs. */
typedef struct wt_hawk_basis {
    WT_ALIGNED int32_t joined[WT_HAWK_MAX_N]; /* the NTT of f + ig, as the join kernel gives it */
    uint8_t parities[WT_HAWK_MAX_N / 4];      /* of f, then g */
} wt_hawk_basis;

void wt_hawk_expand_basis(wt_hawk_basis *basis, const wt_hawk_params *params, const uint8_t *seed);

typedef struct wt_hawk_prepared {
    uint8_t key_hash[WT_HAWK_MAX_KEY_HASH];
    WT_ALIGNED int32_t expanded[]; /* a secret key has its wt_hawk_basis behind the last section */
} wt_hawk_prepared;

size_t wt_hawk_prepared_size(wattle_scheme scheme, bool secret);
void wt_hawk_prepare(void *memory, const wt_key *key);

/* ---- Signing (sign.c) ---- */

/* Algorithm 15. `message` is a SHAKE256 sponge that has absorbed the whole message, and is used up.
 */
wattle_status wt_hawk_sign_absorbed(uint8_t *signature, const wt_hawk_params *params,
                                    const wt_key *key, wt_sponge *message,
                                    const wt_randomness *randomness);

wattle_status wt_hawk_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                           const wt_message *message, const wt_randomness *randomness);
wattle_status wt_hawk_stream_sign(void *stream, uint8_t *signature, size_t *signature_len,
                                  const wt_input *input, const wt_randomness *randomness);

#endif
