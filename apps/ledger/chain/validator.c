/* Transactions are first admitted in order, which settles balances, nonces and whose key has to
 * have signed each. Then all their hashing and verifying runs at once, beside the state's tree. */
#include "ledger/chain/validator.h"

#include "ledger/chain/evidence.h"
#include "ledger/chain/workers.h"

#include <inttypes.h>

ledger_validator ledger_validator_make(const ledger_rules *rules, unsigned threads) {
    return (ledger_validator){.rules = rules,
                              .threads = threads != 0 ? threads : ledger_core_count(),
                              .cache = {.most_bytes = LEDGER_CACHE_BYTES}};
}

void ledger_validator_free(ledger_validator *validator) {
    ledger_cache_free(&validator->cache);
    ledger_list_free(&validator->leaves);
    ledger_list_free(&validator->pages);
}

static bool begin_block(ledger_block *block, ledger_validator *validator,
                        const ledger_state *state) {
    block->header = (ledger_header){.height = state->head.height + 1,
                                    .parent = ledger_header_hash(&state->head)};
    block->bytes = (wattle_bytes){0};
    block->entries.count = 0;
    ledger_changes_begin(&block->changes, state);
    return ledger_cache_begin_round(&validator->cache);
}

/* From the transaction, an earlier one in the block, the cache or the state. */
static bool find_signer(ledger_entry *entry, ledger_touched *sender, ledger_key_cache *cache,
                        const ledger_state *state) {
    const ledger_key *keys = entry->transaction.keys;
    ledger_cache_slot *slot = ledger_cache_see(cache, &entry->signer_id);
    const bool is_prepared = slot != NULL && slot->prepared != NULL;
    entry->cached = slot;
    entry->signer = keys[LEDGER_SENDER].scheme != 0 ? keys[LEDGER_SENDER] : sender->key;
    if (entry->signer.scheme == 0 && !is_prepared &&
        !state->load_key(state->keeper, &entry->signer, &entry->signer_id)) {
        return false;
    }
    sender->key =
        entry->transaction.terms.kind == LEDGER_REKEY ? keys[LEDGER_TARGET] : entry->signer;
    return slot == NULL || is_prepared || ledger_cache_offer(cache, slot, &entry->signer);
}

static bool note_shown_keys(ledger_changes *changes, const ledger_entry *entry) {
    const ledger_transaction *transaction = &entry->transaction;
    const ledger_shown_key first = {entry->signer_id, transaction->keys[LEDGER_SENDER]};
    const ledger_shown_key second = {transaction->terms.target, transaction->keys[LEDGER_TARGET]};
    return (transaction->terms.nonce != 0 ||
            ledger_list_append(&changes->keys, &first, 1, sizeof first)) &&
           (second.key.scheme == 0 ||
            ledger_list_append(&changes->keys, &second, 1, sizeof second));
}

/* Adds the next transaction to the block, unless it refuses it. With `alone`, nothing may follow.
 */
static bool admit(ledger_block *block, ledger_verdict *verdict, ledger_validator *validator,
                  ledger_reader *from, size_t origin, bool alone) {
    ledger_entry *entry = ledger_list_add(&block->entries, 1, sizeof *entry);
    if (entry == NULL) {
        return false;
    }
    ledger_transaction_decode(&entry->transaction, verdict, from, validator->rules);
    const bool decoded = ledger_is_valid(verdict);
    ledger_signer signer = {0};
    if (decoded && alone && from->left > 0) {
        ledger_refuse(verdict, LEDGER_NON_CANONICAL, "%zu bytes follow it", from->left);
    } else if (decoded && !ledger_changes_apply(&block->changes, verdict, &signer,
                                                &entry->transaction.terms)) {
        return false;
    }
    if (signer.sender == NULL) {
        verdict->in_transaction = true;
        verdict->position = origin;
        if (decoded) {
            verdict->has_id = true;
            verdict->id = ledger_transaction_id(&entry->transaction.terms);
        }
        block->entries.count--;
        return true;
    }
    entry->origin = origin;
    entry->signer_id = signer.key_id;
    return find_signer(entry, signer.sender, &validator->cache, block->changes.state) &&
           note_shown_keys(&block->changes, entry);
}

typedef struct examination {
    ledger_block *block;
    ledger_node *leaves;
    size_t groups;
    bool committed;
} examination;

/* The first task is the state's tree, and each of the others a group of entries. */
static void examine_part(void *work, size_t task) {
    examination *all = work;
    ledger_block *block = all->block;
    if (task == 0) {
        all->committed = ledger_changes_commit(&block->changes, &block->header.state_root);
        return;
    }
    const size_t first = (task - 1) * LEDGER_GROUP;
    const size_t rest = block->entries.count - first;
    ledger_evidence_examine((ledger_entry *)block->entries.items + first, all->leaves + first,
                            rest < LEDGER_GROUP ? rest : LEDGER_GROUP);
}

/* Gives each entry its findings, and completes the header. */
static bool examine(ledger_block *block, ledger_validator *validator) {
    const size_t count = block->entries.count;
    if (count == 0) {
        return true;
    }
    validator->leaves.count = 0;
    examination all = {block, ledger_list_add(&validator->leaves, count, sizeof(ledger_node)),
                       (count + LEDGER_GROUP - 1) / LEDGER_GROUP, false};
    if (all.leaves == NULL) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        all.leaves[i].number = i;
    }
    ledger_cache_prepare(&validator->cache, validator->threads);
    ledger_in_parallel(all.groups < validator->threads ? (unsigned)all.groups : validator->threads,
                       examine_part, &all, 1 + all.groups);
    block->header.transaction_count = (uint32_t)count;
    block->header.account_count = block->changes.account_count;
    return all.committed && ledger_tree_update(&block->header.merkle_root, &validator->pages,
                                               all.leaves, count, count, NULL);
}

/* Replaces the verdict only if the entry is at fault. */
static bool judge(ledger_verdict *verdict, bool *at_fault, const ledger_entry *entry) {
    ledger_verdict found;
    found.reason = LEDGER_VALID;
    const bool ok = ledger_evidence_judge(&found, entry);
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
                         const ledger_header *expected) {
    if (from->left > LEDGER_MOST_BLOCK_BYTES) {
        ledger_refuse(verdict, LEDGER_OVERSIZED, "it has %zu bytes, and the limit is %d",
                      from->left, LEDGER_MOST_BLOCK_BYTES);
    } else if (!ledger_header_decode(stated, from)) {
        ledger_refuse(verdict, LEDGER_NON_CANONICAL, "its header is malformed");
    } else if (stated->height != expected->height) {
        ledger_refuse(verdict, LEDGER_WRONG_HEIGHT, "it says that it is block %" PRIu64,
                      stated->height);
    } else if (!ledger_same(&stated->parent, &expected->parent)) {
        ledger_refuse(verdict, LEDGER_WRONG_PARENT,
                      "it does not follow this chain's block %" PRIu64, expected->height - 1);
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

bool ledger_block_check(ledger_block *block, ledger_verdict *verdict, ledger_validator *validator,
                        const ledger_state *state, wattle_bytes bytes) {
    *verdict = (ledger_verdict){.height = state->head.height + 1};
    ledger_reader from = ledger_reader_of(bytes);
    ledger_header stated = {0};
    bool ok = begin_block(block, validator, state);
    check_header(&stated, verdict, &from, &block->header);
    for (size_t i = 0; ok && ledger_is_valid(verdict) && i < stated.transaction_count; i++) {
        ok = admit(block, verdict, validator, &from, i, false);
    }
    if (ledger_is_valid(verdict) && from.left > 0) {
        ledger_refuse(verdict, LEDGER_NON_CANONICAL, "%zu bytes follow its last transaction",
                      from.left);
    }
    /* Even after a refusal, since an earlier transaction may be at fault too. */
    ok = ok && examine(block, validator);
    const ledger_entry *entries = block->entries.items;
    bool at_fault = false;
    for (size_t i = 0; ok && !at_fault && i < block->entries.count; i++) {
        ok = judge(verdict, &at_fault, &entries[i]);
    }
    if (ok && ledger_is_valid(verdict)) {
        check_roots(verdict, &stated, &block->header);
        block->bytes = bytes;
    }
    return ok;
}

typedef struct building {
    ledger_verdict *verdicts;
    const wattle_bytes *candidates;
    size_t count;
    size_t judged;
    ledger_table blamed; /* the senders of this attempt's forgeries */
} building;

/* A refusal for the state's sake is judged anew, as it may have come from a forgery before it. */
static bool admit_candidates(ledger_block *block, ledger_validator *validator, building *work,
                             const bool *forged) {
    size_t size = LEDGER_HEADER_SIZE;
    for (work->judged = 0; work->judged < work->count; work->judged++) {
        const size_t i = work->judged;
        const size_t len = work->candidates[i].len;
        if (block->entries.count == LEDGER_MOST_TRANSACTIONS ||
            (block->entries.count > 0 && len > LEDGER_MOST_BLOCK_BYTES - size)) {
            break;
        }
        if (forged[i]) {
            continue;
        }
        ledger_reader from = ledger_reader_of(work->candidates[i]);
        work->verdicts[i] = (ledger_verdict){.height = block->header.height};
        if (!admit(block, &work->verdicts[i], validator, &from, i, true)) {
            return false;
        }
        size += ledger_is_valid(&work->verdicts[i]) ? len : 0;
    }
    return true;
}

/* Only a sender's first, since a forged change of key makes its later transactions look forged. */
static bool mark_forgeries(const ledger_block *block, building *work, bool *forged) {
    const ledger_entry *entries = block->entries.items;
    ledger_table_clear(&work->blamed);
    for (size_t i = 0; i < block->entries.count; i++) {
        const ledger_hash *sender = &entries[i].transaction.terms.sender;
        const size_t origin = entries[i].origin;
        if (ledger_table_find(&work->blamed, sender) == NULL &&
            (!judge(&work->verdicts[origin], &forged[origin], &entries[i]) ||
             (forged[origin] && ledger_table_put(&work->blamed, sender) == NULL))) {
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
    building work = {verdicts, candidates, count, 0, {.record_size = sizeof(ledger_hash)}};
    ledger_list marks = {0};
    bool *forged = ledger_list_add(&marks, count, sizeof *forged);
    bool ok = forged != NULL;
    if (ok) {
        memset(forged, 0, count * sizeof *forged);
    }
    for (bool again = true; ok && again; again = work.blamed.records.count > 0) {
        ok = begin_block(block, validator, state) &&
             admit_candidates(block, validator, &work, forged) && examine(block, validator) &&
             mark_forgeries(block, &work, forged);
    }
    *judged = work.judged;
    ledger_table_free(&work.blamed);
    ledger_list_free(&marks);
    return ok && assemble(block);
}
