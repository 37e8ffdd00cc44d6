/* Runs a call in a thread whose stack the test owns, and searches that afterwards. */
#ifndef TESTS_MERKLE_OWN_STACK_H
#define TESTS_MERKLE_OWN_STACK_H

#include "support/support.h"

#include <pthread.h>
#include <string.h>

/* Unoptimised and instrumented frames are far larger than those that the library allows for. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(memory_sanitizer) ||                         \
    __has_feature(thread_sanitizer)
#define INSTRUMENTED
#endif
#endif
#if defined(INSTRUMENTED) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) ||      \
    !defined(__OPTIMIZE__)
static const bool frames_are_real = false;
#else
static const bool frames_are_real = true;
#endif

enum { STACK_WORDS = 1 << 18, PAINT = 0x5a };

static _Alignas(4096) uint32_t stack[STACK_WORDS];

/* Returns the first word of the stack that was used. */
static inline size_t run_on_own_stack(void *(*call)(void *)) {
    pthread_attr_t attributes;
    pthread_t thread;
    memset(stack, PAINT, sizeof stack);
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, sizeof stack), 0);
    assert_int_equal(pthread_create(&thread, &attributes, call, NULL), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(pthread_attr_destroy(&attributes), 0);
    size_t first = 0;
    while (stack[first] == PAINT * 0x01010101U) {
        first++;
    }
    return first;
}

/* Lanes keep a value as scattered words, in either byte order. One word could match by chance. */
static inline bool holds(size_t first, const uint8_t *value, size_t n) {
    size_t found = 0;
    for (size_t at = 0; at < n; at += 4) {
        uint32_t word = 0;
        memcpy(&word, value + at, 4);
        bool seen = false;
        for (size_t i = first; i < STACK_WORDS; i++) {
            seen |= stack[i] == word || stack[i] == __builtin_bswap32(word);
        }
        found += seen;
    }
    return found >= 2;
}

/* The same, or eight bytes of it in a row at any address, as in a file's or a hash's buffer. */
static inline bool holds_any_of(size_t first, const uint8_t *value, size_t n) {
    const uint8_t *bytes = (const uint8_t *)stack;
    bool found = holds(first, value, n);
    for (size_t at = 4 * first; at + 8 <= sizeof stack; at++) {
        for (size_t i = 0; i < n; i += 8) {
            found |= bytes[at] == value[i] && memcmp(bytes + at, value + i, 8) == 0;
        }
    }
    return found;
}

#endif
