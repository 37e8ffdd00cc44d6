/* A child finds the pool empty however it was forked and wherever the pool lives, and the parent
 * loses nothing. Linux only. */
#include "pool/recover.h"

#include "api/pool/pool.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static signed_note signature;

/* A child cannot report through cmocka. */
#define child_expects(condition) ((condition) ? (void)0 : _exit(__LINE__ % 250 + 1))

/* No fork handler sees this one. */
static pid_t raw_clone(void) {
    return (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
}

static void assert_child_passed(pid_t child) {
    int status = 1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), 0);
}

static void *map(size_t size, int sharing) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    assert_true(memory != MAP_FAILED);
    return memory;
}

static void a_pool_in_the_callers_memory_is_left_alone(void **state) {
    (void)state;
    memory_store store;
    wattle_key *keys[] = {prepared_key(WATTLE_ML_DSA_44), new_key(&store, SMALL_HSS)};
    for (size_t i = 0; i < 8; i++) {
        const wattle_key *key = keys[i & 1];
        const wattle_pool_options options = {.flags = WATTLE_POOL_NO_FALLBACK, .capacity = 96};
        const size_t size = wattle_pool_memory_size(wattle_key_scheme(key), &options);
        uint8_t *memory = map(size, i & 2 ? MAP_SHARED : MAP_PRIVATE);
        wattle_pool *pool = NULL;
        assert_ok(wattle_pool_create_in(&pool, memory, size, key, &options));
        assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
        const pid_t child = i & 4 ? raw_clone() : fork();
        if (child == 0) {
            child_expects(mprotect(memory, size, PROT_READ) == 0);
            child_expects(pool_info(pool).level == 0);
            child_expects(pool_sign_note(&signature, pool) == WATTLE_ERR_POOL_EMPTY);
            child_expects(wattle_pool_fill(pool, 1) == WATTLE_ERR_FORKED);
            child_expects(wattle_pool_start(pool, 0) == WATTLE_ERR_FORKED);
            wattle_pool_stop(pool);
            wattle_pool_free(pool);
            _exit(0);
        }
        assert_child_passed(child);
        assert_int_equal(pool_info(pool).level, 96);
        online_note(pool, key);
        wattle_pool_free(pool);
        assert_int_equal(munmap(memory, size), 0);
    }
    wattle_key_free(keys[0]);
    discard_key(keys[1], &store);
}

/* Ten marks, of w1 or of leaves. */
static bool sign_ten(uint64_t *marks, wattle_pool *pool, const wattle_key *key) {
    bool ok = true;
    for (size_t i = 0; ok && i < 10; i++) {
        if (key->signer == NULL) {
            ok = sign_and_recover(&marks[i], pool, key, (uintptr_t)&marks[i]) == WATTLE_OK;
        } else {
            ok = pool_sign_note(&signature, pool) == WATTLE_OK && note_verifies(&signature, key);
            marks[i] = ok ? index_of(&signature, key) : 0;
        }
    }
    return ok;
}

/* Each generation forks the next from a full pool, and signs once that has ended. */
static void descend(uint64_t *marks, wattle_pool *pool, const wattle_key *key,
                    pid_t (*forker)(void)) {
    size_t generation = 0;
    pid_t child = 0;
    while (generation < 2 && (child = forker()) == 0) {
        generation++;
        child_expects(pool_info(pool).level == 0 && pool_info(pool).protection == 0);
        child_expects(pool_sign_note(&signature, pool) == WATTLE_ERR_POOL_EMPTY);
        child_expects(wattle_pool_fill(pool, WATTLE_POOL_ALL) == WATTLE_OK);
        child_expects((pool_info(pool).protection & WATTLE_POOL_UNDUMPED) != 0);
    }
    int status = 0;
    const bool ok = (child == 0 || waitpid(child, &status, 0) == child) && status == 0 &&
                    sign_ten(marks + 10 * generation, pool, key);
    if (generation > 0) {
        wattle_pool_free(pool);
        _exit(!ok);
    }
    assert_true(ok);
}

static void a_child_fills_its_own_copy(void **state) {
    (void)state;
    uint64_t *marks = map(30 * sizeof *marks, MAP_SHARED);
    /* The processes share the store, and take turns. It keeps no cache, which is on the heap. */
    memory_store *store = map(sizeof *store, MAP_SHARED);
    store->cache_failure = WATTLE_ERR_STORE;
    wattle_key *keys[2] = {prepared_key(WATTLE_ML_DSA_44)};
    assert_ok(memory_store_create_named(&keys[1], store, "LMS-SHA256_192-H10-W1"));
    for (size_t i = 0; i < 4; i++) {
        wattle_pool *pool =
            strict_pool(keys[i & 1], (wattle_pool_options){.capacity = i & 1 ? 12 : 300});
        assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
        descend(marks, pool, keys[i & 1], i & 2 ? raw_clone : fork);
        assert_int_equal(count_repeats(marks, 30), 0);
        wattle_pool_free(pool);
    }
    wattle_key_free(keys[0]);
    discard_key(keys[1], store);
}

static void a_source_that_repeats_in_the_child_repeats_no_mask(void **state) {
    (void)state;
    enum { W1_SIZE = 768 };
    uint8_t *childs_w1 = map(W1_SIZE, MAP_SHARED);
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    wattle_pool *pool = NULL;
    assert_ok(wattle_pool_create(&pool, key, &(wattle_pool_options){.random = zero_random}));
    const pid_t child = fork();
    const bool ok = wattle_pool_fill(pool, WATTLE_POOL_ALL) == WATTLE_OK;
    if (child == 0) {
        memcpy(childs_w1, pool->ring.entries, W1_SIZE);
        _exit(!ok);
    }
    assert_child_passed(child);
    assert_true(ok);
    assert_memory_not_equal(childs_w1, pool->ring.entries, W1_SIZE);
    wattle_pool_free(pool);
    wattle_key_free(key);
}

static int forking_random(void *state, uint8_t *output, size_t len) {
    pid_t *child = state;
    *child = *child < 0 ? fork() : *child;
    memset(output, *child == 0, len);
    return 0;
}

static void a_fill_does_not_go_on_in_the_child(void **state) {
    (void)state;
    pid_t child = -1;
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    wattle_pool *pool = strict_pool(
        key,
        (wattle_pool_options){.capacity = 96, .random = forking_random, .random_state = &child});
    const wattle_status status = wattle_pool_fill(pool, WATTLE_POOL_ALL);
    if (child == 0) {
        child_expects(status == WATTLE_ERR_FORKED && pool_info(pool).made == 0);
        /* The parent's lock is still in its copy. */
        child_expects(wattle_pool_fill(pool, 8) == WATTLE_OK && pool_info(pool).level == 8);
        _exit(0);
    }
    assert_ok(status);
    assert_child_passed(child);
    wattle_pool_free(pool);
    wattle_key_free(key);
}

static pid_t forked_by_store = -1;

static wattle_status reserve_and_fork(void *store, wattle_count *first, uint64_t count) {
    const wattle_status status = memory_store_calls(store).reserve(store, first, count);
    forked_by_store = forked_by_store < 0 ? fork() : forked_by_store;
    return status;
}

static void leaves_reserved_across_a_fork_stay_with_the_parent(void **state) {
    (void)state;
    memory_store store = {0};
    wattle_store calls = memory_store_calls(&store);
    wattle_scheme scheme = 0;
    wattle_key *key = NULL;
    calls.reserve = reserve_and_fork;
    assert_ok(wattle_scheme_find(&scheme, SMALL_HSS));
    assert_ok(wattle_key_create(&key, scheme, &calls, NULL));
    wattle_pool *pool = strict_pool(key, (wattle_pool_options){.capacity = 4});
    const wattle_status status = wattle_pool_fill(pool, WATTLE_POOL_ALL);
    if (forked_by_store == 0) {
        child_expects(status == WATTLE_ERR_FORKED && pool_info(pool).made == 0);
        child_expects(wattle_key_held(key) == 0);
        _exit(0);
    }
    assert_ok(status);
    assert_int_equal(pool_info(pool).level, 4);
    assert_child_passed(forked_by_store);
    wattle_pool_free(pool);
    wattle_key_free(key);
    memory_store_drop_cache(&store);
}

static uint8_t *guarded_page;
static size_t page_size;
static volatile pid_t forked_by_signal;
static struct sigaction earlier_action;

static void fork_and_part_ways(int number) {
    (void)sigaction(number, &earlier_action, NULL);
    forked_by_signal = fork();
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): it is a bare system call. */
    (void)mprotect(guarded_page, page_size, PROT_READ | PROT_WRITE);
    guarded_page[0] = forked_by_signal == 0;
}

static void fork_at_first_touch_of(uint8_t *page) {
    guarded_page = page;
    forked_by_signal = -1;
    assert_int_equal(mprotect(page, page_size, PROT_NONE), 0);
    assert_int_equal(
        sigaction(SIGSEGV, &(struct sigaction){.sa_handler = fork_and_part_ways}, &earlier_action),
        0);
}

static void attempts_made_across_a_fork_are_not_added(void **state) {
    (void)state;
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    wattle_pool *pool = strict_pool(key, (wattle_pool_options){.capacity = 96});
    fork_at_first_touch_of(pool->ring.entries);
    const wattle_status status = wattle_pool_fill(pool, WATTLE_POOL_ALL);
    if (forked_by_signal == 0) {
        _exit(status != WATTLE_ERR_FORKED || pool_info(pool).made != 0);
    }
    assert_child_passed(forked_by_signal);
    assert_ok(status);
    wattle_pool_free(pool);
    wattle_key_free(key);
}

/* The message is first read when the signer has taken its entries, and mu when it is spending them.
 */
static void a_signature_does_not_go_on_in_the_child(void **state) {
    (void)state;
    uint8_t *message = map(page_size, MAP_PRIVATE);
    memory_store store;
    wattle_key *keys[] = {prepared_key(WATTLE_ML_DSA_44), new_key(&store, SMALL_HSS)};
    for (size_t i = 0; i < 7; i++) {
        const wattle_key *key = keys[i & 1];
        const wattle_options form = {.flags = i == 6 ? WATTLE_MESSAGE_IS_MU : 0};
        const wattle_pool_options options = {.capacity = i & 1 ? 2 : 96};
        const size_t size = wattle_pool_memory_size(wattle_key_scheme(key), &options);
        uint8_t *memory = map(size, i & 2 ? MAP_SHARED : MAP_PRIVATE);
        wattle_pool *pool = NULL;
        assert_ok(i & 4 ? wattle_pool_create(&pool, key, &options)
                        : wattle_pool_create_in(&pool, memory, size, key, &options));
        assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
        fork_at_first_touch_of(message);
        const wattle_status status =
            wattle_pool_sign(signature.bytes, sizeof signature.bytes, &signature.len, pool, message,
                             WATTLE_MU_SIZE, &form);
        if (forked_by_signal == 0) {
            child_expects(status == WATTLE_ERR_FORKED);
            child_expects(signature.len == 0 && all_zero(signature.bytes, sizeof signature.bytes));
            _exit(0);
        }
        assert_child_passed(forked_by_signal);
        assert_ok(status);
        assert_ok(
            wattle_verify(key, signature.bytes, signature.len, message, WATTLE_MU_SIZE, &form));
        assert_int_equal(pool_info(pool).signatures, 1);
        wattle_pool_free(pool);
        assert_int_equal(munmap(memory, size), 0);
    }
    assert_int_equal(munmap(message, page_size), 0);
    wattle_key_free(keys[0]);
    discard_key(keys[1], &store);
}

static void a_child_wipes_the_entries_that_the_kernel_leaves(void **state) {
    (void)state;
    const size_t size = (size_t)8 * 5376;
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    wattle_pool *pool = strict_pool(key, (wattle_pool_options){.capacity = 8});
    assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
    assert_int_equal(madvise(pool->ring.entries, size, MADV_KEEPONFORK), 0);
    const pid_t child = fork();
    if (child == 0) {
        child_expects(!all_zero(pool->ring.entries, size));
        child_expects(pool_sign_note(&signature, pool) == WATTLE_ERR_POOL_EMPTY);
        child_expects(wattle_pool_fill(pool, 0) == WATTLE_OK && pool_info(pool).level == 0);
        _exit(!all_zero(pool->ring.entries, size));
    }
    assert_child_passed(child);
    wattle_pool_free(pool);
    wattle_key_free(key);
}

static void a_child_has_no_background_thread_to_wait_for(void **state) {
    (void)state;
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    wattle_pool *pool = NULL;
    assert_ok(wattle_pool_create(&pool, key, NULL));
    assert_ok(wattle_pool_start(pool, 0));
    while (pool_info(pool).made == 0) {
        usleep(100);
    }
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        child_expects(pool_sign_note(&signature, pool) == WATTLE_OK);
        child_expects(note_verifies(&signature, key) && pool_info(pool).misses == 1);
        child_expects(wattle_pool_fill(pool, 8) == WATTLE_OK && pool_info(pool).level == 8);
        wattle_pool_free(pool);
        _exit(0);
    }
    assert_child_passed(child);
    wattle_pool_free(pool);
    wattle_key_free(key);
}

/* The kernel's own flags for the mapping that holds an address. */
static bool mapping_has(const void *address, const char *flag) {
    FILE *maps = fopen("/proc/self/smaps", "r");
    assert_non_null(maps);
    char line[512];
    bool inside = false;
    bool found = false;
    while (fgets(line, sizeof line, maps) != NULL) {
        char *rest = NULL;
        const uintptr_t start = strtoul(line, &rest, 16);
        if (*rest == '-') {
            inside =
                start <= (uintptr_t)address && (uintptr_t)address < strtoul(rest + 1, NULL, 16);
        }
        found |= inside && strncmp(line, "VmFlags:", 8) == 0 && strstr(line, flag) != NULL;
    }
    (void)fclose(maps);
    return found;
}

static void the_system_guards_the_memory(void **state) {
    (void)state;
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    wattle_pool *pool = strict_pool(key, (wattle_pool_options){.capacity = 8});
    assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
    const uint8_t *entries = pool->ring.entries;
    /* Locking has a limit, and the address sanitizer only pretends to do it. */
    void *probe = map(pool->memory_size, MAP_PRIVATE);
    const bool allowed = mlock(probe, pool->memory_size) == 0;
    const bool locks = mapping_has(probe, " lo");
    assert_int_equal(munmap(probe, pool->memory_size), 0);
    assert_int_equal(pool_info(pool).protection & ~WATTLE_POOL_EMPTIED_ON_RESTORE,
                     WATTLE_POOL_UNDUMPED | WATTLE_POOL_WIPED_ON_FORK |
                         (allowed ? WATTLE_POOL_LOCKED : 0));
    assert_true(mapping_has(entries, " dd") && mapping_has(pool->key, " dd"));
    assert_true(mapping_has(entries, " lo") == locks && mapping_has(pool->key, " lo") == locks);
    const pid_t child = fork();
    if (child == 0) {
        _exit(!all_zero(entries, (size_t)8 * 5376));
    }
    assert_child_passed(child);
    assert_false(all_zero(entries, 5376));
    wattle_pool_free(pool);
    wattle_key_free(key);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pool_in_the_callers_memory_is_left_alone),
        cmocka_unit_test(a_child_fills_its_own_copy),
        cmocka_unit_test(a_source_that_repeats_in_the_child_repeats_no_mask),
        cmocka_unit_test(a_fill_does_not_go_on_in_the_child),
        cmocka_unit_test(leaves_reserved_across_a_fork_stay_with_the_parent),
        cmocka_unit_test(attempts_made_across_a_fork_are_not_added),
        cmocka_unit_test(a_signature_does_not_go_on_in_the_child),
        cmocka_unit_test(a_child_wipes_the_entries_that_the_kernel_leaves),
        cmocka_unit_test(a_child_has_no_background_thread_to_wait_for),
        cmocka_unit_test(the_system_guards_the_memory)};
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
