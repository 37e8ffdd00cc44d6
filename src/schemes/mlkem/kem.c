/* The KEM around K-PKE. A long hash is started where its input is known and waited for where its
 * output is used, so that it shares Keccak's lanes with the steps between. */
#include "schemes/mlkem/mlkem.h"

#include "base/secret.h"

enum { SEED = WT_MLKEM_SEED };

/* Keys. These functions hide whether a key is prepared, or is expanded from its bytes. */

typedef struct prepared_key {
    uint8_t h[SEED];
    /* Rows of k: the transpose of A_hat, then t_hat, then a secret key's s_hat. */
    wt_mlkem_poly polys[];
} prepared_key;

static size_t t_hat_index(const wt_mlkem_params *params) {
    return (size_t)params->k * params->k;
}

static size_t s_hat_index(const wt_mlkem_params *params) {
    return t_hat_index(params) + params->k;
}

/* Algorithm 18, lines 1 to 4. */
typedef struct dk_parts {
    const uint8_t *dk_pke;
    const uint8_t *ek_pke;
    const uint8_t *h;
    const uint8_t *z;
} dk_parts;

static dk_parts split_dk(const wt_mlkem_params *params, const uint8_t *dk) {
    const uint8_t *ek_pke = dk + wt_mlkem_vector_size(params);
    const uint8_t *h = dk + wt_mlkem_hash_offset(params);
    /* These two are the public key and its hash. */
    wt_declassify(ek_pke, wt_mlkem_public_size(params) + SEED);
    return (dk_parts){dk, ek_pke, h, h + SEED};
}

/* H(ek), while it is under way. */
typedef struct ek_hash {
    wt_mlkem_hash hash;
    uint8_t h[SEED];
    const prepared_key *prepared;
} ek_hash;

static void start_ek_hash(wt_mlkem_run *run, ek_hash *pending, const prepared_key *prepared,
                          const uint8_t *ek) {
    pending->prepared = prepared;
    if (prepared == NULL) {
        wt_mlkem_start_hash(run, &pending->hash, pending->h, WT_MLKEM_H, ek,
                            wt_mlkem_public_size(run->params));
    }
}

static const uint8_t *wait_ek_hash(wt_mlkem_run *run, ek_hash *pending) {
    if (pending->prepared != NULL) {
        return pending->prepared->h;
    }
    wt_mlkem_wait_hash(run, &pending->hash);
    return pending->h;
}

/* Makes ek the key that the run encrypts to. False if it fails the modulus check of section 7.2. */
static bool load_ek(wt_mlkem_run *run, const prepared_key *prepared, const uint8_t *ek) {
    if (prepared == NULL) {
        return wt_mlkem_pke_expand(run, ek);
    }
    run->prepared_matrix = prepared->polys;
    run->t_hat = prepared->polys + t_hat_index(run->params);
    return true;
}

/* Algorithm 15, line 5. Section 7.3 asks for no range check, so values from q up count modulo q.
 * The caller must go on to encrypt, as the matrix then overwrites s_hat. */
static const wt_mlkem_poly *load_s_hat(wt_mlkem_run *run, const prepared_key *prepared,
                                       const uint8_t *dk_pke) {
    if (prepared != NULL) {
        return prepared->polys + s_hat_index(run->params);
    }
    (void)wt_mlkem_decode_vector(run, run->matrix_room, dk_pke);
    return run->matrix_room;
}

size_t wt_mlkem_prepared_size(wattle_scheme scheme, bool secret) {
    const wt_mlkem_params *params = wt_mlkem_params_of(scheme);
    return sizeof(prepared_key) +
           (s_hat_index(params) + (secret ? params->k : 0)) * sizeof(wt_mlkem_poly);
}

void wt_mlkem_prepare(void *memory, const wt_key *key) {
    prepared_key *prepared = memory;
    const uint8_t *ek = key->public_key;
    wt_mlkem_run run;
    ek_hash pending;
    wt_mlkem_begin(&run, key->scheme);
    wt_mlkem_start_matrix(&run, prepared->polys, ek + wt_mlkem_vector_size(run.params));
    start_ek_hash(&run, &pending, NULL, ek);
    wt_copy(prepared->h, wait_ek_hash(&run, &pending), SEED);
    for (size_t i = 0; i < run.params->k; i++) {
        wt_lanes_wait_fan(&run.lanes, &run.rows[i]);
    }
    (void)wt_mlkem_decode_vector(&run, prepared->polys + t_hat_index(run.params), ek);
    if (key->secret_key != NULL) {
        (void)wt_mlkem_decode_vector(&run, prepared->polys + s_hat_index(run.params),
                                     key->secret_key);
    }
    wt_mlkem_end(&run);
}

/* ML-KEM (FIPS 203, section 6). */

/* Algorithm 16, ML-KEM.KeyGen_internal. */
wattle_status wt_mlkem_keygen(uint8_t *ek, uint8_t *dk, wattle_scheme scheme, const uint8_t *seed) {
    const uint8_t *d = seed;
    const uint8_t *z = seed + SEED;
    wt_mlkem_run run;
    wt_mlkem_begin(&run, scheme);
    wt_lanes_expect(&run.lanes, wt_mlkem_keygen_hashing(run.params));

    /* Lines 1 to 3: dk = dk_pke || ek || H(ek) || z. */
    uint8_t *h = dk + wt_mlkem_hash_offset(run.params);
    wt_mlkem_pke_keygen(&run, ek, dk, h, d);
    wt_move(dk + wt_mlkem_vector_size(run.params), ek, wt_mlkem_public_size(run.params));
    wt_copy(h + SEED, z, SEED);
    wt_mlkem_end(&run);
    return WATTLE_OK;
}

/* Algorithm 17, ML-KEM.Encaps_internal, after the check of section 7.2. */
static wattle_status encaps_internal(wt_mlkem_run *run, uint8_t *K, uint8_t *c, const wt_key *key,
                                     const uint8_t *m) {
    ek_hash pending;
    start_ek_hash(run, &pending, key->prepared, key->public_key);
    if (!load_ek(run, key->prepared, key->public_key)) {
        return WATTLE_ERR_KEY_RANGE;
    }
    /* Line 1: (K, r) = G(m || H(ek)). */
    uint8_t r[SEED];
    wt_mlkem_g(run, K, r, m, wait_ek_hash(run, &pending), SEED);
    /* Line 2: c = K-PKE.Encrypt(ek, m, r). */
    wt_mlkem_pke_encrypt(run, c, m, r, NULL);
    wt_wipe(r, sizeof r);
    return WATTLE_OK;
}

/* Algorithm 18, lines 5, 6 and 8, which Kyber has too. Gives K', and returns all ones if c' differs
 * from c, or else zero. Both are secret. */
static uint32_t reencrypt(wt_mlkem_run *run, uint8_t *K_prime, const wt_key *key,
                          const dk_parts *dk, const uint8_t *c) {
    const size_t c_size = wt_mlkem_ciphertext_size(run->params);
    uint8_t m_prime[SEED];
    uint8_t r_prime[SEED];
    uint8_t *c_prime = run->c_prime;

    /* Line 5: m' = K-PKE.Decrypt(dk_pke, c). */
    wt_mlkem_pke_decrypt(run, m_prime, load_s_hat(run, key->prepared, dk->dk_pke), c);
    (void)load_ek(run, key->prepared, dk->ek_pke);
    /* Line 6: (K', r') = G(m' || h). */
    wt_mlkem_g(run, K_prime, r_prime, m_prime, dk->h, SEED);
    /* Line 8: c' = K-PKE.Encrypt(ek_pke, m', r'). */
    wt_mlkem_pke_encrypt(run, c_prime, m_prime, r_prime, NULL);

    const uint32_t differs = wt_differ(c, c_prime, c_size);
    wt_wipe(m_prime, sizeof m_prime);
    wt_wipe(r_prime, sizeof r_prime);
    wt_wipe(c_prime, c_size);
    return differs;
}

/* Algorithm 18, ML-KEM.Decaps_internal. */
static void decaps_internal(wt_mlkem_run *run, uint8_t *K_prime, const wt_key *key,
                            const dk_parts *dk, const uint8_t *c) {
    /* Line 7: K_bar = J(z || c). It is long and depends on nothing, so it starts first. */
    wt_mlkem_hash J;
    uint8_t K_bar[SEED];
    wt_mlkem_open_hash(run, &J, K_bar, WT_MLKEM_J);
    wt_mlkem_feed_hash(run, &J, dk->z, SEED);
    wt_mlkem_feed_hash(run, &J, c, wt_mlkem_ciphertext_size(run->params));
    wt_job_close(&J.job);

    const uint32_t c_differs = reencrypt(run, K_prime, key, dk, c);

    /* Lines 9 to 11: if c != c', then K' = K_bar. */
    wt_mlkem_wait_hash(run, &J);
    wt_copy_if(K_prime, K_bar, SEED, c_differs);
    wt_wipe(&J, sizeof J);
    wt_wipe(K_bar, sizeof K_bar);
}

/* Algorithm 21, ML-KEM.Decaps. The hash check of section 7.3 runs beside it, and K is written only
 * when that has passed. */
static wattle_status decaps(wt_mlkem_run *run, uint8_t *K, const wt_key *key, const uint8_t *c) {
    const dk_parts dk = split_dk(run->params, key->secret_key);
    ek_hash test;
    uint8_t K_prime[SEED];
    start_ek_hash(run, &test, key->prepared, dk.ek_pke);
    decaps_internal(run, K_prime, key, &dk, c);
    const bool passed = wt_compare_var(wait_ek_hash(run, &test), dk.h, SEED) == 0;
    if (passed) {
        wt_copy(K, K_prime, SEED);
    }
    wt_wipe(K_prime, sizeof K_prime);
    return passed ? WATTLE_OK : WATTLE_ERR_KEY_HASH;
}

/* Round-3 Kyber (v3.02, Algorithms 8 and 9). It hashes m before using it, hashes c into the shared
 * secret, and has no hash check. Its KDF is the function that the standard calls J. */

static wattle_status kyber_encaps(wt_mlkem_run *run, uint8_t *K, uint8_t *c, const wt_key *key,
                                  const uint8_t *random) {
    ek_hash pending;
    start_ek_hash(run, &pending, key->prepared, key->public_key);
    if (!load_ek(run, key->prepared, key->public_key)) {
        return WATTLE_ERR_KEY_RANGE;
    }
    struct {
        uint8_t m[SEED];
        uint8_t K_bar[SEED];
        uint8_t r[SEED];
    } secret;
    wt_mlkem_hash H;
    uint8_t c_hash[SEED];
    /* m = H(random), and (K_bar, r) = G(m || H(ek)). */
    wt_mlkem_hash_seeds(run, secret.m, WT_MLKEM_H, random, NULL, 0);
    wt_mlkem_g(run, secret.K_bar, secret.r, secret.m, wait_ek_hash(run, &pending), SEED);
    /* c = Encrypt(ek, m, r), and K = KDF(K_bar || H(c)). */
    wt_mlkem_open_hash(run, &H, c_hash, WT_MLKEM_H);
    wt_mlkem_pke_encrypt(run, c, secret.m, secret.r, &H);
    wt_mlkem_wait_hash(run, &H);
    wt_mlkem_hash_seeds(run, K, WT_MLKEM_J, secret.K_bar, c_hash, SEED);
    wt_wipe(&secret, sizeof secret);
    return WATTLE_OK;
}

static wattle_status kyber_decaps(wt_mlkem_run *run, uint8_t *K, const wt_key *key,
                                  const uint8_t *c) {
    const dk_parts dk = split_dk(run->params, key->secret_key);
    wt_mlkem_hash H;
    uint8_t c_hash[SEED];
    uint8_t K_bar[SEED];
    wt_mlkem_start_hash(run, &H, c_hash, WT_MLKEM_H, c, wt_mlkem_ciphertext_size(run->params));
    const uint32_t c_differs = reencrypt(run, K_bar, key, &dk, c);
    /* K = KDF(K_bar || H(c)), with z in the place of K_bar if c != c'. */
    wt_copy_if(K_bar, dk.z, SEED, c_differs);
    wt_mlkem_wait_hash(run, &H);
    wt_mlkem_hash_seeds(run, K, WT_MLKEM_J, K_bar, c_hash, SEED);
    wt_wipe(K_bar, sizeof K_bar);
    return WATTLE_OK;
}

/* The calls of both (section 7). */

/* Algorithm 20, ML-KEM.Encaps. */
wattle_status wt_mlkem_encap(uint8_t *c, uint8_t *K, const wt_key *key,
                             const wt_randomness *randomness) {
    uint8_t m[SEED];
    wattle_status status = wt_random_bytes(m, sizeof m, randomness);
    if (status != WATTLE_OK) {
        return status;
    }
    wt_mlkem_run run;
    wt_mlkem_begin(&run, key->scheme);
    wt_lanes_expect(&run.lanes, wt_mlkem_encap_hashing(run.params, key->prepared != NULL));
    status = wt_mlkem_is_round3(run.params) ? kyber_encaps(&run, K, c, key, m)
                                            : encaps_internal(&run, K, c, key, m);
    /* The ciphertext is sent in the open. */
    wt_declassify(c, wt_mlkem_ciphertext_size(run.params));
    wt_wipe(m, sizeof m);
    wt_mlkem_end(&run);
    return status;
}

wattle_status wt_mlkem_decap(uint8_t *K, const wt_key *key, const uint8_t *c) {
    wt_mlkem_run run;
    wt_mlkem_begin(&run, key->scheme);
    wt_lanes_expect(&run.lanes, wt_mlkem_decap_hashing(run.params, key->prepared != NULL));
    const wattle_status status =
        wt_mlkem_is_round3(run.params) ? kyber_decaps(&run, K, key, c) : decaps(&run, K, key, c);
    wt_mlkem_end(&run);
    return status;
}

/* The modulus check of section 7.2. */
wattle_status wt_mlkem_check_public(wattle_scheme scheme, const uint8_t *ek) {
    wt_mlkem_run run;
    wt_mlkem_begin(&run, scheme);
    return wt_mlkem_decode_vector(&run, run.t_room, ek) == 0 ? WATTLE_OK : WATTLE_ERR_KEY_RANGE;
}

/* The key pair check of section 7.1. */
wattle_status wt_mlkem_check_secret(uint8_t *ek, wattle_scheme scheme, const uint8_t *secret_key) {
    wt_mlkem_run run;
    ek_hash test;
    wt_mlkem_begin(&run, scheme);
    const dk_parts dk = split_dk(run.params, secret_key);
    wt_move(ek, dk.ek_pke, wt_mlkem_public_size(run.params));
    start_ek_hash(&run, &test, NULL, ek);
    wattle_status status = wt_mlkem_pke_check(&run, ek, dk.dk_pke);
    /* A damaged ek spoils the pair too, but the hash names the cause. */
    if (wt_compare_var(wait_ek_hash(&run, &test), dk.h, SEED) != 0 &&
        status != WATTLE_ERR_KEY_RANGE) {
        status = WATTLE_ERR_KEY_HASH;
    }
    wt_mlkem_end(&run);
    return status;
}
