/* What the tests of LMS, XMSS and their state share. Each call fails the test if it goes wrong. */
#ifndef TESTS_STATEFUL_H
#define TESTS_STATEFUL_H

#include "support/memory_store.h"
#include "support/support.h"

/* Room for a signature of any stateful scheme. */
typedef struct signed_note {
    uint8_t bytes[105000];
    size_t len;
} signed_note;

#define NOTE "a note"

/* Signs NOTE with zeros for randomness, so that each leaf always gives the same bytes. */
wattle_status try_to_sign_note(signed_note *signature, const wattle_key *key);

/* The same, and verifies it. */
void sign_note(signed_note *signature, const wattle_key *key);

/* The index that a signature names, which is below 2^64. */
uint64_t index_of(const signed_note *signature, const wattle_key *key);

/* Signs and verifies, and expects the next leaf to be `index`. */
void sign_note_at(const wattle_key *key, uint64_t index);

/* The same for `count` indices from `first`. Returns the most pieces of trees that any one of those
 * signatures built ahead. */
uint64_t sign_in_a_row(const wattle_key *key, uint64_t first, uint64_t count);

wattle_scheme scheme_named(const char *name);
wattle_key *new_key(memory_store *store, const char *name);
wattle_key *open_key(memory_store *store);

/* Frees the key and the store's cache. */
void discard_key(wattle_key *key, memory_store *store);

/* Checks that raw bytes, an imported key, a stream, a batch and a bootloader all give this verdict.
 */
void assert_verdict(wattle_status verdict, wattle_scheme scheme, wattle_bytes public_key,
                    wattle_bytes signature, wattle_bytes message);

/* For a record with pk, sig, msg, and a result unless it is valid. */
void assert_record_verdict(record *r, wattle_scheme scheme);

/* The height of the top tree of a scheme. */
unsigned top_height(wattle_scheme scheme);

/* Whether a scheme has three or more levels of height 10. */
bool has_many_trees_of_height_10(wattle_scheme scheme);

/* Makes the key of a record of xmss/sign.txt again, and if asked its signature. */
void regenerate_xmss(record *r, bool with_signature);

#endif
