/* One key in several streams, threads and processes. */
#include "support/stateful.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define TWO_LEVELS "HSS-SHA256_192-H5-W2/H5-W2"

static signed_note note;

static wattle_stream *begin_note(const wattle_key *key) {
    wattle_stream *stream = NULL;
    assert_ok(wattle_sign_begin(&stream, key, &(wattle_options){.random = zero_random}));
    for (size_t i = 0; i < sizeof NOTE; i++) {
        assert_ok(wattle_stream_update(stream, &NOTE[i], 1));
    }
    return stream;
}

static wattle_status finish(wattle_stream *stream) {
    return wattle_sign_finish(stream, note.bytes, sizeof note.bytes, &note.len);
}

static void a_stream_keeps_its_leaf_while_the_key_moves_on(void **state) {
    (void)state;
    static const char *const names[] = {TWO_LEVELS, "XMSSMT-SHA2_20/4_192"};
    for (size_t i = 0; i < 2; i++) {
        static signed_note whole;
        memory_store store;
        wattle_key *key = new_key(&store, names[i]);
        sign_note(&whole, key);
        wattle_key_free(key);
        store.next = wattle_count_of(0);
        key = open_key(&store);
        wattle_stream *stream = begin_note(key);
        wattle_stream_free(begin_note(key));
        for (uint64_t index = 2; index < 70; index++) {
            sign_note_at(key, index);
        }
        assert_int_equal(wattle_sign_finish(stream, note.bytes, 10, &note.len), WATTLE_ERR_BUFFER);
        assert_ok(finish(stream));
        assert_int_equal(note.len, whole.len);
        assert_memory_equal(note.bytes, whole.bytes, whole.len);
        assert_int_equal(finish(stream), WATTLE_ERR_STREAM);
        wattle_stream_free(stream);
        discard_key(key, &store);
    }
}

typedef struct crew {
    const wattle_key *key;
    atomic_uint uses[1024];
    atomic_uint failures;
} crew;

static void *sign_until_exhausted(void *state) {
    crew *shared = state;
    signed_note *signature = malloc(sizeof *signature);
    wattle_status status = signature != NULL ? WATTLE_OK : WATTLE_ERR_MEMORY;
    for (uint64_t round = 0; status == WATTLE_OK; round++) {
        status = wattle_key_reserve(shared->key, round % 5);
        if (status == WATTLE_OK || status == WATTLE_ERR_EXHAUSTED) {
            status = try_to_sign_note(signature, shared->key);
        }
        if (status == WATTLE_OK) {
            shared->uses[index_of(signature, shared->key) % 1024]++;
            status = wattle_verify(shared->key, signature->bytes, signature->len, NOTE, sizeof NOTE,
                                   NULL);
        }
    }
    shared->failures += status == WATTLE_ERR_EXHAUSTED ? 0 : 1;
    free(signature);
    return NULL;
}

static void threads_use_each_leaf_once(void **state) {
    (void)state;
    static crew shared;
    memory_store store;
    wattle_key *key = new_key(&store, TWO_LEVELS);
    shared.key = key;
    pthread_t threads[6];
    for (size_t i = 0; i < 6; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, sign_until_exhausted, &shared), 0);
    }
    for (size_t i = 0; i < 6; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    assert_int_equal(shared.failures, 0);
    for (size_t index = 0; index < 1024; index++) {
        assert_int_equal(shared.uses[index], 1);
    }
    discard_key(key, &store);
}

/* A store without a cache, which a parent and its child both see. */
static memory_store *shared_store(void) {
    memory_store *store =
        mmap(NULL, sizeof *store, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(store != MAP_FAILED);
    discard_key(new_key(store, TWO_LEVELS), store);
    store->cache_failure = WATTLE_ERR_STORE;
    return store;
}

/* The child's exit status is the index that it signs with. */
static int index_in_child(const wattle_key *key, wattle_stream *inherited) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        const bool sound =
            (inherited == NULL || (finish(inherited) == WATTLE_ERR_FORKED && note.len == 0)) &&
            try_to_sign_note(&note, key) == WATTLE_OK &&
            wattle_verify(key, note.bytes, note.len, NOTE, sizeof NOTE, NULL) == WATTLE_OK;
        _exit(sound ? (int)index_of(&note, key) : 255);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void a_child_forgets_its_parents_leaves_and_streams(void **state) {
    (void)state;
    memory_store *store = shared_store();
    wattle_key *key = open_key(store);
    assert_ok(wattle_key_reserve(key, 10));
    wattle_stream *stream = begin_note(key);
    assert_int_equal(index_in_child(key, stream), 10);
    assert_int_equal(index_in_child(key, stream), 11);
    assert_ok(finish(stream));
    assert_int_equal(index_of(&note, key), 0);
    sign_note_at(key, 1);
    wattle_stream_free(stream);
    wattle_key_free(key);
    munmap(store, sizeof *store);
}

static enum { RUNNING, WAITING, RELEASED } _Atomic stage;

/* The first call, which is made under the key's lock, waits to be released. */
static int wait_once(void *state, uint64_t done, uint64_t total) {
    (void)state, (void)done, (void)total;
    if (stage == RUNNING) {
        for (stage = WAITING; stage == WAITING;) {
            sched_yield();
        }
    }
    return 0;
}

static void *reserve_three(void *key) {
    return wattle_key_reserve(key, 3) == WATTLE_OK ? key : NULL;
}

static void a_child_gets_a_lock_that_another_thread_held(void **state) {
    (void)state;
    memory_store *store = shared_store();
    const wattle_store calls = memory_store_calls(store);
    wattle_key *key = NULL;
    assert_ok(wattle_key_open(&key, &calls, &(wattle_state_options){.progress = wait_once}));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, reserve_three, key), 0);
    while (stage != WAITING) {
        sched_yield();
    }
    const int index = index_in_child(key, NULL);
    stage = RELEASED;
    void *result = NULL;
    assert_int_equal(pthread_join(thread, &result), 0);
    assert_non_null(result);
    assert_int_equal(index, 3);
    sign_note_at(key, 0);
    wattle_key_free(key);
    munmap(store, sizeof *store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_keeps_its_leaf_while_the_key_moves_on),
        cmocka_unit_test(threads_use_each_leaf_once),
        cmocka_unit_test(a_child_forgets_its_parents_leaves_and_streams),
        cmocka_unit_test(a_child_gets_a_lock_that_another_thread_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
