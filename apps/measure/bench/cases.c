#include "measure/bench/cases.h"

#include "measure/bench/memory.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, MAX_SHARED_SECRET_SIZE = 64 };

static size_t whole_lines(size_t size) {
    return (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

static uint8_t *take(uint8_t **next, size_t size) {
    uint8_t *taken = *next;
    *next += whole_lines(size);
    return taken;
}

bool bench_cases_allocate(bench_cases *cases, const bench_scheme *scheme, size_t count) {
    const wattle_scheme_info *info = &scheme->info;
    const size_t size = whole_lines(info->public_key_size) + whole_lines(info->secret_key_size) +
                        whole_lines(info->signature_size) + whole_lines(info->ciphertext_size) +
                        whole_lines(info->shared_secret_size);
    /* The spare case allows for alignment, and takes the overrun of a peer with larger sizes. */
    *cases = (bench_cases){.at = bench_allocate(count, sizeof *cases->at),
                           .count = count,
                           .buffers = bench_allocate(count + 1, size)};
    if (cases->at == NULL || cases->buffers == NULL) {
        bench_cases_free(cases);
        return false;
    }
    uint8_t *next = cases->buffers + -(uintptr_t)cases->buffers % CACHE_LINE;
    for (bench_case *c = cases->at; c < cases->at + count; c++) {
        c->public_key = take(&next, info->public_key_size);
        c->secret_key = take(&next, info->secret_key_size);
        c->signature = take(&next, info->signature_size);
        c->ciphertext = take(&next, info->ciphertext_size);
        c->shared_secret = take(&next, info->shared_secret_size);
    }
    return true;
}

void bench_cases_free(bench_cases *cases) {
    free(cases->at);
    free(cases->buffers);
    *cases = (bench_cases){0};
}

void bench_case_set_message(bench_case *c, size_t number) {
    memset(c->message, 'm', sizeof c->message);
    memcpy(c->message, &number, sizeof number);
}

static void copy_or_clear(uint8_t *target, const uint8_t *source, bool copy, size_t size) {
    if (copy) {
        memcpy(target, source, size);
    } else {
        memset(target, 0, size);
    }
}

void bench_case_load(bench_case *c, const bench_scheme *scheme, bench_operation operation,
                     const bench_case *example) {
    const wattle_scheme_info *info = &scheme->info;
    const bench_operation plain = bench_plain_form(operation);
    const bool given = example != NULL;
    const bench_case *from = given ? example : c;
    /* Untouched, the secret key of a public operation takes no room in the cache. */
    if (!given || bench_needs_secret_key(operation)) {
        copy_or_clear(c->secret_key, from->secret_key, given, info->secret_key_size);
    }
    const bool verifies = given && plain == BENCH_VERIFY;
    copy_or_clear(c->public_key, from->public_key, given, info->public_key_size);
    copy_or_clear(c->message, from->message, given, sizeof c->message);
    copy_or_clear(c->signature, from->signature, verifies, info->signature_size);
    c->signature_len = verifies ? from->signature_len : 0;
    copy_or_clear(c->ciphertext, from->ciphertext, given && plain == BENCH_DECAP,
                  info->ciphertext_size);
    memset(c->shared_secret, 0, info->shared_secret_size);
}

static bool is_key_pair(const bench_case *c, const bench_scheme *scheme) {
    const size_t size = scheme->info.public_key_size;
    uint8_t *public_key = bench_allocate(1, size);
    size_t len = 0;
    wattle_key *key = NULL;
    const bool correct =
        public_key != NULL &&
        wattle_key_import(&key, scheme->id, WATTLE_KEY_SECRET, c->secret_key,
                          scheme->info.secret_key_size) == WATTLE_OK &&
        wattle_key_export(public_key, size, &len, key, WATTLE_KEY_PUBLIC) == WATTLE_OK &&
        memcmp(public_key, c->public_key, size) == 0;
    wattle_key_free(key);
    free(public_key);
    return correct;
}

static bool is_signed(const bench_case *c, const bench_scheme *scheme) {
    return c->signature_len <= scheme->info.signature_size &&
           wattle_verify_raw(scheme->id, c->public_key, scheme->info.public_key_size, c->signature,
                             c->signature_len, c->message, sizeof c->message, NULL) == WATTLE_OK;
}

static bool opens_to_its_secret(const bench_case *c, const bench_scheme *scheme,
                                const uint8_t *secret_key) {
    const wattle_scheme_info *info = &scheme->info;
    uint8_t secret[MAX_SHARED_SECRET_SIZE];
    return wattle_decap_raw(secret, info->shared_secret_size, scheme->id, secret_key,
                            info->secret_key_size, c->ciphertext, info->ciphertext_size,
                            NULL) == WATTLE_OK &&
           memcmp(secret, c->shared_secret, info->shared_secret_size) == 0;
}

bool bench_case_is_correct(const bench_case *c, const bench_scheme *scheme,
                           bench_operation operation, const bench_case *example) {
    switch (bench_plain_form(operation)) {
    case BENCH_KEYGEN:
        /* A stateful secret key cannot be looked at, so its driver has signed with it. */
        return bench_is_stateful(scheme) ? is_signed(c, scheme) : is_key_pair(c, scheme);
    case BENCH_SIGN:
        return is_signed(c, scheme);
    case BENCH_ENCAP:
        return opens_to_its_secret(c, scheme, example->secret_key);
    case BENCH_DECAP:
        return memcmp(c->shared_secret, example->shared_secret, scheme->info.shared_secret_size) ==
               0;
    default:
        /* The call's success is its result. */
        return true;
    }
}
