/* Properties of building and checking blocks, on seeded random chains. */
#include "ledger/chain/genesis.h"
#include "ledger/chain/memory_state.h"
#include "ledger/chain/validator.h"
#include "measure/ledger/sample.h"
#include "support/support.h"

enum { KEYS = 6, OPENED = 4, OPENING_BALANCE = 1000, MOST_CANDIDATES = 48 };

/* Account i has the address of key i. The last three members are a model of the state. */
typedef struct world {
    uint64_t random;
    wattle_key *keys[KEYS];
    ledger_identity identities[KEYS];
    ledger_rules rules;
    ledger_memory_state memory;
    uint64_t balances[KEYS];
    uint64_t nonces[KEYS];
    size_t current_keys[KEYS];
} world;

static void begin_world(world *w, ledger_layout layout) {
    *w = (world){.random = layout, .rules = {.layout = layout}};
    ledger_opening openings[OPENED];
    for (size_t i = 0; i < KEYS; i++) {
        w->keys[i] = seeded_key(i % 3 != 0 ? WATTLE_ML_DSA_44 : WATTLE_ML_DSA_65, i);
        assert_true(ledger_identity_of(&w->identities[i], w->keys[i]));
        assert_true(ledger_rules_permit(&w->rules, w->identities[i].key.scheme));
        w->current_keys[i] = i;
    }
    for (size_t i = 0; i < OPENED; i++) {
        w->balances[i] = OPENING_BALANCE;
        openings[i] = (ledger_opening){w->identities[i].id, OPENING_BALANCE};
    }
    ledger_block first = {0};
    ledger_verdict verdict;
    ledger_memory_state_begin(&w->memory);
    assert_true(ledger_genesis_build(&first, &verdict, &w->rules, openings, OPENED));
    assert_int_equal(verdict.reason, LEDGER_VALID);
    assert_true(ledger_memory_state_apply(&w->memory, &first.header, &first.changes));
    ledger_block_free(&first);
}

static void end_world(world *w) {
    for (size_t i = 0; i < KEYS; i++) {
        wattle_key_free(w->keys[i]);
        ledger_identity_free(&w->identities[i]);
    }
    ledger_memory_state_free(&w->memory);
}

static size_t below(world *w, uint64_t limit) {
    return (size_t)(seeded_next(&w->random) % limit);
}

/* Returns the length. */
static size_t append_signed(ledger_list *bytes, const world *w, const ledger_terms *terms,
                            size_t signer, size_t target) {
    ledger_list signatures[LEDGER_ROLES] = {{0}};
    assert_ok(ledger_terms_sign(&signatures[0], terms, w->keys[signer]));
    if (terms->kind == LEDGER_REKEY) {
        assert_ok(ledger_terms_sign(&signatures[1], terms, w->keys[target]));
    }
    const size_t start = bytes->count;
    const ledger_transaction transaction = {
        .terms = *terms,
        .keys = {w->identities[signer].key, w->identities[target].key},
        .signatures = {ledger_list_bytes(&signatures[0]), ledger_list_bytes(&signatures[1])}};
    assert_true(ledger_transaction_encode(bytes, &w->rules, &transaction));
    ledger_list_free(&signatures[0]);
    ledger_list_free(&signatures[1]);
    return bytes->count - start;
}

/* Some have a wrong nonce, amount or signer. Returns whether it is valid, and then applies it to
 * the model. */
static bool append_random(ledger_list *bytes, size_t *len, world *w) {
    const size_t from = below(w, KEYS);
    const size_t to = below(w, KEYS);
    const bool rekeys = below(w, 5) == 0;
    const size_t signer = below(w, 6) == 0 ? below(w, KEYS) : w->current_keys[from];
    const ledger_terms terms = {rekeys ? LEDGER_REKEY : LEDGER_PAYMENT,
                                w->rules.chain,
                                w->identities[from].id,
                                w->identities[to].id,
                                rekeys ? 0 : 1 + below(w, w->balances[from] * 9 / 8 + 1),
                                below(w, 10) == 0 ? below(w, w->nonces[from] + 3)
                                                  : w->nonces[from]};
    *len = append_signed(bytes, w, &terms, signer, to);
    const bool exists = from < OPENED || w->balances[from] > 0 || w->nonces[from] > 0;
    if (!exists || signer != w->current_keys[from] || terms.nonce != w->nonces[from] ||
        terms.amount > w->balances[from] || (rekeys && to == signer)) {
        return false;
    }
    w->nonces[from]++;
    w->balances[from] -= terms.amount;
    w->balances[to] += terms.amount;
    w->current_keys[from] = rekeys ? to : signer;
    return true;
}

static ledger_reason check(ledger_block *block, ledger_validator *validator,
                           const ledger_state *state, wattle_bytes bytes) {
    ledger_verdict verdict;
    assert_true(ledger_block_check(block, &verdict, validator, state, bytes));
    return verdict.reason;
}

static void assert_state_is_model(const world *w) {
    uint64_t total = 0;
    for (size_t i = 0; i < KEYS; i++) {
        const ledger_account *account =
            ledger_table_find(&w->memory.accounts, &w->identities[i].id);
        assert_int_equal(account != NULL ? account->balance : 0, w->balances[i]);
        if (account != NULL) {
            assert_int_equal(account->nonce, w->nonces[i]);
            assert_true(ledger_same(&account->key_id, &w->identities[w->current_keys[i]].id));
            total += account->balance;
        }
    }
    assert_int_equal(total, OPENED * OPENING_BALANCE);
}

static void grow_random_chain(ledger_layout layout) {
    enum { BLOCKS = 12, CHECKERS = 3 };
    world w;
    begin_world(&w, layout);
    ledger_validator builder = ledger_validator_make(&w.rules, 2);
    ledger_validator checkers[CHECKERS];
    for (unsigned i = 0; i < CHECKERS; i++) {
        /* No cache, room for a key or two, and room for all. */
        checkers[i] = ledger_validator_make(&w.rules, i + 1);
        checkers[i].cache.most_bytes = (size_t[]){0, 60000, LEDGER_CACHE_BYTES}[i];
    }
    ledger_block built = {0};
    ledger_block checked = {0};
    ledger_list bytes = {0};
    for (size_t height = 1; height <= BLOCKS; height++) {
        wattle_bytes candidates[MOST_CANDIDATES];
        ledger_verdict verdicts[MOST_CANDIDATES];
        bool valid[MOST_CANDIDATES];
        size_t count = MOST_CANDIDATES - below(&w, MOST_CANDIDATES - 8);
        bytes.count = 0;
        for (size_t i = 0; i < count; i++) {
            valid[i] = append_random(&bytes, &candidates[i].len, &w);
        }
        ledger_point_into(candidates, count, &bytes);
        size_t judged = 0;
        assert_true(ledger_block_build(&built, verdicts, &judged, &builder, &w.memory.state,
                                       candidates, count));
        assert_int_equal(judged, count);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(ledger_is_valid(&verdicts[i]), valid[i]);
        }
        for (size_t i = 0; i < CHECKERS; i++) {
            assert_int_equal(check(&checked, &checkers[i], &w.memory.state, built.bytes),
                             LEDGER_VALID);
            assert_true(checkers[i].cache.bytes <= checkers[i].cache.most_bytes);
        }
        const ledger_block *applied = height % 2 == 0 ? &built : &checked;
        assert_true(ledger_memory_state_apply(&w.memory, &applied->header, &applied->changes));
        assert_state_is_model(&w);
    }
    assert_in_range(checkers[1].cache.prepared_count, 1, 2);
    assert_int_equal(checkers[2].cache.prepared_count, KEYS);
    for (size_t i = 0; i < CHECKERS; i++) {
        ledger_validator_free(&checkers[i]);
    }
    ledger_validator_free(&builder);
    ledger_block_free(&built);
    ledger_block_free(&checked);
    ledger_list_free(&bytes);
    end_world(&w);
}

static void money_is_conserved_and_only_valid_transactions_count(void **state) {
    (void)state;
    grow_random_chain(LEDGER_COMPACT);
    grow_random_chain(LEDGER_FULL_KEYS);
}

static void make_sample(ledger_sample *sample, ledger_list *bytes, const char *scheme,
                        size_t senders, size_t payments) {
    *sample = (ledger_sample){0};
    assert_ok(wattle_scheme_find(&sample->scheme, scheme));
    double ns = 0;
    for (size_t i = 0; i < senders; i++) {
        assert_true(ledger_sample_add_sender(sample, &ns));
    }
    assert_true(ledger_sample_open(sample));
    for (size_t i = 0; i < payments; i++) {
        assert_true(ledger_sample_add_payment(sample, &ns));
    }
    assert_true(ledger_sample_block(bytes, sample));
}

static void no_byte_of_a_block_can_change(void **state) {
    (void)state;
    enum { DENSE = LEDGER_HEADER_SIZE + LEDGER_TERMS_SIZE + 8, STRIDE = 23 };
    ledger_sample sample;
    ledger_list bytes = {0};
    ledger_block block = {0};
    make_sample(&sample, &bytes, "ML-DSA-44", 2, 1);
    ledger_validator validator = ledger_validator_make(&sample.rules, 1);
    const ledger_state *before = &sample.accounts.state;
    for (ledger_layout layout = LEDGER_COMPACT; layout <= LEDGER_FULL_KEYS; layout++) {
        sample.rules.layout = layout;
        assert_true(ledger_sample_block(&bytes, &sample));
        uint8_t *encoded = bytes.items;
        for (size_t at = 0; at < bytes.count; at += at < DENSE ? 1 : STRIDE) {
            encoded[at] ^= (uint8_t)(1 << at % 8);
            assert_int_not_equal(check(&block, &validator, before, ledger_list_bytes(&bytes)),
                                 LEDGER_VALID);
            encoded[at] ^= (uint8_t)(1 << at % 8);
            assert_int_equal(check(&block, &validator, before, (wattle_bytes){encoded, at}),
                             LEDGER_NON_CANONICAL);
        }
        assert_int_equal(check(&block, &validator, before, ledger_list_bytes(&bytes)),
                         LEDGER_VALID);
    }
    ledger_validator_free(&validator);
    ledger_block_free(&block);
    ledger_list_free(&bytes);
    ledger_sample_free(&sample);
}

static void an_lms_signature_has_one_encoding(void **state) {
    (void)state;
    ledger_sample sample;
    ledger_list bytes = {0};
    make_sample(&sample, &bytes, "LMS-SHA256-H5-W2", 1, 1);
    ledger_signed_payment *payment = sample.payments.items;
    ledger_list *signature = &payment->signature;
    assert_non_null(ledger_list_add(signature, 4, 1));
    memmove((uint8_t *)signature->items + 4, signature->items, signature->count - 4);
    memset(signature->items, 0, 4);

    assert_false(ledger_sample_block(&bytes, &sample));
    ledger_list_free(&bytes);
    ledger_sample_free(&sample);
}

/* No chain has this much money, so the state is made by hand. */
static void a_balance_cannot_overflow(void **state) {
    (void)state;
    ledger_sample sample;
    ledger_list bytes = {0};
    ledger_block block = {0};
    make_sample(&sample, &bytes, "ML-DSA-44", 2, 1);
    ((ledger_account *)sample.accounts.accounts.records.items)[1].balance = LEDGER_MOST_MONEY;
    ledger_validator validator = ledger_validator_make(&sample.rules, 1);
    assert_int_equal(check(&block, &validator, &sample.accounts.state, ledger_list_bytes(&bytes)),
                     LEDGER_OVERFLOW);
    ledger_validator_free(&validator);
    ledger_block_free(&block);
    ledger_list_free(&bytes);
    ledger_sample_free(&sample);
}

static void a_full_block_leaves_the_rest(void **state) {
    (void)state;
    ledger_sample sample;
    ledger_list bytes = {0};
    ledger_block block = {0};
    make_sample(&sample, &bytes, "ML-DSA-44", 1, 1);
    const wattle_bytes first = {(uint8_t *)bytes.items + LEDGER_HEADER_SIZE,
                                bytes.count - LEDGER_HEADER_SIZE};
    const size_t room = LEDGER_MOST_BLOCK_BYTES - bytes.count;
    ledger_validator validator = ledger_validator_make(&sample.rules, 1);
    for (size_t excess = 0; excess <= 1; excess++) {
        /* The second is refused for its kind, so only its terms are read. */
        const wattle_bytes candidates[] = {first, {bytes.items, room + excess}};
        ledger_verdict verdicts[2];
        size_t judged = 0;
        assert_true(ledger_block_build(&block, verdicts, &judged, &validator,
                                       &sample.accounts.state, candidates, 2));
        assert_int_equal(judged, 2 - excess);
        assert_int_equal(block.entries.count, 1);
    }
    ledger_validator_free(&validator);
    ledger_block_free(&block);
    ledger_list_free(&bytes);
    ledger_sample_free(&sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(money_is_conserved_and_only_valid_transactions_count),
        cmocka_unit_test(no_byte_of_a_block_can_change),
        cmocka_unit_test(an_lms_signature_has_one_encoding),
        cmocka_unit_test(a_balance_cannot_overflow),
        cmocka_unit_test(a_full_block_leaves_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
