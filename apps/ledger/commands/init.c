#include "kit/input.h"
#include "kit/names.h"
#include "kit/report.h"
#include "ledger/chain/genesis.h"
#include "ledger/commands/commands.h"
#include "ledger/commands/party.h"
#include "ledger/commands/status.h"
#include "ledger/sheet/amount.h"
#include "ledger/sheet/sheet.h"
#include "measure/bench/choice.h"
#include "wattle/request.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct starting {
    invocation *asked;
    ledger_rules rules;
    sheet balances;
    party_table holders;
    ledger_table openings; /* ledger_opening */
} starting;

static bool read_operand(sheet *balances, const char *operand) {
    const char *equals = strrchr(operand, '=');
    if (equals == NULL || equals == operand) {
        return app_fail("'%s' is no opening balance; write WHO=AMOUNT, as in alice.pub=1000",
                        operand);
    }
    uint64_t amount = 0;
    const char *fault = amount_parse(&amount, equals + 1);
    if (fault != NULL) {
        return app_fail("the amount '%s' %s", equals + 1, fault);
    }
    char *who = strndup(operand, (size_t)(equals - operand));
    const bool ok = who != NULL ? sheet_add(balances, who, amount, 0) : app_fail("out of memory");
    free(who);
    return ok;
}

static bool read_balances(starting *run) {
    const invocation *asked = run->asked;
    const char *csv = asked->value[ARG_CSV];
    bool ok = true;
    for (size_t i = 1; ok && i < asked->operand_count; i++) {
        ok = read_operand(&run->balances, asked->operands[i]);
    }
    return ok && (csv == NULL || sheet_read(&run->balances, csv, LEDGER_MOST_OPENING_ACCOUNTS)) &&
           (run->balances.items.count > 0 ||
            app_fail("a chain needs opening balances: WHO=AMOUNT, as in alice.pub=1000, or --csv"));
}

static bool permit(starting *run, wattle_scheme scheme) {
    request asking = {.info = app_describe(scheme)};
    asking.value[OPT_ALLOW_BROKEN] = run->asked->value[ARG_ALLOW_BROKEN];
    return request_permits_scheme(&asking) && ledger_rules_permit(&run->rules, scheme);
}

/* The list is fixed for good, so by default it is generous. */
static bool choose_schemes(starting *run) {
    const invocation *asked = run->asked;
    bench_choice choice = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < asked->scheme_count; i++) {
        ok = bench_choose_scheme(&choice, asked->schemes[i].value);
    }
    for (size_t i = 0; ok && i < choice.scheme_count; i++) {
        ok = permit(run, choice.schemes[i]);
    }
    bench_choice_free(&choice);
    for (size_t i = 0; ok && asked->scheme_count == 0 && wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme_info info = app_describe(wattle_scheme_at(i));
        if ((info.abilities & (WATTLE_CAN_SIGN | WATTLE_IS_UNCOMMON)) == WATTLE_CAN_SIGN &&
            (info.standing == WATTLE_STANDARD || info.standing == WATTLE_PRE_STANDARD)) {
            ok = permit(run, wattle_scheme_at(i));
        }
    }
    return ok;
}

static bool open_account(starting *run, const sheet_item *balance) {
    const char *csv = run->asked->value[ARG_CSV];
    const party *holder = party_table_get(&run->holders, balance->who, csv, balance->line);
    if (holder == NULL) {
        return false;
    }
    const wattle_scheme scheme = holder->identity.key.scheme;
    const bool ok =
        (scheme == 0 || (run->asked->scheme_count == 0
                             ? permit(run, scheme)
                             : is_permitted(&run->rules, &holder->identity, balance->who))) &&
        (ledger_table_find(&run->openings, &holder->address) == NULL ||
         app_fail("%s: this account has an opening balance already", balance->who));
    ledger_opening *opening = ok ? ledger_table_put(&run->openings, &holder->address) : NULL;
    if (opening != NULL) {
        opening->balance = balance->amount;
    } else if (balance->line != 0) {
        app_error("%s, line %zu: this account cannot be opened", input_name(csv), balance->line);
    }
    return opening != NULL;
}

static bool create(starting *run, const ledger_block *first) {
    ledger_store *store = &run->asked->store;
    const char *folder = run->asked->operands[0];
    bool existed = false;
    bool ok = store_create(store, &existed, folder, &run->rules, first) &&
              (!existed || app_fail("%s: a ledger is there already", folder));
    /* In this layout a payment to one of them will need its key. */
    const party *holders = run->holders.records.items;
    for (size_t i = 0; run->rules.layout == LEDGER_FULL_KEYS && i < run->holders.records.count;
         i++) {
        ok = ok && (holders[i].identity.key.scheme == 0 ||
                    store_remember_key(store, &holders[i].identity));
    }
    return ok && store_commit(store);
}

static bool run_init(invocation *asked) {
    starting run = {.asked = asked,
                    .rules = {.layout = LEDGER_COMPACT},
                    .holders = {.record_size = sizeof(party)},
                    .openings = {.record_size = sizeof(ledger_opening)}};
    const char *layout = asked->value[ARG_LAYOUT];
    bool ok = (layout == NULL || ledger_layout_find(&run.rules.layout, layout)) &&
              choose_schemes(&run) && read_balances(&run) &&
              (getentropy(&run.rules.salt, sizeof run.rules.salt) == 0 ||
               app_fail("the system gives no randomness: %s", strerror(errno)));
    for (size_t i = 0; ok && i < run.balances.items.count; i++) {
        ok = open_account(&run, (const sheet_item *)run.balances.items.items + i);
    }
    ledger_block first = {0};
    ledger_verdict verdict;
    ok = ok &&
         ledger_genesis_build(&first, &verdict, &run.rules, run.openings.records.items,
                              run.openings.records.count) &&
         (ledger_is_valid(&verdict) ||
          app_fail("%s: %s", ledger_reason_name(verdict.reason), verdict.detail)) &&
         create(&run, &first) && show_status(asked);
    ledger_block_free(&first);
    ledger_table_free(&run.openings);
    party_table_free(&run.holders);
    sheet_free(&run.balances);
    return ok;
}

const ledger_command init_command = {
    .name = "init",
    .summary = "start a chain with opening balances",
    .usage = "DIR [WHO=AMOUNT...] [--csv FILE] [-s SCHEME]...",
    .help = "Makes the folder and the first block, which fixes for good all the money, the\n"
            "layout and the schemes that accounts may use. Without -s those are the common\n"
            "standard and pre-standard sets of this build, and those of the keys named here.\n"
            "In the compact layout, the default, an account shows its key once; in full-keys\n"
            "each transaction carries both the sender's and the recipient's.\n\n"
            "Examples:\n"
            "  wattle ledger init chain alice.pub=1000 bob.pub=500\n"
            "  wattle ledger init chain --csv opening.csv -s ML-DSA -s Falcon-512\n",
    .optional = WITH(ARG_CSV) | WITH(ARG_SCHEMES) | WITH(ARG_LAYOUT) | WITH(ARG_ALLOW_BROKEN) |
                WITH(ARG_JSON),
    .operands = {"DIR"},
    .more_operands = SIZE_MAX,
    .run = run_init,
};
