#include "ledger/chain/validator.h"

#include "kit/report.h"
#include "ledger/chain/pipeline.h"
#include "ledger/chain/signatures.h"

#include <inttypes.h>
#include <stdlib.h>
#include <wattle/threads.h>

ledger_validator ledger_validator_make(const ledger_rules *rules, unsigned threads) {
    return (ledger_validator){.rules = rules,
                              .threads = threads != 0 ? threads : wattle_thread_count(),
                              .cache = {.most_bytes = LEDGER_CACHE_BYTES}};
}

void ledger_validator_free(ledger_validator *validator) {
    ledger_cache_free(&validator->cache);
    ledger_list_free(&validator->leaves);
    ledger_list_free(&validator->pages);
}

/* Replaces the verdict only if the entry is at fault. */
static bool judge(ledger_verdict *verdict, bool *at_fault, const ledger_entry *entry) {
    ledger_verdict found;
    found.reason = LEDGER_VALID;
    const bool ok = ledger_signatures_judge(&found, entry);
    *at_fault = !ledger_is_valid(&found);
    if (*at_fault) {
        *verdict = (ledger_verdict){.height = verdict->height,
                                    .in_transaction = true,
                                    .position = entry->origin,
                                    .has_id = true,
                                    .id = entry->id};
        ledger_refuse(verdict, found.reason, "%s", found.detail);
    }
    return ok;
}

static void check_header(ledger_header *stated, ledger_verdict *verdict, ledger_reader *from,
                         const ledger_header *last) {
    const ledger_hash parent = ledger_header_hash(last);
    if (from->left > LEDGER_MOST_BLOCK_BYTES) {
        ledger_refuse(verdict, LEDGER_OVERSIZED, "it has %zu bytes, and the limit is %d",
                      from->left, LEDGER_MOST_BLOCK_BYTES);
    } else if (!ledger_header_decode(stated, from)) {
        ledger_refuse(verdict, LEDGER_NON_CANONICAL, "its header is malformed");
    } else if (stated->height != last->height + 1) {
        ledger_refuse(verdict, LEDGER_WRONG_HEIGHT, "it says that it is block %" PRIu64,
                      stated->height);
    } else if (!ledger_same(&stated->parent, &parent)) {
        ledger_refuse(verdict, LEDGER_WRONG_PARENT,
                      "it does not follow this chain's block %" PRIu64, last->height);
    } else if (stated->transaction_count == 0) {
        ledger_refuse(verdict, LEDGER_NON_CANONICAL, "it has no transaction");
    } else if (stated->transaction_count > LEDGER_MOST_TRANSACTIONS) {
        ledger_refuse(verdict, LEDGER_OVERSIZED,
                      "it has %" PRIu32 " transactions, and the limit is %d",
                      stated->transaction_count, LEDGER_MOST_TRANSACTIONS);
    }
}

static void check_roots(ledger_verdict *verdict, const ledger_header *stated,
                        const ledger_header *found) {
    if (!ledger_same(&stated->merkle_root, &found->merkle_root)) {
        ledger_refuse(verdict, LEDGER_WRONG_ROOT, "the header commits to other transactions");
    } else if (!ledger_same(&stated->state_root, &found->state_root) ||
               stated->account_count != found->account_count) {
        ledger_refuse(verdict, LEDGER_WRONG_STATE,
                      "the header commits to other accounts than its transactions leave");
    }
}

typedef struct checking {
    ledger_reader from;
    ledger_header stated;
    ledger_verdict *verdict;
} checking;

static bool admit_stated(ledger_pipeline *line, void *source) {
    checking *work = source;
    bool ok = true;
    for (size_t i = 0; ok && ledger_is_valid(work->verdict) && i < work->stated.transaction_count;
         i++) {
        ok = ledger_pipeline_admit(line, work->verdict, &work->from, i, false);
    }
    if (ok && ledger_is_valid(work->verdict) && work->from.left > 0) {
        ledger_refuse(work->verdict, LEDGER_NON_CANONICAL, "%zu bytes follow its last transaction",
                      work->from.left);
    }
    return ok;
}

bool ledger_block_check(ledger_block *block, ledger_verdict *verdict, ledger_validator *validator,
                        const ledger_state *state, wattle_bytes bytes) {
    *verdict = (ledger_verdict){.height = state->head.height + 1};
    checking work = {.from = ledger_reader_of(bytes), .verdict = verdict};
    check_header(&work.stated, verdict, &work.from, &state->head);
    if (!ledger_is_valid(verdict)) {
        return true;
    }
    /* Whatever the header claims, the bytes hold no more, and one that is cut short. */
    const size_t room = work.from.left / LEDGER_TERMS_SIZE + 1;
    const size_t most = work.stated.transaction_count < room ? work.stated.transaction_count : room;
    bool ok = ledger_pipeline_run(block, validator, state, most, admit_stated, &work);
    /* Even after a refusal, since an earlier transaction may be at fault too. */
    const ledger_entry *entries = block->entries.items;
    bool at_fault = false;
    for (size_t i = 0; ok && !at_fault && i < block->entries.count; i++) {
        ok = judge(verdict, &at_fault, &entries[i]);
    }
    if (ok && ledger_is_valid(verdict)) {
        check_roots(verdict, &work.stated, &block->header);
        block->bytes = bytes;
    }
    return ok;
}

/* A candidate is forged only under the key that it was checked with. Without an earlier forgery,
 * its sender may turn out to have another. */
typedef struct forgery {
    bool found;
    ledger_hash sender;
    ledger_hash key_id;
} forgery;

typedef struct building {
    ledger_block *block;
    ledger_verdict *verdicts;
    const wattle_bytes *candidates;
    size_t count;
    size_t judged;
    forgery *forgeries;  /* for each candidate */
    ledger_table blamed; /* the senders of this attempt's forgeries */
} building;

/* A refusal for the state's sake is judged anew, as it may have come from a forgery before it. */
static bool admit_candidates(ledger_pipeline *line, void *source) {
    building *work = source;
    ledger_block *block = work->block;
    size_t size = LEDGER_HEADER_SIZE;
    for (work->judged = 0; work->judged < work->count; work->judged++) {
        const size_t i = work->judged;
        const size_t len = work->candidates[i].len;
        if (block->entries.count == LEDGER_MOST_TRANSACTIONS ||
            (block->entries.count > 0 && len > LEDGER_MOST_BLOCK_BYTES - size)) {
            break;
        }
        forgery *known = &work->forgeries[i];
        ledger_touched *sender = NULL;
        if (known->found && !ledger_changes_find(&block->changes, &sender, &known->sender)) {
            return false;
        }
        known->found = sender != NULL && ledger_same(&sender->account.key_id, &known->key_id);
        if (known->found) {
            continue;
        }
        ledger_reader from = ledger_reader_of(work->candidates[i]);
        work->verdicts[i] = (ledger_verdict){.height = block->header.height};
        if (!ledger_pipeline_admit(line, &work->verdicts[i], &from, i, true)) {
            return false;
        }
        size += ledger_is_valid(&work->verdicts[i]) ? len : 0;
    }
    return true;
}

/* Only a sender's first, since a forged change of key makes its later transactions look forged. */
static bool mark_forgeries(building *work) {
    const ledger_block *block = work->block;
    const ledger_entry *entries = block->entries.items;
    ledger_table_clear(&work->blamed);
    for (size_t i = 0; i < block->entries.count; i++) {
        const ledger_hash *sender = &entries[i].transaction.terms.sender;
        const size_t origin = entries[i].origin;
        forgery *known = &work->forgeries[origin];
        *known = (forgery){.sender = *sender, .key_id = entries[i].signer_id};
        if (ledger_table_find(&work->blamed, sender) == NULL &&
            (!judge(&work->verdicts[origin], &known->found, &entries[i]) ||
             (known->found && ledger_table_put(&work->blamed, sender) == NULL))) {
            return false;
        }
    }
    return true;
}

static bool assemble(ledger_block *block) {
    const ledger_entry *entries = block->entries.items;
    uint8_t header[LEDGER_HEADER_SIZE];
    ledger_header_encode(header, &block->header);
    block->built.count = 0;
    bool ok = ledger_list_append(&block->built, header, sizeof header, 1);
    for (size_t i = 0; ok && i < block->entries.count; i++) {
        const wattle_bytes encoded = entries[i].transaction.encoded;
        ok = ledger_list_append(&block->built, encoded.data, encoded.len, 1);
    }
    block->bytes = ledger_list_bytes(&block->built);
    return ok;
}

bool ledger_block_build(ledger_block *block, ledger_verdict *verdicts, size_t *judged,
                        ledger_validator *validator, const ledger_state *state,
                        const wattle_bytes *candidates, size_t count) {
    building work = {.block = block,
                     .verdicts = verdicts,
                     .candidates = candidates,
                     .count = count,
                     .forgeries = calloc(count + 1, sizeof(forgery)),
                     .blamed = {.record_size = sizeof(ledger_hash)}};
    const size_t most = count < LEDGER_MOST_TRANSACTIONS ? count : LEDGER_MOST_TRANSACTIONS;
    bool ok = work.forgeries != NULL || app_fail("out of memory");
    for (bool again = true; ok && again; again = work.blamed.records.count > 0) {
        ok = ledger_pipeline_run(block, validator, state, most, admit_candidates, &work) &&
             mark_forgeries(&work);
    }
    *judged = work.judged;
    ledger_table_free(&work.blamed);
    free(work.forgeries);
    return ok && assemble(block);
}
