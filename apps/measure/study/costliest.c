/* A sender chooses both the key and the signature, and need not make a valid one. The candidates
 * are valid signatures under many keys, and others that are shaped to slow a decoder down. */
#include "measure/study/costliest.h"

#include "kit/names.h"
#include "kit/report.h"
#include "ledger/chain/transaction.h"
#include "measure/bench/clock.h"
#include "measure/bench/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PUBLIC_KEY = 2592, MOST_SECRET_KEY = 4896, MOST_SIGNATURE = 4627 };
enum { KEYS = 48, MOST_CANDIDATES = 1024, FALCON_S2_AT = 41 };

typedef struct candidate {
    uint8_t public_key[MOST_PUBLIC_KEY];
    uint8_t signature[MOST_SIGNATURE];
    size_t len;
    const char *how;
    bench_samples ns;
} candidate;

typedef struct search {
    wattle_scheme scheme;
    wattle_scheme_info info;
    candidate *candidates; /* the first KEYS are valid */
    size_t count;
    bench_clock clock;
} search;

static const uint8_t message[LEDGER_SIGNED_SIZE];

static bool add_valid(search *s) {
    const wattle_options options = {.flags = WATTLE_ALLOW_BROKEN};
    candidate *c = &s->candidates[s->count++];
    uint8_t secret_key[MOST_SECRET_KEY];
    c->how = "a valid signature, by the slowest key";
    return app_check(wattle_key_generate_raw(c->public_key, sizeof c->public_key, secret_key,
                                             sizeof secret_key, s->scheme, &options)) &&
           app_check(wattle_sign_raw(c->signature, sizeof c->signature, &c->len, s->scheme,
                                     secret_key, s->info.secret_key_size, message, sizeof message,
                                     &options));
}

/* Each starts from another valid one. */
static candidate *add_altered(search *s, const char *how) {
    candidate *c = &s->candidates[s->count];
    *c = s->candidates[s->count++ % KEYS];
    c->how = how;
    return c;
}

/* The last bytes of a signature are omega places of hints, and how many each polynomial has. */
static void add_most_hints(search *s) {
    const size_t k = (s->info.public_key_size - 32) / 320;
    const size_t omega = k == 4 ? 80 : k == 6 ? 55 : 75;
    for (size_t n = 0; n < KEYS; n++) {
        candidate *c = add_altered(s, "the most hints that are allowed");
        uint8_t *places = c->signature + c->len - k - omega;
        for (size_t i = 0, at = 0; i < k; i++) {
            for (size_t place = n % 3; at < (i + 1) * omega / k; place += 3) {
                places[at++] = (uint8_t)place;
            }
            places[omega + i] = (uint8_t)at;
        }
    }
}

/* A decoder that starts in the middle of s2 finds its step from the bits. If every coefficient has
 * the same code, a wrong step can fit as well as the right one. */
static void add_equal_coefficients(search *s) {
    const size_t n = (s->info.public_key_size - 1) * 8 / 14;
    for (unsigned code = 0; code < 512; code++) {
        const unsigned bits = 9 + code / 256;
        const unsigned pattern = code % 256 << (bits - 8) | 1;
        candidate *c = add_altered(s, "a signature whose coefficients are equal");
        c->len = FALCON_S2_AT + n * bits / 8;
        memset(c->signature + FALCON_S2_AT, 0, c->len - FALCON_S2_AT);
        for (size_t at = 0; at < n * bits; at++) {
            const unsigned bit = pattern >> (bits - 1 - at % bits) & 1;
            c->signature[FALCON_S2_AT + at / 8] |= (uint8_t)(bit << (7 - at % 8));
        }
    }
}

/* Signatures begin with a salt or a hash, and that stays. */
static void add_repeated_bytes(search *s) {
    for (unsigned byte = 0; byte < 256; byte++) {
        candidate *c = add_altered(s, "a signature that is one byte repeated");
        const size_t first = byte % 2 == 0 ? 64 : c->len / 2;
        memset(c->signature + first, (int)byte, c->len - first);
    }
}

static bool verify(void *state, size_t index) {
    const search *s = state;
    const candidate *c = &s->candidates[index];
    const wattle_status status =
        wattle_verify_raw(s->scheme, c->public_key, s->info.public_key_size, c->signature, c->len,
                          message, sizeof message, NULL);
    return status == (index < KEYS ? WATTLE_OK : WATTLE_ERR_SIGNATURE) ||
           app_fail("%s: a wrong verdict on %s", s->info.name, c->how);
}

/* The candidates take turns, as a block's would, so that no branch predictor learns one. `only` is
 * timed beside the valid ones; or NULL for all. */
static bool time_passes(search *s, const candidate *only, unsigned passes) {
    bool ok = true;
    for (size_t i = 0; i < s->count; i++) {
        s->candidates[i].ns.count = 0;
    }
    for (unsigned pass = 0; pass < passes; pass++) {
        for (size_t i = 0; ok && i < s->count; i++) {
            candidate *c = &s->candidates[i];
            double ns = 0;
            ok = (only != NULL && c != only && i >= KEYS) ||
                 (bench_clock_time(&ns, &s->clock, verify, s, i) && bench_samples_add(&c->ns, ns));
        }
    }
    return ok;
}

static bool choose_and_time(costliest_input *found, search *s, bool quick) {
    if (!time_passes(s, NULL, quick ? 5 : 25)) {
        return false;
    }
    candidate *worst = s->candidates;
    for (candidate *c = s->candidates; c < s->candidates + s->count; c++) {
        worst = bench_percentile(&c->ns, 50) > bench_percentile(&worst->ns, 50) ? c : worst;
    }
    bench_samples medians = {0};
    bool ok = time_passes(s, worst, quick ? 25 : 201);
    for (size_t i = 0; ok && i < KEYS; i++) {
        ok = bench_samples_add(&medians, bench_percentile(&s->candidates[i].ns, 50));
    }
    *found = (costliest_input){bench_percentile(&medians, 50), bench_percentile(&worst->ns, 50),
                               worst->how};
    if (ok && found->costliest_ns < found->usual_ns) {
        *found = (costliest_input){found->usual_ns, found->usual_ns, "nothing slower than usual"};
    }
    bench_samples_free(&medians);
    return ok;
}

bool find_costliest(costliest_input *found, wattle_scheme scheme, bool quick) {
    search s = {.scheme = scheme,
                .info = app_describe(scheme),
                .candidates = bench_allocate(MOST_CANDIDATES, sizeof(candidate))};
    bool ok = s.candidates != NULL && bench_clock_start(&s.clock);
    while (ok && s.count < KEYS) {
        ok = add_valid(&s);
    }
    if (ok && WATTLE_FAMILY_OF(scheme) == WATTLE_FAMILY_OF(WATTLE_ML_DSA_44)) {
        add_most_hints(&s);
    }
    if (ok && WATTLE_FAMILY_OF(scheme) == WATTLE_FAMILY_OF(WATTLE_FALCON_512)) {
        add_equal_coefficients(&s);
    }
    if (ok) {
        add_repeated_bytes(&s);
    }
    ok = ok && choose_and_time(found, &s, quick);
    for (size_t i = 0; i < s.count; i++) {
        bench_samples_free(&s.candidates[i].ns);
    }
    free(s.candidates);
    bench_clock_free(&s.clock);
    return ok;
}
