/* wattle-ledger-node, which `wattle ledger node` runs. */
#include "kit/command.h"
#include "kit/report.h"
#include "ledger/node/node.h"

#include <wattle/threads.h>

enum {
    LOG,
    ONCE,
    ACCEPT,
    LEAVE,
    TRANSACTIONS,
    KEEP,
    POLL,
    THREADS,
    JSON,
    ETCD,
    CACERT,
    CERT,
    KEY,
    TIMEOUT,
    OPTION_COUNT
};

enum { LEAST_KEPT_ENTRIES = 2, MOST_POLL_MS = 60 * 1000 };

static const app_option options[OPTION_COUNT] = {
    [LOG] = {"log", 0, "NAME", "the name in etcd (default: DIR's own, or main)"},
    [ONCE] = {"once", 0, NULL, "catch up, commit what is queued, and stop"},
    [ACCEPT] = {"accept-history", 0, NULL, "after a restore: put back lost blocks, stop"},
    [LEAVE] = {"leave", 0, NULL, "make DIR an ordinary ledger; needs no etcd"},
    [TRANSACTIONS] = {"transactions", 0, "N", "at most this many in a block (default 1000)"},
    [KEEP] = {"keep", 0, "N", "keep in etcd only the last N entries' blocks"},
    [POLL] = {"poll", 0, "MILLISECONDS", "how often to look for work (default 50)"},
    [THREADS] = {"threads", 0, "N", "validate on this many threads"},
    [JSON] = {"json", 0, NULL, "print a line of JSON for each event"},
    [ETCD] = APP_OPTION_ETCD,
    [CACERT] = APP_OPTION_ETCD_CACERT,
    [CERT] = APP_OPTION_ETCD_CERT,
    [KEY] = APP_OPTION_ETCD_KEY,
    [TIMEOUT] = APP_OPTION_ETCD_TIMEOUT,
};

static const app_command command = {
    .name = "node",
    .usage = "DIR --etcd URL,... [--log NAME] [--once]",
    .help = "Keeps the ledger in DIR in step with other nodes, until SIGINT or SIGTERM. etcd\n"
            "orders the blocks, and each node validates them. The node proposes whatever\n"
            "'send' and 'rekey' queue in DIR; 'seal' and 'import' no longer add blocks there.\n"
            "The first node puts its ledger into etcd, and a DIR that has none gets it from\n"
            "there.\n\n"
            "A transaction is acknowledged when 'send --wait' ends with status 0: a quorum of\n"
            "etcd has its block on disk, and so has DIR. The chain survives crashes, but not\n"
            "a dishonest etcd. Send from each account through one node at a time.\n\n"
            "If etcd was restored, a node stops with status 2. Stop all nodes, run each once\n"
            "with --accept-history, and only then start them again.\n\n"
            "Examples:\n"
            "  export WATTLE_ETCD=http://127.0.0.1:2379\n"
            "  wattle ledger init chain alice.pub=1000\n"
            "  wattle ledger node chain &\n"
            "  wattle ledger send chain -k alice.key --to bob.pub --amount 250 --wait 30\n"
            "  wattle ledger node copy --once\n"
            "  wattle ledger balances copy\n",
    .takes_all = true,
    .arguments = {"DIR"},
};

static bool settle(node_settings *settings, const app_arguments *given) {
    const char *const *values = given->value;
    uint64_t threads = 0;
    *settings = (node_settings){.folder = given->arguments[0],
                                .log = values[LOG],
                                .once = values[ONCE] != NULL || values[ACCEPT] != NULL,
                                .accepts_history = values[ACCEPT] != NULL,
                                .json = values[JSON] != NULL,
                                .most_transactions = 1000,
                                .poll_ms = 50,
                                .etcd = {.endpoints = values[ETCD],
                                         .cacert = values[CACERT],
                                         .cert = values[CERT],
                                         .key = values[KEY],
                                         .timeout = values[TIMEOUT]}};
    const bool ok =
        (values[LOG] == NULL || log_name_is_valid(values[LOG]) ||
         app_fail("--log takes 1 to %d letters, digits, '.', '_' and '-'", LOG_MOST_NAME_BYTES)) &&
        (values[LEAVE] == NULL || values[ACCEPT] == NULL ||
         app_fail("--leave and --accept-history exclude each other")) &&
        app_given_number(&settings->most_transactions, given, TRANSACTIONS, 1,
                         LEDGER_MOST_TRANSACTIONS) &&
        app_given_number(&settings->kept_entries, given, KEEP, LEAST_KEPT_ENTRIES, UINT32_MAX) &&
        app_given_number(&settings->poll_ms, given, POLL, 1, MOST_POLL_MS) &&
        app_given_number(&threads, given, THREADS, 1, WATTLE_MAX_THREADS);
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

static int run(const app_arguments *given) {
    node_settings settings;
    node self = {.settings = &settings};
    catch_signals();
    const bool ok = settle(&settings, given) &&
                    (given->value[LEAVE] != NULL ? node_leave(&self) : node_run(&self));
    node_close(&self);
    return self.refused ? APP_EXIT_INVALID : app_exit_status(ok);
}

int main(int argc, char **argv) {
    static const app_program program = {.group = "ledger",
                                        .only = &command,
                                        .options = options,
                                        .option_count = OPTION_COUNT,
                                        .run = run};
    return app_main(&program, argc, argv);
}
