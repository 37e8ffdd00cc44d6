#include "kit/report.h"
#include "ledger/commands/commands.h"
#include "ledger/commands/show.h"
#include "ledger/store/replay.h"

#include <inttypes.h>

static json_t *describe_refusal(const ledger_verdict *verdict) {
    return json_pack(
        "{sb sI so so ss ss}", "valid", false, "block", (json_int_t)verdict->height, "position",
        verdict->in_transaction ? json_integer((json_int_t)verdict->position) : json_null(), "id",
        verdict->has_id ? json_of_hash(&verdict->id) : json_null(), "reason",
        ledger_reason_name(verdict->reason), "detail", verdict->detail);
}

static bool print_valid(const session *asked, const replay_summary *summary) {
    const ledger_header *head = &summary->head;
    const ledger_hash hash = ledger_header_hash(head);
    if (asked->json) {
        return print_json(json_pack("{sb sI so sI sI}", "valid", true, "height",
                                    (json_int_t)head->height, "head", json_of_hash(&hash),
                                    "transactions", (json_int_t)summary->transactions, "accounts",
                                    (json_int_t)head->account_count));
    }
    const ledger_hex text = ledger_hex_of(&hash);
    app_print_escaped(stdout, asked->arguments[0]);
    printf(": valid up to block %" PRIu64 " (%s): %" PRIu64 " transaction%s, %" PRIu64
           " account%s\n",
           head->height, text.digits, summary->transactions, summary->transactions == 1 ? "" : "s",
           head->account_count, head->account_count == 1 ? "" : "s");
    return true;
}

/* Only once all else is found valid, since the chain's rules allow a repeat. */
static void weigh_repeats(const session *asked, ledger_verdict *verdict,
                          const replay_summary *summary) {
    const bool allowed = asked->value[ARG_ALLOW_REPEATS] != NULL;
    if (summary->repeats == 0 || !ledger_is_valid(verdict)) {
        return;
    }
    app_warn("transactions with a repeated leaf: %" PRIu64 ", the first in block %" PRIu64 ". "
             "Others may be able to forge that key's signatures, so move its account with 'wattle "
             "ledger rekey'. All else is valid%s",
             summary->repeats, summary->first_repeat.height,
             allowed ? "" : ", and --allow-repeats passes the chain");
    if (!allowed) {
        *verdict = summary->first_repeat;
    }
}

static bool run(session *asked) {
    ledger_verdict verdict;
    replay_summary summary = {0};
    if (!store_open(&asked->store, &verdict, asked->arguments[0])) {
        return false;
    }
    if (ledger_is_valid(&verdict)) {
        warn_of_broken_schemes(&asked->store.rules);
        if (!store_replay(&summary, &verdict, &asked->store, asked->threads)) {
            return false;
        }
        weigh_repeats(asked, &verdict, &summary);
    }
    if (session_accepts(asked, &verdict, asked->arguments[0])) {
        return print_valid(asked, &summary);
    }
    return asked->json && print_json(describe_refusal(&verdict));
}

const app_command replay_command = {
    .name = "verify",
    .summary = "replay the whole chain",
    .usage = "DIR [--json]",
    .help = "Validates every block from the first, on all cores, and checks that the stored\n"
            "balances are what the blocks give. It changes nothing, and others may go on\n"
            "writing. A fault is named with its block and transaction, and gives status 1. So\n"
            "does a stateful key that signed twice with one leaf.\n\n"
            "Examples:\n"
            "  wattle ledger verify chain\n",
    .takes = OPTIONS(ARG_THREADS, ARG_ALLOW_REPEATS, ARG_JSON),
    .arguments = {"DIR"},
    .action = run,
};
