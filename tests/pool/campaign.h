/* One ML-DSA-44 key signs many messages from pools, across refills, forks and restarts, and no w1
 * may come twice. Every process appends what it recovers to its standard output. */
#ifndef TESTS_POOL_CAMPAIGN_H
#define TESTS_POOL_CAMPAIGN_H

#include "pool/recover.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RESTARTS = 5, FORKS = 5, STINTS = 2 * RESTARTS * FORKS };

/* Uses up what the pool has before filling it, as a child that kept its parent's attempts would. */
static bool sign_stint(wattle_pool *pool, const wattle_key *key, size_t count) {
    for (size_t done = 0; done < count;) {
        uint64_t fingerprint = 0;
        const wattle_status status =
            sign_and_recover(&fingerprint, pool, key, (uint64_t)getpid() << 32 | done);
        if (status == WATTLE_OK && write(STDOUT_FILENO, &fingerprint, 8) == 8) {
            done++;
        } else if (status != WATTLE_ERR_POOL_EMPTY ||
                   wattle_pool_fill(pool, WATTLE_POOL_ALL) != WATTLE_OK) {
            return false;
        }
    }
    return true;
}

static bool succeeds(pid_t child) {
    int status = 1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

/* One run of the program. Each fork finds the pool full. */
static int live_one_life(size_t stint) {
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    wattle_pool *pool = strict_pool(key, (wattle_pool_options){.capacity = 203});
    bool ok = true;
    for (size_t i = 0; ok && i < FORKS; i++) {
        ok = wattle_pool_fill(pool, WATTLE_POOL_ALL) == WATTLE_OK;
        const pid_t child = fork();
        ok &= sign_stint(pool, key, stint);
        if (child == 0) {
            _exit(!ok);
        }
        ok &= succeeds(child);
    }
    wattle_pool_free(pool);
    wattle_key_free(key);
    return !ok;
}

/* For the top of main: with an argument, this process is one of the restarts. */
static void serve_campaign(int argc, char **argv) {
    if (argc == 2) {
        exit(live_one_life(strtoul(argv[1], NULL, 10)));
    }
}

/* `total` is a multiple of STINTS. */
static void run_campaign(const char *program, size_t total) {
    FILE *log = tmpfile();
    assert_true(log != NULL && fcntl(fileno(log), F_SETFL, O_APPEND) == 0);
    char stint[24];
    (void)snprintf(stint, sizeof stint, "%zu", total / STINTS);
    for (size_t i = 0; i < RESTARTS; i++) {
        const pid_t child = fork();
        if (child == 0) {
            dup2(fileno(log), STDOUT_FILENO);
            execl(program, program, stint, (char *)NULL);
            _exit(1);
        }
        assert_true(succeeds(child));
    }
    uint64_t *fingerprints = calloc(total + 1, sizeof *fingerprints);
    assert_int_equal(pread(fileno(log), fingerprints, 8 * (total + 1), 0), 8 * total);
    assert_int_equal(count_repeats(fingerprints, total), 0);
    free(fingerprints);
    (void)fclose(log);
}

#endif
