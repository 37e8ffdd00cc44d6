#include "measure/handshake/turns.h"

#include "kit/report.h"

#include <openssl/err.h>
#include <stdlib.h>

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

bool take_turns(timed_work *all, size_t work_count, size_t rounds, size_t count) {
    double(*means)[SIDES][MOST_ROUNDS] = calloc(work_count, sizeof *means);
    bool ok = means != NULL || app_fail("out of memory");
    /* The first round warms the caches and prepares the keys, and does not count. */
    for (size_t round = 0; ok && round <= rounds; round++) {
        for (size_t i = 0; ok && i < work_count; i++) {
            uint64_t spent[SIDES] = {0};
            ok = all[i].run(all[i].state, spent, round, count);
            for (size_t side = 0; round > 0 && side < SIDES; side++) {
                means[i][side][round - 1] = (double)spent[side] / (double)count;
            }
        }
    }
    for (size_t i = 0; ok && i < work_count * SIDES; i++) {
        double *series = means[i / SIDES][i % SIDES];
        qsort(series, rounds, sizeof *series, compare);
        all[i / SIDES].ns[i % SIDES] = series[rounds / 2];
    }
    free(means);
    return ok;
}

bool openssl_failed(const char *doing) {
    const char *detail = "";
    const char *reason = ERR_reason_error_string(ERR_peek_error_data(&detail, NULL));
    return app_fail("OpenSSL could not %s: %s %s", doing, reason != NULL ? reason : "wrong result",
                    detail);
}
