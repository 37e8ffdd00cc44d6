#include "ledger/commands/invocation.h"

#include "common/arguments.h"
#include "common/backend.h"
#include "common/names.h"
#include "common/report.h"
#include "ledger/chain/workers.h"

#include <stdlib.h>

static const app_option all_options[ARG_COUNT] = {
    [ARG_KEY] = {"key", 'k', "KEY", "the account's private key"},
    [ARG_NEW_KEY] = {"new-key", 0, "KEY", "the private key that it moves to"},
    [ARG_TO] = {"to", 0, "WHO", "the recipient: an address, or a key's file"},
    [ARG_AMOUNT] = {"amount", 0, "N", "a whole number"},
    [ARG_CSV] = {"csv", 0, "FILE", "rows of an account and an amount"},
    [ARG_FROM] = {"from", 0, "WHO", "the account, if the key has several"},
    [ARG_WAIT] = {"wait", 0, "SECONDS", "wait this long at most for the commitment"},
    [ARG_SCHEMES] = {"scheme", 's', "SCHEME", "this scheme, or this family's common sets"},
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
    [ARG_SECONDS] = {"seconds", 0, "N", "about this long for each scheme at most"},
    [ARG_THREADS] = {"threads", 0, "N", "validate on this many threads"},
    [ARG_ALLOW_BROKEN] = {"allow-broken", 0, NULL, "use a scheme that is known to be broken"},
    [ARG_JSON] = {"json", 0, NULL, "print JSON"},
    [ARG_FORCE] = {"force", 0, NULL, "replace a key or a read-only file"},
    [ARG_PASSPHRASE_FILE] = {"passphrase-file", 0, "FILE", "the passphrase is its first line"},
    [ARG_PASSPHRASE_ENV] = {"passphrase-env", 0, "NAME", "... or in this environment variable"},
    [ARG_PASSPHRASE_FD] = {"passphrase-fd", 0, "N", "... or a line from this descriptor"},
    [ARG_NEW_PASSPHRASE_FILE] = {"new-passphrase-file", 0, "FILE", "likewise, for the new key"},
    [ARG_NEW_PASSPHRASE_ENV] = {"new-passphrase-env", 0, "NAME", "likewise"},
    [ARG_NEW_PASSPHRASE_FD] = {"new-passphrase-fd", 0, "N", "likewise"},
};

/* APP_END, APP_HELP or APP_BAD_ARGUMENT. */
static int parse(invocation *asked, app_arguments *arguments) {
    for (;;) {
        const char *value = NULL;
        const int found = app_next_argument(arguments, &value);
        if (found == APP_OPERAND) {
            asked->operands[asked->operand_count++] = value;
        } else if (found < 0) {
            return found;
        } else if (found == ARG_SCHEMES) {
            asked->schemes[asked->scheme_count++] = value;
        } else if (asked->value[found] != NULL && all_options[found].value != NULL) {
            app_error("--%s is given twice", all_options[found].name);
            return APP_BAD_ARGUMENT;
        } else {
            asked->value[found] = value;
        }
    }
}

static bool misused(const ledger_command *chosen, const char *problem, const char *subject) {
    return app_fail("%s%s; usage: wattle ledger %s %s", problem, subject, chosen->name,
                    chosen->usage);
}

static bool is_complete(const invocation *asked, const ledger_command *chosen) {
    size_t needed = 0;
    for (; needed < 2 && chosen->operands[needed] != NULL; needed++) {
        if (asked->operand_count <= needed) {
            return misused(chosen, "missing ", chosen->operands[needed]);
        }
    }
    if (asked->operand_count - needed > chosen->more_operands) {
        return misused(chosen,
                       "one argument too many: ", asked->operands[needed + chosen->more_operands]);
    }
    for (size_t i = 0; i < ARG_COUNT; i++) {
        if ((chosen->required & WITH(i)) && asked->value[i] == NULL) {
            const char letter[] = {all_options[i].letter, '\0'};
            return letter[0] != 0 ? misused(chosen, "missing -", letter)
                                  : misused(chosen, "missing --", all_options[i].name);
        }
    }
    return true;
}

static bool parse_and_run(invocation *asked, const ledger_command *chosen, char *const *words) {
    app_option options[ARG_COUNT];
    for (size_t i = 0; i < ARG_COUNT; i++) {
        options[i] =
            (chosen->required | chosen->optional) & WITH(i) ? all_options[i] : (app_option){0};
    }
    char name[64];
    (void)snprintf(name, sizeof name, "wattle ledger %s", chosen->name);
    app_arguments arguments = {
        .command = name, .options = options, .option_count = ARG_COUNT, .next = words};
    const int end = parse(asked, &arguments);
    if (end == APP_HELP) {
        printf("usage: %s %s\n\n%s\nOptions:\n", name, chosen->usage, chosen->help);
        app_print_options(options, ARG_COUNT);
        return true;
    }
    uint64_t threads = 0;
    if (end != APP_END || !is_complete(asked, chosen) || !app_select_backend() ||
        !invocation_number(&threads, asked, ARG_THREADS, 1, LEDGER_MOST_THREADS)) {
        return false;
    }
    asked->threads = (unsigned)threads;
    asked->json = asked->value[ARG_JSON] != NULL;
    return chosen->run(asked);
}

int invocation_run(const ledger_command *chosen, char *const *arguments) {
    size_t count = 1;
    while (arguments[count - 1] != NULL) {
        count++;
    }
    invocation asked = {.operands = calloc(count, sizeof *asked.operands),
                        .schemes = calloc(count, sizeof *asked.schemes)};
    const bool ok = asked.operands != NULL && asked.schemes != NULL
                        ? parse_and_run(&asked, chosen, arguments)
                        : app_fail("out of memory");
    store_close(&asked.store);
    free((void *)asked.operands);
    free((void *)asked.schemes);
    return asked.refused ? APP_EXIT_INVALID : app_exit_status(ok);
}

bool invocation_number(uint64_t *number, const invocation *asked, ledger_option option,
                       uint64_t least, uint64_t most) {
    char name[32];
    (void)snprintf(name, sizeof name, "--%s", all_options[option].name);
    return asked->value[option] == NULL ||
           app_parse_number(number, name, asked->value[option], least, most);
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
