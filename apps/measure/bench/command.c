/* The options of `wattle bench`. */
#include "measure/bench/command.h"

#include "kit/command.h"
#include "kit/json.h"
#include "kit/names.h"
#include "kit/report.h"
#include "measure/bench/choice.h"
#include "measure/bench/output.h"

#include <string.h>
#include <unistd.h>

enum { SCHEME, OPERATION, AGAINST, PARTS, QUICK, TIME, JSON, CSV, OPTION_COUNT };

static const app_option options[OPTION_COUNT] = {
    [SCHEME] = {"scheme", 's', "SCHEME", "a set, or a family's common sets; repeatable"},
    [OPERATION] = {"operation", 0, "NAME", "only this operation; repeatable"},
    [AGAINST] = {"against", 0, "LIBRARY", "a shared liboqs or libcrypto; repeatable"},
    [PARTS] = {"parts", 0, NULL, "time the kernels too, and the share of hashing"},
    [QUICK] = {"quick", 0, NULL, "fewer samples and sets: some seconds in all"},
    [TIME] = {"time", 0, "MILLISECONDS", "time each row for at least this long"},
    [JSON] = {"json", 0, NULL, "print JSON"},
    [CSV] = {"csv", 0, NULL, "print CSV"},
};

enum { MOST_MILLISECONDS = 60 * 1000 };

typedef struct app_session {
    const app_arguments *given;
    bench_choice choice;
    uint64_t milliseconds; /* zero if not given */
} settings;

static void print_operations(void) {
    printf("\nOperations:");
    for (bench_operation operation = 0; operation < BENCH_OPERATION_COUNT; operation++) {
        printf("%s%s", operation % 4 == 0 ? "\n  " : "  ", bench_operation_name(operation));
    }
    (void)putchar('\n');
}

static bool loads_peers;

static bool choose(bench_choice *choice, const app_repeat *named) {
    switch (named->option) {
    case SCHEME:
        return bench_choose_scheme(choice, named->value);
    case OPERATION:
        return bench_choose_operation(choice, named->value);
    default:
        return !loads_peers || bench_choose_peer(choice, named->value);
    }
}

static bool settle(settings *s) {
    const app_arguments *given = s->given;
    if (given->argument_count > 0) {
        return app_fail("'wattle bench' takes only options; for a scheme, write -s %s",
                        given->arguments[0]);
    }
    if (given->value[JSON] != NULL && given->value[CSV] != NULL) {
        return app_fail("give --json or --csv, not both");
    }
    bool ok = app_given_number(&s->milliseconds, given, TIME, 1, MOST_MILLISECONDS);
    for (size_t i = 0; ok && i < given->repeat_count; i++) {
        ok = choose(&s->choice, &given->repeats[i]);
    }
    return ok;
}

static bool write_results(const settings *s, const bench_results *results) {
    bool ok = false;
    if (s->given->value[JSON] != NULL) {
        ok = print_json(bench_results_json(results));
    } else if (s->given->value[CSV] != NULL) {
        ok = bench_print_csv(results);
        for (size_t i = 0; i < results->note_count; i++) {
            app_warn("%s", results->notes[i]);
        }
    } else {
        ok = bench_write_table(stdout, results);
    }
    if (results->noise.too_high) {
        (void)fflush(stdout);
        app_warn("the machine was too noisy to trust these figures: its speed varied by %.0f%%, "
                 "and other programs took %.0f%% of the time",
                 100 * results->noise.spread, 100 * results->noise.waiting);
    }
    return ok;
}

static bool measure(settings *s) {
    bench_request request = {.parts = s->given->value[PARTS] != NULL,
                             .progress = isatty(STDERR_FILENO) ? bench_show_progress : NULL};
    s->choice.quick = s->given->value[QUICK] != NULL;
    if (!bench_choice_apply(&request, &s->choice)) {
        return false;
    }
    if (s->milliseconds > 0) {
        request.effort.target_ns = (double)s->milliseconds * 1e6;
        request.effort.limit_ns += request.effort.target_ns;
    }
    bench_results results;
    bool ok = bench_run(&results, &request);
    if (request.progress != NULL) {
        request.progress("", "");
    }
    ok = ok && write_results(s, &results);
    bench_results_free(&results);
    return ok;
}

static bool hand_over(const settings *s) {
    for (size_t i = 0; i < s->choice.scheme_count; i++) {
        if (bench_is_hybrid(s->choice.schemes[i])) {
            return app_fail("%s needs the system's libcrypto, which cannot be loaded beside a "
                            "peer; measure it without --against",
                            app_describe(s->choice.schemes[i]).name);
        }
    }
    app_hand_over("wattle-bench-peers", NULL, s->given->words);
    return false;
}

static bool act(settings *s) {
    return settle(s) &&
           (s->given->value[AGAINST] == NULL || loads_peers ? measure(s) : hand_over(s));
}

static const app_command command = {
    .name = "bench",
    .usage = "[-s SCHEME]... [--against LIBRARY]... [--json | --csv]",
    .help = "Measures sizes and speed on one thread, and checks every result. Without -s it\n"
            "takes the common sets of every family. --against times other libraries in the\n"
            "same run, and gives the ratios. 'wattle bench handshake' times TLS with and\n"
            "without the OpenSSL provider.\n\n"
            "Examples:\n"
            "  wattle bench --quick\n"
            "  wattle bench -s ML-KEM -s ML-DSA-65 --against /usr/local/lib/liboqs.so\n"
            "  WATTLE_BACKEND=avx2 wattle bench -s ML-DSA-44 --operation sign --parts\n"
            "  wattle bench --json > laptop.json\n",
    .takes_all = true,
    .repeats = OPTIONS(SCHEME, OPERATION, AGAINST),
    .more_arguments = SIZE_MAX,
    .action = act,
    .more_help = print_operations,
};

static int serve(const app_arguments *given) {
    settings s = {.given = given};
    const bool ok = given->command->action(&s);
    bench_choice_free(&s.choice);
    return app_exit_status(ok);
}

int bench_main(int argc, char **argv, bool links_libcrypto) {
    static const app_program program = {
        .only = &command, .options = options, .option_count = OPTION_COUNT, .run = serve};
    /* A program apart, since it links libssl, which must not stand in for parts of a peer. */
    if (argc > 1 && strcmp(argv[1], "handshake") == 0) {
        app_hand_over("wattle-handshake", NULL, argv + 2);
        return APP_EXIT_ERROR;
    }
    loads_peers = !links_libcrypto;
    return app_main(&program, argc, argv);
}
