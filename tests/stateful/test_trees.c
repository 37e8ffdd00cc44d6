/* Moving through a key's trees: even work, jumps, faults, progress and threads of the caller's. */
#include "support/stateful.h"

#include "api/key.h"
#include "api/stateful/signer.h"

#include <string.h>

#define THREE_LEVELS "HSS-SHA256_192-H5-W2/H5-W1/H5-W2"

static signed_note note;

static void no_signature_builds_more_than_one_piece(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, "HSS-SHA256_192-H5-W2/H5-W2/H5-W2/H5-W2");
    assert_in_range(sign_in_a_row(key, 0, 2100), 1, 1);
    assert_int_equal(store.builds, 0);
    discard_key(key, &store);
}

static void after_a_jump_the_work_is_spread_over_what_is_left(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, "HSS-SHA256_192-H5-W2/H10-W2");
    store.next = wattle_count_of(1024 - 32);
    /* The next tree has 64 pieces, and is built twice. */
    assert_int_equal(sign_in_a_row(key, 1024 - 32, 40), 2 * 64 / 32);
    assert_int_equal(store.builds, 0);
    discard_key(key, &store);
}

static void a_tall_lower_tree_is_crossed_by_subtrees(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, "HSS-SHA256_192-H5-W2/H15-W2");
    assert_int_equal(sign_in_a_row(key, 0, 100), 1);
    assert_int_equal(store.builds, 0);
    store.next = wattle_count_of(32768 - 70);
    sign_in_a_row(key, 32768 - 70, 140);
    assert_int_equal(store.builds, 1);

    /* A subtree that does not lead to the upper part is built again. */
    wt_trees *trees = &key->signer->trees;
    store.next = wattle_count_of(32768 + 96);
    const wt_partial_tree *subtree = wt_partial_for(trees->levels[1].subtrees, &store.next);
    assert_int_equal(wt_partial_aim(subtree, &store.next), 2);
    wt_trees_extend(trees, subtree, 2);
    *wt_partial_node(subtree, subtree->height, 0) ^= 1;
    sign_note_at(key, 32768 + 96);
    assert_int_equal(store.last_notice, WATTLE_ERR_CACHE_DAMAGED);
    discard_key(key, &store);
}

static void upper_levels_sign_the_same_bytes_however_they_are_reached(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, THREE_LEVELS);
    const size_t upper_len = key->signer->trees.key.levels[2].chains_at - 24 - 8;
    sign_in_a_row(key, 0, 1030);
    static signed_note walked;
    assert_ok(wattle_sign(walked.bytes, sizeof walked.bytes, &walked.len, key, "one", 3, NULL));
    discard_key(key, &store);
    key = open_key(&store);
    assert_ok(wattle_sign(note.bytes, sizeof note.bytes, &note.len, key, "two", 3, NULL));
    assert_memory_equal(note.bytes, walked.bytes, upper_len);
    wattle_key_free(key);

    /* The lowest C, in contrast, is fresh each time. */
    store.next = wattle_count_of(1030);
    key = open_key(&store);
    assert_ok(wattle_sign(note.bytes, sizeof note.bytes, &note.len, key, "one", 3, NULL));
    assert_memory_equal(note.bytes, walked.bytes, upper_len + 8);
    assert_memory_not_equal(note.bytes + upper_len + 8, walked.bytes + upper_len + 8, 24);
    discard_key(key, &store);
}

static void the_deepest_keys_cross_every_level_and_reach_their_end(void **state) {
    (void)state;
    static const char *const names[] = {
        "HSS-SHA256_192-H10-W1/H10-W1/H10-W1/H5-W2/H10-W1/H10-W1/H10-W1/H5-W4",
        "XMSSMT-SHA2_60/12_192"};
    for (size_t i = 0; i < 2; i++) {
        memory_store store;
        wattle_key *key = new_key(&store, names[i]);
        const wattle_count two = wattle_count_of(2);
        const wattle_count middle =
            wt_index_power(wt_hypertree_height(&key->signer->trees.key) - 1);
        assert_ok(wattle_count_subtract(&store.next, &middle, &two));
        for (size_t count = 0; count < 4; count++) {
            sign_note(&note, key);
        }
        assert_int_equal(store.builds, 1);
        assert_ok(wattle_count_subtract(&store.next, &store.end, &two));
        sign_note(&note, key);
        sign_note(&note, key);
        assert_int_equal(try_to_sign_note(&note, key), WATTLE_ERR_EXHAUSTED);
        discard_key(key, &store);
    }
}

static void a_faulty_root_or_path_is_never_signed(void **state) {
    (void)state;
    static const char *const names[] = {THREE_LEVELS, "XMSSMT-SHA2_20/4_192"};
    for (size_t i = 0; i < 6; i++) {
        memory_store store;
        wattle_key *key = new_key(&store, names[i / 3]);
        sign_in_a_row(key, 0, 32);
        /* The next lowest tree is finished, and not yet signed. */
        const wt_trees *trees = &key->signer->trees;
        const wt_level_trees *lowest = &trees->levels[trees->key.depth - 1];
        uint8_t *const targets[] = {wt_partial_node(&lowest->upper[1], 5, 0),
                                    wt_partial_node(&lowest->recomputed[1], 5, 0),
                                    wt_partial_node(&lowest[-1].upper[0], 0, 0)};
        *targets[i % 3] ^= 0x10;
        sign_note_at(key, 32);
        assert_int_equal(store.last_notice, WATTLE_ERR_CACHE_DAMAGED);
        discard_key(key, &store);
    }
}

static struct {
    const wt_hypertree_calls *real;
    const wt_partial_tree
        *spoiled; /* whose root is spoiled, or NULL to spoil the tree that is found */
    unsigned calls, strike_at;
} glitch;

static void find_tree_with_a_glitch(wt_tree *tree, const wt_hypertree *key, unsigned level,
                                    const wattle_count *index) {
    glitch.real->find_tree(tree, key, level, index);
    if (++glitch.calls == glitch.strike_at) {
        *(glitch.spoiled != NULL ? wt_partial_node(glitch.spoiled, 5, 0) : tree->key.public_seed) ^=
            1;
    }
}

/* Each step up to the signature over a new tree begins by finding a tree: building that twice, and
 * then its parent and itself, to sign and again to verify. */
static void a_glitch_at_any_step_signs_no_other_tree(void **state) {
    (void)state;
    enum { STEPS = 6 };
    static signed_note sound;
    for (unsigned round = 0; round <= 2 * STEPS; round++) {
        memory_store store;
        wattle_key *key = new_key(&store, "HSS-SHA256_192-H5-W2/H5-W2");
        wt_trees *trees = &key->signer->trees;
        wt_hypertree_calls calls = *trees->key.calls;
        calls.find_tree = find_tree_with_a_glitch;
        glitch.real = trees->key.calls;
        glitch.spoiled = round % 2 == 0 ? &trees->levels[1].upper[0] : NULL;
        glitch.calls = 0;
        glitch.strike_at = (round + 1) / 2;
        trees->key.calls = &calls;
        store.next = wattle_count_of(64);
        assert_ok(wattle_key_reserve(key, 1));
        assert_true(round > 0 || glitch.calls == STEPS + 1);
        trees->key.calls = glitch.real;
        assert_ok(try_to_sign_note(&note, key));
        sound = round == 0 ? note : sound;
        assert_int_equal(note.len, sound.len);
        assert_memory_equal(note.bytes, sound.bytes, sound.len);
        discard_key(key, &store);
    }
}

static void a_rebuilt_top_tree_must_give_the_public_key(void **state) {
    (void)state;
    memory_store store;
    discard_key(new_key(&store, "LMS-SHA256-H5-W2"), &store);
    wattle_key *key = open_key(&store);
    key->signer->trees.key.seed[0] ^= 1;
    assert_int_equal(try_to_sign_note(&note, key), WATTLE_ERR_FAULT);
    assert_null(store.cache[0]);
    key->signer->trees.key.seed[0] ^= 1;
    sign_note_at(key, 0);
    discard_key(key, &store);
}

typedef struct observer {
    uint64_t done;
    uint64_t total;
    unsigned reports;
    unsigned cancel_at;
    size_t tasks;
} observer;

static int observe(void *state, uint64_t done, uint64_t total) {
    observer *seen = state;
    assert_true(seen->reports == 0 ? done == 0 : done > seen->done && total == seen->total);
    seen->done = done;
    seen->total = total;
    return ++seen->reports == seen->cancel_at;
}

static void run_backwards(void *state, wattle_task_fn *task, void *work, size_t count) {
    ((observer *)state)->tasks += count;
    while (count > 0) {
        task(work, --count);
    }
}

static void building_reports_progress_and_can_be_cancelled(void **state) {
    (void)state;
    const wattle_scheme scheme = scheme_named("HSS-SHA256_192-H10-W1/H10-W2");
    memory_store store = {0};
    const wattle_store calls = memory_store_calls(&store);
    observer seen = {.cancel_at = 2};
    const wattle_state_options options = {
        .state = &seen, .progress = observe, .parallel = run_backwards};
    wattle_key *key = NULL;
    assert_int_equal(wattle_key_create(&key, scheme, &calls, &options), WATTLE_ERR_CANCELLED);
    assert_int_equal(store.secret_len, 0);

    seen = (observer){0};
    assert_ok(wattle_key_create(&key, scheme, &calls, &options));
    assert_int_equal(seen.done, seen.total);
    assert_int_equal(seen.tasks, 3 * 64);
    sign_note_at(key, 0);
    discard_key(key, &store);

    /* A cancelled rebuild loses neither its work nor its leaf. */
    assert_ok(wattle_key_open(&key, &calls, &options));
    seen = (observer){.cancel_at = 2};
    assert_int_equal(try_to_sign_note(&note, key), WATTLE_ERR_CANCELLED);
    seen = (observer){0};
    sign_note_at(key, 1);
    assert_int_equal(seen.tasks, 2 * 64);
    discard_key(key, &store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_signature_builds_more_than_one_piece),
        cmocka_unit_test(after_a_jump_the_work_is_spread_over_what_is_left),
        cmocka_unit_test(a_tall_lower_tree_is_crossed_by_subtrees),
        cmocka_unit_test(upper_levels_sign_the_same_bytes_however_they_are_reached),
        cmocka_unit_test(the_deepest_keys_cross_every_level_and_reach_their_end),
        cmocka_unit_test(a_faulty_root_or_path_is_never_signed),
        cmocka_unit_test(a_glitch_at_any_step_signs_no_other_tree),
        cmocka_unit_test(a_rebuilt_top_tree_must_give_the_public_key),
        cmocka_unit_test(building_reports_progress_and_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
