#include "measure/ledger/timing.h"

#include "kit/clock.h"
#include "kit/report.h"
#include "ledger/chain/validator.h"
#include "measure/bench/clock.h"

static bool has_time(uint64_t start, double seconds) {
    return (double)(app_now_ns() - start) < seconds * 1e9;
}

enum { VALID, OTHER_MESSAGE, DAMAGED, SIGNATURE_CASES };

static bool time_signature(bench_samples *times, const ledger_key *key, wattle_bytes signature,
                           const uint8_t *message, wattle_status expected) {
    const uint64_t start = app_now_ns();
    const wattle_status status =
        wattle_verify_raw(key->scheme, key->bytes.data, key->bytes.len, signature.data,
                          signature.len, message, LEDGER_SIGNED_SIZE, NULL);
    return bench_samples_add(times, (double)(app_now_ns() - start)) &&
           (status == expected || app_fail("the study got a wrong verdict on a signature"));
}

static bool time_cases(bench_samples *times, ledger_list *copy, const ledger_sample *sample,
                       size_t index) {
    const ledger_signed_payment *payment =
        (const ledger_signed_payment *)sample->payments.items + index;
    const ledger_key *key = &ledger_sample_sender_of(sample, index)->identity.key;
    ledger_terms altered = payment->terms;
    altered.amount++;
    uint8_t message[LEDGER_SIGNED_SIZE];
    uint8_t other[LEDGER_SIGNED_SIZE];
    ledger_signed_bytes(message, &payment->terms);
    ledger_signed_bytes(other, &altered);
    copy->count = 0;
    if (!ledger_list_append(copy, payment->signature.items, payment->signature.count, 1)) {
        return false;
    }
    const wattle_bytes signature = ledger_list_bytes(copy);
    const bool ok =
        time_signature(&times[VALID], key, signature, message, WATTLE_OK) &&
        time_signature(&times[OTHER_MESSAGE], key, signature, other, WATTLE_ERR_SIGNATURE);
    ((uint8_t *)copy->items)[copy->count / 2] ^= 1;
    return ok && time_signature(&times[DAMAGED], key, signature, message, WATTLE_ERR_SIGNATURE);
}

bool ledger_time_signatures(ledger_study_result *result, const ledger_sample *sample,
                            double seconds) {
    const uint64_t start = app_now_ns();
    bench_samples times[SIGNATURE_CASES] = {{0}};
    ledger_list copy = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < sample->payments.count && (i == 0 || has_time(start, seconds));
         i++) {
        ok = time_cases(times, &copy, sample, i);
    }
    double medians[SIGNATURE_CASES];
    for (size_t i = 0; i < SIGNATURE_CASES; i++) {
        medians[i] = bench_percentile(&times[i], 50);
        bench_samples_free(&times[i]);
    }
    result->verify_ns = medians[VALID];
    result->refuse_ns =
        medians[medians[DAMAGED] > medians[OTHER_MESSAGE] ? DAMAGED : OTHER_MESSAGE];
    ledger_list_free(&copy);
    return ok;
}

enum { COLD, CACHED, FORGED, BLOCK_CASES };

typedef struct block_trial {
    const ledger_sample *sample;
    ledger_list bytes;
    ledger_block block;
    ledger_validator cold;
    ledger_validator warm;
    bench_samples times[BLOCK_CASES];
} block_trial;

/* `times` is NULL for a check that only warms up. */
static bool time_check(bench_samples *times, block_trial *trial, ledger_validator *validator,
                       ledger_reason expected) {
    ledger_verdict verdict;
    const uint64_t start = app_now_ns();
    const bool ok =
        ledger_block_check(&trial->block, &verdict, validator, &trial->sample->accounts.state,
                           ledger_list_bytes(&trial->bytes));
    const double ns = (double)(app_now_ns() - start);
    return ok && (times == NULL || bench_samples_add(times, ns)) &&
           (verdict.reason == expected ||
            app_fail("the study's block is judged '%s', and should be '%s'",
                     ledger_reason_name(verdict.reason), ledger_reason_name(expected)));
}

static bool time_cold(bench_samples *times, block_trial *trial, ledger_reason expected) {
    ledger_cache_free(&trial->cold.cache);
    return time_check(times, trial, &trial->cold, expected);
}

static bool time_forged(block_trial *trial) {
    const ledger_list *payments = &trial->sample->payments;
    const ledger_signed_payment *last =
        (const ledger_signed_payment *)payments->items + payments->count - 1;
    uint8_t *middle =
        (uint8_t *)trial->bytes.items + trial->bytes.count - last->signature.count / 2;
    *middle ^= 1;
    const bool ok = time_cold(&trial->times[FORGED], trial, LEDGER_BAD_SIGNATURE);
    *middle ^= 1;
    return ok;
}

bool ledger_time_block(ledger_study_result *result, const ledger_sample *sample, double seconds) {
    enum { ROUNDS_A_FORGERY = 10 };
    const uint64_t start = app_now_ns();
    block_trial trial = {.sample = sample,
                         .cold = ledger_validator_make(&sample->rules, result->threads),
                         .warm = ledger_validator_make(&sample->rules, result->threads)};
    /* A sender that comes twice would have its key prepared, and no longer be cold. */
    if (sample->senders.count < sample->payments.count) {
        trial.cold.cache.most_bytes = 0;
    }
    /* The cache takes a key when it sees it for the second time. */
    bool ok = ledger_sample_block(&trial.bytes, sample) &&
              time_check(NULL, &trial, &trial.warm, LEDGER_VALID) &&
              time_check(NULL, &trial, &trial.warm, LEDGER_VALID);
    size_t done = 0;
    for (; ok && done < result->validations && (done == 0 || has_time(start, seconds)); done++) {
        ok = time_cold(&trial.times[COLD], &trial, LEDGER_VALID) &&
             time_check(&trial.times[CACHED], &trial, &trial.warm, LEDGER_VALID) &&
             (done % ROUNDS_A_FORGERY != 0 || time_forged(&trial));
    }
    result->validations = done;
    result->block_bytes = trial.bytes.count;
    result->cached_keys = trial.warm.cache.prepared_count;
    result->validate_ns = bench_percentile(&trial.times[COLD], 50);
    result->validate_cached_ns = bench_percentile(&trial.times[CACHED], 50);
    result->refuse_block_ns = bench_percentile(&trial.times[FORGED], 50);
    for (size_t i = 0; i < BLOCK_CASES; i++) {
        bench_samples_free(&trial.times[i]);
    }
    ledger_validator_free(&trial.cold);
    ledger_validator_free(&trial.warm);
    ledger_block_free(&trial.block);
    ledger_list_free(&trial.bytes);
    return ok;
}
