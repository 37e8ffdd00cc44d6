/* A controller that signs a reading in every period of 2 ms. Only the online call lies between the
 * reading and its signature; the pool is filled in the slack that follows, in steps that are short
 * enough not to run into the next period. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <wattle.h>

enum {
    PERIODS = 100,
    PERIOD_NS = 2000 * 1000,
    /* More than a step of filling takes on the target: measure it there. */
    MARGIN_NS = 500 * 1000,
    ATTEMPTS_PER_STEP = 8,
    /* From docs/pools.md: ten periods in a row without any slack then miss with a probability
     * below 10^-9, on every back end. */
    CAPACITY = 208,
    SIGNATURE_SIZE = 2420
};

/* A verifier needs the sequence number to notice a replayed or missing reading. */
typedef struct report {
    char text[48];
    size_t text_len;
    uint8_t signature[SIGNATURE_SIZE];
    size_t signature_len;
} report;

static const wattle_options purpose = {.context = "sensor", .context_len = 6};

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void sleep_until(uint64_t ns) {
    const struct timespec end = {(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL) == EINTR) {
    }
}

static wattle_status fill_until(wattle_pool *pool, uint64_t deadline) {
    wattle_status status = WATTLE_OK;
    wattle_pool_info info;
    wattle_pool_describe(&info, pool);
    while (status == WATTLE_OK && info.level < info.capacity && now_ns() < deadline) {
        status = wattle_pool_fill(pool, ATTEMPTS_PER_STEP);
        wattle_pool_describe(&info, pool);
    }
    return status;
}

static wattle_status run_periods(report *reports, uint64_t *worst_ns, wattle_pool *pool) {
    wattle_status status = wattle_pool_fill(pool, WATTLE_POOL_ALL);
    uint64_t tick = now_ns();
    for (unsigned period = 0; status == WATTLE_OK && period < PERIODS; period++) {
        sleep_until(tick);
        report *r = &reports[period];
        r->text_len = (size_t)snprintf(r->text, sizeof r->text, "sequence=%u speed=%u", period,
                                       880 + period % 7);
        const uint64_t start = now_ns();
        status = wattle_pool_sign(r->signature, sizeof r->signature, &r->signature_len, pool,
                                  r->text, r->text_len, &purpose);
        const uint64_t taken = now_ns() - start;
        *worst_ns = taken > *worst_ns ? taken : *worst_ns;

        /* The report would be sent here. */
        tick += PERIOD_NS;
        if (status == WATTLE_OK) {
            status = fill_until(pool, tick - MARGIN_NS);
        }
    }
    return status;
}

int main(void) {
    static report reports[PERIODS];
    uint64_t worst_ns = 0;
    wattle_key *key = NULL;
    wattle_pool *pool = NULL;
    wattle_status status = wattle_key_generate(&key, WATTLE_ML_DSA_44, NULL);
    if (status == WATTLE_OK) {
        /* On a miss it signs the ordinary way: late is better here than unsigned. */
        status = wattle_pool_create(&pool, key, &(wattle_pool_options){.capacity = CAPACITY});
    }
    if (status == WATTLE_OK) {
        status = run_periods(reports, &worst_ns, pool);
    }
    /* The receiver's part, which knows nothing of pools. */
    for (const report *r = reports; status == WATTLE_OK && r < reports + PERIODS; r++) {
        status = wattle_verify(key, r->signature, r->signature_len, r->text, r->text_len, &purpose);
    }
    wattle_pool_info info;
    wattle_pool_describe(&info, pool);
    wattle_pool_free(pool);
    wattle_key_free(key);
    if (status != WATTLE_OK) {
        (void)fprintf(stderr, "%s\n", wattle_status_message(status));
        return 1;
    }
    printf("%" PRIu64 " signatures online and %" PRIu64 " misses; the slowest took %" PRIu64
           " us\n",
           info.signatures, info.misses, worst_ns / 1000);
    return 0;
}
