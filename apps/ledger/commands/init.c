#include "keys/load.h"
#include "kit/input.h"
#include "kit/names.h"
#include "kit/report.h"
#include "ledger/chain/genesis.h"
#include "ledger/commands/commands.h"
#include "ledger/commands/who.h"
#include "ledger/sheet/amount.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct starting {
    session *asked;
    ledger_rules rules;
    ledger_table openings; /* ledger_opening */
    /* In full-keys a payment to a holder will need its key. Until there is a ledger, the keys wait
     * in this temporary database. */
    sql_database keys;
} starting;

static bool permit(starting *run, wattle_scheme scheme) {
    if (ledger_rules_place_of(&run->rules, scheme) != 0) {
        return true;
    }
    const wattle_scheme_info info = app_describe(scheme);
    return scheme_is_permitted(&info, run->asked->value[ARG_ALLOW_BROKEN] != NULL) &&
           ledger_rules_permit(&run->rules, scheme);
}

static bool is_common(const wattle_scheme_info *info) {
    return (info->abilities & WATTLE_IS_UNCOMMON) == 0;
}

/* A family's common sets, or else one set. */
static bool permit_named(starting *run, const char *name) {
    bool is_family = false;
    for (size_t i = 0; wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme_info info = app_describe(wattle_scheme_at(i));
        app_nearest nearest = {.typed = name};
        app_nearest_offer(&nearest, info.family);
        if (is_common(&info) && nearest.distance == 0) {
            is_family = true;
            if (!permit(run, wattle_scheme_at(i))) {
                return false;
            }
        }
    }
    wattle_scheme scheme = 0;
    return is_family || (app_find_scheme(&scheme, name) && permit(run, scheme));
}

/* The list is fixed for good, so by default it is generous. */
static bool choose_schemes(starting *run) {
    const app_arguments *given = run->asked->given;
    bool ok = true;
    for (size_t i = 0; ok && i < given->repeat_count; i++) {
        ok = permit_named(run, given->repeats[i].value);
    }
    for (size_t i = 0; ok && given->repeat_count == 0 && wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme_info info = app_describe(wattle_scheme_at(i));
        if (is_common(&info) && (info.abilities & WATTLE_CAN_SIGN) != 0 &&
            (info.standing == WATTLE_STANDARD || info.standing == WATTLE_PRE_STANDARD)) {
            ok = permit(run, wattle_scheme_at(i));
        }
    }
    return ok;
}

static bool keep_key(starting *run, const ledger_key *key) {
    sql_database *keys = &run->keys;
    return (keys->connection != NULL ||
            (sql_open(keys, "", "the keys' temporary file (TMPDIR says where)", true) &&
             sql_script(keys, "BEGIN; CREATE TABLE keys (scheme, bytes)"))) &&
           sql_run(keys, "INSERT INTO keys VALUES (?, ?)",
                   SQL_WITH(SQL_NUMBER(key->scheme), SQL_BYTES(key->bytes.data, key->bytes.len)));
}

static bool store_kept_keys(starting *run) {
    sqlite3_stmt *row = NULL;
    bool ok = run->keys.connection == NULL ||
              sql_first(&run->keys, &row, "SELECT scheme, bytes FROM keys", SQL_PLAIN);
    while (ok && row != NULL) {
        const ledger_key key = {sql_number(row, 0), sql_bytes(row, 1)};
        ok = store_remember_key(&run->asked->store,
                                &(ledger_identity){ledger_key_id(&key), key, NULL}) &&
             sql_next(&run->keys, &row);
    }
    return ok;
}

static bool admit_key(starting *run, const named_account *holder) {
    const ledger_key *key = &holder->identity.key;
    return (run->asked->given->repeat_count == 0
                ? permit(run, key->scheme)
                : chain_permits_key(&run->rules, key, holder->written)) &&
           (run->rules.layout != LEDGER_FULL_KEYS || keep_key(run, key));
}

static bool open_account(void *state, const sheet_item *balance) {
    starting *run = state;
    const char *csv = balance->line != 0 ? run->asked->value[ARG_CSV] : NULL;
    named_account holder = {0};
    const bool ok = who_read(&holder, balance->who, csv) &&
                    (holder.identity.key.scheme == 0 || admit_key(run, &holder)) &&
                    (ledger_table_find(&run->openings, &holder.address) == NULL ||
                     app_fail("%s: this account has an opening balance already", balance->who));
    ledger_opening *opening = ok ? ledger_table_put(&run->openings, &holder.address) : NULL;
    if (opening != NULL) {
        opening->balance = balance->amount;
    } else if (csv != NULL) {
        app_error("%s, line %zu: this account cannot be opened", input_name(csv), balance->line);
    }
    who_free(&holder);
    return opening != NULL;
}

static bool read_argument(starting *run, const char *argument) {
    const char *equals = strrchr(argument, '=');
    if (equals == NULL || equals == argument) {
        return app_fail("'%s' is no opening balance; write WHO=AMOUNT, as in alice.pub=1000",
                        argument);
    }
    uint64_t amount = 0;
    amount_fault fault;
    if (!amount_parse(&amount, &fault, equals + 1)) {
        return app_fail("%s", fault.text);
    }
    char *who = strndup(argument, (size_t)(equals - argument));
    const bool ok =
        who != NULL ? open_account(run, &(sheet_item){who, amount, 0}) : app_fail("out of memory");
    free(who);
    return ok;
}

static bool read_balances(starting *run) {
    const session *asked = run->asked;
    bool ok = true;
    for (size_t i = 1; ok && i < asked->argument_count; i++) {
        ok = read_argument(run, asked->arguments[i]);
    }
    return ok &&
           session_read_sheet(asked, (sheet_options){.most_rows = LEDGER_MOST_OPENING_ACCOUNTS,
                                                     .has_balances = true,
                                                     .take = open_account,
                                                     .state = run}) &&
           (run->openings.records.count > 0 ||
            app_fail("a chain needs opening balances: WHO=AMOUNT, as in alice.pub=1000, or --csv"));
}

static bool create(starting *run, const ledger_block *first) {
    ledger_store *store = &run->asked->store;
    const char *folder = run->asked->arguments[0];
    bool existed = false;
    return store_create(store, &existed, folder, &run->rules, first) &&
           (!existed || app_fail("%s: a ledger is there already", folder)) &&
           store_kept_keys(run) && store_commit(store);
}

static bool run_init(session *asked) {
    starting run = {.asked = asked,
                    .rules = {.layout = LEDGER_COMPACT},
                    .openings = {.record_size = sizeof(ledger_opening)}};
    const char *layout = asked->value[ARG_LAYOUT];
    ledger_block first = {0};
    ledger_verdict verdict;
    bool ok = (layout == NULL || ledger_layout_find(&run.rules.layout, layout)) &&
              choose_schemes(&run) && read_balances(&run) &&
              (getentropy(&run.rules.salt, sizeof run.rules.salt) == 0 ||
               app_fail("the system gives no randomness: %s", strerror(errno))) &&
              ledger_genesis_build(&first, &verdict, &run.rules, run.openings.records.items,
                                   run.openings.records.count) &&
              (ledger_is_valid(&verdict) ||
               app_fail("%s: %s", ledger_reason_name(verdict.reason), verdict.detail));
    ledger_table_free(&run.openings);
    ok = ok && create(&run, &first) && show_status(asked);
    ledger_block_free(&first);
    sql_close(&run.keys);
    return ok;
}

const app_command init_command = {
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
    .takes = OPTIONS(ARG_CSV, SHEET_OPTIONS, ARG_SCHEMES, ARG_LAYOUT, ARG_ALLOW_BROKEN, ARG_JSON),
    .repeats = OPTIONS(ARG_SCHEMES),
    .arguments = {"DIR"},
    .more_arguments = SIZE_MAX,
    .action = run_init,
};
