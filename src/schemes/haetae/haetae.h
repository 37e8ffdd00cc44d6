/* HAETAE, release 1.2.0, under the names of its specification. */
#ifndef WT_SCHEMES_HAETAE_HAETAE_H
#define WT_SCHEMES_HAETAE_HAETAE_H

#include "schemes/family.h"
#include "schemes/haetae/kernels/poly.h"

extern const wt_family wt_haetae_family;

/* ---- Parameters (params.c), and where things lie in keys ---- */

/* Newton's first step toward 1 / sqrt(x), for x near d, is constant - slope * x / 2. */
typedef struct wt_haetae_tangent {
    wt_haetae_fixed constant; /* 3 / (2 sqrt(d)) */
    wt_haetae_fixed slope;    /* 1 / sqrt(d)^3 */
} wt_haetae_tangent;

enum {
    WT_RANS_SLOT_BITS = 10,
    WT_RANS_MAX_SYMBOLS = 33,
    WT_RANS_MAX_LEN = 756 /* of a stream */
};

/* The symbols stand for -bound to bound. They count up from `first`, and wrap around. */
typedef struct wt_rans_code {
    int16_t bound;
    int16_t first;
    uint16_t frequencies[WT_RANS_MAX_SYMBOLS]; /* they add up to 2^WT_RANS_SLOT_BITS */
} wt_rans_code;

WT_INLINE int wt_rans_symbols(const wt_rans_code *code) {
    return 2 * code->bound + 1;
}

WT_INLINE int wt_rans_value_of(const wt_rans_code *code, int symbol) {
    const int value = code->first + symbol;
    return value > code->bound ? value - wt_rans_symbols(code) : value;
}

enum {
    WT_HAETAE_SEED = 32, /* the key's seed, the matrix's, K and rnd */
    WT_HAETAE_HASH = 64, /* mu, and the seeds of s and y */
    WT_HAETAE_MAX_K = 4,
    WT_HAETAE_MAX_L = 7,
    WT_HAETAE_MAX_POLYS = WT_HAETAE_MAX_K + WT_HAETAE_MAX_L,
    WT_HAETAE_MAX_PUBLIC_KEY = 2080,
    WT_HAETAE_S1_BITS = 2,
    WT_HAETAE_ROUNDED_BITS = 15
};

/* A compressed part of a signature, whose length is stored as one byte above `shortest`. */
typedef struct wt_haetae_coding {
    unsigned shortest;
    wt_rans_code code;
} wt_haetae_coding;

/* The vectors s, y and z have l polynomials in their first part and k in their second. */
typedef struct wt_haetae_params {
    wattle_scheme scheme;
    char name[16];
    uint8_t level;
    unsigned k;
    unsigned l;
    unsigned tau;
    unsigned public_bits; /* 15 for b without its last bit, or 16 for the transform of -2b */
    unsigned low_bits;    /* of w, which the hint leaves out */
    unsigned signature_size;
    /* B^2 for y, B'^2 for the z that is kept, and B''^2 for the z that is verified. */
    uint32_t mask_bound;
    uint32_t response_bound;
    uint32_t verify_bound;
    uint32_t radius; /* to which y is scaled, in its fixed point */
    wt_haetae_tangent tangent;
    uint32_t singular_bound;  /* gamma^2 * N */
    unsigned singular_values; /* N / tau + 1 */
    wt_haetae_coding z1;
    wt_haetae_coding hint;
} wt_haetae_params;

/* NULL past the last set. */
const wt_haetae_params *wt_haetae_params_at(size_t index);

WT_INLINE const wt_haetae_params *wt_haetae_params_of(wattle_scheme scheme) {
    return wt_haetae_params_at((size_t)(scheme >> 8) - 1);
}

const wt_haetae_ring_kernels *wt_haetae_ring_current(void);

WT_INLINE bool wt_haetae_rounds_key(const wt_haetae_params *params) {
    return params->public_bits == WT_HAETAE_ROUNDED_BITS;
}

/* A public key is the matrix's seed, then b. */
WT_INLINE size_t wt_haetae_b_offset(const wt_haetae_params *params, size_t i) {
    return WT_HAETAE_SEED + i * WT_HAETAE_BITMAP * params->public_bits;
}

WT_INLINE size_t wt_haetae_public_size(const wt_haetae_params *params) {
    return wt_haetae_b_offset(params, params->k);
}

/* The first polynomial of s is 1, so only the others are stored. */
WT_INLINE unsigned wt_haetae_stored_polys(const wt_haetae_params *params) {
    return params->l - 1 + params->k;
}

/* What is rounded off b goes into s2, which then needs a third bit. */
WT_INLINE unsigned wt_haetae_s2_bits(const wt_haetae_params *params) {
    return wt_haetae_rounds_key(params) ? 3 : 2;
}

/* A secret key is the public key, s1, s2, then K. */
WT_INLINE size_t wt_haetae_k_offset(const wt_haetae_params *params) {
    const size_t bits = (params->l - 1) * WT_HAETAE_S1_BITS + params->k * wt_haetae_s2_bits(params);
    return wt_haetae_public_size(params) + WT_HAETAE_BITMAP * bits;
}

/* ---- Encodings (encoding.c) ---- */

/* `s` is the stored polynomials of s1, then s2. */
void wt_haetae_pack_secret(uint8_t *secret_key, const wt_haetae_small *s,
                           const wt_haetae_params *params);

/* False if a coefficient is out of range. */
bool wt_haetae_unpack_secret(wt_haetae_small *s, const uint8_t *secret_key,
                             const wt_haetae_params *params);

/* The same for the signer, of a key that has been checked, with the polynomial 1 in front. */
void wt_haetae_expand_secret(wt_haetae_shifts *s, const uint8_t *secret_key,
                             const wt_haetae_params *params);

/* Whether every coefficient of b is one that key generation can give. */
bool wt_haetae_public_in_range(const wt_haetae_params *params, const uint8_t *public_key);

/* The byte-wise rANS code of a signature's two compressed parts. They are public, so all of this
 * takes variable time. */

/* Returns the stream's length; zero if a value has no symbol, or if it would exceed `room`, which
 * is at most WT_RANS_MAX_LEN. */
size_t wt_rans_encode_var(uint8_t *stream, size_t room, const wt_rans_code *code,
                          const int16_t *values, size_t count);

typedef struct wt_rans_part {
    const wt_rans_code *code;
    const uint8_t *stream;
    size_t len;
    int16_t *values;
    size_t count;
} wt_rans_part;

/* Two at once, since each alone is a chain of dependent steps. True only if both streams are
 * exactly what the encoder makes of the values. No byte past a stream's length is read. */
bool wt_rans_decode_var(const wt_rans_part *longer, const wt_rans_part *shorter);

/* A signature's encoding: c, the low bytes of z1, two lengths, the coded high part of z1, the coded
 * hint, then zeros. */
enum { WT_HAETAE_LOW_OFFSET = WT_HAETAE_BITMAP };

/* The parts that are coded. */
typedef struct wt_haetae_coded {
    WT_ALIGNED int16_t hint[WT_HAETAE_MAX_K * WT_HAETAE_N];
    int16_t high[WT_HAETAE_MAX_L * WT_HAETAE_N];
} wt_haetae_coded;

WT_INLINE size_t wt_haetae_lengths_offset(const wt_haetae_params *params) {
    return WT_HAETAE_LOW_OFFSET + (size_t)params->l * WT_HAETAE_N;
}

/* Writes all from the lengths on. False if the values have no encoding that fits. */
bool wt_haetae_encode_var(uint8_t *signature, const wt_haetae_coded *coded,
                          const wt_haetae_params *params);

/* False for anything that the encoder does not make. */
bool wt_haetae_decode_var(wt_haetae_coded *coded, const uint8_t *signature, size_t signature_len,
                          const wt_haetae_params *params);

/* ---- What is hashed beside the arithmetic: the matrix A, mu and the challenge c (hashes.c) ----
 */

/* ExpandA. The scheme's matrix modulo 2q is (2M | 2I), plus q in its first entry. Only M is kept: k
 * rows of l transforms modulo q, with M * (1, s1) + s2 = 0. Its first column comes from b. */
enum { WT_HAETAE_MAX_ENTRIES = WT_HAETAE_MAX_K * WT_HAETAE_MAX_L };

/* For each row: its first entry, and the others. */
typedef struct wt_haetae_rows {
    wt_fan fans[WT_HAETAE_MAX_K][2];
} wt_haetae_rows;

typedef struct wt_haetae_run {
    wt_lanes lanes;
    const wt_haetae_params *params;
    const wt_haetae_ring_kernels *ring;
    wt_haetae_rows *rows; /* from wt_haetae_start_matrix() */
} wt_haetae_run;

void wt_haetae_begin(wt_haetae_run *run, wattle_scheme scheme);

void wt_haetae_start_row(wt_haetae_run *run, wt_haetae_entry *matrix, const uint8_t *seed,
                         unsigned i);
/* `rows` stays in place until the lanes end. */
void wt_haetae_start_matrix(wt_haetae_run *run, wt_haetae_rows *rows, wt_haetae_entry *matrix,
                            const uint8_t *seed);

/* Where the key is rounded, the first entry is then the offset a of b = a + A * s1 + s2. */
void wt_haetae_wait_row(wt_haetae_run *run, unsigned i);

/* Waits for the row, and makes its first entry. */
void wt_haetae_finish_row(wt_haetae_run *run, wt_haetae_entry *matrix, const uint8_t *public_key,
                          unsigned i);
void wt_haetae_finish_matrix(wt_haetae_run *run, wt_haetae_entry *matrix,
                             const uint8_t *public_key);

/* Row i times a vector of transforms, transformed back. */
WT_INLINE void wt_haetae_multiply_row(const wt_haetae_run *run, wt_haetae_poly *product,
                                      const wt_haetae_entry *matrix, const wt_haetae_poly *vector,
                                      size_t i) {
    run->ring->dot(product, matrix + i * run->params->l, vector, run->params->l);
    run->ring->inverse_ntt(product);
}

/* The message representative mu = H(public key || length of context || context || message). */
typedef struct wt_haetae_mu_job {
    wt_job job;
    uint8_t prefix[1 + WATTLE_MAX_CONTEXT_SIZE];
} wt_haetae_mu_job;

/* In two steps, so that the keys of a batch are absorbed side by side. `mu` is there once work->job
 * has been waited for. A message that is mu already, from a stream, is copied. */
void wt_haetae_start_mu(wt_haetae_run *run, wt_haetae_mu_job *work, uint8_t *mu, const wt_key *key,
                        const wt_message *message);
void wt_haetae_feed_message(wt_haetae_run *run, wt_haetae_mu_job *work, const wt_message *message);

/* SampleBinaryChallenge: a polynomial of zeros and ones, hashed from w1, the parities and mu. */
typedef struct wt_haetae_challenge {
    wt_job hash;
    /* Only the first half of mu is hashed. */
    uint8_t transcript[WT_HAETAE_MAX_K * WT_HAETAE_HIGH_BYTES + WT_HAETAE_BITMAP + WT_HAETAE_HASH];
    uint8_t bits[WT_HAETAE_BITMAP]; /* once `hash` has been waited for */
    unsigned tau;
} wt_haetae_challenge;

/* Only the first row of w can be odd. */
extern const uint8_t wt_haetae_all_even[WT_HAETAE_N];

WT_INLINE uint8_t *wt_haetae_w1_of(wt_haetae_challenge *challenge, size_t i) {
    /* cppcheck-suppress ctuuninitvar ; only its address is taken */
    return challenge->transcript + i * WT_HAETAE_HIGH_BYTES;
}

WT_INLINE uint8_t *wt_haetae_mu_of(wt_haetae_challenge *challenge, const wt_haetae_params *params) {
    return wt_haetae_w1_of(challenge, params->k) + WT_HAETAE_BITMAP;
}

/* Then each row of w1 is fed in turn, and mu last. `parity` is 0 or 1 for each coefficient. */
void wt_haetae_open_challenge(wt_lanes *lanes, wt_haetae_challenge *challenge,
                              const uint8_t *parity, const wt_haetae_params *params);

WT_INLINE void wt_haetae_feed_w1(wt_lanes *lanes, wt_haetae_challenge *challenge, size_t i) {
    wt_lanes_feed(lanes, &challenge->hash, wt_haetae_w1_of(challenge, i), WT_HAETAE_HIGH_BYTES);
}

WT_INLINE void wt_haetae_feed_mu(wt_lanes *lanes, wt_haetae_challenge *challenge,
                                 const wt_haetae_params *params) {
    wt_lanes_feed(lanes, &challenge->hash, wt_haetae_w1_of(challenge, params->k),
                  WT_HAETAE_BITMAP + WT_HAETAE_HASH / 2);
    wt_job_close(&challenge->hash);
}

/* ---- Keys (keygen.c) ---- */

/* Into a wt_haetae_small, from blocks of SHAKE256: coefficients of -1, 0 and 1. */
wt_sampler wt_haetae_sample_ternary;

/* The singular-value test, which bounds |c * s| for every c: 1 if a secret with these peaks is too
 * long for a key, and 0 if not, in constant time. */
uint32_t wt_haetae_is_too_long(const int32_t peaks[WT_HAETAE_PEAKS],
                               const wt_haetae_params *params);

typedef struct wt_haetae_prepared {
    wt_sponge after_key; /* the beginning of mu */
    WT_ALIGNED wt_haetae_entry matrix[];
} wt_haetae_prepared;

/* The signer's matrix has s behind it, so many bytes from its start. */
WT_INLINE size_t wt_haetae_matrix_size(const wt_haetae_params *params) {
    return wt_align_size((size_t)params->k * params->l * sizeof(wt_haetae_entry));
}

WT_INLINE size_t wt_haetae_expanded_size(const wt_haetae_params *params) {
    return wt_haetae_matrix_size(params) + (params->l + params->k) * sizeof(wt_haetae_shifts);
}

wattle_status wt_haetae_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                               const uint8_t *seed);
wattle_status wt_haetae_check_secret(uint8_t *public_key, wattle_scheme scheme,
                                     const uint8_t *secret_key);
size_t wt_haetae_prepared_size(wattle_scheme scheme, bool secret);
void wt_haetae_prepare(void *memory, const wt_key *key);

/* ---- Signing (sign.c) and verifying (verify.c) ---- */

/* z = y + (-1)^b c s in the place of y, where b is the first bit of `coins`. The second, b',
 * rejects half of the responses that either sign could have given. False if z is rejected. */
bool wt_haetae_respond(wt_haetae_poly *y, const uint8_t *c, const wt_haetae_shifts *s,
                       uint8_t coins, const wt_haetae_params *params);

wattle_status wt_haetae_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                             const wt_message *message, const wt_randomness *randomness);
wattle_status wt_haetae_verify(const wt_input *input);
void wt_haetae_verify_group(wattle_status *verdicts, const wt_input *inputs, size_t count);

/* ExpandYbb: masks that are uniform in a hyperball: Gaussian samples, scaled to a fixed length with
 * two more samples that are then dropped.
 *
 * Each polynomial has a SHAKE256 stream of its own, numbered on from one mask to the next. The
 * streams are started ahead of need, so that Keccak's lanes stay full across attempts. */

typedef struct wt_haetae_stream {
    wt_fan fan;
    const wt_haetae_signing_kernels *kernels;
    wt_haetae_gaussians *output;
    wt_haetae_squares squares;
    bool has_signs;
    size_t pending_len;
    uint8_t pending[WT_HAETAE_CANDIDATES * WT_HAETAE_CANDIDATE + WT_SHAKE256_RATE];
} wt_haetae_stream;

/* How far streams run ahead. A stream's samples take twice the room of the polynomial that they
 * give, and decide how much memory signing needs. */
typedef struct wt_haetae_lead {
    unsigned streams; /* under way; a power of two */
    unsigned outputs; /* of those, and of the finished streams of the next mask */
} wt_haetae_lead;

/* What a stack has room for: one mask and three more streams in the largest set. */
enum { WT_HAETAE_STACK_STREAMS = 8, WT_HAETAE_STACK_OUTPUTS = WT_HAETAE_MAX_POLYS + 3 };

#define WT_HAETAE_ROOM(streams, outputs)                                                           \
    ((outputs) * sizeof(wt_haetae_gaussians) + (streams) * sizeof(wt_haetae_stream))

/* The lead that keeps the lanes full. */
WT_INLINE wt_haetae_lead wt_haetae_full_lead(const wt_haetae_run *run) {
    const unsigned streams = wt_lanes_demand(&run->lanes);
    return (wt_haetae_lead){streams, streams + run->params->l + run->params->k - 1};
}

typedef struct wt_haetae_hyperball {
    /* The next mask's streams come first. Once it is drawn, their place holds y, and as many more
     * polynomials for the caller's use. */
    wt_haetae_gaussians *outputs;
    wt_haetae_poly *y;
    wt_haetae_stream *streams;
    wt_haetae_lead lead;
    const wt_haetae_signing_kernels *kernels;
    uint8_t seed[WT_HAETAE_HASH]; /* the caller's to fill in */
    unsigned first;               /* the number of the stream that has the first output */
    unsigned used;                /* streams that have been waited for */
    unsigned started;
    unsigned next_poly; /* of its mask, for the next stream to start */
} wt_haetae_hyperball;

/* `room` has WT_HAETAE_ROOM() bytes for that lead. The caller wipes it, and the ball. */
void wt_haetae_hyperball_begin(wt_haetae_run *run, wt_haetae_hyperball *ball, void *room,
                               wt_haetae_lead lead);

/* The next l + k polynomials, in ball->y. False in the rare case that rounding took them out of the
 * ball. */
bool wt_haetae_hyperball_draw(wt_haetae_run *run, wt_haetae_hyperball *ball);

/* The byte with b and b' that goes with the last mask: the first of the next stream. */
uint8_t wt_haetae_hyperball_coins(const wt_haetae_hyperball *ball);

/* radius / (2^13 * sqrt(x)), where x = (low + high * 2^36) / 2^76 is below 3d. */
wt_haetae_fixed wt_haetae_scale_factor(uint64_t low, uint64_t high, uint32_t radius,
                                       const wt_haetae_tangent *start);

/* 1 if a squared norm in fixed point exceeds the whole number `bound`, and 0 if not. */
WT_INLINE uint32_t wt_haetae_exceeds(uint64_t norm, uint32_t bound) {
    return (uint32_t)((((uint64_t)bound << 2 * WT_HAETAE_FRACTION) - norm) >> 63);
}

#endif
