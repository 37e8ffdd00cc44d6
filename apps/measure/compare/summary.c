#include "measure/compare/summary.h"

#include "kit/report.h"
#include "measure/compare/run.h"
#include "measure/compare/words.h"

#include <string.h>

enum { NAME_WIDTH = 25 };

static void print_conditions(FILE *stream, const json_t *run) {
    static const char *const parts[][2] = {{"label", ": "},
                                           {"cpu", ", "},
                                           {"backend", " back end, "},
                                           {"compiler", ", Wattle "},
                                           {"version", "\n"}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        app_print_escaped(stream, compare_text(run, parts[i][0]));
        (void)fputs(parts[i][1], stream);
    }
    if (json_is_true(json_object_get(run, "noisy"))) {
        (void)fputs("The machine was noisy: small differences in time mean nothing.\n", stream);
    }
}

static void print_name(FILE *stream, const char *name) {
    app_print_escaped(stream, name);
    (void)fprintf(stream, "%*s", strlen(name) < NAME_WIDTH ? NAME_WIDTH - (int)strlen(name) : 0,
                  "");
}

static void print_standing(FILE *stream, const json_t *scheme) {
    (void)fprintf(stream, " %s%s\n",
                  compare_text_is(scheme, "standing", "broken") ? "BROKEN"
                                                                : compare_text(scheme, "standing"),
                  json_is_true(json_object_get(scheme, "stateful")) ? ", stateful" : "");
}

static void print_scheme(FILE *stream, const char *name, const json_t *scheme, bool signs) {
    const char *const operations[] = {"keygen", signs ? "sign" : "encap",
                                      signs ? "verify" : "decap"};
    const double mean = compare_figure(scheme, "mean_signature_bytes");
    const double sent = compare_figure(scheme, signs ? "signature_bytes" : "ciphertext_bytes");
    print_name(stream, name);
    (void)fprintf(stream, " %5s %6s %7s", compare_count(compare_figure(scheme, "level")).text,
                  compare_count(compare_figure(scheme, "public_key_bytes")).text,
                  compare_count(mean > 0 ? mean : sent).text);
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        (void)fprintf(stream, " %8s",
                      format_time(compare_figure(scheme, "times", operations[i], "ns")).text);
    }
    const char *layout = NULL;
    const json_t *block = compare_block_of(scheme, &layout);
    const double count = compare_figure(block, "transactions");
    if (signs) {
        const double ns = count > 0 ? compare_figure(block, "validate_ns") * 1000 / count : 0;
        const bool as_run =
            block == NULL || (count == 1000 && !json_object_get(block, "estimated"));
        (void)fprintf(stream, " %8s%c", format_time(ns).text, as_run ? ' ' : '*');
    }
    print_standing(stream, scheme);
}

/* By level, with the classical schemes first. */
static void print_table(FILE *stream, const json_t *run, bool signs) {
    json_t *schemes = json_object_get(run, "schemes");
    bool headed = false;
    for (int level = 0; level <= COMPARE_HIGHEST_LEVEL; level++) {
        for (void *at = json_object_iter(schemes); at != NULL;
             at = json_object_iter_next(schemes, at)) {
            const json_t *scheme = json_object_iter_value(at);
            if (compare_figure(scheme, "level") != level ||
                compare_text_is(scheme, "kind", "signature") != signs) {
                continue;
            }
            if (!headed) {
                (void)fprintf(stream, "\n%-*s LEVEL    KEY %s STANDING\n", NAME_WIDTH,
                              signs ? "SIGNATURES" : "KEY ENCAPSULATION",
                              signs ? "    SIG   KEYGEN     SIGN   VERIFY    BLOCK "
                                    : "     CT   KEYGEN    ENCAP    DECAP");
                headed = true;
            }
            print_scheme(stream, json_object_iter_key(at), scheme, signs);
        }
    }
    if (headed && signs) {
        (void)fputs("KEY and SIG are bytes. BLOCK is the validation of 1,000 ledger transactions;\n"
                    "* marks one scaled up from a smaller block or from verification alone.\n",
                    stream);
    }
}

static void print_cluster(FILE *stream, const json_t *run) {
    static const char *const sizes[] = {"transaction_bytes", "upload_bytes", "download_bytes",
                                        "peer_bytes"};
    json_t *schemes = json_object_get(run, "schemes");
    (void)fprintf(stream, "\n%-*s A SECOND  LATENCY    SIZE      UP    DOWN   PEERS STANDING\n",
                  NAME_WIDTH, "ON LEDGER NODES");
    for (void *at = json_object_iter(schemes); at != NULL;
         at = json_object_iter_next(schemes, at)) {
        const json_t *scheme = json_object_iter_value(at);
        const json_t *figures = json_object_get(scheme, "cluster");
        print_name(stream, json_object_iter_key(at));
        (void)fprintf(stream, " %8s %8s",
                      compare_count(compare_figure(figures, "transactions_per_second")).text,
                      format_time(compare_figure(figures, "latency_p50_ns")).text);
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            (void)fprintf(stream, " %7s", compare_count(compare_figure(figures, sizes[i])).text);
        }
        print_standing(stream, scheme);
    }
    (void)fputs("Transactions committed a second, and the median time from sending one until all\n"
                "nodes have it. The rest are bytes for each: in a block, from the nodes to etcd,\n"
                "from etcd to the nodes, and among etcd's members.\n",
                stream);
}

void compare_print_run(FILE *stream, const json_t *run) {
    print_conditions(stream, run);
    if (compare_is_of_cluster(run)) {
        print_cluster(stream, run);
    } else {
        print_table(stream, run, true);
        print_table(stream, run, false);
    }
    (void)fputc('\n', stream);
}

/* Advice names only schemes that this build knows, so it needs no escaping. */
static void print_items(FILE *stream, const char *heading, const json_t *sentences, int indent) {
    for (size_t i = 0; i < json_array_size(sentences); i++) {
        (void)fputs(i == 0 ? heading : "", stream);
        compare_print_item(stream, json_string_value(json_array_get(sentences, i)), indent);
    }
}

void compare_print_advice(FILE *stream, const json_t *advice, const json_t *run,
                          const compare_question *question) {
    (void)fputs("Recommended from ", stream);
    app_print_escaped(stream, compare_text(run, "label"));
    (void)fprintf(stream, ", for level %d or more and a link of %d Mbit/s:\n", question->level,
                  question->megabits_per_second);
    for (size_t i = 0; i < json_array_size(advice); i++) {
        const json_t *pick = json_array_get(advice, i);
        const bool found = json_is_string(json_object_get(pick, "scheme"));
        (void)fprintf(stream, "%s%-10s %s", question->use != NULL ? "\n" : "  ",
                      compare_text(pick, "use"), found ? compare_text(pick, "scheme") : "none");
        if (found) {
            (void)fprintf(stream, " (%s)\n%*s%s\n", compare_text(pick, "standing"),
                          question->use != NULL ? 11 : 13, "", compare_text(pick, "figures"));
        } else {
            (void)fprintf(stream, " (no %s here fits)\n",
                          compare_text_is(pick, "kind", "kem") ? "KEM" : "signature scheme");
        }
        print_items(stream, "", json_object_get(pick, "cautions"), question->use != NULL ? 11 : 13);
        if (question->use != NULL) {
            print_items(stream, "Why:\n", json_object_get(pick, "reasons"), 2);
            print_items(stream, "The trade-off:\n", json_object_get(pick, "trade_offs"), 2);
        }
    }
    if (question->use == NULL) {
        (void)fputs(
            "Levels 1, 3 and 5 are as hard to break as AES-128, -192 and -256; 2 is as SHA-256.\n"
            "The page, or --for USE, gives the reasons and the trade-offs.\n",
            stream);
    }
}
