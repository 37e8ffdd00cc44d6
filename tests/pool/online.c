/* The online call makes no allocation, system call or blocking wait. It runs in a child that Linux
 * kills at any system call but exiting, while the library's allocations are counted. */
#include "pool/fixtures.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 20, ALLOCATED = 3, FAILED = 4 };

static atomic_uint allocations;

/* The linker sends the program's calls here; see CMakeLists.txt. */
#define COUNTED(name, parameters, arguments)                                                       \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        allocations++;                                                                             \
        return __real_##name arguments;                                                            \
    }
// NOLINTBEGIN(bugprone-reserved-identifier)
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *memory, size_t size), (memory, size))
COUNTED(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
// NOLINTEND(bugprone-reserved-identifier)

static bool forbid_system_calls(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)};
    return setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0 &&
           prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                 &(struct sock_fprog){WT_COUNT(rules), rules}) == 0;
}

static atomic_bool stalling;
static atomic_bool stalled;

static void stall_if_asked(void) {
    stalled = stalling;
    while (stalling) {
        pause();
    }
}

static int stalling_random(void *state, uint8_t *output, size_t len) {
    stall_if_asked();
    return seeded_random(state, output, len);
}

/* A key calls this with its own lock held. */
static wattle_status stalling_remaining(void *state, wattle_count *count) {
    stall_if_asked();
    return memory_store_calls(state).remaining(state, count);
}

static void *fill(void *pool) {
    return wattle_pool_fill(pool, WATTLE_POOL_ALL) == WATTLE_OK ? pool : NULL;
}

typedef bool confined_fn(wattle_pool *pool, const wattle_key *key);

/* Returns the child's wait status. Another thread of it is stuck in the middle of a fill. */
static int confine(confined_fn *work, const wattle_key *key, size_t entries) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        uint64_t seed = 1;
        const wattle_pool_options options = {.flags = WATTLE_POOL_NO_FALLBACK,
                                             .capacity = entries + 1,
                                             .random = stalling_random,
                                             .random_state = &seed};
        wattle_pool *pool = NULL;
        pthread_t filler;
        bool ok = wattle_pool_create(&pool, key, &options) == WATTLE_OK &&
                  wattle_pool_fill(pool, entries) == WATTLE_OK;
        stalling = true;
        ok = ok && pthread_create(&filler, NULL, fill, pool) == 0;
        while (ok && !stalled) {
            usleep(100);
        }
        allocations = 0;
        ok = ok && forbid_system_calls() && work(pool, key);
        syscall(SYS_exit_group, allocations > 0 ? ALLOCATED : ok ? 0 : FAILED);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

/* The pool's own key verifies, since one on the heap may allocate to do that. */
static bool sign_until_empty(wattle_pool *pool, const wattle_key *key) {
    static signed_note signature;
    key = pool->key;
    wattle_status status = WATTLE_OK;
    while ((status = pool_sign_note(&signature, pool)) == WATTLE_OK) {
        if (!note_verifies(&signature, key)) {
            return false;
        }
    }
    return status == WATTLE_ERR_POOL_EMPTY && pool_info(pool).signatures >= COUNT;
}

static void attempts(void **state) {
    (void)state;
    for (size_t set = 0; set < 3; set++) {
        wattle_key *key = seeded_key(mldsa_set(set), 1);
        assert_int_equal(confine(sign_until_empty, key, (size_t)14 * COUNT), 0);
        wattle_key_free(key);
    }
}

static void leaves(void **state) {
    (void)state;
    const char *names[] = {SMALL_HSS, "XMSSMT-SHA2_20/4_192"};
    for (size_t i = 0; i < WT_COUNT(names); i++) {
        memory_store store;
        wattle_key *key = new_key(&store, names[i]);
        wattle_key_free(key);
        wattle_store calls = memory_store_calls(&store);
        calls.remaining = stalling_remaining;
        assert_ok(wattle_key_open(&key, &calls, NULL));
        assert_int_equal(confine(sign_until_empty, key, COUNT), 0);
        discard_key(key, &store);
    }
}

static bool wait_for_the_filler(wattle_pool *pool, const wattle_key *key) {
    (void)key;
    return wattle_pool_fill(pool, 1) == WATTLE_OK;
}

static bool allocate(wattle_pool *pool, const wattle_key *key) {
    (void)pool;
    wattle_stream *stream = NULL;
    return wattle_sign_begin(&stream, key, NULL) == WATTLE_OK;
}

static void a_wait_or_an_allocation_would_be_noticed(void **state) {
    (void)state;
    wattle_key *key = seeded_key(WATTLE_ML_DSA_44, 1);
    int status = confine(wait_for_the_filler, key, 1);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS);
    /* An allocator may itself need a system call. */
    status = confine(allocate, key, 1);
    assert_true(WIFEXITED(status) ? WEXITSTATUS(status) == ALLOCATED : WTERMSIG(status) == SIGSYS);
    wattle_key_free(key);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(attempts), cmocka_unit_test(leaves),
                                       cmocka_unit_test(a_wait_or_an_allocation_would_be_noticed)};
    return run_on_each_backend(tests);
}
