/* wattle-handshake, which `wattle bench handshake` runs. It is apart from wattle-bench, which must
 * not link libcrypto. */
#include "kit/command.h"
#include "kit/report.h"
#include "kit/rows.h"
#include "measure/handshake/measures.h"

#include <libgen.h>
#include <limits.h>
#include <openssl/provider.h>
#include <openssl/ssl.h>
#include <stdlib.h>
#include <unistd.h>
#include <wattle.h>

enum { MODULE, ROUNDS, QUICK, JSON, OPTION_COUNT };

static const app_option options[OPTION_COUNT] = {
    [MODULE] = {"module", 0, "FILE", "the provider, instead of the one that came with this"},
    [ROUNDS] = {"rounds", 0, "COUNT", "how often each row takes its turn (default 60)"},
    [QUICK] = {"quick", 0, NULL, "5 rounds"},
    [JSON] = {"json", 0, NULL, "print JSON"},
};

enum { USUAL_ROUNDS = 60, QUICK_ROUNDS = 5 };

typedef struct app_session {
    const app_arguments *given;
    libraries libraries;
    OSSL_PROVIDER *providers[3];
} session;

/* MODULE_PLACES lists paths from this program's folder: as built, and as installed. */
static bool find_module(char path[PATH_MAX], const char *named) {
    static const char *const places[] = {MODULE_PLACES};
    if (named != NULL) {
        return realpath(named, path) != NULL || app_fail("%s: there is no such module", named);
    }
    char program[PATH_MAX];
    const char *folder = realpath("/proc/self/exe", program) != NULL ? dirname(program) : NULL;
    for (size_t i = 0; folder != NULL && i < sizeof places / sizeof *places; i++) {
        if (snprintf(path, PATH_MAX, "%s/%s", folder, places[i]) < PATH_MAX &&
            access(path, R_OK) == 0) {
            return true;
        }
    }
    return app_fail("cannot find the OpenSSL provider; name its wattle.so with --module");
}

static bool load(session *s) {
    char module[PATH_MAX];
    libraries *l = &s->libraries;
    if (!find_module(module, s->given->value[MODULE])) {
        return false;
    }
    /* The user's openssl.cnf could bring the provider into the stock rows. */
    OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    *l = (libraries){.stock = OSSL_LIB_CTX_new(),
                     .wattle = OSSL_LIB_CTX_new(),
                     .is_recent = OPENSSL_version_major() > 3 || OPENSSL_version_minor() >= 5};
    return (l->stock != NULL && l->wattle != NULL &&
            (s->providers[0] = OSSL_PROVIDER_load(l->stock, "default")) != NULL &&
            (s->providers[1] = OSSL_PROVIDER_load(l->wattle, "default")) != NULL &&
            (s->providers[2] = OSSL_PROVIDER_load(l->wattle, module)) != NULL &&
            EVP_set_default_properties(l->wattle, "?provider=wattle") == 1) ||
           openssl_failed("load the provider");
}

static bool print_table(const char *title, const json_t *rows, const row_column *columns) {
    row_writer table = {.style = ROWS_TABLE, .columns = columns};
    bool ok = true;
    printf("\n%s\n", title);
    for (size_t i = 0; ok && i < json_array_size(rows); i++) {
        ok = rows_add(&table, json_incref(json_array_get(rows, i)));
    }
    rows_end(&table);
    return ok;
}

static bool print_tables(const json_t *handshakes, const json_t *calls, bool is_recent) {
    static const row_column handshake_columns[] = {
        {"group", -14},   {"certificate", -11}, {"provider", -8},    {"client_us", 9},
        {"server_us", 9}, {"client_gain", 11},  {"server_gain", 11}, {"server_over_classical", 21},
        {NULL, 0}};
    static const row_column call_columns[] = {
        {"scheme", -10},  {"operation", -9},      {"library_us", 10},        {"evp_us", 8},
        {"evp_ratio", 9}, {"new_context_us", 14}, {"new_context_ratio", 17}, {NULL, 0}};
    printf("%s; microseconds of processor time\n", OpenSSL_version(OPENSSL_VERSION));
    if (!is_recent) {
        printf("Before 3.5, OpenSSL has no ML-KEM to compare with, and no ML-DSA certificates.\n");
    }
    return print_table("A full TLS 1.3 handshake:", handshakes, handshake_columns) &&
           print_table("One operation with a key that is used again:", calls, call_columns);
}

static bool act(session *s) {
    uint64_t rounds = s->given->value[QUICK] != NULL ? QUICK_ROUNDS : USUAL_ROUNDS;
    if (!app_given_number(&rounds, s->given, ROUNDS, 1, MOST_ROUNDS) || !load(s)) {
        return false;
    }
    json_t *handshakes = measure_handshakes(&s->libraries, rounds);
    json_t *calls = handshakes != NULL ? measure_calls(&s->libraries, rounds) : NULL;
    const bool ok =
        calls != NULL &&
        (s->given->value[JSON] != NULL
             ? print_json(json_pack("{s:i, s:s, s:s, s:O, s:O}", "format", 1, "wattle",
                                    WATTLE_VERSION, "openssl", OpenSSL_version(OPENSSL_VERSION),
                                    "handshakes", handshakes, "calls", calls))
             : print_tables(handshakes, calls, s->libraries.is_recent));
    json_decref(handshakes);
    json_decref(calls);
    return ok;
}

static const app_command command = {
    .name = "bench handshake",
    .usage = "[--quick] [--json]",
    .help = "Times full TLS 1.3 handshakes in memory, with OpenSSL as it comes and with Wattle's\n"
            "provider, in turns. A gain is the stock time over the provider's. It also times\n"
            "single operations through EVP beside the same calls on the library.\n",
    .takes_all = true,
    .action = act,
};

static int serve(const app_arguments *given) {
    session s = {.given = given};
    const bool ok = given->command->action(&s);
    for (size_t i = sizeof s.providers / sizeof(OSSL_PROVIDER *); i-- > 0;) {
        if (s.providers[i] != NULL) {
            OSSL_PROVIDER_unload(s.providers[i]);
        }
    }
    OSSL_LIB_CTX_free(s.libraries.wattle);
    OSSL_LIB_CTX_free(s.libraries.stock);
    return app_exit_status(ok);
}

int main(int argc, char **argv) {
    static const app_program program = {
        .only = &command, .options = options, .option_count = OPTION_COUNT, .run = serve};
    return app_main(&program, argc, argv);
}
