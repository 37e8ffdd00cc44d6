#include "ledger/chain/pipeline.h"

#include "ledger/chain/signatures.h"

#include <pthread.h>
#include <wattle/threads.h>

struct ledger_pipeline {
    ledger_block *block;
    ledger_validator *validator;
    ledger_feeder *feed;
    void *source;
    ledger_entry *entries; /* the block's, which have room and so never move */
    ledger_node *leaves;
    bool ok;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t progressed;
    size_t admitted;
    bool is_fed;
};

static void publish(ledger_pipeline *line, size_t admitted, bool is_fed) {
    (void)pthread_mutex_lock(&line->lock);
    line->admitted = admitted;
    line->is_fed = is_fed;
    (void)pthread_cond_broadcast(&line->progressed);
    (void)pthread_mutex_unlock(&line->lock);
}

/* Returns how many there are, which is fewer only if no more will come. */
static size_t await_entries(ledger_pipeline *line, size_t wanted) {
    (void)pthread_mutex_lock(&line->lock);
    while (line->admitted < wanted && !line->is_fed) {
        (void)pthread_cond_wait(&line->progressed, &line->lock);
    }
    const size_t ready = line->admitted < wanted ? line->admitted : wanted;
    (void)pthread_mutex_unlock(&line->lock);
    return ready;
}

/* From the transaction, an earlier one in the block, the cache or the state. */
static bool find_signer(ledger_entry *entry, ledger_touched *sender, ledger_key_cache *cache,
                        const ledger_state *state) {
    const ledger_key *keys = entry->transaction.keys;
    ledger_cache_slot *slot = ledger_cache_see(cache, &entry->signer_id);
    const bool is_prepared = ledger_cache_prepared(slot) != NULL;
    entry->cached = slot;
    entry->prepares = false;
    entry->signer = keys[LEDGER_SENDER].scheme != 0 ? keys[LEDGER_SENDER] : sender->key;
    if (entry->signer.scheme == 0 && !is_prepared &&
        !state->load_key(state->keeper, &entry->signer, &entry->signer_id)) {
        return false;
    }
    sender->key =
        entry->transaction.terms.kind == LEDGER_REKEY ? keys[LEDGER_TARGET] : entry->signer;
    return slot == NULL || is_prepared ||
           ledger_cache_offer(cache, &entry->prepares, slot, entry->signer.scheme);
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

bool ledger_pipeline_admit(ledger_pipeline *line, ledger_verdict *verdict, ledger_reader *from,
                           size_t origin, bool alone) {
    ledger_block *block = line->block;
    ledger_validator *validator = line->validator;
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
    const bool ok = find_signer(entry, signer.sender, &validator->cache, block->changes.state) &&
                    note_shown_keys(&block->changes, entry);
    if (ok && block->entries.count % LEDGER_GROUP == 0) {
        publish(line, block->entries.count, false);
    }
    return ok;
}

static void feed_and_commit(ledger_pipeline *line) {
    ledger_block *block = line->block;
    const bool fed = line->feed(line, line->source);
    publish(line, fed ? block->entries.count : 0, true);
    line->ok = fed && (block->entries.count == 0 ||
                       ledger_changes_commit(&block->changes, &block->header.state_root));
}

/* Tasks are taken in order, so the first is under way before any other waits for it. */
static void run_task(void *work, size_t task) {
    ledger_pipeline *line = work;
    if (task == 0) {
        feed_and_commit(line);
        return;
    }
    const size_t first = (task - 1) * LEDGER_GROUP;
    const size_t end = await_entries(line, first + LEDGER_GROUP);
    for (size_t i = first; i < end; i++) {
        line->leaves[i].number = i;
    }
    if (end > first) {
        ledger_signatures_check(line->entries + first, line->leaves + first, end - first);
    }
}

bool ledger_pipeline_run(ledger_block *block, ledger_validator *validator,
                         const ledger_state *state, size_t most, ledger_feeder *feed,
                         void *source) {
    block->header = (ledger_header){.height = state->head.height + 1,
                                    .parent = ledger_header_hash(&state->head)};
    block->bytes = (wattle_bytes){0};
    block->entries.count = 0;
    ledger_changes_begin(&block->changes, state);
    if (!ledger_list_reserve(&block->entries, most, sizeof(ledger_entry)) ||
        !ledger_list_reserve(&validator->leaves, most, sizeof(ledger_node)) ||
        !ledger_cache_begin_round(&validator->cache)) {
        return false;
    }
    ledger_pipeline line = {.block = block,
                            .validator = validator,
                            .feed = feed,
                            .source = source,
                            .entries = block->entries.items,
                            .leaves = validator->leaves.items,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .progressed = PTHREAD_COND_INITIALIZER};
    const size_t groups = (most + LEDGER_GROUP - 1) / LEDGER_GROUP;
    const size_t threads = groups < validator->threads ? groups : validator->threads;
    wattle_parallel(threads > 0 ? (uint32_t)threads : 1, run_task, &line, 1 + groups);
    (void)pthread_cond_destroy(&line.progressed);
    (void)pthread_mutex_destroy(&line.lock);
    ledger_cache_end_round(&validator->cache);
    const size_t count = block->entries.count;
    block->header.transaction_count = (uint32_t)count;
    block->header.account_count = block->changes.account_count;
    return line.ok &&
           (count == 0 || ledger_tree_update(&block->header.merkle_root, &validator->pages,
                                             line.leaves, count, count, NULL));
}
