/* ML-KEM (FIPS 203) and round-3 Kyber. Algorithms and lines are numbered as in the standard, and
 * x_hat is its name for the NTT of x.
 *
 *   kem.c        ML-KEM around K-PKE (sections 6 and 7), and Kyber's own transform
 *   pke.c        K-PKE (section 5)
 *   symmetric.c  G, H, J, PRF and the sampling of the matrix (section 4.1)
 *   params.c     the parameter sets (section 8), and the family's table
 *   kernels/     the arithmetic and the encodings (sections 4.2 and 4.3)
 */
#ifndef WT_SCHEMES_MLKEM_MLKEM_H
#define WT_SCHEMES_MLKEM_MLKEM_H

#include "hash/lanes.h"
#include "hash/sha2.h"
#include "schemes/family.h"

/* Polynomials and their kernels. Coefficients are signed, in the standard's order, and only
 * congruent to its values; the bounds below are on their absolute values. */

enum {
    WT_MLKEM_N = 256,
    WT_MLKEM_Q = 3329,
    WT_MLKEM_MAX_K = 4,
    WT_MLKEM_POLY_BYTES = 384,
    WT_MLKEM_NTT_BOUND = 6 * WT_MLKEM_Q
};

typedef struct wt_mlkem_poly {
    /* The excess lets a sampler store whole vectors at the end. */
    WT_ALIGNED int16_t c[WT_MLKEM_N + 32];
} wt_mlkem_poly;

/* A transformed polynomial that is multiplied by several others. For each pair (b0, b1), `even`
 * holds (b0, b1 * gamma) and `odd` (b1, b0), times 2^16: with them, each coefficient of
 * Algorithm 12 is one dot product of pairs. */
typedef struct wt_mlkem_factor {
    WT_ALIGNED int16_t even[WT_MLKEM_N];
    int16_t odd[WT_MLKEM_N];
} wt_mlkem_factor;

typedef struct wt_mlkem_kernels {
    wattle_backend backend;
    /* SampleNTT (Algorithm 7), a block of SHAKE128 at a time. Variable time. */
    wt_sampler *sample_uniform;
    /* SamplePolyCBD (Algorithm 8), from 64 * eta bytes; eta is 2 or 3. */
    void (*sample_noise)(wt_mlkem_poly *p, const uint8_t *bytes, unsigned eta);
    /* Algorithm 9: at most q in, WT_MLKEM_NTT_BOUND out. */
    void (*ntt)(wt_mlkem_poly *p);
    /* Algorithm 10: at most q in and out. */
    void (*inverse_ntt)(wt_mlkem_poly *p);
    /* At most WT_MLKEM_NTT_BOUND in, 2800 out. */
    void (*make_factor)(wt_mlkem_factor *factor, const wt_mlkem_poly *p);
    /* The sum of `count` (2 to 4) products by Algorithm 11. The row is below 2^12; q out. */
    void (*dot)(wt_mlkem_poly *sum, const wt_mlkem_poly *row, const wt_mlkem_factor *factors,
                unsigned count);
    /* Without reduction, so the result must fit 16 bits. */
    void (*add)(wt_mlkem_poly *sum, const wt_mlkem_poly *p);
    void (*subtract)(wt_mlkem_poly *difference, const wt_mlkem_poly *p);
    /* Any coefficients to 32 * bits bytes: Compress (unless `bits` is 12), then ByteEncode
     * (Algorithm 5). `bits` is 1, 4, 5, 10, 11 or 12. */
    void (*encode)(uint8_t *bytes, const wt_mlkem_poly *p, unsigned bits);
    /* ByteDecode (Algorithm 6), then Decompress. At 12 bits nothing is reduced; instead the result
     * is nonzero if a coefficient is q or more. */
    uint32_t (*decode)(wt_mlkem_poly *p, const uint8_t *bytes, unsigned bits);
} wt_mlkem_kernels;

extern const wt_mlkem_kernels wt_mlkem_portable, wt_mlkem_avx2, wt_mlkem_avx512, wt_mlkem_vbmi,
    wt_mlkem_neon;

const wt_mlkem_kernels *wt_mlkem_current(void);

/* The parameter sets (Table 2), and where things lie in their keys. */

enum {
    WT_MLKEM_SEED = 32, /* every seed, hash, message and shared secret */
    WT_MLKEM_ETA2 = 2,
    WT_MLKEM_MAX_CIPHERTEXT = 1568
};

typedef enum wt_mlkem_variant {
    WT_MLKEM_STANDARD,
    WT_MLKEM_ROUND3,
    WT_MLKEM_ROUND3_90S /* with AES-256-CTR and SHA-2 for Keccak */
} wt_mlkem_variant;

typedef struct wt_mlkem_params {
    wattle_scheme scheme;
    char name[16];
    wt_mlkem_variant variant;
    uint8_t level;
    uint8_t oid_arc;
    unsigned k;
    unsigned eta1;
    unsigned du;
    unsigned dv;
} wt_mlkem_params;

/* NULL past the last set. */
const wt_mlkem_params *wt_mlkem_params_at(size_t index);

WT_INLINE const wt_mlkem_params *wt_mlkem_params_of(wattle_scheme scheme) {
    return wt_mlkem_params_at((size_t)(scheme >> 8) - 1);
}

WT_INLINE bool wt_mlkem_is_round3(const wt_mlkem_params *params) {
    return params->variant != WT_MLKEM_STANDARD;
}

WT_INLINE size_t wt_mlkem_vector_size(const wt_mlkem_params *params) {
    return (size_t)WT_MLKEM_POLY_BYTES * params->k;
}

/* ek is t_hat, then rho. */
WT_INLINE size_t wt_mlkem_public_size(const wt_mlkem_params *params) {
    return wt_mlkem_vector_size(params) + WT_MLKEM_SEED;
}

/* dk is dk_pke (which is s_hat), ek, h = H(ek), then z. */
WT_INLINE size_t wt_mlkem_hash_offset(const wt_mlkem_params *params) {
    return wt_mlkem_vector_size(params) + wt_mlkem_public_size(params);
}

WT_INLINE size_t wt_mlkem_ciphertext_size(const wt_mlkem_params *params) {
    return (size_t)32 * (params->du * params->k + params->dv);
}

/* One operation's state, and the hashes under it. With Keccak these are work for the lanes. The 90s
 * sets have SHA-2 and AES instead, but are waited for in the same way. */

/* G gives 64 bytes, and the others 32. Kyber's KDF is the function that the standard calls J. */
typedef enum wt_mlkem_function { WT_MLKEM_G, WT_MLKEM_H, WT_MLKEM_J } wt_mlkem_function;

/* A hash of the 90s sets. */
typedef struct wt_mlkem_sha2 {
    wt_sha2_state state;
    const wt_sha2_kind *kind;
    wt_sha2_one_fn *compress;
    uint8_t *output;
    const uint8_t *input;
    size_t len;
    size_t hashed;
} wt_mlkem_sha2;

/* The caller wipes one that has seen a secret. */
typedef union wt_mlkem_hash {
    wt_job job;
    wt_mlkem_sha2 sha2;
} wt_mlkem_hash;

/* Only as much of the two last arrays is wiped as the set uses. */
typedef struct wt_mlkem_scratch {
    wt_mlkem_poly sum;
    wt_mlkem_poly term;
    wt_mlkem_hash hash; /* of `seeds`, in place */
    uint8_t seeds[2 * WT_MLKEM_SEED];
    wt_mlkem_factor factors[WT_MLKEM_MAX_K];
    uint8_t noise[2 * WT_MLKEM_MAX_K + 1][64 * 3];
} wt_mlkem_scratch;

typedef struct wt_mlkem_run {
    wt_lanes lanes;
    wt_mlkem_scratch scratch;
    /* A build for little memory has one row, which is sampled when it is wanted. */
    wt_mlkem_poly matrix_room[(WT_LOW_MEMORY ? 1 : WT_MLKEM_MAX_K) * WT_MLKEM_MAX_K];
    wt_mlkem_poly t_room[WT_MLKEM_MAX_K];
    /* Here and not in a deeper frame, so that wt_wipe_stack() reaches below the kernels. */
    uint8_t c_prime[WT_MLKEM_MAX_CIPHERTEXT];
    const wt_mlkem_params *params;
    const wt_mlkem_kernels *kernels;
    wt_mlkem_sha2 *background; /* for wt_mlkem_overlap(), or NULL */
    /* The public key that K-PKE.Encrypt uses: in the rooms above, or in a prepared key. */
    const wt_mlkem_poly *t_hat;
    const wt_mlkem_poly *prepared_matrix; /* or NULL */
    wt_fan rows[WT_MLKEM_MAX_K];
    const uint8_t *rho;
    bool transposed;
} wt_mlkem_run;

void wt_mlkem_begin(wt_mlkem_run *run, wattle_scheme scheme);

/* Wipes the run's secrets. */
void wt_mlkem_end(wt_mlkem_run *run);

/* As their namesakes in hash/lanes.h. `output` may be the input, and each hash is waited for once.
 * In the 90s sets each piece must continue the one before it in memory. */
void wt_mlkem_open_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, uint8_t *output,
                        wt_mlkem_function function);
void wt_mlkem_feed_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, const uint8_t *input, size_t len);
void wt_mlkem_wait_hash(wt_mlkem_run *run, wt_mlkem_hash *hash);

/* Hashes up to `most` of the whole blocks that have been fed. */
void wt_mlkem_sha2_advance(wt_mlkem_sha2 *sha2, size_t most);

/* Before a kernel. The SHA instructions mostly wait for each other, so the kernel runs in the
 * shadow of one block of the latest 90s hash. */
WT_INLINE void wt_mlkem_overlap(const wt_mlkem_run *run) {
    if (run->background != NULL) {
        wt_mlkem_sha2_advance(run->background, 1);
    }
}

/* Opens, feeds and closes. */
void wt_mlkem_start_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, uint8_t *output,
                         wt_mlkem_function function, const uint8_t *input, size_t len);

/* These two hash a seed and at most one more. They also copy the result out, since a compiler may
 * spill what it copies, and their frames lie where wt_mlkem_end() wipes. */

/* (first, second) = G(a || b). */
void wt_mlkem_g(wt_mlkem_run *run, uint8_t *first, uint8_t *second, const uint8_t *a,
                const uint8_t *b, size_t b_len);

/* output = H(a || b), or J(a || b). */
void wt_mlkem_hash_seeds(wt_mlkem_run *run, uint8_t *output, wt_mlkem_function function,
                         const uint8_t *a, const uint8_t *b, size_t b_len);

/* Starts SampleNTT on rows `first` to `end` - 1 of A_hat or its transpose. `rho` must stay until
 * they have been waited for. */
void wt_mlkem_start_rows(wt_mlkem_run *run, const uint8_t *rho, unsigned first, unsigned end,
                         bool transposed);

/* Rows are taken in order, and each may replace the one before. */
const wt_mlkem_poly *wt_mlkem_wait_row(wt_mlkem_run *run, unsigned i);

/* Starts the whole transpose of A_hat, for a prepared key. The caller waits for run->rows. */
void wt_mlkem_start_matrix(wt_mlkem_run *run, wt_mlkem_poly *matrix, const uint8_t *rho);

/* PRF(seed, N) into scratch.noise[N]: the first fan has `wide` values of N from zero for eta1, and
 * the second the next `narrow` for eta2. */
void wt_mlkem_start_prf(wt_mlkem_run *run, wt_fan fans[2], const uint8_t *seed, unsigned wide,
                        unsigned narrow);

/* How much Keccak each operation needs, which the lane scheduler is told ahead. */
wt_hash_work wt_mlkem_keygen_hashing(const wt_mlkem_params *params);
wt_hash_work wt_mlkem_encap_hashing(const wt_mlkem_params *params, bool prepared);
wt_hash_work wt_mlkem_decap_hashing(const wt_mlkem_params *params, bool prepared);

/* K-PKE. */

/* ByteDecode_12 of k polynomials. Returns nonzero if a coefficient is out of range, which is secret
 * if the vector is. */
uint32_t wt_mlkem_decode_vector(const wt_mlkem_run *run, wt_mlkem_poly *vector,
                                const uint8_t *bytes);

/* Algorithm 13. Also gives h = H(ek), which starts as soon as the first part of ek exists. */
void wt_mlkem_pke_keygen(wt_mlkem_run *run, uint8_t *ek, uint8_t *dk_pke, uint8_t *h,
                         const uint8_t *d);

/* Algorithm 14, lines 2 to 8. False if t_hat is out of range (section 7.2). */
bool wt_mlkem_pke_expand(wt_mlkem_run *run, const uint8_t *ek);

/* The rest of Algorithm 14. `c` is fed to `hash` as it grows, unless that is NULL. */
void wt_mlkem_pke_encrypt(wt_mlkem_run *run, uint8_t *c, const uint8_t *m, const uint8_t *r,
                          wt_mlkem_hash *hash);

/* Algorithm 15. */
void wt_mlkem_pke_decrypt(wt_mlkem_run *run, uint8_t *m, const wt_mlkem_poly *s_hat,
                          const uint8_t *c);

/* Whether Algorithm 13 could have made the pair: WATTLE_OK, WATTLE_ERR_KEY_RANGE or
 * WATTLE_ERR_KEY_PAIR. */
wattle_status wt_mlkem_pke_check(wt_mlkem_run *run, const uint8_t *ek, const uint8_t *dk_pke);

/* The family's table; schemes/family.h has the contracts. */

extern const wt_family wt_mlkem_family;

wattle_status wt_mlkem_keygen(uint8_t *ek, uint8_t *dk, wattle_scheme scheme, const uint8_t *seed);
wattle_status wt_mlkem_check_public(wattle_scheme scheme, const uint8_t *ek);
wattle_status wt_mlkem_check_secret(uint8_t *ek, wattle_scheme scheme, const uint8_t *secret_key);
size_t wt_mlkem_prepared_size(wattle_scheme scheme, bool secret);
void wt_mlkem_prepare(void *memory, const wt_key *key);
wattle_status wt_mlkem_encap(uint8_t *c, uint8_t *K, const wt_key *key,
                             const wt_randomness *randomness);
wattle_status wt_mlkem_decap(uint8_t *K, const wt_key *key, const uint8_t *c);

#endif
