#include "support/support.h"

#include "base/cpu.h"
#include "hash/keccak.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static wattle_backend backend_under_test;

static int select_backend(void **state) {
    (void)state;
    return wattle_backend_select(backend_under_test) != WATTLE_OK ||
           wt_keccak_current()->backend != backend_under_test;
}

static bool has_extras(wattle_backend backend) {
    return (backend == WATTLE_BACKEND_AVX2 || backend == WATTLE_BACKEND_AVX512) &&
           (wt_cpu_has(WT_CPU_VBMI) || wt_cpu_has(WT_CPU_VAES) || wt_cpu_has(WT_CPU_SHA));
}

int run_group_on_each_backend(const struct CMUnitTest *tests, size_t count, bool variants) {
    const char *only = getenv("WATTLE_BACKEND");
    struct CMUnitTest *group = calloc(count, sizeof *group);
    if (group == NULL) {
        return 1;
    }
    for (size_t i = 0; i < count; i++) {
        group[i] = tests[i];
        group[i].setup_func = select_backend;
    }
    int failed = 0;
    int ran = 0;
    for (wattle_backend b = WATTLE_BACKEND_PORTABLE; wattle_backend_name(b) != NULL; b++) {
        const char *name = wattle_backend_name(b);
        if (wattle_backend_available(b) && (only == NULL || strcmp(only, name) == 0)) {
            backend_under_test = b;
            print_message("back end: %s\n", name);
            failed += _cmocka_run_group_tests(name, group, count, NULL, NULL);
            if (variants && has_extras(b)) {
                wt_cpu_hide(WT_CPU_VBMI | WT_CPU_VAES | WT_CPU_SHA);
                print_message("back end: %s, without VBMI, VAES and the SHA instructions\n", name);
                failed += _cmocka_run_group_tests(name, group, count, NULL, NULL);
                wt_cpu_hide(0);
            }
            ran++;
        }
    }
    free(group);
    if (ran == 0) {
        print_error("this machine lacks the back end in WATTLE_BACKEND\n");
    }
    return failed != 0 || ran == 0;
}

wattle_backend portable_or_avx2(void) {
    const wattle_backend current = wattle_backend_current();
    return current == WATTLE_BACKEND_AVX2 || current == WATTLE_BACKEND_AVX512
               ? WATTLE_BACKEND_AVX2
               : WATTLE_BACKEND_PORTABLE;
}

/* SplitMix64. */
uint64_t seeded_next(uint64_t *state) {
    uint64_t mixed = *state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ mixed >> 31;
}

void seeded_fill(uint64_t *state, void *output, size_t len) {
    for (size_t i = 0; i < len; i++) {
        ((uint8_t *)output)[i] = (uint8_t)seeded_next(state);
    }
}

int fixed_random(void *state, uint8_t *output, size_t len) {
    wattle_bytes *left = state;
    if (len > left->len) {
        return 1;
    }
    memcpy(output, left->data, len);
    left->data = (const uint8_t *)left->data + len;
    left->len -= len;
    return 0;
}

void assert_hex_equal(const uint8_t *bytes, size_t len, const char *hex) {
    char *text = test_calloc(2 * len + 1, 1);
    for (size_t i = 0; i < len; i++) {
        (void)snprintf(text + 2 * i, 3, "%02x", bytes[i]);
    }
    assert_string_equal(text, hex);
    test_free(text);
}

void feed_in_pieces(wattle_stream *stream, wattle_bytes message) {
    assert_ok(wattle_stream_update(stream, NULL, 0));
    for (size_t at = 0, size = 1; at < message.len; at += size, size *= 2) {
        assert_ok(wattle_stream_update(stream, (const uint8_t *)message.data + at,
                                       wt_min(size, message.len - at)));
    }
}

wattle_status boot_verdict(boot_begin_fn *begin, wattle_scheme scheme, wattle_bytes public_key,
                           wattle_bytes signature, wattle_bytes message,
                           const wattle_options *options) {
    wattle_boot boot;
    const wattle_status begun = begin(&boot, scheme, public_key.data, public_key.len,
                                      signature.data, signature.len, options);
    for (size_t at = 0, size = 1; at < message.len; at += size, size *= 2) {
        assert_int_equal(wattle_boot_update(&boot, (const uint8_t *)message.data + at,
                                            wt_min(size, message.len - at)),
                         begun);
    }
    const wattle_status verdict = wattle_boot_finish(&boot);
    assert_true(begun == WATTLE_OK || verdict == begun);
    return verdict;
}

int seeded_random(void *state, uint8_t *output, size_t len) {
    seeded_fill(state, output, len);
    return 0;
}

wattle_key *seeded_key(wattle_scheme scheme, uint64_t seed) {
    const wattle_options options = {
        .flags = WATTLE_ALLOW_BROKEN, .random = seeded_random, .random_state = &seed};
    wattle_key *key = NULL;
    assert_ok(wattle_key_generate(&key, scheme, &options));
    return key;
}

wattle_scheme_info scheme_info(wattle_scheme scheme) {
    wattle_scheme_info info;
    assert_ok(wattle_scheme_describe(&info, scheme));
    return info;
}

bool all_zero(const void *memory, size_t size) {
    const uint8_t *bytes = memory;
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}
