#include "kit/report.h"
#include "ledger/commands/commands.h"
#include "ledger/commands/show.h"
#include "ledger/store/queue.h"
#include "ledger/store/replica.h"

#include <inttypes.h>

static json_t *tell_of_dropped(const ledger_list *refusals) {
    const ledger_verdict *verdicts = refusals->items;
    json_t *dropped = json_array();
    bool ok = true;
    for (const ledger_verdict *each = verdicts; each != NULL && each < verdicts + refusals->count;
         each++) {
        const ledger_hex id = ledger_hex_of(&each->id);
        const char *reason = ledger_reason_name(each->reason);
        queue_warn_of_drop(each);
        ok &= json_array_append_new(dropped,
                                    json_pack("{ss ss}", "id", id.digits, "reason", reason)) == 0;
    }
    if (!ok) {
        json_decref(dropped);
    }
    return ok ? dropped : NULL;
}

static bool print_sealed(const session *asked, const queue_proposal *proposal, uint64_t pending) {
    const ledger_block *block = &proposal->block;
    const size_t count = block->entries.count;
    json_t *dropped = tell_of_dropped(&proposal->refusals);
    if (asked->json) {
        json_t *sealed = count > 0 ? json_of_block(&block->header, block->bytes.len) : json_null();
        return print_json(json_pack("{so so sI}", "block", sealed, "dropped", dropped, "pending",
                                    (json_int_t)pending));
    }
    json_decref(dropped);
    const ledger_hash hash = ledger_header_hash(&block->header);
    const ledger_hex text = ledger_hex_of(&hash);
    if (count > 0) {
        printf("sealed block %" PRIu64 " (%s): %zu transaction%s, %zu bytes\n",
               block->header.height, text.digits, count, count == 1 ? "" : "s", block->bytes.len);
    } else {
        (void)puts("nothing to seal");
    }
    if (pending > 0) {
        printf("still waiting: %" PRIu64 "\n", pending);
    }
    return true;
}

static bool run(session *asked) {
    ledger_store *store = &asked->store;
    ledger_validator validator = ledger_validator_make(&store->rules, asked->threads);
    queue_proposal proposal = {0};
    uint64_t most = LEDGER_MOST_TRANSACTIONS;
    uint64_t pending = 0;
    bool ok = app_given_number(&most, asked->given, ARG_TRANSACTIONS, 1, most) &&
              session_open(asked) && store_begin(store, STORE_WRITE) &&
              replica_allows_local_block(store) &&
              queue_propose(store, &proposal, &validator, most) &&
              (proposal.block.entries.count == 0 || store_append(store, &proposal.block)) &&
              queue_count(store, &pending) && store_commit(store);
    if (ok) {
        ok = print_sealed(asked, &proposal, pending);
        confirm_if_unheard("sealing is done");
    }
    queue_proposal_free(&proposal);
    ledger_validator_free(&validator);
    return ok;
}

const app_command seal_command = {
    .name = "seal",
    .summary = "put the queued transactions into the next block",
    .usage = "DIR [--transactions N] [--json]",
    .help = "Validates the queue in order and makes one block of it, of up to 100,000\n"
            "transactions and 64 MiB; the rest go on waiting. A transaction that imported\n"
            "blocks have made impossible is dropped, with a warning.\n\n"
            "Examples:\n"
            "  wattle ledger seal chain\n"
            "  wattle ledger seal chain --transactions 1000 --json\n",
    .takes = OPTIONS(ARG_TRANSACTIONS, ARG_THREADS, ARG_JSON),
    .arguments = {"DIR"},
    .action = run,
};
