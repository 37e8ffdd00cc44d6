/* Processes, forks and threads that sign at the same time. */
#include "base/system.h"
#include "store/scratch.h"

#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNERS = 8, EACH = 20, LEAVES = 1024 };

typedef struct tally {
    const wattle_key *key; /* or NULL, for each signer to open a file */
    bool copies;
    atomic_uint uses[LEAVES];
} tally;

static tally *shared_tally(void) {
    void *memory =
        mmap(NULL, sizeof(tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(memory != MAP_FAILED);
    return memory;
}

static void name_file(char path[16], const tally *counts, size_t signer) {
    (void)snprintf(path, 16, "k%u", counts->copies ? (unsigned)signer : 0);
}

static void sign_some(void *work, size_t signer) {
    tally *counts = work;
    char path[16];
    name_file(path, counts, signer);
    for (unsigned i = 0; i < EACH; i++) {
        wattle_key *own = NULL;
        uint32_t leaf = 0;
        if ((counts->key || !wattle_file_store_open(&own, path, NULL, NULL)) &&
            !sign_with(&leaf, own ? own : counts->key)) {
            atomic_fetch_add(&counts->uses[leaf], 1);
        }
        wattle_key_free(own);
    }
}

static void run_processes(tally *counts) {
    for (size_t i = 0; i < SIGNERS; i++) {
        const pid_t child = fork();
        assert_true(child >= 0);
        if (child == 0) {
            sign_some(counts, i);
            _exit(0);
        }
    }
    for (size_t i = 0; i < SIGNERS; i++) {
        int status = 1;
        assert_true(wait(&status) > 0);
        assert_int_equal(status, 0);
    }
}

static void assert_each_used_once(tally *counts, unsigned leaves) {
    for (unsigned leaf = 0; leaf < LEAVES; leaf++) {
        assert_int_equal(atomic_load(&counts->uses[leaf]), leaf < leaves);
    }
    assert_int_equal(remaining("k0"), LEAVES - leaves);
    assert_int_equal(munmap(counts, sizeof *counts), 0);
}

static void processes_share_a_file(void **state) {
    (void)state;
    create_key("k0", LARGER_SCHEME);
    tally *counts = shared_tally();
    run_processes(counts);
    assert_each_used_once(counts, SIGNERS * EACH);
}

static void processes_sign_with_a_copy_each(void **state) {
    (void)state;
    create_key("k0", LARGER_SCHEME);
    tally *counts = shared_tally();
    counts->copies = true;
    for (size_t i = 1; i < SIGNERS; i++) {
        char path[16];
        name_file(path, counts, i);
        copy_file(path, "k0");
    }
    run_processes(counts);
    assert_each_used_once(counts, SIGNERS * EACH);
}

static void children_do_not_inherit_reserved_leaves(void **state) {
    (void)state;
    create_key("k0", LARGER_SCHEME);
    wattle_key *key = open_key("k0");
    assert_ok(wattle_key_reserve(key, EACH));
    tally *counts = shared_tally();
    counts->key = key;
    run_processes(counts);
    sign_some(counts, 0);
    wattle_key_free(key);
    assert_each_used_once(counts, (SIGNERS + 1) * EACH);
}

static void threads_share_a_file_and_then_a_key(void **state) {
    (void)state;
    create_key("k0", LARGER_SCHEME);
    tally *counts = shared_tally();
    wt_system_parallel(SIGNERS, sign_some, counts, SIGNERS);
    wattle_key *key = open_key("k0");
    counts->key = key;
    wt_system_parallel(SIGNERS, sign_some, counts, SIGNERS);
    wattle_key_free(key);
    assert_each_used_once(counts, 2 * SIGNERS * EACH);
}

/* Ends only if all the tasks are running at the same time. */
static void meet(void *work, size_t index) {
    atomic_uint *arrived = work;
    (void)index;
    atomic_fetch_add(arrived, 1);
    for (unsigned attempt = 0; atomic_load(arrived) < SIGNERS; attempt++) {
        wt_system_pause(attempt);
    }
}

static void tasks_run_side_by_side(void **state) {
    (void)state;
    atomic_uint arrived = 0;
    (void)alarm(60);
    wt_system_parallel(SIGNERS, meet, &arrived, SIGNERS);
    (void)alarm(0);
    assert_int_equal(atomic_load(&arrived), SIGNERS);
}

static void each_generation_has_its_own_epoch(void **state) {
    (void)state;
    const uint64_t parent = wt_system_epoch();
    int status = 1;
    if (fork() == 0) {
        const uint64_t child = wt_system_epoch();
        if (fork() == 0) {
            _exit(wt_system_epoch() == parent || wt_system_epoch() == child);
        }
        _exit(wait(&status) < 0 || status != 0 || child == parent || child != wt_system_epoch());
    }
    assert_true(wait(&status) > 0);
    assert_int_equal(status, 0);
    assert_int_equal(wt_system_epoch(), parent);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(processes_share_a_file),
        scratch_test(processes_sign_with_a_copy_each),
        scratch_test(children_do_not_inherit_reserved_leaves),
        scratch_test(threads_share_a_file_and_then_a_key),
        cmocka_unit_test(tasks_run_side_by_side),
        cmocka_unit_test(each_generation_has_its_own_epoch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
