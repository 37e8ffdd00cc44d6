/* wattle-ledger-node, which `wattle ledger node` runs. */
#include "common/arguments.h"
#include "common/backend.h"
#include "common/process.h"
#include "common/report.h"
#include "ledger/chain/workers.h"
#include "node/node.h"

enum {
    ETCD,
    LOG,
    ONCE,
    LEAVE,
    TRANSACTIONS,
    KEEP,
    POLL,
    THREADS,
    JSON,
    CACERT,
    CERT,
    KEY,
    TIMEOUT,
    OPTION_COUNT
};

enum { LEAST_KEPT_ENTRIES = 2, MOST_POLL_MS = 60 * 1000 };

static const app_option options[OPTION_COUNT] = {
    [ETCD] = APP_OPTION_ETCD,
    [LOG] = {"log", 0, "NAME", "the chain's name in etcd; the folder's own, or main"},
    [ONCE] = {"once", 0, NULL, "catch up, commit what is queued, and stop"},
    [LEAVE] = {"leave", 0, NULL, "make the folder an ordinary ledger again; needs no etcd"},
    [TRANSACTIONS] = {"transactions", 0, "N", "at most this many in a block; 1000"},
    [KEEP] = {"keep", 0, "N", "remove from etcd the blocks before its last N entries"},
    [POLL] = {"poll", 0, "MILLISECONDS", "how often an idle node looks for work; 50"},
    [THREADS] = {"threads", 0, "N", "validate on this many threads"},
    [JSON] = {"json", 0, NULL, "print a line of JSON for each event"},
    [CACERT] = APP_OPTION_ETCD_CACERT,
    [CERT] = APP_OPTION_ETCD_CERT,
    [KEY] = APP_OPTION_ETCD_KEY,
    [TIMEOUT] = APP_OPTION_ETCD_TIMEOUT,
};

static const char usage[] = "usage: wattle ledger node DIR --etcd URL,... [--log NAME] [--once]";

static void print_help(void) {
    printf("%s\n\n"
           "Keeps the ledger in DIR in step with other nodes, until SIGINT or SIGTERM. etcd\n"
           "orders the blocks, and each node validates them. The node proposes whatever 'send'\n"
           "and 'rekey' queue in DIR; 'seal' and 'import' no longer add blocks there. The first\n"
           "node puts its ledger into etcd, and a DIR that has none gets it from there.\n\n"
           "A transaction is acknowledged when 'send --wait' ends with status 0: a quorum of\n"
           "etcd has its block on disk, and so has DIR. The chain survives crashes, but not a\n"
           "dishonest etcd. Send from each account through one node at a time.\n\n"
           "Examples:\n"
           "  export WATTLE_ETCD=http://127.0.0.1:2379\n"
           "  wattle ledger init chain alice.pub=1000\n"
           "  wattle ledger node chain &\n"
           "  wattle ledger send chain -k alice.key --to bob.pub --amount 250 --wait 30\n"
           "  wattle ledger node copy --once\n"
           "  wattle ledger balances copy\n\nOptions:\n",
           usage);
    app_print_options(options, OPTION_COUNT);
}

/* APP_END, APP_HELP or APP_BAD_ARGUMENT. */
static int parse(const char *values[OPTION_COUNT], const char **folder, char *const *words) {
    app_arguments arguments = {.command = "wattle ledger node",
                               .options = options,
                               .option_count = OPTION_COUNT,
                               .next = words};
    for (;;) {
        const char *value = NULL;
        const int found = app_next_argument(&arguments, &value);
        if (found == APP_OPERAND && *folder == NULL) {
            *folder = value;
        } else if (found == APP_OPERAND) {
            app_error("one argument too many: %s; %s", value, usage);
            return APP_BAD_ARGUMENT;
        } else if (found < 0) {
            return found;
        } else if (values[found] != NULL && options[found].value != NULL) {
            app_error("--%s is given twice", options[found].name);
            return APP_BAD_ARGUMENT;
        } else {
            values[found] = value;
        }
    }
}

static bool take_number(uint64_t *number, const char *option, const char *text, uint64_t least,
                        uint64_t most) {
    return text == NULL || app_parse_number(number, option, text, least, most);
}

static bool settle(node_settings *settings, const char *const values[OPTION_COUNT]) {
    uint64_t threads = 0;
    settings->log = values[LOG];
    settings->once = values[ONCE] != NULL;
    settings->json = values[JSON] != NULL;
    settings->etcd = (etcd_options){.endpoints = values[ETCD],
                                    .cacert = values[CACERT],
                                    .cert = values[CERT],
                                    .key = values[KEY],
                                    .timeout = values[TIMEOUT]};
    const bool ok =
        (settings->folder != NULL || app_fail("missing DIR; %s", usage)) &&
        (values[LOG] == NULL || log_name_is_valid(values[LOG]) ||
         app_fail("--log takes 1 to %d letters, digits, '.', '_' and '-'", LOG_MOST_NAME_BYTES)) &&
        take_number(&settings->most_transactions, "--transactions", values[TRANSACTIONS], 1,
                    LEDGER_MOST_TRANSACTIONS) &&
        take_number(&settings->kept_entries, "--keep", values[KEEP], LEAST_KEPT_ENTRIES,
                    UINT32_MAX) &&
        take_number(&settings->poll_ms, "--poll", values[POLL], 1, MOST_POLL_MS) &&
        take_number(&threads, "--threads", values[THREADS], 1, LEDGER_MOST_THREADS);
    settings->threads = (unsigned)threads;
    return ok;
}

static void note_signal(int number) {
    (void)number;
    node_stopping = 1;
}

/* A second signal of a kind ends the node at once, which is as safe as a crash. */
static void catch_signals(void) {
    const struct sigaction action = {.sa_handler = note_signal,
                                     .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    (void)sigaction(SIGINT, &action, NULL);
    (void)sigaction(SIGTERM, &action, NULL);
}

int main(int argc, char **argv) {
    const char *values[OPTION_COUNT] = {0};
    node_settings settings = {.most_transactions = 1000, .poll_ms = 50};
    app_prepare_process();
    if (argc < 1 || !app_occupy_closed_streams()) {
        return APP_EXIT_ERROR;
    }
    const int end = parse(values, &settings.folder, argv + 1);
    if (end == APP_HELP) {
        print_help();
        return app_finish(APP_EXIT_OK);
    }
    catch_signals();
    node self = {.settings = &settings};
    const bool ok = end == APP_END && settle(&settings, values) && app_select_backend() &&
                    (values[LEAVE] != NULL ? node_leave(&self) : node_run(&self));
    node_close(&self);
    return app_finish(self.refused ? APP_EXIT_INVALID : app_exit_status(ok));
}
