#include "ledger/commands/invocation.h"

#include "kit/backend.h"
#include "kit/names.h"
#include "kit/report.h"
#include "ledger/chain/workers.h"

static const app_option all_options[ARG_COUNT] = {
    [ARG_KEY] = {"key", 'k', "KEY", "the account's private key"},
    [ARG_NEW_KEY] = {"new-key", 0, "KEY", "the private key that it moves to"},
    [ARG_TO] = {"to", 0, "WHO", "the recipient: an address, or a key's file"},
    [ARG_AMOUNT] = {"amount", 0, "N", "a whole number"},
    [ARG_CSV] = {"csv", 0, "FILE", "rows of an account and an amount"},
    [ARG_FROM] = {"from", 0, "WHO", "the account, if the key has several"},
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
    [ARG_KEY_GENERATIONS] = {"key-generations", 0, "N", "at least this many key generations"},
    [ARG_TRANSACTIONS] = {"transactions", 0, "N", "at most this many in the block"},
    [ARG_VALIDATIONS] = {"validations", 0, "N", "this many validations, cold and cached each"},
    [ARG_SENDERS] = {"senders", 0, "N", "this many distinct senders"},
    [ARG_SECONDS] = {"seconds", 0, "SECONDS", "the limit for each scheme (default 60)"},
    [ARG_THREADS] = {"threads", 0, "N", "validate on this many threads"},
    [ARG_ALLOW_BROKEN] = {"allow-broken", 0, NULL, "use a scheme that is known to be broken"},
    [ARG_JSON] = {"json", 0, NULL, "print JSON"},
    [ARG_FORCE] = {"force", 0, NULL, "replace a key or a read-only file"},
    [ARG_PASSPHRASE_FILE] = {"passphrase-file", 0, "FILE", "the passphrase is its first line"},
    [ARG_PASSPHRASE_ENV] = {"passphrase-env", 0, "NAME", "... or in this environment variable"},
    [ARG_PASSPHRASE_FD] = {"passphrase-fd", 0, "N", "... or a line from this descriptor"},
    [ARG_NEW_PASSPHRASE_FILE] = {"new-passphrase-file", 0, "FILE",
                                 "the new key's passphrase is its first line"},
    [ARG_NEW_PASSPHRASE_ENV] = {"new-passphrase-env", 0, "NAME",
                                "... or in this environment variable"},
    [ARG_NEW_PASSPHRASE_FD] = {"new-passphrase-fd", 0, "N", "... or a line from this descriptor"},
};

static int run_parsed(const ledger_command *chosen, const app_arguments *given) {
    invocation asked = {.value = given->value,
                        .operands = given->operands,
                        .operand_count = given->operand_count,
                        .schemes = given->repeats,
                        .scheme_count = given->repeat_count,
                        .json = given->value[ARG_JSON] != NULL};
    uint64_t threads = 0;
    if (!app_select_backend() ||
        !invocation_number(&threads, &asked, ARG_THREADS, 1, LEDGER_MOST_THREADS)) {
        return APP_EXIT_ERROR;
    }
    asked.threads = (unsigned)threads;
    const bool ok = chosen->run(&asked);
    store_close(&asked.store);
    return asked.refused ? APP_EXIT_INVALID : app_exit_status(ok);
}

int invocation_run(const ledger_command *chosen, char *const *arguments) {
    const app_syntax syntax = {.group = "ledger",
                               .name = chosen->name,
                               .usage = chosen->usage,
                               .help = chosen->help,
                               .options = all_options,
                               .required = chosen->required,
                               .optional = chosen->optional,
                               .repeatable = WITH(ARG_SCHEMES),
                               .operands = {chosen->operands[0], chosen->operands[1]},
                               .more_operands = chosen->more_operands};
    app_arguments given;
    const bool ok =
        app_parse(&given, &syntax, arguments) && (given.helped || app_is_complete(&given, &syntax));
    const int status = ok && !given.helped ? run_parsed(chosen, &given) : app_exit_status(ok);
    app_arguments_free(&given);
    return status;
}

bool invocation_number(uint64_t *number, const invocation *asked, ledger_option option,
                       uint64_t least, uint64_t most) {
    return app_option_number(number, &all_options[option], asked->value[option], least, most);
}

bool invocation_range(uint64_t *first, uint64_t *last, const invocation *asked) {
    *first = 0;
    *last = store_state(&asked->store)->head.height;
    return invocation_number(first, asked, ARG_FIRST, 0, *last) &&
           invocation_number(last, asked, ARG_LAST, *first, *last);
}

bool invocation_open(invocation *asked) {
    ledger_verdict verdict;
    return store_open(&asked->store, &verdict, asked->operands[0]) &&
           invocation_accepts(asked, &verdict, asked->operands[0]);
}

bool invocation_accepts(invocation *asked, const ledger_verdict *verdict, const char *name) {
    if (!ledger_is_valid(verdict)) {
        ledger_verdict_report(verdict, name);
        asked->refused = true;
    }
    return ledger_is_valid(verdict);
}

void warn_of_broken_schemes(const ledger_rules *rules) {
    for (size_t i = 0; i < rules->scheme_count; i++) {
        const wattle_scheme_info info = app_describe(rules->schemes[i]);
        if (info.standing == WATTLE_BROKEN) {
            app_warn("the chain permits %s, which is broken: even a valid signature may be a "
                     "forgery",
                     info.name);
        }
    }
}
