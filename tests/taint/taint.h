/* The secret-taint check. Secrets are marked as uninitialised, so valgrind or MemorySanitizer
 * reports each branch or address that depends on one. The library marks all randomness itself; a
 * case marks other secrets with wt_classify(), and results that it wants to read with
 * wt_declassify(). */
#ifndef TESTS_TAINT_H
#define TESTS_TAINT_H

#include "base/secret.h"

#include <wattle.h>

/* Defines a case, in any file of this folder, which then runs on the back end under test. */
#define TAINT_CASE(name)                                                                           \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void) {                               \
        taint_register(#name, name);                                                               \
    }                                                                                              \
    static void name(void)

void taint_register(const char *name, void (*run)(void));

/* For a family with two AVX-512 tables. */
void taint_on_each_variant(void (*run)(void));

/* These end the program if they do not hold. */
#define require(condition) taint_require(condition, #condition, __FILE__, __LINE__)
#define require_ok(call) require((call) == WATTLE_OK)
void taint_require(bool holds, const char *text, const char *file, int line);

/* Whether any of the bytes is marked. A case that finds its secret unmarked has checked nothing. */
bool taint_is_secret(const void *memory, size_t size);

/* A caller's source of randomness, with which raw signing checks the whole key. */
int taint_random(void *state, uint8_t *output, size_t len);

/* Signs and verifies `count` messages. */
void taint_sign_from_a_pool(const wattle_key *key, size_t capacity, uint8_t count);

#endif
