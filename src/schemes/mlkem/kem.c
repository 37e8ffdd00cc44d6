/* The KEM around K-PKE (FIPS 203, sections 6 and 7). Round-3 Kyber also hashes the message before
 * using it, and hashes the ciphertext into the shared secret. */
#include "schemes/mlkem/kem.h"

#include "base/secret.h"
#include "schemes/mlkem/hashing.h"
#include "schemes/mlkem/pke.h"

enum { SEED = WT_MLKEM_SEED };

typedef struct prepared_key {
    uint8_t ek_hash[SEED];
    /* The expanded public key, and behind it a secret key's s. */
    wt_mlkem_poly polys[];
} prepared_key;

static size_t expanded_count(const wt_mlkem_params *params) {
    return (size_t)(params->k + 1) * params->k;
}

/* Algorithm 16. The seed is d, then z. */
wattle_status wt_mlkem_keygen(uint8_t *ek, uint8_t *dk, wattle_scheme scheme, const uint8_t *seed) {
    wt_mlkem_run run;
    wt_mlkem_begin(&run, scheme);
    wt_lanes_expect(&run.lanes, wt_mlkem_keygen_hashing(run.params));
    uint8_t *ek_hash = dk + wt_mlkem_hash_offset(run.params);
    wt_mlkem_poly matrix[WT_MLKEM_KEPT_ROWS * WT_MLKEM_MAX_K];
    wt_mlkem_pke_keygen(&run, ek, dk, ek_hash, matrix, seed);
    wt_move(dk + wt_mlkem_vector_size(run.params), ek, wt_mlkem_public_size(run.params));
    wt_copy(ek_hash + SEED, seed + SEED, SEED);
    wt_mlkem_end(&run);
    return WATTLE_OK;
}

/* The secrets between the hashes G and K-PKE, together so that one call wipes them. */
typedef struct derivation {
    wt_mlkem_hash hash;
    uint8_t input[2 * SEED];  /* m, then H(ek) */
    uint8_t output[2 * SEED]; /* K, then r */
} derivation;

static void derive(wt_mlkem_run *run, derivation *derived) {
    wt_mlkem_start_hash(run, &derived->hash, derived->output, WT_MLKEM_G, derived->input,
                        sizeof derived->input);
    wt_mlkem_wait_hash(run, &derived->hash);
}

static void start_ek_hash(wt_mlkem_run *run, wt_mlkem_hash *hash, uint8_t *output,
                          const uint8_t *ek) {
    wt_mlkem_start_hash(run, hash, output, WT_MLKEM_H, ek, wt_mlkem_public_size(run->params));
}

/* Kyber's last step: with H(c) in the place of r, the KDF of both replaces K. */
static void bind_ciphertext(wt_mlkem_run *run, derivation *derived) {
    wt_mlkem_start_hash(run, &derived->hash, derived->output, WT_MLKEM_J, derived->output,
                        sizeof derived->output);
    wt_mlkem_wait_hash(run, &derived->hash);
}

/* Algorithm 17, after the check of section 7.2. */
static wattle_status encap_message(uint8_t *ciphertext, uint8_t *shared_secret, const wt_key *key,
                                   const uint8_t *message) {
    const prepared_key *prepared = key->prepared;
    wt_mlkem_poly expanded[WT_MLKEM_MAX_EXPANDED];
    derivation derived;
    wt_mlkem_hash ek_hash;
    wt_mlkem_run run;
    wt_mlkem_begin(&run, key->scheme);
    wt_lanes_expect(&run.lanes, wt_mlkem_encap_hashing(run.params, prepared != NULL));
    const bool round3 = wt_mlkem_is_round3(run.params);
    if (prepared != NULL) {
        wt_copy(derived.input + SEED, prepared->ek_hash, SEED);
    } else {
        start_ek_hash(&run, &ek_hash, derived.input + SEED, key->public_key);
        if (!wt_mlkem_expand(&run, expanded, key->public_key)) {
            return WATTLE_ERR_KEY_RANGE;
        }
    }
    if (round3) {
        wt_mlkem_start_hash(&run, &derived.hash, derived.input, WT_MLKEM_H, message, SEED);
        wt_mlkem_wait_hash(&run, &derived.hash);
    } else {
        wt_copy(derived.input, message, SEED);
    }
    if (prepared == NULL) {
        wt_mlkem_wait_hash(&run, &ek_hash);
    }
    derive(&run, &derived);
    if (round3) {
        /* It replaces r only once that is used up. */
        wt_mlkem_open_hash(&run, &derived.hash, derived.output + SEED, WT_MLKEM_H);
    }
    wt_mlkem_encrypt(&run, ciphertext, prepared != NULL ? prepared->polys : expanded, derived.input,
                     derived.output + SEED, round3 ? &derived.hash : NULL);
    /* The ciphertext is sent in the open. */
    wt_declassify(ciphertext, wt_mlkem_ciphertext_size(run.params));
    if (round3) {
        wt_mlkem_wait_hash(&run, &derived.hash);
        bind_ciphertext(&run, &derived);
    }
    wt_copy(shared_secret, derived.output, SEED);
    wt_wipe(&derived, sizeof derived);
    wt_mlkem_end(&run);
    return WATTLE_OK;
}

/* Algorithm 20. */
wattle_status wt_mlkem_encap(uint8_t *ciphertext, uint8_t *shared_secret, const wt_key *key,
                             const wt_randomness *randomness) {
    uint8_t message[SEED];
    wattle_status status = wt_random_bytes(message, sizeof message, randomness);
    if (status == WATTLE_OK) {
        status = encap_message(ciphertext, shared_secret, key, message);
    }
    wt_wipe(message, sizeof message);
    return status;
}

/* Algorithm 18. The check of section 7.3 runs beside it, and nothing is written until that has
 * passed. Round 3 has no such check. */
wattle_status wt_mlkem_decap(uint8_t *shared_secret, const wt_key *key, const uint8_t *ciphertext) {
    const prepared_key *prepared = key->prepared;
    wt_mlkem_run run;
    wt_mlkem_begin(&run, key->scheme);
    const wt_mlkem_params *params = run.params;
    wt_lanes_expect(&run.lanes, wt_mlkem_decap_hashing(params, prepared != NULL));
    const size_t ciphertext_size = wt_mlkem_ciphertext_size(params);
    const uint8_t *ek = key->secret_key + wt_mlkem_vector_size(params);
    const uint8_t *stored_hash = key->secret_key + wt_mlkem_hash_offset(params);
    const uint8_t *z = stored_hash + SEED;
    const bool round3 = wt_mlkem_is_round3(params);
    /* dk holds a copy of the public key and its hash. */
    wt_declassify(ek, wt_mlkem_public_size(params) + SEED);

    struct {
        derivation derived;
        wt_mlkem_hash hash;
        uint8_t digest[SEED]; /* J(z || c), or Kyber's H(c) */
        uint8_t again[WT_MLKEM_MAX_CIPHERTEXT];
    } secret;
    if (round3) {
        wt_mlkem_start_hash(&run, &secret.hash, secret.digest, WT_MLKEM_H, ciphertext,
                            ciphertext_size);
    } else {
        wt_mlkem_open_hash(&run, &secret.hash, secret.digest, WT_MLKEM_J);
        wt_mlkem_feed_hash(&run, &secret.hash, z, SEED);
        wt_mlkem_feed_hash(&run, &secret.hash, ciphertext, ciphertext_size);
        wt_job_close(&secret.hash.job);
    }

    wt_mlkem_poly expanded[WT_MLKEM_MAX_EXPANDED];
    const bool checking = prepared == NULL && !round3;
    wt_mlkem_hash check;
    uint8_t ek_hash[SEED];
    wt_copy(secret.derived.input + SEED, stored_hash, SEED);
    if (prepared != NULL) {
        wt_mlkem_decrypt(&run, secret.derived.input, prepared->polys + expanded_count(params),
                         ciphertext);
    } else {
        /* The standard asks for no range check here: values from q up count modulo q. */
        wt_mlkem_decode_vector(&run, expanded, key->secret_key);
        wt_mlkem_decrypt(&run, secret.derived.input, expanded, ciphertext);
        /* The matrix's first row overwrites s. */
        wt_mlkem_expand(&run, expanded, ek);
    }
    if (checking) {
        start_ek_hash(&run, &check, ek_hash, ek);
    }
    derive(&run, &secret.derived);
    wt_mlkem_encrypt(&run, secret.again, prepared != NULL ? prepared->polys : expanded,
                     secret.derived.input, secret.derived.output + SEED, NULL);
    wt_mlkem_wait_hash(&run, &secret.hash);

    wt_copy_if(secret.derived.output, round3 ? z : secret.digest, SEED,
               wt_differ(secret.again, ciphertext, ciphertext_size));
    if (round3) {
        wt_copy(secret.derived.output + SEED, secret.digest, SEED);
        bind_ciphertext(&run, &secret.derived);
    }
    wattle_status status = WATTLE_OK;
    if (checking) {
        wt_mlkem_wait_hash(&run, &check);
        status = wt_compare_var(ek_hash, stored_hash, SEED) == 0 ? WATTLE_OK : WATTLE_ERR_KEY_HASH;
    }
    if (status == WATTLE_OK) {
        wt_copy(shared_secret, secret.derived.output, SEED);
    }
    wt_wipe(&secret, (size_t)(secret.again + ciphertext_size - (uint8_t *)&secret));
    wt_mlkem_end(&run);
    return status;
}

static bool vector_in_range(wattle_scheme scheme, const uint8_t *bytes) {
    wt_mlkem_poly vector[WT_MLKEM_MAX_K];
    wt_mlkem_run run;
    wt_mlkem_begin(&run, scheme);
    const uint32_t excess = wt_mlkem_decode_vector(&run, vector, bytes);
    wt_wipe(vector, sizeof vector);
    /* It is zero for every real key. */
    return wt_reveal(excess) == 0;
}

wattle_status wt_mlkem_check_public(wattle_scheme scheme, const uint8_t *ek) {
    return vector_in_range(scheme, ek) ? WATTLE_OK : WATTLE_ERR_KEY_RANGE;
}

/* For Kyber, whose decapsulation does not look. */
static WT_NOINLINE bool has_own_hash(wattle_scheme scheme, const uint8_t *ek, const uint8_t *dk) {
    wt_mlkem_run run;
    wt_mlkem_hash hash;
    uint8_t ek_hash[SEED];
    wt_mlkem_begin(&run, scheme);
    start_ek_hash(&run, &hash, ek_hash, ek);
    wt_mlkem_wait_hash(&run, &hash);
    /* It is zero for every real key. */
    return wt_reveal(wt_differ(ek_hash, dk + wt_mlkem_hash_offset(run.params), SEED)) == 0;
}

/* The checks of section 7.1, the pairwise one included. */
wattle_status wt_mlkem_check_secret(uint8_t *ek, wattle_scheme scheme, const uint8_t *dk) {
    const wt_mlkem_params *params = wt_mlkem_params_of(scheme);
    wt_move(ek, dk + wt_mlkem_vector_size(params), wt_mlkem_public_size(params));
    /* This part of dk is the public key. */
    wt_declassify(ek, wt_mlkem_public_size(params));
    if (!vector_in_range(scheme, dk)) {
        return WATTLE_ERR_KEY_RANGE;
    }
    const wt_key key = {.scheme = scheme, .public_key = ek, .secret_key = dk};
    const uint8_t message[SEED] = {0};
    uint8_t ciphertext[WT_MLKEM_MAX_CIPHERTEXT];
    uint8_t sent[SEED];
    uint8_t received[SEED];
    wattle_status status = encap_message(ciphertext, sent, &key, message);
    if (status == WATTLE_OK && wt_mlkem_is_round3(params) && !has_own_hash(scheme, ek, dk)) {
        status = WATTLE_ERR_KEY_HASH;
    }
    if (status == WATTLE_OK) {
        status = wt_mlkem_decap(received, &key, ciphertext);
    }
    /* They agree for every real key. */
    if (status == WATTLE_OK && wt_reveal(wt_differ(sent, received, SEED)) != 0) {
        status = WATTLE_ERR_KEY_PAIR;
    }
    wt_wipe(received, sizeof received);
    return status;
}

size_t wt_mlkem_prepared_size(wattle_scheme scheme, bool secret) {
    const wt_mlkem_params *params = wt_mlkem_params_of(scheme);
    return sizeof(prepared_key) +
           (expanded_count(params) + (secret ? params->k : 0)) * sizeof(wt_mlkem_poly);
}

void wt_mlkem_prepare(void *memory, const wt_key *key) {
    prepared_key *prepared = memory;
    wt_mlkem_run run;
    wt_mlkem_hash hash;
    wt_mlkem_begin(&run, key->scheme);
    run.one_row = false;
    wt_mlkem_expand(&run, prepared->polys, key->public_key);
    start_ek_hash(&run, &hash, prepared->ek_hash, key->public_key);
    wt_mlkem_wait_hash(&run, &hash);
    for (size_t i = 0; i < run.params->k; i++) {
        wt_lanes_wait_fan(&run.lanes, &run.rows[i]);
    }
    if (key->secret_key != NULL) {
        wt_mlkem_decode_vector(&run, prepared->polys + expanded_count(run.params), key->secret_key);
    }
    wt_mlkem_end(&run);
}
