/* Hawk's signatures and keys. The first byte picks the set and what is changed, and the second
 * changes a signature's length. The rest is xored into a valid encoding, from the offset in the
 * next two bytes. */
#include "fuzz.h"
#include "schemes/hawk/hawk.h"

enum { HEAD = 4, SIGNATURE = 0, PUBLIC_KEY = 1, SECRET_KEY = 2, KINDS = 3, LARGEST = 2440 };

static const wattle_options options = {.flags = WATTLE_ALLOW_BROKEN | WATTLE_DETERMINISTIC};

typedef struct sample {
    const wt_hawk_params *params;
    uint8_t bytes[KINDS][LARGEST];
    size_t len[KINDS];
} sample;

static const sample *sample_of(size_t set) {
    static sample samples[2];
    sample *s = &samples[set];
    if (s->params == NULL) {
        const uint8_t seed[WT_HAWK_MAX_SEED] = {0};
        wattle_key *key = NULL;
        s->params = wt_hawk_params_at(set);
        must(wattle_key_import(&key, s->params->scheme, WATTLE_KEY_SEED, seed,
                               s->params->seed_size) == WATTLE_OK);
        must(wattle_sign(s->bytes[SIGNATURE], LARGEST, &s->len[SIGNATURE], key, "", 0, &options) ==
             WATTLE_OK);
        must(wattle_key_export(s->bytes[PUBLIC_KEY], LARGEST, &s->len[PUBLIC_KEY], key,
                               WATTLE_KEY_PUBLIC) == WATTLE_OK);
        must(wattle_key_export(s->bytes[SECRET_KEY], LARGEST, &s->len[SECRET_KEY], key,
                               WATTLE_KEY_SECRET) == WATTLE_OK);
        wattle_key_free(key);
    }
    return s;
}

static wattle_status verify(const sample *s, const uint8_t *public_key, const uint8_t *signature,
                            size_t len) {
    return wattle_verify_raw(s->params->scheme, public_key, s->len[PUBLIC_KEY], signature, len, "",
                             0, NULL);
}

/* Whatever decodes must encode to the same bytes. */
static void try_signature(const sample *s, const uint8_t *bytes, size_t len, bool changed) {
    must(verify(s, s->bytes[PUBLIC_KEY], bytes, len) ==
         (changed ? WATTLE_ERR_SIGNATURE : WATTLE_OK));
    const size_t n = wt_hawk_degree(s->params);
    const uint8_t *code = bytes + s->params->seed_size;
    const size_t size = len - s->params->seed_size;
    int32_t s1[WT_HAWK_MAX_N];
    uint8_t again[LARGEST];
    const size_t bits = wt_hawk_decode_var(s1, n, code, size, s->params->s1);
    if (bits != 0) {
        must(wt_hawk_encode_var(again, size, s1, n, s->params->s1) == bits);
        must((memcmp(again, code, size) == 0) == wt_hawk_is_padding_var(code, size, bits));
    }
}

static void try_public_key(const sample *s, const uint8_t *bytes, size_t len, bool changed) {
    wattle_key *key = NULL;
    const wattle_status status =
        wattle_key_import(&key, s->params->scheme, WATTLE_KEY_PUBLIC, bytes, len);
    const wattle_status verdict = changed ? WATTLE_ERR_SIGNATURE : WATTLE_OK;
    must(verify(s, bytes, s->bytes[SIGNATURE], s->len[SIGNATURE]) ==
         (changed && status != WATTLE_OK ? WATTLE_ERR_KEY_RANGE : verdict));
    wattle_key_free(key);
    int32_t q00[WT_HAWK_MAX_N];
    int32_t q01[WT_HAWK_MAX_N];
    uint8_t again[LARGEST];
    must(!wt_hawk_decode_public(q00, q01, s->params, bytes) ||
         (wt_hawk_encode_public(again, s->params, q00, q01) && memcmp(again, bytes, len) == 0));
}

static void try_secret_key(const sample *s, const uint8_t *bytes, size_t len, bool changed) {
    wattle_key *key = NULL;
    const wattle_status imported =
        wattle_key_import(&key, s->params->scheme, WATTLE_KEY_SECRET, bytes, len);
    must((imported == WATTLE_OK) == !changed);
    wattle_key_free(key);
    uint8_t signature[LARGEST];
    size_t signature_len = 0;
    /* Deterministic signing checks the key in full. */
    must(wattle_sign_raw(signature, LARGEST, &signature_len, s->params->scheme, bytes, len, "", 0,
                         &options) == imported);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < HEAD) {
        return 0;
    }
    const sample *s = sample_of(data[0] & 1);
    /* Importing a secret key is slow, so few inputs ask for it. */
    const size_t kind = data[0] >= 254 ? SECRET_KEY : data[0] >> 1 & 1;
    const size_t len = (size_t)((long)s->len[kind] + (kind == SIGNATURE ? (int8_t)data[1] : 0));
    /* Of exactly that length, so that reading past it is caught. */
    uint8_t *bytes = malloc(len);
    must(bytes != NULL);
    memcpy(bytes, s->bytes[kind], len);
    for (size_t i = HEAD; i < size; i++) {
        bytes[((size_t)(data[2] << 8 | data[3]) + i - HEAD) % len] ^= data[i];
    }
    const bool changed = len != s->len[kind] || memcmp(bytes, s->bytes[kind], len) != 0;
    (kind == SIGNATURE    ? try_signature
     : kind == PUBLIC_KEY ? try_public_key
                          : try_secret_key)(s, bytes, len, changed);
    free(bytes);
    return 0;
}
