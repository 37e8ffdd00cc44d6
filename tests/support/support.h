/* What the cmocka programs share: seeded data, back ends, hex and the conformance records. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <wattle.h>
#include <wattle/boot.h>

#define assert_ok(call) assert_int_equal((call), WATTLE_OK)

/* Runs a cmocka group once on each back end of this machine (only $WATTLE_BACKEND, if that is set),
 * asserting before each test that the library uses it. Returns main's exit status. */
#define run_on_each_backend(tests)                                                                 \
    run_group_on_each_backend(tests, sizeof(tests) / sizeof(*(tests)), false)
/* The same, and again without the instructions that only some processors of an x86 back end have.
 */
#define run_on_each_variant(tests)                                                                 \
    run_group_on_each_backend(tests, sizeof(tests) / sizeof(*(tests)), true)
int run_group_on_each_backend(const struct CMUnitTest *tests, size_t count, bool variants);

/* Whose kernels run now, in a family that has only portable and AVX2 ones. */
wattle_backend portable_or_avx2(void);

/* A seeded generator for test data; the state is any number. */
uint64_t seeded_next(uint64_t *state);
void seeded_fill(uint64_t *state, void *output, size_t len);

/* As a wattle_random_fn: `state` points to a wattle_bytes, which is used up from the front. Asking
 * for more than is left fails. */
int fixed_random(void *state, uint8_t *output, size_t len);

/* In pieces of 0, 1, 2, 4, ... bytes. */
void feed_in_pieces(wattle_stream *stream, wattle_bytes message);

/* The verdict of a family's small verifier, fed likewise. */
typedef wattle_status boot_begin_fn(wattle_boot *, wattle_scheme, const uint8_t *, size_t,
                                    const uint8_t *, size_t, const wattle_options *);
wattle_status boot_verdict(boot_begin_fn *begin, wattle_scheme scheme, wattle_bytes public_key,
                           wattle_bytes signature, wattle_bytes message,
                           const wattle_options *options);

/* A wattle_random_fn over seeded_fill(); `state` points to its uint64_t. */
int seeded_random(void *state, uint8_t *output, size_t len);

/* A key of a stateless scheme, which the caller frees. */
wattle_key *seeded_key(wattle_scheme scheme, uint64_t seed);
wattle_scheme_info scheme_info(wattle_scheme scheme);

bool all_zero(const void *memory, size_t size);
void assert_hex_equal(const uint8_t *bytes, size_t len, const char *hex);

/* The path of a file in $WATTLE_VECTORS or ../shared/vectors; valid until the next call. */
const char *vectors_path(const char *name);

/* For the top of main. Without the conformance data it says so and exits: as skipped, or as failed
 * if $WATTLE_REQUIRE_VECTORS is set. */
void require_vectors(void);

typedef struct record record;

/* Calls `check` on every record of a file, and fails if there is none. Returns their number. */
size_t for_each_record(const char *name, void (*check)(record *));

bool record_has(const record *r, const char *field);
bool record_is(const record *r, const char *field, const char *word);

/* These fail the test if the field is missing. The results live as long as the record. */
const char *record_text(const record *r, const char *field);
wattle_bytes record_bytes(record *r, const char *field);
wattle_scheme record_scheme(const record *r);
void assert_record_equal(record *r, const char *field, const uint8_t *bytes, size_t len);
wattle_key *record_key(record *r, const char *field,
                       wattle_key_part part); /* the caller frees it */
void assert_record_key(record *r, const char *field, const wattle_key *key, wattle_key_part part);

#endif
