/* The accounts' tree, the key cache, amounts and the study's time limit. */
#include "ledger/chain/key_cache.h"
#include "ledger/chain/memory_state.h"
#include "ledger/sheet/amount.h"
#include "measure/ledger/study.h"
#include "support/support.h"

static ledger_hash address_of(uint64_t number) {
    return ledger_hash_of(&number, sizeof number);
}

static ledger_hash root_from_scratch(const ledger_memory_state *memory) {
    const ledger_account *accounts = memory->accounts.records.items;
    ledger_changes all = {0};
    ledger_changes_begin(&all, NULL);
    for (size_t i = 0; i < memory->accounts.records.count; i++) {
        ledger_changes_open(&all, &accounts[i].address)->account = accounts[i];
    }
    ledger_hash root;
    assert_true(ledger_changes_commit(&all, &root));
    ledger_changes_free(&all);
    return root;
}

static void updating_the_tree_takes_only_the_changed_paths(void **state) {
    (void)state;
    static const uint64_t sizes[] = {1, 1, 2, 16, 17, 17, 255, 256, 256, 257, 4096, 4097, 4097};
    enum { CHANGED = 3, MOST_LEVELS = 5 };
    uint64_t random = 1;
    ledger_memory_state memory;
    ledger_memory_state_begin(&memory);
    ledger_changes changes = {0};
    for (size_t step = 0; step < sizeof sizes / sizeof *sizes; step++) {
        ledger_changes_begin(&changes, &memory.state);
        const uint64_t before = changes.account_count;
        for (size_t i = 0; before > 0 && i < CHANGED; i++) {
            const ledger_hash address = address_of(seeded_next(&random) % before);
            ledger_touched *found = NULL;
            assert_true(ledger_changes_find(&changes, &found, &address));
            found->account.balance++;
        }
        for (uint64_t number = before; number < sizes[step]; number++) {
            const ledger_hash address = address_of(number);
            assert_non_null(ledger_changes_open(&changes, &address));
        }
        ledger_header header = {.account_count = sizes[step]};
        assert_true(ledger_changes_commit(&changes, &header.state_root));
        assert_true(sizes[step] > before || changes.pages.count <= CHANGED * MOST_LEVELS);
        assert_true(ledger_memory_state_apply(&memory, &header, &changes));
        const ledger_hash expected = root_from_scratch(&memory);
        assert_true(ledger_same(&header.state_root, &expected));
    }
    ledger_changes_free(&changes);
    ledger_memory_state_free(&memory);
}

/* One round with one use of a key. Returns whether that key is prepared. */
static bool use(ledger_key_cache *cache, const ledger_hash *id, const ledger_key *key) {
    assert_true(ledger_cache_begin_round(cache));
    ledger_cache_slot *slot = ledger_cache_see(cache, id);
    assert_non_null(slot);
    bool wanted = false;
    assert_true(ledger_cache_offer(cache, &wanted, slot, key->scheme));
    if (wanted) {
        ledger_cache_fill(slot, key);
    }
    ledger_cache_end_round(cache);
    assert_true(cache->bytes <= cache->most_bytes);
    return slot->prepared != NULL;
}

static void the_cache_keeps_keys_that_come_again(void **state) {
    (void)state;
    ledger_identity keys[2];
    for (size_t i = 0; i < 2; i++) {
        wattle_key *key = seeded_key(WATTLE_ML_DSA_44, i);
        assert_true(ledger_identity_of(&keys[i], key));
        wattle_key_free(key);
    }
    ledger_key_cache cache = {
        .most_bytes = wattle_key_prepared_memory_size(WATTLE_ML_DSA_44, WATTLE_KEY_PUBLIC)};
    assert_false(use(&cache, &keys[0].id, &keys[0].key));
    /* Another key's bytes must not get in under this id. */
    assert_false(use(&cache, &keys[0].id, &keys[1].key));
    assert_true(use(&cache, &keys[0].id, &keys[0].key));
    /* While the first is in use the second finds no room; once it is idle, the second does. */
    for (size_t i = 0; i < 1000; i++) {
        assert_false(use(&cache, &keys[1].id, &keys[1].key));
        assert_true(use(&cache, &keys[0].id, &keys[0].key));
    }
    size_t rounds = 0;
    while (!use(&cache, &keys[1].id, &keys[1].key)) {
        assert_true(++rounds < 1000);
    }
    assert_int_equal(cache.prepared_count, 1);
    ledger_cache_free(&cache);
    ledger_identity_free(&keys[0]);
    ledger_identity_free(&keys[1]);
}

static void amounts_are_read_or_refused(void **state) {
    (void)state;
    static const struct {
        const char *text;
        uint64_t amount;
    } read[] = {{"0", 0},
                {"007", 7},
                {"+5", 5},
                {"1234.00", 1234},
                {"1234,000", 1234},
                {"12,0", 12},
                {"1,234.00", 1234},
                {"1.234,00", 1234},
                {"1,234.000", 1234},
                {"1 234", 1234},
                {"1\u202f234,00", 1234},
                {"1'234'567", 1234567},
                {"1.234.000", 1234000},
                {"12,34,567", 1234567},
                {"9,223,372,036,854,775,807", INT64_MAX}};
    for (size_t i = 0; i < sizeof read / sizeof *read; i++) {
        uint64_t amount = 1;
        assert_true(amount_parse(&amount, NULL, read[i].text));
        assert_int_equal(amount, read[i].amount);
    }
    static const char *const refused[][2] = {{"1,234", "ambiguous"},
                                             {"1.000", "ambiguous"},
                                             {"100,000", "ambiguous"},
                                             {"0.001", "fraction"},
                                             {"1,5", "fraction"},
                                             {"1,234.567", "fraction"},
                                             {"1,23,4", "uneven"},
                                             {"1234 567", "uneven"},
                                             {"1.2.2024", "uneven"},
                                             {"1 234'567", "uneven"},
                                             {"1e3", "scientific"},
                                             {"1.23E+11", "scientific"},
                                             {"-1", "negative"},
                                             {"(1)", "negative"},
                                             {"", "empty"},
                                             {"$5", "not a whole"},
                                             {"5%", "not a whole"},
                                             {"5.", "not a whole"},
                                             {"0x10", "not a whole"},
                                             {"9223372036854775808", "overflow"}};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        uint64_t amount = 0;
        amount_fault fault;
        assert_false(amount_parse(&amount, &fault, refused[i][0]));
        assert_non_null(strstr(fault.text, refused[i][1]));
    }
}

static void a_study_without_time_does_one_of_each(void **state) {
    (void)state;
    const ledger_study_request request = {.scheme = WATTLE_ML_DSA_44, .seconds = 1e-12};
    ledger_study_result result;
    assert_true(ledger_study_run(&result, &(ledger_layout){LEDGER_FULL_KEYS}, 1, &request));
    assert_int_equal(result.key_generations + result.transactions + result.validations, 3);
    assert_int_equal(result.note_count, 3);
    assert_int_equal(result.block_bytes, ledger_study_block_bytes(LEDGER_FULL_KEYS, 1, 1312, 2420));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(updating_the_tree_takes_only_the_changed_paths),
        cmocka_unit_test(the_cache_keeps_keys_that_come_again),
        cmocka_unit_test(amounts_are_read_or_refused),
        cmocka_unit_test(a_study_without_time_does_one_of_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
