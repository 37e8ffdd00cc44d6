#include "measure/study/kyber_trials.h"

#include "kit/names.h"
#include "kit/report.h"

#include <string.h>

static const char digits[] = "0123456789abcdef";

/* The designers draw from Bernstein's SURF, keyed with the digits of pi, over a counter. */
typedef struct surf {
    uint32_t counter;
    uint32_t words[8];
    unsigned left;
} surf;

static void surf_next_block(surf *source) {
    static const char pi[] = "31415926535897932384626433832795";
    static const unsigned rotations[] = {5, 7, 9, 13};
    enum { WORDS = 12, ROUNDS = 32 };
    uint32_t key[32];
    uint32_t state[WORDS];
    for (size_t i = 0; i < 32; i++) {
        key[i] = (uint32_t)(pi[i] - '0');
    }
    memcpy(state, key + WORDS, sizeof state);
    memcpy(source->words, key + (size_t)2 * WORDS, sizeof source->words);
    state[0] ^= ++source->counter;
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        for (size_t i = 0; i < WORDS; i++) {
            const uint32_t before = state[(i + WORDS - 1) % WORDS];
            const unsigned by = rotations[i % 4];
            state[i] +=
                ((before ^ key[i]) + round * 0x9e3779b9U) ^ (before << by | before >> (32 - by));
        }
        for (size_t i = 0; round % 16 == 0 && i < 8; i++) {
            source->words[i] ^= state[4 + i];
        }
    }
    source->left = 8;
}

/* A word gives one byte, and the last word goes first. */
static void surf_fill(surf *source, uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < len; i++) {
        if (source->left == 0) {
            surf_next_block(source);
        }
        bytes[i] = (uint8_t)source->words[--source->left];
    }
}

static int give_coins(void *state, uint8_t *output, size_t len) {
    memcpy(output, state, len);
    return 0;
}

static bool decapsulate(kyber_record *r, wattle_scheme scheme, const wattle_scheme_info *info) {
    return app_check(wattle_decap_raw(r->received, KYBER_SEED, scheme, r->secret_key,
                                      info->secret_key_size, r->ciphertext, info->ciphertext_size,
                                      NULL));
}

/* From the record's coins, or else from the system's randomness. */
static bool encapsulate(kyber_record *r, wattle_scheme scheme, const wattle_scheme_info *info,
                        bool has_coins) {
    const wattle_options keygen = {.random = give_coins, .random_state = r->coins};
    const wattle_options encap = {.random = give_coins, .random_state = r->coins[2]};
    return app_check(wattle_key_generate_raw(r->public_key, sizeof r->public_key, r->secret_key,
                                             sizeof r->secret_key, scheme,
                                             has_coins ? &keygen : NULL)) &&
           app_check(wattle_encap_raw(r->ciphertext, sizeof r->ciphertext, r->sent, KYBER_SEED,
                                      scheme, r->public_key, info->public_key_size,
                                      has_coins ? &encap : NULL));
}

static bool try_kem(kyber_record *r, wattle_scheme scheme, kyber_trial trial, size_t number) {
    const wattle_scheme_info info = app_describe(scheme);
    bool ok = encapsulate(r, scheme, &info, false);
    if (ok && trial == KYBER_WRONG_KEY) {
        ok = app_check(wattle_hash(r->secret_key, info.secret_key_size, WATTLE_SHAKE_128, r->sent,
                                   KYBER_SEED));
    }
    if (ok && trial == KYBER_ALTERED) {
        /* The step is a prime, so the trials reach all parts of the ciphertext. */
        r->ciphertext[number * 769 % info.ciphertext_size] ^= (uint8_t)(1 + number % 255);
    }
    return ok && decapsulate(r, scheme, &info);
}

static bool try_exchange(kyber_record *r, wattle_scheme scheme, wattle_protocol protocol) {
    uint8_t request[2 * KYBER_MOST_PUBLIC];
    uint8_t reply[2 * KYBER_MOST_PUBLIC];
    wattle_key *initiator = NULL;
    wattle_key *responder = NULL;
    wattle_exchange *exchange = NULL;
    const bool ok =
        (protocol == WATTLE_UAKE || app_check(wattle_key_generate(&initiator, scheme, NULL))) &&
        app_check(wattle_key_generate(&responder, scheme, NULL)) &&
        app_check(wattle_exchange_begin(&exchange, request, sizeof request, protocol, initiator,
                                        responder, NULL)) &&
        app_check(wattle_exchange_respond(reply, sizeof reply, r->sent, KYBER_SEED, protocol,
                                          responder, initiator, request,
                                          wattle_exchange_request_size(scheme, protocol), NULL)) &&
        app_check(wattle_exchange_finish(exchange, r->received, KYBER_SEED, reply,
                                         wattle_exchange_reply_size(scheme, protocol)));
    wattle_exchange_free(exchange);
    wattle_key_free(initiator);
    wattle_key_free(responder);
    return ok;
}

bool kyber_run_trial(wattle_scheme scheme, kyber_trial trial, size_t number) {
    static const uint8_t zeros[KYBER_SEED];
    kyber_record r = {0};
    const bool should_agree = trial != KYBER_WRONG_KEY && trial != KYBER_ALTERED;
    const bool ok = trial < KYBER_UAKE
                        ? try_kem(&r, scheme, trial, number)
                        : try_exchange(&r, scheme, trial == KYBER_UAKE ? WATTLE_UAKE : WATTLE_AKE);
    return ok && (((memcmp(r.sent, r.received, KYBER_SEED) == 0) == should_agree &&
                   memcmp(r.sent, zeros, KYBER_SEED) != 0) ||
                  app_fail("%s: the two sides' secrets should %s, and do not",
                           app_describe(scheme).name, should_agree ? "agree" : "differ"));
}

void kyber_hex(char *text, const uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < len; i++) {
        text[2 * i] = digits[bytes[i] >> 4];
        text[2 * i + 1] = digits[bytes[i] & 15];
    }
    text[2 * len] = '\0';
}

/* Their generator prints what it gives, so the coins stand on lines without a label. */
static size_t write_record(char *text, const kyber_record *r, const wattle_scheme_info *info) {
    const struct {
        const char *label;
        const uint8_t *bytes;
        size_t len;
    } lines[] = {{"", r->coins[0], KYBER_SEED},
                 {"", r->coins[1], KYBER_SEED},
                 {"Public Key: ", r->public_key, info->public_key_size},
                 {"Secret Key: ", r->secret_key, info->secret_key_size},
                 {"", r->coins[2], KYBER_SEED},
                 {"Ciphertext: ", r->ciphertext, info->ciphertext_size},
                 {"Shared Secret B: ", r->sent, KYBER_SEED},
                 {"Shared Secret A: ", r->received, KYBER_SEED}};
    char *end = text;
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        end = stpcpy(end, lines[i].label);
        kyber_hex(end, lines[i].bytes, lines[i].len);
        end += 2 * lines[i].len;
        *end++ = '\n';
    }
    return (size_t)(end - text);
}

bool kyber_make_vectors(kyber_record *first, uint8_t digest[32], FILE *stream,
                        wattle_scheme scheme) {
    const wattle_scheme_info info = app_describe(scheme);
    surf source = {0};
    wattle_hasher hasher;
    bool ok = app_check(wattle_hasher_begin(&hasher, WATTLE_SHA2_256));
    for (size_t i = 0; ok && i < KYBER_VECTORS && (stream == NULL || !ferror(stream)); i++) {
        kyber_record later = {0};
        kyber_record *r = i == 0 ? first : &later;
        char text[2 * sizeof *r + 128];
        surf_fill(&source, (uint8_t *)r->coins, sizeof r->coins);
        ok = encapsulate(r, scheme, &info, true) && decapsulate(r, scheme, &info);
        const size_t len = ok ? write_record(text, r, &info) : 0;
        ok = ok && app_check(wattle_hasher_update(&hasher, text, len));
        if (stream != NULL) {
            (void)fwrite(text, 1, len, stream);
        }
    }
    return ok && app_check(wattle_hasher_finish(&hasher, digest, 32));
}
