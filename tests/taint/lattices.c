/* ML-KEM, ML-DSA and their round-3 forms, from raw bytes, imported keys and prepared keys. */
#include "taint.h"

#include "schemes/mldsa/mldsa.h"

enum { MAX_PUBLIC = 2592, MAX_SECRET = 4896, MAX_OUTPUT = 4627 };

typedef struct keys {
    wattle_scheme_info info;
    uint8_t public_key[MAX_PUBLIC];
    uint8_t secret_key[MAX_SECRET];
    wattle_key *prepared;
} keys;

/* All of the secret key is marked, so the library has to say which parts of it are public. */
static void make_keys(keys *made, wattle_scheme scheme) {
    require_ok(wattle_scheme_describe(&made->info, scheme));
    const size_t len = made->info.secret_key_size;
    require_ok(wattle_key_generate_raw(made->public_key, MAX_PUBLIC, made->secret_key, MAX_SECRET,
                                       scheme, NULL));
    require(taint_is_secret(made->secret_key + 200, 32));
    require(!taint_is_secret(made->public_key, made->info.public_key_size));
    wt_classify(made->secret_key, len);
    wattle_key *key = NULL;
    require_ok(wattle_key_import(&key, scheme, WATTLE_KEY_SECRET, made->secret_key, len));
    require_ok(wattle_key_prepare(&made->prepared, key));
    wattle_key_free(key);
}

static void use_ml_kem(void) {
    const wattle_scheme schemes[] = {WATTLE_ML_KEM_512,    WATTLE_ML_KEM_768,
                                     WATTLE_ML_KEM_1024,   WATTLE_KYBER_768,
                                     WATTLE_KYBER_512_90S, WATTLE_KYBER_1024_90S};
    for (size_t round = 0; round < 2 * WT_COUNT(schemes); round++) {
        const wattle_scheme scheme = schemes[round / 2];
        keys made;
        make_keys(&made, scheme);
        const size_t len = made.info.ciphertext_size;
        uint8_t ciphertext[MAX_OUTPUT];
        uint8_t secrets[3][32];
        require_ok(wattle_encap(ciphertext, len, secrets[0], 32, made.prepared, NULL));
        require_ok(wattle_encap_raw(ciphertext, len, secrets[0], 32, scheme, made.public_key,
                                    made.info.public_key_size, NULL));
        ciphertext[0] ^= round % 2;
        require_ok(wattle_decap(secrets[1], 32, made.prepared, ciphertext, len, NULL));
        require_ok(wattle_decap_raw(secrets[2], 32, scheme, made.secret_key,
                                    made.info.secret_key_size, ciphertext, len, NULL));
        for (size_t i = 0; i < 3; i++) {
            require(taint_is_secret(secrets[i], 32));
        }
        wt_declassify(secrets, sizeof secrets);
        require(wt_compare_var(secrets[1], secrets[2], 32) == 0);
        require((wt_compare_var(secrets[0], secrets[1], 32) == 0) == (round % 2 == 0));
        wattle_key_free(made.prepared);
    }
}

TAINT_CASE(ml_kem) {
    taint_on_each_variant(use_ml_kem);
}

/* The larger sets then sample the matrix again in each attempt. */
static void sign_without_the_heap(const keys *made, wattle_scheme scheme) {
    static uint8_t memory[8192];
    uint8_t signature[MAX_OUTPUT];
    size_t len = 0;
    wattle_key *key = NULL;
    require_ok(wattle_key_import_in(&key, memory, sizeof memory, scheme, WATTLE_KEY_SECRET,
                                    made->secret_key, made->info.secret_key_size));
    require_ok(wattle_sign(signature, MAX_OUTPUT, &len, key, "", 0, NULL));
    require(!taint_is_secret(signature, len));
    require_ok(wattle_verify(key, signature, len, "", 0, NULL));

    /* So does the check of raw bytes, which must refuse a damaged t0 without showing more. */
    uint8_t secret_key[sizeof made->secret_key];
    wt_copy(secret_key, made->secret_key, sizeof secret_key);
    const wt_key raw = {.scheme = scheme, .secret_key = secret_key};
    const wt_randomness fresh = {0};
    require_ok(wt_mldsa_sign(signature, &len, &raw, &(wt_message){0}, &fresh));
    require(!taint_is_secret(signature, len));
    require_ok(wattle_verify(key, signature, len, "", 0, NULL));
    secret_key[made->info.secret_key_size - 1] ^= 1;
    require(wt_mldsa_sign(signature, &len, &raw, &(wt_message){0}, &fresh) == WATTLE_ERR_KEY_PAIR);
    wattle_key_free(key);
}

/* Enough signatures that attempts fail in each of the common ways. */
static void use_ml_dsa(void) {
    const wattle_scheme schemes[] = {WATTLE_ML_DSA_44, WATTLE_ML_DSA_65, WATTLE_ML_DSA_87,
                                     WATTLE_DILITHIUM_3};
    for (size_t i = 0; i < WT_COUNT(schemes); i++) {
        keys made;
        make_keys(&made, schemes[i]);
        for (uint8_t message = 0; message < 12; message++) {
            const wattle_options options = {.flags = message % 3 == 0 ? WATTLE_DETERMINISTIC : 0};
            uint8_t signature[MAX_OUTPUT];
            size_t len = 0;
            require_ok(
                message % 2 == 0
                    ? wattle_sign(signature, MAX_OUTPUT, &len, made.prepared, &message, 1, &options)
                    : wattle_sign_raw(signature, MAX_OUTPUT, &len, schemes[i], made.secret_key,
                                      made.info.secret_key_size, &message, 1, &options));
            require(!taint_is_secret(signature, len));
            require_ok(wattle_verify(made.prepared, signature, len, &message, 1, NULL));
        }
        sign_without_the_heap(&made, schemes[i]);
        wattle_key_free(made.prepared);
    }
}

TAINT_CASE(ml_dsa) {
    taint_on_each_variant(use_ml_dsa);
}

/* What a build with WATTLE_LOW_MEMORY runs in their place. */
TAINT_CASE(lean_ml_dsa) {
    const wattle_scheme schemes[] = {WATTLE_ML_DSA_44, WATTLE_ML_DSA_65};
    for (size_t i = 0; i < WT_COUNT(schemes); i++) {
        keys made;
        uint8_t seed[WT_MLDSA_SEED];
        const wt_randomness fresh = {0};
        require_ok(wt_random_bytes(seed, sizeof seed, &fresh));
        require_ok(wt_mldsa_lean_keygen(made.public_key, made.secret_key, schemes[i], seed));
        require(taint_is_secret(made.secret_key + 200, 32));
        wt_classify(made.secret_key, sizeof made.secret_key);
        require_ok(wt_mldsa_lean_check_secret(made.public_key, schemes[i], made.secret_key));
        for (uint8_t body = 0; body < 4; body++) {
            uint8_t signature[MAX_OUTPUT];
            wt_input input = {.key = {.scheme = schemes[i], .public_key = made.public_key},
                              .signature = signature,
                              .message = {.body = &body, .body_len = 1}};
            const wt_key raw = {.scheme = schemes[i], .secret_key = made.secret_key};
            require_ok(wt_mldsa_lean_sign(signature, &input.signature_len, &raw, &input.message,
                                          &(wt_randomness){.deterministic = body == 0}));
            require(!taint_is_secret(signature, input.signature_len));
            require_ok(wt_mldsa_lean_verify(&input));
        }
    }
}
