/* Threads that sign from one pool while others fill it. Also run under the thread sanitizer. */
#include "pool/recover.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

enum { SIGNERS = 4, EACH = 100, LEAVES = SIGNERS * EACH };

typedef struct crowd {
    wattle_pool *pool;
    const wattle_key *key;
    bool fills; /* whether a signer that finds the pool empty fills it */
    atomic_size_t next;
    atomic_size_t failures;
    uint64_t marks[LEAVES + SIGNERS]; /* of w1, or the leaves */
} crowd;

static void *sign_attempts(void *state) {
    crowd *all = state;
    for (size_t done = 0; done < EACH; done++) {
        const size_t i = atomic_fetch_add(&all->next, 1);
        wattle_status status = WATTLE_OK;
        while ((status = sign_and_recover(&all->marks[i], all->pool, all->key, i)) ==
               WATTLE_ERR_POOL_EMPTY) {
            all->failures += wattle_pool_fill(all->pool, all->fills ? 13 : 0) != WATTLE_OK;
            sched_yield();
        }
        all->failures += status != WATTLE_OK;
    }
    return NULL;
}

static void *sign_leaves(void *state) {
    crowd *all = state;
    signed_note *signature = malloc(sizeof *signature);
    wattle_status status = WATTLE_OK;
    while ((status = pool_sign_note(signature, all->pool)) == WATTLE_OK && all->next <= LEAVES) {
        all->failures += !note_verifies(signature, all->key);
        all->marks[atomic_fetch_add(&all->next, 1)] = index_of(signature, all->key);
        if (all->fills && pool_info(all->pool).level == 0) {
            status = wattle_pool_fill(all->pool, WATTLE_POOL_ALL);
            all->failures += status != WATTLE_OK && status != WATTLE_ERR_EXHAUSTED;
        }
    }
    all->failures += status != WATTLE_ERR_EXHAUSTED;
    free(signature);
    return NULL;
}

static void run_crowd(crowd *all, void *(*sign)(void *)) {
    pthread_t threads[SIGNERS];
    assert_ok(wattle_pool_start(all->pool, 50));
    for (size_t i = 0; i < SIGNERS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, sign, all), 0);
    }
    for (size_t i = 0; i < SIGNERS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    wattle_pool_stop(all->pool);
    const wattle_pool_info info = pool_info(all->pool);
    assert_int_equal(all->failures, 0);
    assert_int_equal(all->next, LEAVES);
    assert_int_equal(count_repeats(all->marks, LEAVES), 0);
    assert_int_equal(info.made, info.spent + info.level);
    assert_true(info.signatures > 0);
    wattle_pool_free(all->pool);
}

static void no_attempt_is_used_twice(void **state) {
    (void)state;
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    for (size_t fills = 0; fills < 2; fills++) {
        crowd all = {.pool = strict_pool(key, (wattle_pool_options){.lanes = 3, .capacity = 37}),
                     .key = key,
                     .fills = fills};
        run_crowd(&all, sign_attempts);
    }
    wattle_key_free(key);
}

static void every_leaf_is_used_once(void **state) {
    (void)state;
    for (size_t fills = 0; fills < 2; fills++) {
        memory_store store;
        wattle_key *key = new_key(&store, SMALL_HSS);
        store.end = wattle_count_of(LEAVES);
        crowd all = {.key = key, .fills = fills};
        assert_ok(wattle_pool_create(&all.pool, key, &(wattle_pool_options){.capacity = 7}));
        assert_ok(wattle_pool_fill(all.pool, WATTLE_POOL_ALL));
        run_crowd(&all, sign_leaves);
        discard_key(key, &store);
    }
}

#define AWAIT(condition)                                                                           \
    for (unsigned waited = 0; !(condition); waited++) {                                            \
        assert_true(waited < 60000);                                                               \
        usleep(1000);                                                                              \
    }

static int unsteady_random(void *state, uint8_t *output, size_t len) {
    static uint64_t seed;
    return *(atomic_bool *)state ? seeded_random(&seed, output, len) : 1;
}

static void the_background_thread_outlasts_a_failure(void **state) {
    (void)state;
    atomic_bool works = false;
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    wattle_pool *pool = strict_pool(
        key,
        (wattle_pool_options){.capacity = 300, .random = unsteady_random, .random_state = &works});
    assert_ok(wattle_pool_start(pool, 0));
    AWAIT(pool_info(pool).fill_status == WATTLE_ERR_RANDOM);
    assert_int_equal(pool_info(pool).level, 0);
    works = true;
    AWAIT(pool_info(pool).level == 300);
    online_note(pool, key);
    AWAIT(pool_info(pool).level == 300 && pool_info(pool).fill_status == WATTLE_OK);
    /* Freeing must not wait out the interval, which is over an hour. */
    assert_ok(wattle_pool_start(pool, UINT32_MAX));
    wattle_pool_free(pool);
    wattle_key_free(key);
}

static void the_background_thread_reserves_leaves_in_lots(void **state) {
    (void)state;
    memory_store store;
    wattle_key *key = new_key(&store, SMALL_HSS);
    wattle_pool *pool = strict_pool(key, (wattle_pool_options){.capacity = 10});
    assert_ok(wattle_pool_start(pool, 50));
    for (uint64_t leaf = 0; leaf < 20; leaf++) {
        AWAIT(pool_info(pool).level > 5);
        assert_int_equal(index_of(online_note(pool, key), key), leaf);
    }
    wattle_pool_free(pool);
    /* Ten, and then lots of at least four: the slot of a signature under way is not free. */
    assert_in_range(store.reservations, 3, 6);
    discard_key(key, &store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_attempt_is_used_twice), cmocka_unit_test(every_leaf_is_used_once),
        cmocka_unit_test(the_background_thread_outlasts_a_failure),
        cmocka_unit_test(the_background_thread_reserves_leaves_in_lots)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
