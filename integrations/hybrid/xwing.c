/* X-Wing, which HPKE and age call MLKEM768-X25519. The names are those of its draft. */
#include "hybrid/pair.h"

#include <openssl/evp.h>
#include <string.h>
#include <wattle/kem.h>

enum { SIZE = 32, CT_M_SIZE = 1088 }; /* seeds, secrets and all of X25519 have 32 bytes */

void xwing_describe(wattle_scheme_info *info) {
    /* 1.3.6.1.4.1.62253.25722 */
    static const uint8_t oid[] = {0x2b, 6, 1, 4, 1, 0x83, 0xe6, 0x2d, 0x81, 0xc8, 0x7a};
    info->family = "X-Wing";
    info->specification = "X-Wing draft";
    info->abilities = WATTLE_CAN_ENCAP;
    info->seed_size = info->secret_key_size = SIZE;
    info->public_key_size += SIZE;
    info->ciphertext_size += SIZE;
    info->oid_len = sizeof oid;
    memcpy(info->oid, oid, sizeof oid);
}

static uint8_t *pk_x_of(const hybrid_pair *key) {
    return key->public_key + key->half.public_key_size;
}

hybrid_status xwing_import_public(hybrid_pair *key, const uint8_t *point) {
    return curve_import_point(&key->classical.key, key->classical.library, &curve_x25519, point);
}

hybrid_status xwing_import_secret(hybrid_pair *key, wattle_bytes seed) {
    if (seed.len != SIZE) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    struct {
        uint8_t d_z[2 * SIZE], sk_x[SIZE];
    } expanded;
    memcpy(key->secret_key, seed.data, SIZE);
    key->secret_len = SIZE;
    hybrid_status status =
        wattle_hash((uint8_t *)&expanded, sizeof expanded, WATTLE_SHAKE_256, seed.data, SIZE);
    if (status == WATTLE_OK) {
        status = wattle_key_import(&key->post_quantum, WATTLE_ML_KEM_768, WATTLE_KEY_SEED,
                                   expanded.d_z, sizeof expanded.d_z);
    }
    if (status == WATTLE_OK) {
        status = curve_import_scalar(&key->classical.key, key->classical.library, &curve_x25519,
                                     expanded.sk_x);
    }
    wattle_wipe(&expanded, sizeof expanded);
    return status == WATTLE_OK ? curve_export_point(pk_x_of(key), &curve_x25519, key->classical.key)
                               : status;
}

typedef struct combiner_input {
    uint8_t ss_m[SIZE], ss_x[SIZE], ct_x[SIZE], pk_x[SIZE], label[6];
} combiner_input;

/* `status` is that of finding the two secrets, which it wipes. */
static hybrid_status combine(uint8_t *shared_secret, combiner_input *input, const hybrid_pair *key,
                             const uint8_t *ciphertext, hybrid_status status) {
    static const uint8_t label[] = {0x5c, 0x2e, 0x2f, 0x2f, 0x5e, 0x5c};
    if (status == WATTLE_OK) {
        memcpy(input->ct_x, ciphertext + CT_M_SIZE, SIZE);
        memcpy(input->pk_x, pk_x_of(key), SIZE);
        memcpy(input->label, label, sizeof label);
        status = wattle_hash(shared_secret, SIZE, WATTLE_SHA3_256, input, sizeof *input);
    }
    wattle_wipe(input, sizeof *input);
    return status;
}

static int give_m(void *m, uint8_t *output, size_t len) {
    if (len != SIZE) {
        return 1;
    }
    memcpy(output, m, SIZE);
    return 0;
}

hybrid_status xwing_encap(uint8_t *ciphertext, uint8_t *shared_secret, const void *pair,
                          wattle_random_fn *random, void *random_state) {
    const hybrid_pair *key = pair;
    OSSL_LIB_CTX *library = key->classical.library;
    uint8_t eseed[2 * SIZE];
    combiner_input input;
    EVP_PKEY *ek_x = NULL;
    hybrid_status status = random(random_state, eseed, sizeof eseed) == 0
                               ? curve_import_scalar(&ek_x, library, &curve_x25519, eseed + SIZE)
                               : WATTLE_ERR_RANDOM;
    if (status == WATTLE_OK) {
        status = curve_export_point(ciphertext + CT_M_SIZE, &curve_x25519, ek_x);
    }
    if (status == WATTLE_OK) {
        status = curve_agree(input.ss_x, library, &curve_x25519, ek_x, key->classical.key);
    }
    if (status == WATTLE_OK) {
        status = wattle_encap(ciphertext, CT_M_SIZE, input.ss_m, SIZE, key->post_quantum,
                              &(wattle_options){.random = give_m, .random_state = eseed});
    }
    EVP_PKEY_free(ek_x);
    wattle_wipe(eseed, sizeof eseed);
    return combine(shared_secret, &input, key, ciphertext, status);
}

hybrid_status xwing_decap(uint8_t *shared_secret, const void *pair, const uint8_t *ciphertext) {
    const hybrid_pair *key = pair;
    OSSL_LIB_CTX *library = key->classical.library;
    combiner_input input;
    EVP_PKEY *ct_x = NULL;
    hybrid_status status =
        wattle_decap(input.ss_m, SIZE, key->post_quantum, ciphertext, CT_M_SIZE, NULL);
    if (status == WATTLE_OK) {
        status = curve_import_point(&ct_x, library, &curve_x25519, ciphertext + CT_M_SIZE);
    }
    if (status == WATTLE_OK) {
        status = curve_agree(input.ss_x, library, &curve_x25519, key->classical.key, ct_x);
    }
    EVP_PKEY_free(ct_x);
    return combine(shared_secret, &input, key, ciphertext, status);
}
