/* Composite ML-DSA, after the draft of the IETF's LAMPS group. Keys and signatures are the ML-DSA
 * half and then the classical one. */
#include "hybrid/pair.h"

#include <string.h>
#include <wattle/sign.h>

enum { SEED_SIZE = 32, MOST_LABEL_LEN = 48 };

static const char prefix[] = "CompositeAlgorithmSignatures2025";

void composite_describe(wattle_scheme_info *info, const hybrid_set *set) {
    static const uint8_t arc[] = {0x2b, 6, 1, 5, 5, 7, 6}; /* 1.3.6.1.5.5.7.6 */
    const classical_scheme *classical = set->classical;
    info->family = "Composite ML-DSA";
    info->specification = "LAMPS draft";
    info->abilities = WATTLE_CAN_SIGN | WATTLE_CAN_CONTEXT | WATTLE_CAN_SIGNATURE_LAST |
                      (classical_is_deterministic(classical) ? WATTLE_CAN_DETERMINISTIC : 0) |
                      (classical->kind == CLASSICAL_ECDSA ? WATTLE_LENGTH_VARIES : 0) |
                      (set->is_common ? 0 : WATTLE_IS_UNCOMMON);
    info->seed_size = 0;
    info->public_key_size += classical->public_size;
    info->secret_key_size = SEED_SIZE + classical->secret_size;
    info->signature_size += classical->signature_size;
    memcpy(info->oid, arc, sizeof arc);
    info->oid[sizeof arc] = (uint8_t)(set->scheme >> 8);
    info->oid_len = sizeof arc + 1;
}

/* Writes the encodings of the two halves, once `status` says that both are there. */
static hybrid_status encode(hybrid_pair *key, hybrid_status status) {
    size_t len = 0;
    if (status == WATTLE_OK) {
        status =
            wattle_key_export(key->secret_key, SEED_SIZE, &len, key->post_quantum, WATTLE_KEY_SEED);
    }
    if (status == WATTLE_OK) {
        status = classical_export(key->public_key + key->half.public_key_size,
                                  key->secret_key + SEED_SIZE, &len, &key->classical,
                                  key->set->classical);
    }
    key->secret_len = SEED_SIZE + len;
    return status;
}

hybrid_status composite_generate(hybrid_pair *key) {
    const hybrid_status status =
        wattle_key_generate(&key->post_quantum, key->set->post_quantum, NULL);
    return encode(key, status == WATTLE_OK
                           ? classical_generate(&key->classical, key->set->classical)
                           : status);
}

hybrid_status composite_import_public(hybrid_pair *key, const uint8_t *classical) {
    return classical_import_public(&key->classical, key->set->classical, classical);
}

hybrid_status composite_import_secret(hybrid_pair *key, wattle_bytes secret) {
    const uint8_t *seed = secret.data;
    if (secret.len <= SEED_SIZE) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    hybrid_status status =
        classical_import_secret(&key->classical, key->set->classical,
                                (wattle_bytes){seed + SEED_SIZE, secret.len - SEED_SIZE});
    if (status == WATTLE_OK) {
        status = wattle_key_import(&key->post_quantum, key->set->post_quantum, WATTLE_KEY_SEED,
                                   seed, SEED_SIZE);
    }
    return encode(key, status);
}

/* M' = Prefix || Label || len(ctx) || ctx || PH(M), which both halves sign. */
typedef struct representative {
    uint8_t
        bytes[sizeof prefix + MOST_LABEL_LEN + WATTLE_MAX_CONTEXT_SIZE + WATTLE_MAX_DIGEST_SIZE];
    size_t len;
} representative;

static void append(representative *m, const void *bytes, size_t len) {
    if (len > 0) {
        memcpy(m->bytes + m->len, bytes, len);
        m->len += len;
    }
}

/* Returns the options of the ML-DSA half, whose context is the label. */
static wattle_options represent(representative *m, const hybrid_set *set, const uint8_t *digest,
                                const wattle_options *options) {
    const char *label = set->label != NULL ? set->label : set->name;
    const uint8_t context_len = (uint8_t)options->context_len;
    wattle_options inner = *options;
    m->len = 0;
    append(m, prefix, strlen(prefix));
    append(m, "COMPSIG-", strlen("COMPSIG-"));
    append(m, label, strlen(label));
    inner.context = m->bytes + strlen(prefix);
    inner.context_len = m->len - strlen(prefix);
    append(m, &context_len, 1);
    append(m, options->context, context_len);
    append(m, digest, wattle_hash_size(set->message_hash));
    return inner;
}

hybrid_status composite_sign(uint8_t *signature, size_t *signature_len, const void *pair,
                             const uint8_t *digest, const wattle_options *options) {
    const hybrid_pair *key = pair;
    const size_t half_len = key->half.signature_size;
    /* libcrypto takes its randomness from nobody else. */
    if (options->random != NULL && !classical_is_deterministic(key->set->classical)) {
        return WATTLE_ERR_OPTION;
    }
    representative m;
    const wattle_options inner = represent(&m, key->set, digest, options);
    size_t len = 0;
    hybrid_status status =
        wattle_sign(signature, half_len, &len, key->post_quantum, m.bytes, m.len, &inner);
    if (status == WATTLE_OK) {
        status = classical_sign(signature + half_len, &len, &key->classical, key->set->classical,
                                (wattle_bytes){m.bytes, m.len});
    }
    *signature_len = half_len + len;
    wattle_wipe(m.bytes, m.len);
    return status;
}

hybrid_status composite_verify(const void *pair, wattle_bytes signature, const uint8_t *digest,
                               const wattle_options *options) {
    const hybrid_pair *key = pair;
    const uint8_t *halves = signature.data;
    const size_t half_len = key->half.signature_size;
    if (signature.len <= half_len) {
        return WATTLE_ERR_SIGNATURE;
    }
    representative m;
    const wattle_options inner = represent(&m, key->set, digest, options);
    hybrid_status status =
        wattle_verify(key->post_quantum, halves, half_len, m.bytes, m.len, &inner);
    if (status == WATTLE_OK) {
        status = classical_verify(&key->classical, key->set->classical,
                                  (wattle_bytes){halves + half_len, signature.len - half_len},
                                  (wattle_bytes){m.bytes, m.len});
    }
    wattle_wipe(m.bytes, m.len);
    return status;
}
