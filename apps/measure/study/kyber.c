/* The Kyber designers' four test programs, for the three sets and their 90s forms. */
#include "kit/names.h"
#include "kit/report.h"
#include "measure/study/kyber_trials.h"
#include "measure/study/study.h"

#include <string.h>

enum { SETS = 6 };

static const char *const schemes[SETS + 1] = {"Kyber512",     "Kyber768",     "Kyber1024",
                                              "Kyber512-90s", "Kyber768-90s", "Kyber1024-90s"};

/* The SHA-256 of each set's file of vectors, from the designers' SHA256SUMS. */
static const char *const published_digests[SETS] = {
    "6730bb552c22d9d2176ffb5568e48eb30952cf1f065073ec5f9724f6a3c6ea85",
    "667c8ca2ca93729c0df6ff24588460bad1bbdbfb64ece0fe8563852a7ff348c6",
    "ff1a854b9b6761a70c65ccae85246fe0596a949e72eae0866a8a2a2d4ea54b10",
    "2ea81fa2d7e3c1970409b9d77d6c5137aeb4573e856ca79eab4393b70352e85b",
    "a1b8fe37e3fc58a8511c63a7187d3626a1a98c5d3bb67000fe9a02be7199d952",
    "f547f5361f933e6489d2385524ffd36893063c6b9cc3f921514b4ebb9daefdaa"};

/* Each row of their speed test, and Wattle's kernel or operation that does the same work. */
static const char *const speed_rows[][2] = {
    {"gen_a", "matrix expansion"},
    {"poly_getnoise_eta1", "noise from a seed, eta1"},
    {"poly_getnoise_eta2", "noise from a seed, eta2"},
    {"NTT", "NTT"},
    {"INVNTT", "inverse NTT"},
    {"polyvec_basemul_acc_montgomery", "matrix row times vector"},
    {"poly_tomsg", "compress to a message"},
    {"poly_frommsg", "decompress a message"},
    {"poly_compress", "compress v"},
    {"poly_decompress", "decompress v"},
    {"polyvec_compress", "compress u"},
    {"polyvec_decompress", "decompress u"},
    {"indcpa_keypair", "K-PKE key generation"},
    {"indcpa_enc", "K-PKE encryption"},
    {"indcpa_dec", "K-PKE decryption"},
    {"kyber_keypair", "keygen"},
    {"kyber_encaps", "encap"},
    {"kyber_decaps", "decap"},
    {"kex_uake_initA", "uake-begin"},
    {"kex_uake_sharedB", "uake-respond"},
    {"kex_uake_sharedA", "uake-finish"},
    {"kex_ake_initA", "ake-begin"},
    {"kex_ake_sharedB", "ake-respond"},
    {"kex_ake_sharedA", "ake-finish"}};

/* A trial that goes wrong ends the study, so each count is of trials that passed. */
static bool add_trials(study_report *report, const wattle_scheme ids[SETS]) {
    static const study_column columns[] = {
        {"scheme", "Scheme", UNIT_TEXT, NULL},
        {"round_trips", "Round trips, agreed", UNIT_COUNT, NULL},
        {"wrong_keys", "Wrong keys, differed", UNIT_COUNT, NULL},
        {"altered_ciphertexts", "Altered ciphertexts, differed", UNIT_COUNT, NULL},
        {"uake", "UAKE, agreed", UNIT_COUNT, NULL},
        {"ake", "AKE, agreed", UNIT_COUNT, NULL},
        {0}};
    const size_t wanted = report->quick ? 100 : 1000;
    report_table(report, "trials", "test_kyber and test_kex: trials", columns);
    for (size_t set = 0; set < SETS; set++) {
        study_progress(schemes[set], "trials");
        report_row(report, schemes[set]);
        for (kyber_trial trial = 0; trial < KYBER_TRIALS; trial++) {
            size_t passed = 0;
            while (passed < wanted && kyber_run_trial(ids[set], trial, passed)) {
                passed++;
            }
            if (passed < wanted) {
                return false;
            }
            report_figure(report, (double)passed);
        }
    }
    return true;
}

static void add_sizes(study_report *report, const wattle_scheme ids[SETS]) {
    static const study_column columns[] = {{"scheme", "Scheme", UNIT_TEXT, NULL},
                                           {"secret_key", "Secret key", UNIT_BYTES, NULL},
                                           {"public_key", "Public key", UNIT_BYTES, NULL},
                                           {"ciphertext", "Ciphertext", UNIT_BYTES, NULL},
                                           {"uake_request", "UAKE, request", UNIT_BYTES, NULL},
                                           {"uake_reply", "UAKE, reply", UNIT_BYTES, NULL},
                                           {"ake_request", "AKE, request", UNIT_BYTES, NULL},
                                           {"ake_reply", "AKE, reply", UNIT_BYTES, NULL},
                                           {0}};
    report_table(report, "sizes", "test_kyber and test_kex: sizes in bytes", columns);
    for (size_t set = 0; set < SETS; set++) {
        const wattle_scheme_info info = app_describe(ids[set]);
        report_row(report, schemes[set]);
        report_figure(report, (double)info.secret_key_size);
        report_figure(report, (double)info.public_key_size);
        report_figure(report, (double)info.ciphertext_size);
        for (wattle_protocol protocol = WATTLE_UAKE; protocol <= WATTLE_AKE; protocol++) {
            report_figure(report, (double)wattle_exchange_request_size(ids[set], protocol));
            report_figure(report, (double)wattle_exchange_reply_size(ids[set], protocol));
        }
    }
}

static void add_hex(study_report *report, const uint8_t *bytes, size_t len) {
    char text[2 * KYBER_MOST_SECRET + 1];
    kyber_hex(text, bytes, len);
    report_text(report, text);
}

static void add_record(study_report *report, const kyber_record *r, wattle_scheme scheme) {
    static const study_column columns[] = {
        {"field", "Field", UNIT_TEXT, NULL}, {"hex", "Hex", UNIT_TEXT, NULL}, {0}};
    const wattle_scheme_info info = app_describe(scheme);
    const struct {
        const char *label;
        const uint8_t *bytes;
        size_t len;
    } fields[] = {{"d", r->coins[0], KYBER_SEED},
                  {"z", r->coins[1], KYBER_SEED},
                  {"Public key", r->public_key, info.public_key_size},
                  {"Secret key", r->secret_key, info.secret_key_size},
                  {"m", r->coins[2], KYBER_SEED},
                  {"Ciphertext", r->ciphertext, info.ciphertext_size},
                  {"Shared secret", r->sent, KYBER_SEED}};
    report_table(report, "first_vector", "test_vectors: the first record of Kyber512", columns);
    for (size_t i = 0; i < STUDY_COUNT(fields); i++) {
        report_row(report, fields[i].label);
        add_hex(report, fields[i].bytes, fields[i].len);
    }
}

static bool add_vectors(study_report *report, const wattle_scheme ids[SETS]) {
    static const study_column columns[] = {
        {"scheme", "Scheme", UNIT_TEXT, NULL},
        {"first_secret", "The first shared secret", UNIT_TEXT, NULL},
        {"sha256", "SHA-256 of all 10,000 records, which is the published one", UNIT_TEXT, NULL},
        {0}};
    kyber_record firsts[SETS];
    report_table(report, "vectors", "test_vectors", columns);
    for (size_t set = 0; set < SETS; set++) {
        uint8_t digest[32];
        char hex[2 * sizeof digest + 1];
        study_progress(schemes[set], "vectors");
        if (!kyber_make_vectors(&firsts[set], digest, NULL, ids[set])) {
            return false;
        }
        kyber_hex(hex, digest, sizeof digest);
        if (strcmp(hex, published_digests[set]) != 0) {
            return app_fail("%s: the vectors have the SHA-256 %s, and the designers' have %s",
                            schemes[set], hex, published_digests[set]);
        }
        report_row(report, schemes[set]);
        add_hex(report, firsts[set].sent, KYBER_SEED);
        report_text(report, hex);
    }
    add_record(report, &firsts[0], ids[0]);
    return true;
}

/* `path` is where a saved run has these figures, and so the published ones. */
static void add_speed(study_report *report, const json_t *run, const char *path, bool is_vector) {
    const bool in_cycles = compare_figure(run, schemes[0], "times", "keygen", "cycles") > 0;
    const study_unit unit = in_cycles ? UNIT_CYCLES : UNIT_NS;
    const char *chart = is_vector ? "Kyber512, vector" : "Kyber512, portable";
    study_column columns[SETS + 3] = {
        {"row", "Their row", UNIT_TEXT, NULL},
        {"published", "Kyber512, published", UNIT_CYCLES, in_cycles ? chart : NULL}};
    for (size_t set = 0; set < SETS; set++) {
        columns[2 + set] =
            (study_column){schemes[set], schemes[set], unit, set == 0 ? chart : NULL};
    }
    char title[64];
    (void)snprintf(title, sizeof title, "test_speed: %s on the %s back end",
                   in_cycles ? "cycles" : "times", wattle_backend_name(wattle_backend_current()));
    report_table(report, is_vector ? "speed_vector" : "speed_portable", title, columns);
    for (size_t i = 0; i < STUDY_COUNT(speed_rows); i++) {
        const char *ours = speed_rows[i][1];
        report_row(report, speed_rows[i][0]);
        report_figure(report, study_published(schemes[0], path, ours, "cycles"));
        for (size_t set = 0; set < SETS; set++) {
            report_figure(report, compare_figure(run, schemes[set], "times", ours,
                                                 in_cycles ? "cycles" : "ns"));
        }
    }
}

static bool measure_speed(study_report *report, wattle_backend backend) {
    study_request asked = {.schemes = schemes, .parts = true};
    for (bench_operation operation = 0; operation < BENCH_OPERATION_COUNT; operation++) {
        asked.operations |= (uint32_t)(operation <= BENCH_DECAP || bench_is_exchange(operation))
                            << operation;
    }
    json_t *run = app_check(wattle_backend_select(backend)) ? study_measure(report, &asked) : NULL;
    const bool is_vector = backend != WATTLE_BACKEND_PORTABLE;
    add_speed(report, run, is_vector ? "times" : "portable", is_vector);
    json_decref(run);
    return run != NULL;
}

static bool run(study_report *report) {
    const wattle_backend widest = wattle_backend_current();
    wattle_scheme ids[SETS];
    for (size_t set = 0; set < SETS; set++) {
        if (!app_find_scheme(&ids[set], schemes[set])) {
            return false;
        }
    }
    add_sizes(report, ids);
    report_difference(report,
                      "The designers' figures are from another processor, for their "
                      "reference code and their AVX2 code. Wattle carries three rows of each.");
    report_difference(report, "Wattle's cycles are those of the time-stamp counter, which ticks at "
                              "a fixed rate and not at the core's. Only x86-64 has them.");
    report_difference(report,
                      "Wattle's K-PKE key generation also hashes the public key, and its "
                      "noise rows run one sponge alone, which a whole operation never does.");
    report_difference(report, "Wattle's operations check their inputs, wipe their secrets and ask "
                              "the system for randomness.");
    report_difference(report,
                      "The designers try each key exchange once, and alter a random byte of "
                      "a ciphertext. Wattle repeats both, and steps through the bytes.");
    if (widest == WATTLE_BACKEND_PORTABLE) {
        report_difference(report, "This run has no vector back end, so it has no table for one.");
    }
    return add_trials(report, ids) && add_vectors(report, ids) &&
           measure_speed(report, WATTLE_BACKEND_PORTABLE) &&
           (widest == WATTLE_BACKEND_PORTABLE || measure_speed(report, widest));
}

bool study_print_kyber_vectors(const char *scheme) {
    wattle_scheme id = 0;
    kyber_record first;
    uint8_t digest[32];
    if (!app_find_scheme(&id, scheme)) {
        return false;
    }
    for (size_t set = 0; set < SETS; set++) {
        if (strcmp(app_describe(id).name, schemes[set]) == 0) {
            return kyber_make_vectors(&first, digest, stdout, id);
        }
    }
    return app_fail("%s is no set of Kyber; --vectors takes Kyber512, Kyber768 or Kyber1024, or "
                    "one of those with -90s",
                    scheme);
}

const study study_kyber = {"kyber", "The Kyber designers' four test programs",
                           "the designers' round-3 code, on an i7-14700K", run};
