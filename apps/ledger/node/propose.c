/* Appending to the log. A transaction leaves the queue only with the block that holds it, or as
 * impossible, so a lost race or an unknown outcome needs no undoing. */
#include "kit/clock.h"
#include "kit/report.h"
#include "ledger/node/events.h"

#include <inttypes.h>

static const uint64_t longest_pause_ns = 5000000000;

/* A block that the folder had before it joined. If the log takes it, following finds it there. */
static bool publish_held(node *self) {
    const uint64_t height = self->place.blocks;
    if (self->disputed) {
        ledger_verdict verdict = {.height = height};
        ledger_refuse(&verdict, LEDGER_CONFLICTING_BLOCK,
                      "the log '%s' has a different block at that height", self->log.name);
        ledger_verdict_report(&verdict, self->settings->folder);
        self->refused = true;
        return false;
    }
    const bool ok = store_begin(&self->store, STORE_READ) &&
                    store_load_block(&self->store, &self->bytes, height) &&
                    (self->bytes.count >= LEDGER_HEADER_SIZE ||
                     app_fail("%s: block %" PRIu64 " is missing; see 'wattle ledger verify'",
                              self->settings->folder, height));
    store_end(&self->store);
    if (!ok) {
        return false;
    }
    const log_entry entry = log_entry_for(height, ledger_list_bytes(&self->bytes));
    log_appended result;
    return log_append(&self->log, &result, &self->place, &entry, ledger_list_bytes(&self->bytes));
}

static bool build(node *self) {
    ledger_store *store = &self->store;
    const bool ok = store_begin(store, STORE_WRITE) &&
                    queue_propose(store, &self->proposal, &self->validator,
                                  self->settings->most_transactions) &&
                    store_commit(store);
    for (size_t i = 0; ok && i < self->proposal.refusals.count; i++) {
        tell_dropped(self, (const ledger_verdict *)self->proposal.refusals.items + i);
    }
    return ok;
}

/* The winner is ready for the next block before the others have read this one, and would win for
 * as long as it had work. So it leaves a rival the time to read, build and append. */
static void give_way(node *self, uint64_t round_ns) {
    const uint64_t pause = 2 * round_ns < longest_pause_ns ? 2 * round_ns : longest_pause_ns;
    self->paused_until_ns = app_now_ns() + pause + self->settings->poll_ms * 1000000;
}

static bool propose_queued(node *self) {
    const ledger_block *block = &self->proposal.block;
    const uint64_t start = app_now_ns();
    if (!build(self)) {
        return false;
    }
    if (block->entries.count == 0) {
        return true;
    }
    const uint64_t built = app_now_ns();
    const log_entry entry = log_entry_for(block->header.height, block->bytes);
    log_appended result;
    /* The write may have been held up across a restore, so it is not yet fit to acknowledge. */
    if (!log_append(&self->log, &result, &self->place, &entry, block->bytes) ||
        !node_check_history(self, false)) {
        return false;
    }
    if (!result.won) {
        self->lost_races++;
        return true;
    }
    const uint64_t appended = app_now_ns();
    uint8_t value[LOG_ENTRY_SIZE];
    log_entry_encode(value, &entry);
    if (!store_begin(&self->store, STORE_WRITE) || !store_append(&self->store, block) ||
        !node_pass_entry(self, (wattle_bytes){value, sizeof value}, true)) {
        return false;
    }
    const uint64_t stored = app_now_ns();
    tell_block(self, block,
               &(block_costs){true, built - start, appended - built, stored - appended});
    if (result.raced) {
        give_way(self, stored - start);
    }
    return true;
}

bool node_propose(node *self, bool *idle) {
    *idle = false;
    if (node_is_ahead(self)) {
        return publish_held(self);
    }
    uint64_t pending = 0;
    const bool ok = store_begin(&self->store, STORE_READ) && queue_count(&self->store, &pending);
    store_end(&self->store);
    *idle = pending == 0 || self->settings->accepts_history;
    return ok && (*idle || app_now_ns() < self->paused_until_ns || propose_queued(self));
}
