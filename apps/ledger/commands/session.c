#include "ledger/commands/session.h"

#include "kit/report.h"

#include <wattle/threads.h>

const app_option ledger_options[ARG_COUNT] = {
    [ARG_KEY] = {"key", 'k', "KEY", "the account's private key"},
    [ARG_NEW_KEY] = {"new-key", 0, "KEY", "the private key that it moves to"},
    [ARG_TO] = {"to", 0, "WHO", "the recipient: an address, or a key's file"},
    [ARG_AMOUNT] = {"amount", 0, "N", "a whole number"},
    [ARG_CSV] = {"csv", 0, "FILE", "rows of an account and an amount"},
    [ARG_TO_COLUMN] = {"to-column", 0, "TITLE", "the CSV file's column of accounts"},
    [ARG_AMOUNT_COLUMN] = {"amount-column", 0, "TITLE", "its column of amounts"},
    [ARG_AS_WRITTEN] = {"as-written", 0, NULL, "its commas and quotes split the cells rightly"},
    [ARG_ENCODING] = {"encoding", 0, "NAME", "its encoding, if it has no byte-order mark"},
    [ARG_FROM] = {"from", 0, "WHO", "the account, if the key has several"},
    [ARG_DRY_RUN] = {"dry-run", 0, NULL, "check and show the payments, and make none"},
    [ARG_WAIT] = {"wait", 0, "SECONDS", "wait up to this long for a block to hold it"},
    [ARG_SCHEMES] = {"scheme", 's', "SCHEME", "a set, or a family's common sets; repeatable"},
    [ARG_RAW_SCHEME] = {"scheme", 's', "SCHEME", "the scheme of a raw key"},
    [ARG_LAYOUT] = {"layout", 0, "LAYOUT", "compact or full-keys"},
    [ARG_ACCOUNT] = {"account", 0, "WHO", "only those from or to this account"},
    [ARG_BLOCK] = {"block", 0, "HEIGHT", "only those in this block"},
    [ARG_PENDING] = {"pending", 0, NULL, "only those that wait for a block"},
    [ARG_OUTPUT] = {"output", 'o', "FILE", "where the blocks go"},
    [ARG_FIRST] = {"first", 0, "HEIGHT", "begin with this block"},
    [ARG_LAST] = {"last", 0, "HEIGHT", "end with this block"},
    [ARG_TRANSACTIONS] = {"transactions", 0, "N", "at most this many in the block"},
    [ARG_THREADS] = {"threads", 0, "N", "validate on this many threads"},
    [ARG_ALLOW_BROKEN] = {"allow-broken", 0, NULL, "use a scheme that is known to be broken"},
    [ARG_ALLOW_REPEATS] = {"allow-repeats", 0, NULL, "only warn of a leaf that signed twice"},
    [ARG_JSON] = {"json", 0, NULL, "print JSON"},
    [ARG_FORCE] = {"force", 0, NULL, "replace a file that is no earlier export"},
    [ARG_PASSPHRASE_FILE] = {"passphrase-file", 0, "FILE", "the passphrase is its first line"},
    [ARG_PASSPHRASE_ENV] = {"passphrase-env", 0, "NAME", "... or in this environment variable"},
    [ARG_PASSPHRASE_FD] = {"passphrase-fd", 0, "N", "... or a line from this descriptor"},
    [ARG_NEW_PASSPHRASE_FILE] = {"new-passphrase-file", 0, "FILE",
                                 "the new key's passphrase is its first line"},
    [ARG_NEW_PASSPHRASE_ENV] = {"new-passphrase-env", 0, "NAME",
                                "... or in this environment variable"},
    [ARG_NEW_PASSPHRASE_FD] = {"new-passphrase-fd", 0, "N", "... or a line from this descriptor"},
};

int session_run(const app_arguments *given) {
    session asked = {.given = given,
                     .value = given->value,
                     .arguments = given->arguments,
                     .argument_count = given->argument_count,
                     .json = given->value[ARG_JSON] != NULL};
    uint64_t threads = 0;
    if (!app_given_number(&threads, given, ARG_THREADS, 1, WATTLE_MAX_THREADS)) {
        return APP_EXIT_ERROR;
    }
    asked.threads = (unsigned)threads;
    const bool ok = given->command->action(&asked);
    store_close(&asked.store);
    return asked.refused ? APP_EXIT_INVALID : app_exit_status(ok);
}

bool session_read_sheet(const session *asked, sheet_options options) {
    if (asked->value[ARG_CSV] == NULL) {
        const app_option *idle = app_first_given(asked->given, OPTIONS(SHEET_OPTIONS));
        return idle == NULL || app_fail("--%s goes with --csv", idle->name);
    }
    options.to_column = asked->value[ARG_TO_COLUMN];
    options.amount_column = asked->value[ARG_AMOUNT_COLUMN];
    options.as_written = asked->value[ARG_AS_WRITTEN] != NULL;
    options.encoding = asked->value[ARG_ENCODING];
    return sheet_read(asked->value[ARG_CSV], &options);
}

bool session_range(uint64_t *first, uint64_t *last, const session *asked) {
    *first = 0;
    *last = store_state(&asked->store)->head.height;
    return app_given_number(first, asked->given, ARG_FIRST, 0, *last) &&
           app_given_number(last, asked->given, ARG_LAST, *first, *last);
}

bool session_open(session *asked) {
    ledger_verdict verdict;
    return store_open(&asked->store, &verdict, asked->arguments[0]) &&
           session_accepts(asked, &verdict, asked->arguments[0]);
}

bool session_accepts(session *asked, const ledger_verdict *verdict, const char *name) {
    if (!ledger_is_valid(verdict)) {
        ledger_verdict_report(verdict, name);
        asked->refused = true;
    }
    return ledger_is_valid(verdict);
}
