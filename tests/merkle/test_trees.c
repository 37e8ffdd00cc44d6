/* Parents, paths, subtrees and FORS against the model, on every engine. */
#include "merkle/merkle.h"
#include "merkle/model.h"
#include "merkle/suites.h"

#include <wattle/threads.h>

enum { MANY = 21, TALL = 11, PATH_BYTES = WT_MERKLE_MAX_HEIGHT * WT_MERKLE_MAX_N };

static void parents_match_the_model_in_place(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (const suite *shape = suites; shape < suites + WT_COUNT(suites); shape++) {
        const size_t n = shape->n;
        sample one;
        make_sample(&one, shape, &seed);
        do {
            for (uint32_t count = 0; count <= MANY; count++) {
                const unsigned height = 1 + count % 5;
                const uint32_t first = any_leaf(&seed) >> (height + 1);
                uint8_t nodes[2 * MANY * WT_MERKLE_MAX_N];
                uint8_t expected[sizeof nodes];
                seeded_fill(&seed, nodes, sizeof nodes);
                memcpy(expected, nodes, sizeof nodes);
                for (uint32_t i = 0; i < count; i++) {
                    model_parent(expected + i * n, &one.tree, height, first + i, nodes + 2 * n * i);
                }
                wt_merkle_parents(nodes, nodes, &one.tree, height, first, count);
                assert_memory_equal(nodes, expected, sizeof nodes);
            }
        } while (next_engines(&one, 1));
    }
}

static void paths_of_unequal_height_climb_together(void **state) {
    (void)state;
    static uint8_t paths[MANY][PATH_BYTES];
    uint64_t seed = 2;
    seeded_fill(&seed, paths, sizeof paths);
    for (const suite *shape = suites; shape < suites + WT_COUNT(suites); shape++) {
        sample keys[MANY];
        for (size_t i = 0; i < MANY; i++) {
            make_sample(&keys[i], shape, &seed);
        }
        do {
            uint8_t nodes[MANY][WT_MERKLE_MAX_N];
            uint8_t expected[MANY][WT_MERKLE_MAX_N];
            wt_merkle_signature recoveries[MANY];
            seeded_fill(&seed, nodes, sizeof nodes);
            memcpy(expected, nodes, sizeof nodes);
            for (unsigned i = 0; i < MANY; i++) {
                recoveries[i] = (wt_merkle_signature){.tree = &keys[i].tree,
                                                      .leaf = any_leaf(&seed),
                                                      .path = paths[i],
                                                      .height = i * 5 % (WT_MERKLE_MAX_HEIGHT + 1),
                                                      .node = nodes[i]};
                model_climb(expected[i], &keys[i].tree, recoveries[i].leaf, paths[i],
                            recoveries[i].height);
            }
            wt_merkle_climb(recoveries, MANY);
            assert_memory_equal(nodes, expected, sizeof nodes);
        } while (next_engines(keys, MANY));
    }
}

/* Takes the leaves from the layer, and every node above them from the model. */
static void check_subtree(const wt_merkle_subtree *subtree) {
    static uint8_t level[WT_MERKLE_MAX_N << TALL];
    const size_t n = subtree->tree->key->n;
    wt_merkle_leaves(level, subtree->tree, subtree->first, (size_t)1 << subtree->height);
    for (unsigned height = 0; height <= subtree->height; height++) {
        const uint32_t first = subtree->first >> height;
        const uint32_t count = 1U << (subtree->height - height);
        for (uint32_t i = 0; i < count && height > 0; i++) {
            model_parent(level + i * n, subtree->tree, height, first + i, level + 2 * n * i);
        }
        if (height == subtree->row_height) {
            assert_memory_equal(subtree->row, level, count * n);
        }
        if (height < subtree->height) {
            const uint32_t sibling = (subtree->path_leaf >> height ^ 1) - first;
            assert_memory_equal(subtree->path + height * n, level + sibling * n, n);
        }
    }
    assert_memory_equal(subtree->root, level, n);
}

static wt_merkle_subtree any_subtree(const wt_merkle_tree *tree, unsigned height,
                                     unsigned row_height, uint64_t *seed) {
    const uint32_t leaf = any_leaf(seed);
    const size_t n = tree->key->n;
    return (wt_merkle_subtree){.tree = tree,
                               .first = leaf >> height << height,
                               .height = height,
                               .root = test_malloc(n),
                               .path = test_malloc(height * n),
                               .path_leaf = leaf,
                               .row = test_malloc(n << (height - row_height)),
                               .row_height = row_height};
}

/* Freeing checks the guard bytes around each output. */
static void check_and_free(const wt_merkle_subtree *subtrees, size_t count) {
    for (size_t i = 0; i < count; i++) {
        check_subtree(&subtrees[i]);
        test_free(subtrees[i].root);
        test_free(subtrees[i].path);
        test_free(subtrees[i].row);
    }
}

static void build_and_check(const wt_merkle_subtree *subtrees, size_t count) {
    wt_merkle_build(subtrees, count);
    check_and_free(subtrees, count);
}

static void small_subtrees_are_built_side_by_side(void **state) {
    (void)state;
    static const unsigned heights[] = {0, 0, 2, 2, 2, 1};
    uint64_t seed = 3;
    for (const suite *shape = suites; shape < suites + WT_COUNT(suites); shape += 3) {
        sample keys[WT_COUNT(heights)];
        wt_merkle_subtree subtrees[WT_COUNT(heights)];
        for (unsigned i = 0; i < WT_COUNT(heights); i++) {
            make_sample(&keys[i], shape, &seed);
            subtrees[i] = any_subtree(&keys[i].tree, heights[i], i % (heights[i] + 1), &seed);
        }
        build_and_check(subtrees, WT_COUNT(heights));
    }
}

/* FORS has the cheapest leaves. */
static void tall_subtrees_span_several_chunks(void **state) {
    (void)state;
    uint64_t seed = 4;
    sample one;
    make_sample(&one, &(suite){WT_MERKLE_SLH, WT_MERKLE_SHA2, 24, 4}, &seed);
    one.tree.fors = true;
    for (unsigned row_height = 0; row_height <= TALL; row_height++) {
        const wt_merkle_subtree subtree = any_subtree(&one.tree, TALL, row_height, &seed);
        build_and_check(&subtree, 1);
    }
    make_sample(&one, &(suite){WT_MERKLE_LMS, WT_MERKLE_SHA2, 24, 1}, &seed);
    const wt_merkle_subtree subtree = any_subtree(&one.tree, 9, 5, &seed);
    build_and_check(&subtree, 1);
}

/* With rows below, at and above the roots of the pieces, and with trees too low to split. */
static void threads_build_the_same_subtrees(void **state) {
    (void)state;
    uint64_t seed = 7;
    sample one;
    make_sample(&one, &(suite){WT_MERKLE_SLH, WT_MERKLE_SHA2, 16, 4}, &seed);
    assert_int_equal(wattle_use_threads(3), 1);
    for (unsigned height = 2; height <= TALL; height++) {
        one.tree.fors = height > 6;
        wt_merkle_subtree subtrees[4];
        for (unsigned i = 0; i < WT_COUNT(subtrees); i++) {
            subtrees[i] = any_subtree(&one.tree, height, i < 3 ? height - i : 0, &seed);
        }
        wt_merkle_build_in_threads(subtrees, WT_COUNT(subtrees));
        check_and_free(subtrees, WT_COUNT(subtrees));
    }
    assert_int_equal(wattle_use_threads(1), 3);
}

static void note_threads(void *counts, size_t index) {
    ((uint32_t *)counts)[index] = wattle_use_threads(1);
}

static void tasks_start_no_threads_of_their_own(void **state) {
    (void)state;
    uint32_t counts[3] = {0};
    wattle_use_threads(5);
    wattle_parallel(2, note_threads, counts, WT_COUNT(counts));
    assert_memory_equal(counts, ((uint32_t[]){1, 1, 1}), sizeof counts);
    wattle_parallel(2, note_threads, counts, 1);
    assert_int_equal(counts[0], 5);
    assert_int_equal(wattle_use_threads(1), 5);
}

static void check_fors(const wt_merkle_tree *tree, unsigned trees, unsigned height,
                       uint64_t *seed) {
    const size_t n = tree->key->n;
    uint8_t *digest = test_malloc((trees * height + 7) / 8);
    uint8_t *signature = test_malloc(n * trees * (height + 1));
    uint8_t roots[35 * 32];
    uint8_t public_keys[3][32];
    seeded_fill(seed, digest, (trees * height + 7) / 8);
    wt_fors_sign(signature, public_keys[0], tree, digest, trees, height);
    wt_fors_roots(&(wt_merkle_signature){tree, 0, digest, signature, NULL, height, public_keys[1]},
                  1, trees);
    for (unsigned i = 0; i < trees; i++) {
        const uint32_t leaf = (i << height) + model_digit(digest, i, height);
        const uint8_t *part = signature + n * i * (height + 1);
        model_fors_secret(roots + i * n, tree, leaf);
        assert_memory_equal(part, roots + i * n, n);
        model_leaf(roots + i * n, tree, leaf);
        model_climb(roots + i * n, tree, leaf, part + n, height);
    }
    slh_hash(public_keys[2], tree, (address){{4, tree->key_pair, 0, 0}}, roots, trees);
    assert_memory_equal(public_keys[0], public_keys[2], n);
    assert_memory_equal(public_keys[1], public_keys[2], n);
    test_free(signature);
    test_free(digest);
}

static void fors_matches_the_model(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (const suite *shape = suites; shape < suites + WT_COUNT(suites); shape++) {
        if (shape->family != WT_MERKLE_SLH) {
            continue;
        }
        sample one;
        make_sample(&one, shape, &seed);
        one.tree.fors = true;
        one.tree.key_pair = 300;
        do {
            check_fors(&one.tree, 35, 6, &seed);
            check_fors(&one.tree, 3, 10, &seed);
        } while (next_engines(&one, 1));
    }
}

static void fors_keys_are_recovered_together(void **state) {
    (void)state;
    enum { KEYS = 11, TREES = 17, HEIGHT = 3 };
    static uint8_t signatures[KEYS][TREES * (HEIGHT + 1) * 32];
    uint64_t seed = 6;
    for (const suite *shape = suites; shape < suites + WT_COUNT(suites); shape++) {
        if (shape->family != WT_MERKLE_SLH) {
            continue;
        }
        sample keys[KEYS];
        uint8_t digests[KEYS][8];
        uint8_t expected[KEYS][32] = {{0}};
        uint8_t nodes[KEYS][32] = {{0}};
        wt_merkle_signature recoveries[KEYS];
        seeded_fill(&seed, digests, sizeof digests);
        for (uint32_t i = 0; i < KEYS; i++) {
            make_sample(&keys[i], shape, &seed);
            keys[i].tree.fors = true;
            keys[i].tree.key_pair = i;
            wt_fors_sign(signatures[i], expected[i], &keys[i].tree, digests[i], TREES, HEIGHT);
            recoveries[i] = (wt_merkle_signature){&keys[i].tree, 0,      digests[i], signatures[i],
                                                  NULL,          HEIGHT, nodes[i]};
        }
        wt_fors_roots(recoveries, KEYS, TREES);
        assert_memory_equal(nodes, expected, sizeof nodes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(parents_match_the_model_in_place),
                                       cmocka_unit_test(paths_of_unequal_height_climb_together),
                                       cmocka_unit_test(small_subtrees_are_built_side_by_side),
                                       cmocka_unit_test(tall_subtrees_span_several_chunks),
                                       cmocka_unit_test(threads_build_the_same_subtrees),
                                       cmocka_unit_test(tasks_start_no_threads_of_their_own),
                                       cmocka_unit_test(fors_matches_the_model),
                                       cmocka_unit_test(fors_keys_are_recovered_together)};
    return run_on_each_backend(tests);
}
