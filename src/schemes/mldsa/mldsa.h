/* ML-DSA (FIPS 204) and round-3 Dilithium (v3.1). Algorithms and lines are numbered as in the
 * standard, and x_hat is its name for the NTT of x.
 *
 *   keygen.c      Algorithm 6, and the check of a secret key
 *   sign.c        Algorithm 7
 *   verify.c      Algorithm 8, for one signature or several
 *   pool.c        Algorithm 7 in two halves, before and after the message is known
 *   expand.c      ExpandA, ExpandS, ExpandMask and mu, as work for Keccak's lanes
 *   sparse.c      SampleInBall, and the encoding of the hints
 *   boot.c        Algorithm 8 in little memory; it needs only params.c, sparse.c and kernels
 *   low_memory.c  Algorithms 6 and 7 in little memory
 *   params.c      the parameter sets
 *   mldsa.c       the family's table, prepared keys and streams
 *   kernels/      the arithmetic, rounding and packing (section 7)
 */
#ifndef WT_SCHEMES_MLDSA_MLDSA_H
#define WT_SCHEMES_MLDSA_MLDSA_H

#include "base/secret.h"
#include "hash/lanes.h"
#include "schemes/family.h"
#include "schemes/pooling.h"

/* Polynomials and their kernels. Coefficients are signed and in the standard's order. In the NTT
 * domain, and straight after it, they are only congruent to its values. */

enum {
    WT_MLDSA_N = 256,
    WT_MLDSA_HALF = WT_MLDSA_N / 2,
    WT_MLDSA_Q = 8380417,
    WT_MLDSA_D = 13,
    WT_MLDSA_MAX_TAU = 60,
    WT_MLDSA_NTT_BOUND = 11 * WT_MLDSA_Q,
    /* The two values of gamma2, named by the bits in a coefficient of w1. */
    WT_MLDSA_GAMMA2_6 = (WT_MLDSA_Q - 1) / 88,
    WT_MLDSA_GAMMA2_4 = (WT_MLDSA_Q - 1) / 32
};

typedef struct wt_mldsa_poly {
    /* The excess lets a sampler store whole vectors at the end. */
    WT_ALIGNED int32_t c[WT_MLDSA_N + 16];
} wt_mldsa_poly;

/* A secret s, for products with c. In the row -s, s, -s, every +-X^i * s is 256 coefficients side
 * by side. Byte n holds the row's coefficient n in its low half and n + 128 in its high half, each
 * plus eta. A term of c then takes only 128 bytes of loads, which are what limits the product. */
typedef struct wt_mldsa_small {
    WT_ALIGNED uint8_t c[5 * WT_MLDSA_HALF];
} wt_mldsa_small;

/* The challenge, as where in a wt_mldsa_small each of its terms starts: 256 - i for X^i, and
 * 512 - i for -X^i. */
typedef struct wt_mldsa_challenge {
    uint16_t offsets[WT_MLDSA_MAX_TAU];
    unsigned tau;
} wt_mldsa_challenge;

/* One bit for each coefficient, the first lowest. */
typedef struct wt_mldsa_hint {
    uint8_t bits[WT_MLDSA_N / 8];
} wt_mldsa_hint;

/* A "loose" coefficient lies between -q / 2 and 3q / 2. A check returns nonzero if it fails, and
 * that result is as secret as its input. */
typedef struct wt_mldsa_kernels {
    wattle_backend backend;
    /* How many signing attempts are worth making side by side. */
    unsigned attempts;
    /* RejNTTPoly (Algorithm 30), a block of SHAKE128 at a time. Variable time. */
    wt_sampler *sample_uniform;
    /* RejBoundedPoly (Algorithm 31), a block of SHAKE256 at a time. Which half bytes it skips is
     * not hidden. */
    wt_sampler *sample_eta2;
    wt_sampler *sample_eta4;
    /* Algorithm 41: at most q in, WT_MLDSA_NTT_BOUND out. */
    void (*ntt)(wt_mldsa_poly *p);
    /* Algorithm 42, times 2^32: below q in, loose out. */
    void (*inverse_ntt)(wt_mldsa_poly *p);
    /* The sum of 1 to 8 products, over 2^32; below q out. One of the row's polynomials and all of
     * the vector's may reach WT_MLDSA_NTT_BOUND; the others are at most q. */
    void (*dot)(wt_mldsa_poly *sum, const wt_mldsa_poly *row, const wt_mldsa_poly *vector,
                unsigned count);
    /* Algorithms 16 to 19, on 32 * bits bytes. The width says what is packed: 3 or 4 for s, 13 for
     * t0, 18 or 20 for y and z, and 10 for t1, whose polynomial is always t1 * 2^d. */
    void (*pack)(uint8_t *bytes, const wt_mldsa_poly *p, unsigned bits);
    void (*unpack)(wt_mldsa_poly *p, const uint8_t *bytes, unsigned bits);
    /* Checks that every absolute value is below `bound`; both are below 2^30. */
    uint32_t (*check_norm)(const wt_mldsa_poly *p, int32_t bound);
    /* Power2Round (Algorithm 35) on the loose t + s: t1 * 2^d replaces t, and t0 replaces s. */
    void (*power2round)(wt_mldsa_poly *t, wt_mldsa_poly *s);
    /* Decompose (Algorithm 36) on a loose w: packs the high parts at 4 or 6 bits, and leaves the
     * low ones. */
    void (*decompose)(uint8_t *w1, wt_mldsa_poly *w, unsigned bits);
    /* UseHint (Algorithm 40) on a loose w, packing the result. */
    void (*use_hint)(uint8_t *w1, const wt_mldsa_poly *w, const wt_mldsa_hint *hint, unsigned bits);
    /* MakeHint (Algorithm 39), given r0 = w0 - c * s2 within gamma2 and a loose c * t0. Checks that
     * c * t0 is below gamma2. */
    uint32_t (*make_hint)(wt_mldsa_hint *hint, const wt_mldsa_poly *r0, const wt_mldsa_poly *ct0,
                          const uint8_t *w1, unsigned bits);
    /* Unpacks s, or -s, for add_product. It is within eta, which is 2 or 4. */
    void (*unpack_small)(wt_mldsa_small *s, const uint8_t *bytes, unsigned eta, bool negate);
    /* Adds c * s to p, and checks the sum like check_norm. The challenge's terms choose addresses.
     */
    uint32_t (*add_product)(wt_mldsa_poly *p, const wt_mldsa_small *s, const wt_mldsa_challenge *c,
                            unsigned eta, int32_t bound);
} wt_mldsa_kernels;

extern const wt_mldsa_kernels wt_mldsa_portable, wt_mldsa_avx2, wt_mldsa_avx512, wt_mldsa_vbmi,
    wt_mldsa_neon;

const wt_mldsa_kernels *wt_mldsa_current(void);

/* The parameter sets (Table 1), and where things lie in their keys and signatures. */

enum {
    WT_MLDSA_SEED = 32, /* xi, rho, K and rnd */
    WT_MLDSA_HASH = 64, /* mu, rho', rho'', and the longest tr and c_tilde */
    WT_MLDSA_MAX_K = 8,
    WT_MLDSA_MAX_L = 7,
    WT_MLDSA_MAX_W1 = 1024,
    WT_MLDSA_T1_BITS = 10,
    WT_MLDSA_T1_BYTES = 32 * WT_MLDSA_T1_BITS,
    WT_MLDSA_T0_BYTES = 32 * WT_MLDSA_D,
    /* Appendix C allows any limit from 814. Only a key with a forged t0 reaches it. */
    WT_MLDSA_MAX_ATTEMPTS = 1024,
    /* A secret key is rho, K, tr, s1, s2, then t0. */
    WT_MLDSA_K_OFFSET = WT_MLDSA_SEED,
    WT_MLDSA_TR_OFFSET = 2 * WT_MLDSA_SEED
};

typedef struct wt_mldsa_params {
    wattle_scheme scheme;
    char name[16];
    uint8_t level;
    uint8_t oid_arc; /* ML-DSA's; Dilithium's OID ends in k and l */
    /* Dilithium hashes neither k and l into the key, nor a prefix into mu, nor zeros into the masks
     * of a deterministic signature. */
    bool round3;
    unsigned tr_size;
    unsigned k;
    unsigned l;
    unsigned eta;
    unsigned tau;
    unsigned omega;
    unsigned c_tilde_size; /* lambda / 4, but always 32 in Dilithium */
    unsigned z_bits;       /* gamma1 is 2^(z_bits - 1) */
    unsigned w1_bits;      /* which stands for gamma2 */
} wt_mldsa_params;

/* NULL past the last set. */
const wt_mldsa_params *wt_mldsa_params_at(size_t index);

WT_INLINE const wt_mldsa_params *wt_mldsa_params_of(wattle_scheme scheme) {
    return wt_mldsa_params_at((size_t)(scheme >> 8) - 1);
}

WT_INLINE unsigned wt_mldsa_s_bits(const wt_mldsa_params *params) {
    return params->eta == 2 ? 3 : 4;
}

/* Of polynomial i of s1 and s2 together. Behind the last one lies t0. */
WT_INLINE size_t wt_mldsa_s_offset(const wt_mldsa_params *params, size_t i) {
    return WT_MLDSA_TR_OFFSET + params->tr_size + i * 32 * wt_mldsa_s_bits(params);
}

WT_INLINE size_t wt_mldsa_t0_offset(const wt_mldsa_params *params, size_t i) {
    return wt_mldsa_s_offset(params, params->l + params->k) + i * WT_MLDSA_T0_BYTES;
}

/* A public key is rho, then t1. */
WT_INLINE size_t wt_mldsa_t1_offset(size_t i) {
    return WT_MLDSA_SEED + i * WT_MLDSA_T1_BYTES;
}

/* A signature is c_tilde, z, then h. */
WT_INLINE size_t wt_mldsa_z_offset(const wt_mldsa_params *params, size_t i) {
    return params->c_tilde_size + i * 32 * params->z_bits;
}

WT_INLINE size_t wt_mldsa_h_offset(const wt_mldsa_params *params) {
    return wt_mldsa_z_offset(params, params->l);
}

WT_INLINE size_t wt_mldsa_signature_size(const wt_mldsa_params *params) {
    return wt_mldsa_h_offset(params) + params->omega + params->k;
}

/* Of one polynomial of y or z. */
WT_INLINE size_t wt_mldsa_z_size(const wt_mldsa_params *params) {
    return (size_t)32 * params->z_bits;
}

/* Of one polynomial. */
WT_INLINE size_t wt_mldsa_w1_size(const wt_mldsa_params *params) {
    return (size_t)32 * params->w1_bits;
}

/* gamma1 - beta. */
WT_INLINE int32_t wt_mldsa_z_bound(const wt_mldsa_params *params) {
    return (int32_t)((1U << (params->z_bits - 1)) - params->tau * params->eta);
}

/* gamma2 - beta. */
WT_INLINE int32_t wt_mldsa_r0_bound(const wt_mldsa_params *params) {
    return (params->w1_bits == 4 ? WT_MLDSA_GAMMA2_4 : WT_MLDSA_GAMMA2_6) -
           (int32_t)(params->tau * params->eta);
}

typedef struct wt_mldsa_prepared {
    uint8_t tr[WT_MLDSA_HASH];
    /* These lie behind the matrix, and are NULL in a public key. */
    const wt_mldsa_poly *t0_hat;
    const wt_mldsa_small *s; /* s1, then -s2 */
    /* k rows of l + 1: a row of A_hat, then the NTT of t1[i] * 2^d. A verifier so gets
     * A * z - c * t1 * 2^d from one product. */
    wt_mldsa_poly matrix[];
} wt_mldsa_prepared;

WT_INLINE size_t wt_mldsa_row_offset(const wt_mldsa_params *params, size_t i) {
    return i * (params->l + 1);
}

/* sparse.c */

/* What SampleInBall has drawn for the challenge c. */
typedef struct wt_mldsa_ball {
    uint64_t signs;
    unsigned tau;
    uint8_t j[WT_MLDSA_MAX_TAU];
} wt_mldsa_ball;

/* SampleInBall (Algorithm 29), as the output of SHAKE256(c_tilde). Variable time, since c is
 * public. */
wt_output wt_mldsa_sample_in_ball(wt_mldsa_ball *ball, unsigned tau);

/* The two forms of c: sign * c, for a sign of 1 or -1, and the list of its terms. */
void wt_mldsa_challenge_poly(wt_mldsa_poly *p, const wt_mldsa_ball *ball, int32_t sign);
void wt_mldsa_challenge_terms(wt_mldsa_challenge *c, const wt_mldsa_ball *ball);

/* Nonzero if h has more than omega ones, in constant time. */
uint32_t wt_mldsa_too_many_hints(const wt_mldsa_hint *h, const wt_mldsa_params *params);

/* HintBitPack (Algorithm 20), for at most omega ones. */
void wt_mldsa_hint_bit_pack_var(uint8_t *bytes, const wt_mldsa_hint *h,
                                const wt_mldsa_params *params);

/* HintBitUnpack (Algorithm 21). False for anything but the one encoding that the packer gives. */
bool wt_mldsa_hint_bit_unpack_var(wt_mldsa_hint *h, const uint8_t *bytes,
                                  const wt_mldsa_params *params);

/* expand.c. These calls only start their hashing. It advances whenever the lanes are waited for,
 * and the seeds and outputs must stay in place until then. */

typedef struct wt_mldsa_run {
    wt_lanes lanes;
    const wt_mldsa_params *params;
    const wt_mldsa_kernels *kernels;
} wt_mldsa_run;

void wt_mldsa_begin(wt_mldsa_run *run, wattle_scheme scheme);

/* Of SHAKE128, for an entry of A_hat, nearly always. */
enum { WT_MLDSA_ENTRY_BLOCKS = 5 };

/* A_hat, which is read in passes from row 0 to row k - 1. Where there is no room for all of it, its
 * rows take turns in the slots that there are, and each pass samples them again. */
typedef struct wt_mldsa_matrix {
    const wt_mldsa_poly *prepared; /* a prepared key's rows, or NULL */
    const uint8_t *rho;
    unsigned slots;
    unsigned slot; /* of the row that is read next */
    wt_fan fans[WT_MLDSA_MAX_K];
} wt_mldsa_matrix;

/* Room for rows: `size` bytes, of which each row takes `stride` polynomials: l, or l + 1. */
typedef struct wt_mldsa_room {
    wt_mldsa_poly *polys;
    size_t size;
    size_t stride;
} wt_mldsa_room;

/* ExpandA (Algorithm 32). The room holds at least one row. */
void wt_mldsa_expand_a(wt_mldsa_run *run, wt_mldsa_matrix *A_hat, const uint8_t *rho,
                       wt_mldsa_room room);

/* The place of the row that is read next, in a matrix that is not prepared. */
WT_INLINE wt_mldsa_poly *wt_mldsa_slot(const wt_mldsa_matrix *A_hat) {
    return A_hat->fans[A_hat->slot].output.data;
}

/* product = A_hat[i] * vector, over `count` polynomials, as kernels->dot. `next_rho` is the seed of
 * the next pass, or NULL if there is none. */
void wt_mldsa_multiply_row(wt_mldsa_run *run, wt_mldsa_poly *product, wt_mldsa_matrix *A_hat,
                           unsigned i, const wt_mldsa_poly *vector, unsigned count,
                           const uint8_t *next_rho);

/* RejBoundedPoly (Algorithm 31), as the output of SHAKE256. */
WT_INLINE wt_output wt_mldsa_rej_bounded_poly(wt_mldsa_poly *s, const wt_mldsa_params *params,
                                              const wt_mldsa_kernels *kernels) {
    return (wt_output){s, WT_MLDSA_N,
                       params->eta == 2 ? kernels->sample_eta2 : kernels->sample_eta4};
}

/* ExpandS (Algorithm 33): s1, then s2. */
void wt_mldsa_expand_s(wt_mldsa_run *run, wt_fan *fan, wt_mldsa_poly *s, const uint8_t *rho_prime);

/* ExpandMask (Algorithm 34), for `attempts` attempts in a row. Each y stays packed, like z. */
void wt_mldsa_expand_mask(wt_mldsa_run *run, wt_fan *fan, uint8_t *y,
                          const uint8_t *rho_double_prime, unsigned kappa, unsigned attempts);

/* Room for tr, and then for what M' has before the message's body. */
enum { WT_MLDSA_HEAD_SIZE = WT_MLDSA_HASH + WT_MAX_PREFIX_SIZE };

/* Puts the latter behind the former, and returns the length of both. */
WT_INLINE size_t wt_mldsa_complete_head(uint8_t head[WT_MLDSA_HEAD_SIZE],
                                        const wt_mldsa_params *params, const wt_message *message) {
    return params->tr_size +
           (params->round3 ? 0 : wt_message_prefix(head + params->tr_size, message));
}

/* mu = H(tr || M'), where `head` begins with tr. A message that is mu already is copied. */
void wt_mldsa_start_mu(wt_mldsa_run *run, wt_job *job, uint8_t *mu,
                       uint8_t head[WT_MLDSA_HEAD_SIZE], const wt_message *message);

/* keygen.c */

typedef struct wt_mldsa_seeds {
    uint8_t rho[WT_MLDSA_SEED];
    uint8_t rho_prime[WT_MLDSA_HASH];
    uint8_t K[WT_MLDSA_SEED];
} wt_mldsa_seeds;

/* Algorithm 6, line 1. Also puts rho and K into the keys. */
void wt_mldsa_derive_seeds(wt_mldsa_seeds *seeds, uint8_t *pk, uint8_t *sk,
                           const wt_mldsa_params *params, const uint8_t *xi);

/* The check of a secret key, which makes pk from it and compares t0 and tr. It is in two halves, so
 * that tr = H(pk) can share its permutations with other work. */
typedef struct wt_mldsa_check {
    wt_job tr_job;
    uint8_t tr[WT_MLDSA_HASH];
    uint32_t s_too_large;
    uint32_t t0_differs;
} wt_mldsa_check;

/* One pass over A_hat, with `next_rho` as in wt_mldsa_multiply_row(). `room` is l + 3 polynomials,
 * which the caller wipes. pk must stay in place until the end. */
void wt_mldsa_start_check(wt_mldsa_run *run, wt_mldsa_check *check, uint8_t *pk, const uint8_t *sk,
                          wt_mldsa_matrix *A_hat, const uint8_t *next_rho, wt_mldsa_poly *room);
wattle_status wt_mldsa_end_check(wt_mldsa_run *run, wt_mldsa_check *check, const uint8_t *sk);

/* The result of such a check, from three secret words that are zero for every real key. */
wattle_status wt_mldsa_key_verdict(uint32_t s_too_large, uint32_t t0_differs, uint32_t tr_differs);

/* sign.c */

/* K || rnd, which mu follows in the hash to rho''. */
wattle_status wt_mldsa_hedge(uint8_t input[2 * WT_MLDSA_SEED], size_t *len,
                             const wt_mldsa_params *params, const uint8_t *sk,
                             const wt_randomness *randomness);

/* One pass through the loop of Algorithm 7. It is as secret as the key, and its mask must meet only
 * one message. */
typedef struct wt_mldsa_attempt {
    const uint8_t *y;         /* packed like z */
    uint8_t *w1;              /* w1Encode(HighBits(w)) */
    wt_mldsa_poly *w0;        /* LowBits(w), which the rejection tests overwrite */
    const uint8_t *packed_w0; /* NULL, or w0 packed like z, if `w0` is only room */
    uint8_t c_tilde[WT_MLDSA_HASH];
    wt_mldsa_ball ball;
} wt_mldsa_attempt;

/* A secret key, and room for the rejection tests. The caller wipes both this and `z`. */
typedef struct wt_mldsa_signer {
    wt_mldsa_poly c_hat;
    union { /* never needed together */
        wt_mldsa_poly ct0;
        wt_mldsa_small s;
    };
    wt_mldsa_hint h[WT_MLDSA_MAX_K];
    wt_mldsa_poly *z; /* l polynomials */
    const wt_mldsa_params *params;
    const wt_mldsa_kernels *kernels;
    const wt_key *key;
} wt_mldsa_signer;

/* Lines 12 and 13: w0 and w1 from y. `y_hat` is room for l polynomials. */
void wt_mldsa_commit(wt_mldsa_run *run, const wt_mldsa_attempt *attempt, wt_mldsa_matrix *A_hat,
                     wt_mldsa_poly *y_hat);

/* Lines 17 to 30, and 33. It writes the signature if the attempt is accepted, and else nothing. */
bool wt_mldsa_respond(uint8_t *signature, wt_mldsa_signer *signer, const wt_mldsa_attempt *attempt);

/* verify.c */

/* The Keccak work of one verification from raw bytes, for a short message. */
wt_hash_work wt_mldsa_verify_hashing(const wt_mldsa_params *params);

/* pool.c, which describes a stored attempt: w1, w0, then y. */

/* Of polynomial i. */
WT_INLINE size_t wt_mldsa_stored_w0_offset(const wt_mldsa_params *params, size_t i) {
    return params->k * wt_mldsa_w1_size(params) + i * wt_mldsa_z_size(params);
}

WT_INLINE size_t wt_mldsa_stored_y_offset(const wt_mldsa_params *params, size_t j) {
    return wt_mldsa_stored_w0_offset(params, params->k + j);
}

WT_INLINE size_t wt_mldsa_stored_size(const wt_mldsa_params *params) {
    return wt_mldsa_stored_y_offset(params, params->l);
}

/* For tests, which choose the seed: the attempt with y = ExpandMask(seed, 0). `matrix` is laid out
 * as in a prepared key; nothing else of the key is needed. */
void wt_mldsa_make_attempt(uint8_t *stored, wattle_scheme scheme, const wt_mldsa_poly *matrix,
                           const uint8_t seed[WT_MLDSA_HASH]);

/* As wt_pooling_calls.make. */
void wt_mldsa_make_wave(const wt_wave *wave, const wt_key *key,
                        const uint8_t fresh[WT_POOL_FRESH_SIZE], uint64_t first);

/* boot.c. It keeps no matrix: each entry is sampled when it is needed, one sponge at a time. */

/* Algorithm 8 from mu on, for a signature of the right length. */
wattle_status wt_mldsa_lean_verify_mu(const wt_mldsa_params *params, const uint8_t *pk,
                                      const uint8_t *signature, const uint8_t *mu);

/* tr = H(pk). */
void wt_mldsa_lean_tr(uint8_t *tr, const wt_mldsa_params *params, const uint8_t *pk);

/* Begins a sponge on a seed and a 16-bit number. */
void wt_mldsa_lean_begin(wt_sponge *sponge, wt_sponge_kind kind, const uint8_t *seed,
                         size_t seed_len, size_t number);

/* Ends the sponge's input, and completes an output that has a sampler. */
void wt_mldsa_lean_sample(wt_output output, wt_sponge *sponge);

/* SampleInBall(c_tilde). */
void wt_mldsa_lean_challenge(wt_mldsa_ball *ball, const wt_mldsa_params *params,
                             const uint8_t *c_tilde);

/* Adds A_hat[i][j] * b_hat / 2^32 to a sum, which stays below q. `room` is overwritten. */
void wt_mldsa_lean_add_entry(wt_mldsa_poly *sum, wt_mldsa_poly *room, const uint8_t *rho, size_t i,
                             size_t j, const wt_mldsa_poly *b_hat);

/* The family's table; schemes/family.h has the contracts. */

extern const wt_family wt_mldsa_family;
extern const wt_pooling_calls wt_mldsa_pooling;

wattle_status wt_mldsa_keygen(uint8_t *pk, uint8_t *sk, wattle_scheme scheme, const uint8_t *xi);
wattle_status wt_mldsa_check_secret(uint8_t *pk, wattle_scheme scheme, const uint8_t *sk);
wattle_status wt_mldsa_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                            const wt_message *message, const wt_randomness *randomness);
wattle_status wt_mldsa_verify(const wt_input *input);
void wt_mldsa_verify_group(wattle_status *verdicts, const wt_input *inputs, size_t count);
void wt_mldsa_compute_mu(uint8_t *mu, const wt_key *key, const wt_message *message);

/* What WATTLE_LOW_MEMORY puts in their place. They use only the encodings of a prepared key. */
wattle_status wt_mldsa_lean_keygen(uint8_t *pk, uint8_t *sk, wattle_scheme scheme,
                                   const uint8_t *xi);
wattle_status wt_mldsa_lean_check_secret(uint8_t *pk, wattle_scheme scheme, const uint8_t *sk);
wattle_status wt_mldsa_lean_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                                 const wt_message *message, const wt_randomness *randomness);
wattle_status wt_mldsa_lean_verify(const wt_input *input);

#endif
