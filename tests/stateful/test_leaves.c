/* A key and its store: reserving, running out, and every way in which either can refuse. */
#include "support/stateful.h"

#include "api/stateful/signer.h"
#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>

#define SMALL "LMS-SHA256_192-H5-W2"

static signed_note note;

static void assert_remaining(const wattle_key *key, uint64_t expected) {
    wattle_count remaining;
    assert_ok(wattle_key_remaining(&remaining, key));
    assert_int_equal(wattle_count_clamp(&remaining), expected);
}

static void assert_refusal(const wattle_key *key, wattle_status expected) {
    static const signed_note empty;
    memset(note.bytes, 0xee, wattle_signature_size(key));
    assert_int_equal(try_to_sign_note(&note, key), expected);
    assert_int_equal(note.len, 0);
    assert_memory_equal(note.bytes, empty.bytes, wattle_signature_size(key));
    wattle_stream *stream = NULL;
    assert_int_equal(wattle_sign_begin(&stream, key, NULL), expected);
    assert_null(stream);
}

static void every_leaf_signs_and_then_none(void **state) {
    (void)state;
    static const char *const names[] = {"LMS-SHA256-H10-W2", "HSS-SHAKE256_192-H5-W2/H5-W1",
                                        "XMSS-SHA2_10_192"};
    for (size_t i = 0; i < 3; i++) {
        memory_store store;
        wattle_key *key = new_key(&store, names[i]);
        for (uint64_t index = 0; index < 1024; index++) {
            assert_remaining(key, 1024 - index);
            sign_note_at(key, index);
        }
        assert_refusal(key, WATTLE_ERR_EXHAUSTED);
        wattle_key_free(key);
        key = open_key(&store);
        assert_remaining(key, 0);
        assert_refusal(key, WATTLE_ERR_EXHAUSTED);
        discard_key(key, &store);
        assert_int_equal(store.closes, 2);
    }
}

static void many_leaves_take_one_call_to_the_store(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, SMALL);
    assert_int_equal(wattle_key_reserve(key, 33), WATTLE_ERR_EXHAUSTED);
    assert_int_equal(wattle_key_reserve(key, UINT64_MAX), WATTLE_ERR_EXHAUSTED);
    assert_remaining(key, 32);
    store.reservations = 0;
    assert_ok(wattle_key_reserve(key, 0));
    assert_ok(wattle_key_reserve(key, 10));
    assert_ok(wattle_key_reserve(key, 4));
    assert_remaining(key, 32);
    for (uint64_t index = 0; index < 8; index++) {
        sign_note_at(key, index);
    }
    assert_int_equal(store.reservations, 1);
    assert_ok(wattle_key_reserve(key, 5));
    assert_int_equal(wattle_count_clamp(&store.next), 13);
    wattle_key_free(key);
    key = open_key(&store);
    sign_note_at(key, 13);
    discard_key(key, &store);
}

static void held_leaves_may_lie_apart(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, SMALL);
    /* Another signer takes every second leaf. The ninth range pushes out the first. */
    for (uint64_t count = 1; count <= 9; count++) {
        store.next = wattle_count_of(2 * count);
        assert_ok(wattle_key_reserve(key, count));
    }
    store.failure = WATTLE_ERR_STORE;
    for (uint64_t index = 4; index <= 18; index += 2) {
        sign_note_at(key, index);
    }
    sign_note_at(key, 19);
    assert_refusal(key, WATTLE_ERR_STORE);
    discard_key(key, &store);
}

static wattle_status reserve_nothing(void *state, wattle_count *first, uint64_t count) {
    (void)state, (void)first, (void)count;
    return WATTLE_OK;
}

static void a_store_that_fails_or_contradicts_itself_gets_no_signature(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, SMALL);
    sign_note_at(key, 0);
    store.failure = WATTLE_ERR_MEMORY;
    assert_refusal(key, WATTLE_ERR_MEMORY);
    wattle_count count;
    assert_int_equal(wattle_key_remaining(&count, key), WATTLE_ERR_MEMORY);
    store.failure = WATTLE_OK;
    sign_note_at(key, 1);

    store.next = wattle_count_of(0);
    assert_refusal(key, WATTLE_ERR_STORE_RANGE);
    sign_note_at(key, 2);
    store.next = wattle_count_of(31);
    store.end = wattle_count_of(100);
    assert_int_equal(wattle_key_reserve(key, 2), WATTLE_ERR_STORE_RANGE);
    assert_refusal(key, WATTLE_ERR_STORE_RANGE);
    wattle_key_free(key);

    wattle_store calls = memory_store_calls(&store);
    calls.reserve = reserve_nothing;
    assert_ok(wattle_key_open(&key, &calls, NULL));
    assert_refusal(key, WATTLE_ERR_STORE_RANGE);
    discard_key(key, &store);
}

static void a_mistaken_call_spends_no_leaf(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, SMALL);
    wattle_bytes no_randomness = {0};
    const struct {
        wattle_options options;
        wattle_status status;
    } cases[] = {{{.context = "x", .context_len = 1}, WATTLE_ERR_OPTION},
                 {{.prehash = WATTLE_SHA2_256}, WATTLE_ERR_OPTION},
                 {{.flags = WATTLE_DETERMINISTIC}, WATTLE_ERR_OPTION},
                 {{.random = fixed_random, .random_state = &no_randomness}, WATTLE_ERR_RANDOM}};
    const size_t size = wattle_signature_size(key);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(wattle_sign(note.bytes, size, &note.len, key, "", 0, &cases[i].options),
                         cases[i].status);
    }
    assert_int_equal(wattle_sign(note.bytes, size - 1, &note.len, key, "", 0, NULL),
                     WATTLE_ERR_BUFFER);
    assert_int_equal(store.reservations, 0);
    discard_key(key, &store);
}

static void the_secret_has_no_way_in_or_out_but_the_store(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, SMALL);
    const wattle_scheme scheme = wattle_key_scheme(key);
    wattle_key *other = NULL;
    uint8_t bytes[256] = {0};
    size_t len = 0;
    for (wattle_key_part part = WATTLE_KEY_SECRET; part <= WATTLE_KEY_SEED; part++) {
        assert_false(wattle_key_has(key, part));
        assert_int_equal(wattle_key_export(bytes, sizeof bytes, &len, key, part),
                         WATTLE_ERR_STATEFUL);
        assert_int_equal(wattle_key_import(&other, scheme, part, bytes, 40), WATTLE_ERR_STATEFUL);
    }
    assert_int_equal(wattle_key_generate(&other, scheme, NULL), WATTLE_ERR_STATEFUL);
    assert_int_equal(wattle_key_prepare(&other, key), WATTLE_ERR_STATEFUL);
    assert_int_equal(wattle_key_generate_raw(bytes, 128, bytes + 128, 128, scheme, NULL),
                     WATTLE_ERR_STATEFUL);
    assert_int_equal(
        wattle_sign_raw(note.bytes, sizeof note.bytes, &len, scheme, bytes, 0, "", 0, NULL),
        WATTLE_ERR_STATEFUL);

    assert_ok(wattle_key_export(bytes, sizeof bytes, &len, key, WATTLE_KEY_PUBLIC));
    assert_ok(wattle_key_import(&other, scheme, WATTLE_KEY_PUBLIC, bytes, len));
    assert_refusal(other, WATTLE_ERR_NO_SECRET);
    assert_int_equal(wattle_key_reserve(other, 1), WATTLE_ERR_NO_SECRET);
    wattle_key_free(other);
    discard_key(key, &store);
}

static void a_failed_creation_leaves_no_key(void **state) {
    (void)state;
    memory_store store = {.failure = WATTLE_ERR_STORE};
    wattle_key *key = NULL;
    assert_int_equal(memory_store_create_named(&key, &store, SMALL), WATTLE_ERR_STORE);
    store.failure = WATTLE_OK;
    const wattle_scheme scheme = scheme_named(SMALL);
    assert_int_equal(memory_store_create(&key, &store, scheme, (wattle_bytes){"short", 5}, 0),
                     WATTLE_ERR_RANDOM);
    assert_int_equal(memory_store_create(&key, &store, scheme, (wattle_bytes){0}, 2),
                     WATTLE_ERR_OPTION);
    assert_int_equal(memory_store_create_named(&key, &store, "HSS-SHA256-H5-W1/any"),
                     WATTLE_ERR_SCHEME_GENERIC);
    wattle_store calls = memory_store_calls(&store);
    calls.reserve = NULL;
    assert_int_equal(wattle_key_create(&key, scheme, &calls, NULL), WATTLE_ERR_ARGUMENT);
    assert_null(key);
    assert_int_equal(store.secret_len + store.closes + store.saves[0], 0);
}

static void refit_checksum(memory_store *store) {
    const size_t body_len = store->secret_len - 16;
    assert_ok(wattle_hash(store->secret + body_len, 16, WATTLE_SHAKE_256, store->secret, body_len));
}

static void a_damaged_or_later_secret_is_refused(void **state) {
    (void)state;
    memory_store store;
    discard_key(new_key(&store, SMALL), &store);
    wattle_key *key = NULL;
    const size_t len = store.secret_len;
    for (size_t i = 0; i < len; i++) {
        store.secret[i] ^= 1;
        assert_int_equal(memory_store_open(&key, &store), WATTLE_ERR_STATE_DAMAGED);
        store.secret[i] ^= 1;
    }
    for (store.secret_len = 0; store.secret_len < 600; store.secret_len++) {
        assert_int_equal(memory_store_open(&key, &store),
                         store.secret_len == len ? WATTLE_OK : WATTLE_ERR_STATE_DAMAGED);
        wattle_key_free(key);
    }
    store.secret_len = len;
    store.secret[0] = 2;
    refit_checksum(&store);
    assert_int_equal(memory_store_open(&key, &store), WATTLE_ERR_STATE_VERSION);
}

static void assert_damaged_in_every_form(memory_store *store) {
    static const wattle_scheme forms[] = {0, WATTLE_LMS, WATTLE_HSS, WATTLE_XMSS};
    const wattle_store calls = memory_store_calls(store);
    refit_checksum(store);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        wattle_key *key = NULL;
        assert_int_equal(wattle_key_open(&key, &calls, &(wattle_state_options){.scheme = forms[i]}),
                         WATTLE_ERR_STATE_DAMAGED);
    }
}

/* Its checksum fits, but the public key is not that of its scheme and seed. */
static void a_secret_that_contradicts_itself_is_refused(void **state) {
    (void)state;
    static const char *const stated[][2] = {{"HSS-SHA256_192-H5-W2/H5-W2", "HSS-SHA256_192-H5-W2"},
                                            {"HSS-SHA256_192-H5-W2", "HSS-SHA256_192-H5-W2/H5-W2"},
                                            {SMALL, "LMS-SHAKE256_192-H10-W4"},
                                            {"XMSSMT-SHA2_20/4_256", "XMSSMT-SHA2_40/8_256"}};
    for (size_t i = 0; i < sizeof stated / sizeof *stated; i++) {
        memory_store store;
        discard_key(new_key(&store, stated[i][0]), &store);
        wt_hypertree plan;
        assert_ok(wt_stateful_plan(&plan, scheme_named(stated[i][0])));
        /* From the seed's public end to the public key's, every byte but the root's is said twice.
         */
        const size_t root_at = 9 + plan.seed_size + plan.root_at;
        for (size_t at = 9 + plan.secret_size; at < store.secret_len - 16; at++) {
            if (at < root_at || at >= root_at + plan.n) {
                store.secret[at] ^= 1;
                assert_damaged_in_every_form(&store);
                store.secret[at] ^= 1;
            }
        }
        wt_store_be64(store.secret + 1, scheme_named(stated[i][1]));
        assert_damaged_in_every_form(&store);
    }
}

static void a_key_lives_in_the_callers_memory_and_is_wiped_from_it(void **state) {
    (void)state;
    const wattle_scheme scheme = scheme_named("HSS-SHA256-H5-W2/H5-W1");
    const size_t size = wattle_key_stateful_memory_size(scheme);
    uint8_t *memory = calloc(size + 1, 1);
    assert_non_null(memory);
    memory_store store = {0};
    const wattle_store calls = memory_store_calls(&store);
    wattle_key *key = NULL;
    assert_int_equal(wattle_key_create_in(&key, memory, size - 1, scheme, &calls, NULL),
                     WATTLE_ERR_BUFFER);
    assert_ok(wattle_key_create_in(&key, memory + 1, size, scheme, &calls, NULL));
    sign_note_at(key, 0);
    wattle_key_free(key);
    assert_ok(wattle_key_open_in(&key, memory + 1, size, &calls, NULL));
    sign_note_at(key, 1);
    discard_key(key, &store);
    for (size_t i = 0; i + 8 <= size; i++) {
        assert_memory_not_equal(memory + i, store.secret + 9, 8);
    }
    free(memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_leaf_signs_and_then_none),
        cmocka_unit_test(many_leaves_take_one_call_to_the_store),
        cmocka_unit_test(held_leaves_may_lie_apart),
        cmocka_unit_test(a_store_that_fails_or_contradicts_itself_gets_no_signature),
        cmocka_unit_test(a_mistaken_call_spends_no_leaf),
        cmocka_unit_test(the_secret_has_no_way_in_or_out_but_the_store),
        cmocka_unit_test(a_failed_creation_leaves_no_key),
        cmocka_unit_test(a_damaged_or_later_secret_is_refused),
        cmocka_unit_test(a_secret_that_contradicts_itself_is_refused),
        cmocka_unit_test(a_key_lives_in_the_callers_memory_and_is_wiped_from_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
