#include "hybrid/kem.h"

#include <openssl/evp.h>
#include <stdio.h>
#include <wattle/kem.h>

/* RFC 10024. */
static const hybrid_kem sets[] = {
    {"X25519MLKEM768", WATTLE_ML_KEM_768, &curve_x25519, false, 0x11ec},
    {"SecP256r1MLKEM768", WATTLE_ML_KEM_768, &curve_p256, true, 0x11eb},
    {"SecP384r1MLKEM1024", WATTLE_ML_KEM_1024, &curve_p384, true, 0x11ed},
};

struct hybrid_key {
    const hybrid_kem *kem;
    OSSL_LIB_CTX *library;
    wattle_key *post_quantum;
    EVP_PKEY *classical;
    wattle_scheme_info sizes; /* of the post-quantum half */
};

/* Where the halves of a key, a ciphertext or a secret lie. */
typedef struct halves {
    size_t post_quantum_at, post_quantum_len, classical_at, len;
} halves;

static halves lay_out(const hybrid_kem *kem, size_t post_quantum_len, size_t classical_len) {
    return (halves){.post_quantum_at = kem->classical_first ? classical_len : 0,
                    .post_quantum_len = post_quantum_len,
                    .classical_at = kem->classical_first ? 0 : post_quantum_len,
                    .len = post_quantum_len + classical_len};
}

static halves key_halves(const hybrid_key *key, wattle_key_part part) {
    const curve *on = key->kem->classical;
    return part == WATTLE_KEY_PUBLIC
               ? lay_out(key->kem, key->sizes.public_key_size, on->point_size)
               : lay_out(key->kem, key->sizes.secret_key_size, on->scalar_size);
}

static halves ciphertext_halves(const hybrid_key *key) {
    return lay_out(key->kem, key->sizes.ciphertext_size, key->kem->classical->point_size);
}

static halves secret_halves(const hybrid_key *key) {
    return lay_out(key->kem, key->sizes.shared_secret_size, key->kem->classical->scalar_size);
}

const hybrid_kem *hybrid_kem_at(size_t index) {
    wattle_scheme_info info;
    return index < sizeof sets / sizeof *sets &&
                   wattle_scheme_describe(&info, sets[index].post_quantum) == WATTLE_OK
               ? &sets[index]
               : NULL;
}

void hybrid_kem_describe(wattle_scheme_info *info, const hybrid_kem *kem) {
    hybrid_key empty = {.kem = kem};
    *info = (wattle_scheme_info){.family = "hybrid", .specification = "RFC 10024"};
    if (wattle_scheme_describe(&empty.sizes, kem->post_quantum) == WATTLE_OK) {
        snprintf(info->name, sizeof info->name, "%s", kem->name);
        info->standing = WATTLE_STANDARD;
        info->level = empty.sizes.level;
        info->abilities = WATTLE_CAN_ENCAP;
        info->public_key_size = key_halves(&empty, WATTLE_KEY_PUBLIC).len;
        info->secret_key_size = key_halves(&empty, WATTLE_KEY_SECRET).len;
        info->ciphertext_size = ciphertext_halves(&empty).len;
        info->shared_secret_size = secret_halves(&empty).len;
    }
}

static hybrid_status key_begin(hybrid_key **key, OSSL_LIB_CTX *library, const hybrid_kem *kem) {
    *key = OPENSSL_zalloc(sizeof **key);
    if (*key == NULL) {
        return WATTLE_ERR_MEMORY;
    }
    (*key)->kem = kem;
    (*key)->library = library;
    return wattle_scheme_describe(&(*key)->sizes, kem->post_quantum);
}

static hybrid_status key_finish(hybrid_key **key, hybrid_status status) {
    if (status != WATTLE_OK) {
        hybrid_key_free(*key);
        *key = NULL;
    }
    return status;
}

hybrid_status hybrid_key_generate(hybrid_key **key, OSSL_LIB_CTX *library, const hybrid_kem *kem) {
    hybrid_status status = key_begin(key, library, kem);
    if (status == WATTLE_OK) {
        status = wattle_key_generate(&(*key)->post_quantum, kem->post_quantum, NULL);
    }
    if (status == WATTLE_OK) {
        status = curve_generate(&(*key)->classical, library, kem->classical);
    }
    return key_finish(key, status);
}

static hybrid_status import_halves(hybrid_key *key, wattle_key_part part, const uint8_t *bytes,
                                   size_t bytes_len) {
    const halves h = key_halves(key, part);
    if (part == WATTLE_KEY_SEED) {
        return WATTLE_ERR_NO_SEED;
    }
    if (bytes_len != h.len) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    const hybrid_status status = wattle_key_import(&key->post_quantum, key->kem->post_quantum, part,
                                                   bytes + h.post_quantum_at, h.post_quantum_len);
    if (status != WATTLE_OK) {
        return status;
    }
    return (part == WATTLE_KEY_PUBLIC ? curve_import_point : curve_import_scalar)(
        &key->classical, key->library, key->kem->classical, bytes + h.classical_at);
}

hybrid_status hybrid_key_import(hybrid_key **key, OSSL_LIB_CTX *library, const hybrid_kem *kem,
                                wattle_key_part part, const uint8_t *bytes, size_t bytes_len) {
    const hybrid_status status = key_begin(key, library, kem);
    return key_finish(key,
                      status == WATTLE_OK ? import_halves(*key, part, bytes, bytes_len) : status);
}

hybrid_status hybrid_key_prepare(hybrid_key **prepared, const hybrid_key *key) {
    hybrid_status status = key_begin(prepared, key->library, key->kem);
    if (status == WATTLE_OK) {
        (*prepared)->classical = EVP_PKEY_up_ref(key->classical) == 1 ? key->classical : NULL;
        status = (*prepared)->classical != NULL
                     ? wattle_key_prepare(&(*prepared)->post_quantum, key->post_quantum)
                     : HYBRID_ERR_LIBCRYPTO;
    }
    return key_finish(prepared, status);
}

void hybrid_key_free(hybrid_key *key) {
    if (key != NULL) {
        wattle_key_free(key->post_quantum);
        EVP_PKEY_free(key->classical);
        OPENSSL_free(key);
    }
}

bool hybrid_key_has(const hybrid_key *key, wattle_key_part part) {
    return part != WATTLE_KEY_SEED && wattle_key_has(key->post_quantum, part);
}

static hybrid_status wipe_on_failure(uint8_t *output, size_t len, hybrid_status status) {
    if (status != WATTLE_OK) {
        wattle_wipe(output, len);
    }
    return status;
}

hybrid_status hybrid_key_export(uint8_t *bytes, size_t bytes_size, size_t *bytes_len,
                                const hybrid_key *key, wattle_key_part part) {
    const halves h = key_halves(key, part);
    *bytes_len = 0;
    if (!hybrid_key_has(key, part)) {
        return part == WATTLE_KEY_SEED ? WATTLE_ERR_NO_SEED : WATTLE_ERR_NO_SECRET;
    }
    if (bytes_size < h.len) {
        return WATTLE_ERR_BUFFER;
    }
    hybrid_status status = wattle_key_export(bytes + h.post_quantum_at, h.post_quantum_len,
                                             bytes_len, key->post_quantum, part);
    if (status == WATTLE_OK) {
        status = (part == WATTLE_KEY_PUBLIC ? curve_export_point : curve_export_scalar)(
            bytes + h.classical_at, key->kem->classical, key->classical);
    }
    *bytes_len = status == WATTLE_OK ? h.len : 0;
    return wipe_on_failure(bytes, h.len, status);
}

hybrid_status hybrid_encap(uint8_t *ciphertext, uint8_t *shared_secret, const hybrid_key *key) {
    const curve *on = key->kem->classical;
    const halves c = ciphertext_halves(key);
    const halves s = secret_halves(key);
    EVP_PKEY *ephemeral = NULL;
    hybrid_status status = curve_generate(&ephemeral, key->library, on);
    if (status == WATTLE_OK) {
        status = curve_export_point(ciphertext + c.classical_at, on, ephemeral);
    }
    if (status == WATTLE_OK) {
        status = curve_agree(shared_secret + s.classical_at, key->library, on, ephemeral,
                             key->classical);
    }
    if (status == WATTLE_OK) {
        status = wattle_encap(ciphertext + c.post_quantum_at, c.post_quantum_len,
                              shared_secret + s.post_quantum_at, s.post_quantum_len,
                              key->post_quantum, NULL);
    }
    EVP_PKEY_free(ephemeral);
    return wipe_on_failure(shared_secret, s.len, status);
}

hybrid_status hybrid_decap(uint8_t *shared_secret, const hybrid_key *key, const uint8_t *ciphertext,
                           size_t ciphertext_len) {
    const curve *on = key->kem->classical;
    const halves c = ciphertext_halves(key);
    const halves s = secret_halves(key);
    EVP_PKEY *ephemeral = NULL;
    hybrid_status status = WATTLE_ERR_CIPHERTEXT_LENGTH;
    if (ciphertext_len == c.len) {
        status =
            wattle_decap(shared_secret + s.post_quantum_at, s.post_quantum_len, key->post_quantum,
                         ciphertext + c.post_quantum_at, c.post_quantum_len, NULL);
    }
    if (status == WATTLE_OK) {
        status = curve_import_point(&ephemeral, key->library, on, ciphertext + c.classical_at);
    }
    if (status == WATTLE_OK) {
        status = curve_agree(shared_secret + s.classical_at, key->library, on, key->classical,
                             ephemeral);
    }
    EVP_PKEY_free(ephemeral);
    return wipe_on_failure(shared_secret, s.len, status);
}
