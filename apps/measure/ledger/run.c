/* The study's steps, and how its counts are cut down to fit. */
#include "kit/clock.h"
#include "kit/names.h"
#include "kit/report.h"
#include "measure/ledger/throwaway.h"
#include "measure/ledger/timing.h"

#include <math.h>
#include <stdarg.h>
#include <wattle/state.h>
#include <wattle/threads.h>

/* The share of the time by which each step ends; one that is quick leaves the rest to the next. */
static const double keys_end = 0.45;
static const double signing_end = 0.7;
static const double verifying_end = 0.75;

enum { MOST_BYTES_OF_KEYS = 1 << 30 };

typedef struct study {
    ledger_study_request asked; /* with the defaults filled in */
    wattle_scheme_info info;
    uint64_t start;
    ledger_sample sample;
    ledger_study_result shared; /* what no layout changes */
} study;

__attribute__((format(printf, 2, 3))) static void note(ledger_study_result *result,
                                                       const char *format, ...) {
    if (result->note_count < LEDGER_STUDY_MOST_NOTES) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(result->notes[result->note_count++], LEDGER_STUDY_NOTE_SIZE, format,
                        arguments);
        va_end(arguments);
    }
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t or_else(size_t given, size_t usual) {
    return given != 0 ? given : usual;
}

static double seconds_until(const study *run, double share) {
    return run->asked.seconds > 0
               ? share * run->asked.seconds - (double)(app_now_ns() - run->start) / 1e9
               : INFINITY;
}

static void announce(const study *run, const char *step) {
    if (run->asked.progress != NULL) {
        run->asked.progress(run->info.name, step);
    }
}

size_t ledger_study_block_bytes(ledger_layout layout, size_t transactions, size_t public_key_bytes,
                                size_t signature_bytes) {
    const size_t key_bytes = layout == LEDGER_FULL_KEYS ? LEDGER_ROLES * public_key_bytes : 0;
    return LEDGER_HEADER_SIZE + transactions * ledger_payment_size(key_bytes, signature_bytes);
}

static void fit_in_block(study *run, ledger_layout layout) {
    const size_t each =
        ledger_study_block_bytes(layout, 1, run->info.public_key_size, run->info.signature_size) -
        LEDGER_HEADER_SIZE;
    const size_t most =
        least(LEDGER_MOST_TRANSACTIONS, (LEDGER_MOST_BLOCK_BYTES - LEDGER_HEADER_SIZE) / each);
    if (run->asked.transactions > most) {
        note(&run->shared, "a block holds only %zu of these transactions", most);
        run->asked.transactions = most;
    }
}

static bool generate_keys(study *run) {
    ledger_study_result *result = &run->shared;
    const size_t senders = least(or_else(run->asked.senders, SIZE_MAX), run->asked.transactions);
    const size_t held =
        least(senders,
              MOST_BYTES_OF_KEYS / or_else(wattle_key_stateful_memory_size(run->asked.scheme), 1));
    const size_t wanted = held > run->asked.key_generations ? held : run->asked.key_generations;
    announce(run, "generating keys");
    bool ok = true;
    double total = 0;
    size_t done = 0;
    for (; ok && done < wanted && (done == 0 || seconds_until(run, keys_end) > 0); done++) {
        ledger_sample spare = {.scheme = run->asked.scheme};
        double ns = 0;
        ok = ledger_sample_add_sender(done < held ? &run->sample : &spare, &ns);
        total += ns;
        ledger_sample_free(&spare);
    }
    result->key_generations = done;
    result->keygen_ns = total / (double)done;
    if (done < run->asked.key_generations) {
        note(result, "key generations were cut to %zu of %zu, to fit the time", done,
             run->asked.key_generations);
    }
    return ok && ledger_sample_open(&run->sample);
}

static bool sign_payments(study *run) {
    ledger_study_result *result = &run->shared;
    const size_t asked = run->asked.transactions;
    const uint64_t each = ledger_throwaway_signatures(run->asked.scheme);
    const size_t wanted =
        each < asked ? least(asked, (size_t)each * run->sample.senders.count) : asked;
    announce(run, "signing");
    bool ok = true;
    double total = 0;
    size_t bytes = 0;
    size_t done = 0;
    for (; ok && done < wanted && (done == 0 || seconds_until(run, signing_end) > 0); done++) {
        double ns = 0;
        ok = ledger_sample_add_payment(&run->sample, &ns);
        total += ns;
        bytes +=
            ok ? ((ledger_signed_payment *)run->sample.payments.items)[done].signature.count : 0;
    }
    result->transactions = done;
    result->senders = least(run->sample.senders.count, done);
    result->sign_ns = total / (double)done;
    result->signature_bytes = (double)bytes / (double)done;
    if (done < asked) {
        note(result, "transactions were cut to %zu of %zu, to fit %s", done, asked,
             done < wanted ? "the time" : "the keys' leaves");
    }
    if (result->senders < least(or_else(run->asked.senders, SIZE_MAX), done)) {
        note(result, "senders were cut to %zu; cold validation still takes each key from its bytes",
             result->senders);
    }
    return ok;
}

static bool time_layout(ledger_study_result *result, study *run, ledger_layout layout,
                        size_t layouts_left) {
    announce(run, "validating");
    *result = run->shared;
    run->sample.rules.layout = layout;
    if (!ledger_time_block(result, &run->sample, seconds_until(run, 1) / (double)layouts_left)) {
        return false;
    }
    result->transaction_bytes =
        (double)(result->block_bytes - LEDGER_HEADER_SIZE) / (double)result->transactions;
    if (result->validations < run->asked.validations) {
        note(result, "%s validations were cut to %zu of %zu, to fit the time",
             ledger_layout_name(layout), result->validations, run->asked.validations);
    }
    return true;
}

bool ledger_study_run(ledger_study_result *results, const ledger_layout *layouts, size_t count,
                      const ledger_study_request *request) {
    study run = {.asked = *request,
                 .info = app_describe(request->scheme),
                 .start = app_now_ns(),
                 .sample = {.scheme = request->scheme}};
    if ((run.info.abilities & (WATTLE_CAN_SIGN | WATTLE_IS_GENERIC)) != WATTLE_CAN_SIGN) {
        return app_fail("%s is not a set of a signature scheme; see 'wattle list'", run.info.name);
    }
    run.asked.key_generations = or_else(request->key_generations, LEDGER_STUDY_KEY_GENERATIONS);
    run.asked.transactions = or_else(request->transactions, LEDGER_STUDY_TRANSACTIONS);
    run.asked.validations = or_else(request->validations, LEDGER_STUDY_VALIDATIONS);
    const bool is_stateful = (run.info.abilities & WATTLE_IS_STATEFUL) != 0;
    run.shared = (ledger_study_result){
        .validations = run.asked.validations,
        .threads = request->threads != 0 ? request->threads : wattle_thread_count(),
        .public_key_bytes = app_describe(ledger_scheme_on_chain(request->scheme)).public_key_size,
        .secret_key_bytes = is_stateful ? 0 : run.info.secret_key_size};
    for (size_t i = 0; i < count; i++) {
        fit_in_block(&run, layouts[i]);
    }
    bool ok = generate_keys(&run) && sign_payments(&run) &&
              ledger_time_signatures(&run.shared, &run.sample, seconds_until(&run, verifying_end));
    for (size_t i = 0; ok && i < count; i++) {
        ok = time_layout(&results[i], &run, layouts[i], count - i);
    }
    ledger_sample_free(&run.sample);
    return ok;
}
