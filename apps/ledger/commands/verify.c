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

static bool print_valid(const invocation *asked, const replay_summary *summary) {
    const ledger_header *head = &summary->head;
    const ledger_hash hash = ledger_header_hash(head);
    if (asked->json) {
        return show_object(asked, json_pack("{sb sI so sI sI}", "valid", true, "height",
                                            (json_int_t)head->height, "head", json_of_hash(&hash),
                                            "transactions", (json_int_t)summary->transactions,
                                            "accounts", (json_int_t)head->account_count));
    }
    const ledger_hex text = ledger_hex_of(&hash);
    app_print_escaped(stdout, asked->operands[0]);
    printf(": valid up to block %" PRIu64 " (%s): %" PRIu64 " transaction%s, %" PRIu64
           " account%s\n",
           head->height, text.digits, summary->transactions, summary->transactions == 1 ? "" : "s",
           head->account_count, head->account_count == 1 ? "" : "s");
    return true;
}

static bool run(invocation *asked) {
    ledger_verdict verdict;
    replay_summary summary = {0};
    if (!store_open(&asked->store, &verdict, asked->operands[0])) {
        return false;
    }
    if (ledger_is_valid(&verdict)) {
        warn_of_broken_schemes(&asked->store.rules);
        if (!store_replay(&summary, &verdict, &asked->store, asked->threads)) {
            return false;
        }
    }
    if (invocation_accepts(asked, &verdict, asked->operands[0])) {
        return print_valid(asked, &summary);
    }
    return asked->json && show_object(asked, describe_refusal(&verdict));
}

const ledger_command replay_command = {
    .name = "verify",
    .summary = "replay the whole chain",
    .usage = "DIR [--json]",
    .help = "Validates every block from the first, on all cores, and checks that the stored\n"
            "balances are what the blocks give. It changes nothing, and others may go on\n"
            "writing. A fault is named with its block and transaction, and gives status 1.\n\n"
            "Examples:\n"
            "  wattle ledger verify chain\n",
    .optional = WITH(ARG_THREADS) | WITH(ARG_JSON),
    .operands = {"DIR"},
    .run = run,
};
