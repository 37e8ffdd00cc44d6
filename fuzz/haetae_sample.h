/* A genuine HAETAE key and signature of each set, for the fuzz targets to change. */
#ifndef FUZZ_HAETAE_SAMPLE_H
#define FUZZ_HAETAE_SAMPLE_H

#include "fuzz.h"
#include "schemes/haetae/haetae.h"

enum { SETS = 3, HEAD = 3, MAX_SECRET = 2752, MAX_SIGNATURE = 2948 };

typedef struct sample {
    const wt_haetae_params *params;
    wattle_key *prepared;
    uint8_t secret_key[MAX_SECRET]; /* which begins with the public key */
    uint8_t signature[MAX_SIGNATURE];
    size_t secret_len;
    size_t signature_len;
} sample;

static const wattle_options deterministic = {.flags = WATTLE_DETERMINISTIC};

static inline const sample *sample_of(uint8_t choice) {
    static sample samples[SETS];
    sample *s = &samples[choice % SETS];
    if (s->params == NULL) {
        const uint8_t seed[WT_HAETAE_SEED] = {0};
        wattle_key *key = NULL;
        s->params = wt_haetae_params_at(choice % SETS);
        must(wattle_key_import(&key, s->params->scheme, WATTLE_KEY_SEED, seed, sizeof seed) ==
             WATTLE_OK);
        must(wattle_key_prepare(&s->prepared, key) == WATTLE_OK);
        must(wattle_key_export(s->secret_key, MAX_SECRET, &s->secret_len, key, WATTLE_KEY_SECRET) ==
             WATTLE_OK);
        must(wattle_sign(s->signature, MAX_SIGNATURE, &s->signature_len, key, "", 0,
                         &deterministic) == WATTLE_OK);
        wattle_key_free(key);
    }
    return s;
}

/* A copy of exactly `len` bytes, which the caller frees. The input's second and third bytes are an
 * offset, from which the rest of it is xored in. */
static inline uint8_t *changed_copy(const uint8_t *genuine, size_t len, const uint8_t *data,
                                    size_t size) {
    uint8_t *copy = malloc(len);
    must(copy != NULL);
    memcpy(copy, genuine, len);
    for (size_t i = HEAD; i < size; i++) {
        copy[(data[1] + (size_t)256 * data[2] + i - HEAD) % len] ^= data[i];
    }
    return copy;
}

#endif
