/* The thread that fills a pool in the background. */
#include "api/pool/pool.h"
#include "base/system.h"
#include "host/threads.h"

#include <stdlib.h>
#include <time.h>

enum {
    DEFAULT_INTERVAL_US = 1000,
    /* A store that has failed, or has no leaves left, is not asked again at every interval. */
    RETRY_US = 100 * 1000,
    /* So that a large pool does not hold up stopping. */
    ATTEMPTS_PER_FILL = 256
};

typedef struct wt_refiller {
    wattle_pool *pool;
    uint32_t interval_us;
    uint64_t epoch; /* of the process that has the thread */
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    bool stopping;
} wt_refiller;

/* Returns how long to rest. Leaves come in large lots, since each lot costs the store a sync. */
static uint32_t refill(const wt_refiller *refiller) {
    wattle_pool *pool = refiller->pool;
    const bool stateful = pool->key->signer != NULL;
    wattle_pool_counters before;
    wattle_pool_count(&before, pool);
    if (before.level > (stateful ? before.capacity / 2 : before.capacity - 1)) {
        return refiller->interval_us;
    }
    if (wattle_pool_fill(pool, stateful ? WATTLE_POOL_ALL : ATTEMPTS_PER_FILL) != WATTLE_OK) {
        return refiller->interval_us > RETRY_US ? refiller->interval_us : RETRY_US;
    }
    return atomic_load(&pool->made) != before.made ? 0 : refiller->interval_us;
}

/* False once the thread is to stop. */
static bool rest(wt_refiller *refiller, uint32_t microseconds) {
    struct timespec end;
    (void)clock_gettime(CLOCK_MONOTONIC, &end);
    const uint64_t ns = (uint64_t)end.tv_nsec + (uint64_t)microseconds * 1000;
    end.tv_sec += (time_t)(ns / 1000000000);
    end.tv_nsec = (long)(ns % 1000000000);
    (void)pthread_mutex_lock(&refiller->mutex);
    while (!refiller->stopping && microseconds > 0 &&
           pthread_cond_timedwait(&refiller->wake, &refiller->mutex, &end) == 0) {
    }
    const bool going_on = !refiller->stopping;
    (void)pthread_mutex_unlock(&refiller->mutex);
    return going_on;
}

static void *run(void *state) {
    while (rest(state, refill(state))) {
    }
    return NULL;
}

static bool make_condition(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0) {
        return false;
    }
    const bool made = pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) == 0 &&
                      pthread_cond_init(condition, &attributes) == 0;
    (void)pthread_condattr_destroy(&attributes);
    return made;
}

static bool launch(wt_refiller *refiller) {
    if (!make_condition(&refiller->wake)) {
        return false;
    }
    if (!wt_thread_start(&refiller->thread, run, refiller, true)) {
        (void)pthread_cond_destroy(&refiller->wake);
        return false;
    }
    return true;
}

wattle_status wattle_pool_start(wattle_pool *pool, uint32_t interval_us) {
    if (!wt_pool_exists(pool)) {
        return WATTLE_ERR_ARGUMENT;
    }
    const uint64_t epoch = wt_system_epoch();
    if (!wt_pool_is_writable(pool, epoch)) {
        return WATTLE_ERR_FORKED;
    }
    wattle_pool_stop(pool);
    wt_refiller *refiller = malloc(sizeof *refiller);
    if (refiller == NULL) {
        return WATTLE_ERR_MEMORY;
    }
    *refiller = (wt_refiller){.pool = pool,
                              .interval_us = interval_us != 0 ? interval_us : DEFAULT_INTERVAL_US,
                              .epoch = epoch,
                              .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (!launch(refiller)) {
        free(refiller);
        return WATTLE_ERR_THREAD;
    }
    pool->stop_refiller = wattle_pool_stop;
    pool->refiller = refiller;
    return WATTLE_OK;
}

void wattle_pool_stop(wattle_pool *pool) {
    const uint64_t epoch = wt_system_epoch();
    if (!wt_pool_exists(pool) || !wt_pool_is_writable(pool, epoch) || pool->refiller == NULL) {
        return;
    }
    wt_refiller *refiller = pool->refiller;
    pool->refiller = NULL;
    if (refiller->epoch == epoch) {
        (void)pthread_mutex_lock(&refiller->mutex);
        refiller->stopping = true;
        (void)pthread_cond_signal(&refiller->wake);
        (void)pthread_mutex_unlock(&refiller->mutex);
        (void)pthread_join(refiller->thread, NULL);
        (void)pthread_cond_destroy(&refiller->wake);
        (void)pthread_mutex_destroy(&refiller->mutex);
    }
    free(refiller);
}
