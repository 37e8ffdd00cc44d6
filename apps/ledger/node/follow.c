/* Reading the log. A verdict on an entry depends only on the entries up to it, so all nodes reach
 * the same. */
#include "kit/clock.h"
#include "kit/report.h"
#include "ledger/node/events.h"

#include <inttypes.h>

static const char bad_entry[] = "bad entry";
static const char missing_chunks[] = "missing chunks";

typedef struct following {
    wattle_bytes value;
    log_entry entry;
    log_fetched fetched;
    const char *fault; /* of the entry or its chunks; NULL if the block can be judged */
    const char *detail;
    block_costs costs;
} following;

bool node_cannot_judge(const node *self, log_reading reading) {
    if (reading == LOG_LATER_VERSION) {
        return app_fail("the log '%s': entry %" PRIu64 " is of a later version than %d, the only "
                        "one that this Wattle knows",
                        self->log.name, self->place.entries, LOG_VERSION);
    }
    app_error("the log '%s' no longer has the block of entry %" PRIu64 ": it was pruned",
              self->log.name, self->place.entries);
    app_advise("'wattle ledger export' on another node and 'import' here fill the gap; a folder "
               "that follows the log needs 'wattle ledger node --leave' first");
    return false;
}

static void step_past(replica_place *place, wattle_bytes value, bool is_block) {
    place->entries++;
    place->blocks += is_block;
    place->last_entry = ledger_hash_of(value.data, value.len);
}

bool node_pass_entry(node *self, wattle_bytes value, bool is_block) {
    step_past(&self->place, value, is_block);
    return replica_advance(&self->store, &self->place) &&
           replica_write_history(&self->store, &self->history) && store_commit(&self->store);
}

static bool fetch(node *self, following *work, const etcd_item *item) {
    const uint64_t start = app_now_ns();
    *work = (following){.value = item->value};
    const log_reading reading = log_entry_decode(&work->entry, item->value);
    if (reading != LOG_WELL_FORMED) {
        work->fault = bad_entry;
        work->detail = "its value is malformed";
        return reading == LOG_MALFORMED || node_cannot_judge(self, reading);
    }
    if (!log_fetch(&self->log, &work->fetched, &self->bytes, self->place.entries, &work->entry,
                   item->mod_revision)) {
        return false;
    }
    if (work->fetched == LOG_INCOMPLETE) {
        work->fault = missing_chunks;
        work->detail = "not all of its block was there when it was written";
    } else if (work->fetched == LOG_WHOLE) {
        const ledger_hash hash = ledger_hash_of(self->bytes.items, LEDGER_HEADER_SIZE);
        ledger_reader from = ledger_reader_of(ledger_list_bytes(&self->bytes));
        ledger_header header;
        (void)ledger_header_decode(&header, &from);
        if (!ledger_same(&hash, &work->entry.block) || header.height != work->entry.height) {
            work->fault = bad_entry;
            work->detail = "its chunks hold another block than it names";
        }
    }
    work->costs.transfer_ns = app_now_ns() - start;
    return true;
}

/* For a folder that is ahead: finds its blocks in the log. It has no state by which to judge the
 * other entries, and passes them in memory only, so that a restart forgets no dispute. */
static bool match(node *self, const following *work) {
    ledger_list held = {0};
    bool ok = store_begin(&self->store, STORE_WRITE) &&
              store_load_block(&self->store, &held, self->place.blocks);
    bool same = false;
    if (ok && work->fault == NULL && held.count == work->entry.size) {
        const ledger_hash hash = ledger_hash_of(held.items, LEDGER_HEADER_SIZE);
        same = work->fetched == LOG_PRUNED ? ledger_same(&hash, &work->entry.block)
                                           : memcmp(held.items, self->bytes.items, held.count) == 0;
    }
    ledger_list_free(&held);
    if (same) {
        self->disputed = false;
        return node_pass_entry(self, work->value, true);
    }
    self->disputed |= work->fault == NULL && work->entry.height >= self->place.blocks;
    step_past(&self->place, work->value, false);
    store_end(&self->store);
    return ok;
}

/* Nodes that read a block before someone removed its chunks have built on it. Going on would fork
 * the chain. */
static bool is_on_our_branch(node *self) {
    ledger_reader from = ledger_reader_of(ledger_list_bytes(&self->bytes));
    ledger_header header;
    bool lost = false;
    return !ledger_header_decode(&header, &from) || header.height != self->place.blocks + 1 ||
           (replica_has_refused(&self->store, &lost, &header.parent, missing_chunks) &&
            (!lost || app_fail("the log '%s' is damaged: entry %" PRIu64 " builds on block %" PRIu64
                               ", whose chunks are gone; move the nodes to a new log",
                               self->log.name, self->place.entries, self->place.blocks)));
}

/* No node proposes such a block on the history that this one knows. */
static bool is_of_other_history(const ledger_verdict *verdict) {
    return verdict->reason == LEDGER_WRONG_HEIGHT || verdict->reason == LEDGER_WRONG_PARENT;
}

static bool may_pass(node *self, const following *work, const ledger_verdict *verdict) {
    if (work->fault != NULL) {
        return true;
    }
    const bool ok = store_begin(&self->store, STORE_READ) && is_on_our_branch(self);
    store_end(&self->store);
    return ok &&
           (!is_of_other_history(verdict) || self->settings->accepts_history ||
            node_stop(self, false, "entry %" PRIu64 " builds on other blocks (%s: %s)",
                      self->place.entries, ledger_reason_name(verdict->reason), verdict->detail));
}

/* A restore since the entry was read could have taken its chunks, so the history comes first. */
static bool refuse(node *self, const following *work, const ledger_verdict *verdict) {
    const uint64_t number = self->place.entries;
    const char *reason = work->fault != NULL ? work->fault : ledger_reason_name(verdict->reason);
    const bool ok = node_check_history(self, false) && may_pass(self, work, verdict) &&
                    log_sweep(&self->log, number, &work->entry) &&
                    store_begin(&self->store, STORE_WRITE) &&
                    replica_note_refusal(&self->store, number, &work->entry.block, reason) &&
                    node_pass_entry(self, work->value, false);
    if (ok) {
        tell_refused(self, number, reason, work->fault != NULL ? work->detail : verdict->detail,
                     verdict);
    }
    return ok;
}

static bool judge(node *self, following *work) {
    ledger_store *store = &self->store;
    ledger_verdict verdict = {0};
    if (work->fetched == LOG_PRUNED) {
        return node_cannot_judge(self, LOG_WELL_FORMED);
    }
    if (work->fault != NULL) {
        return refuse(self, work, &verdict);
    }
    if (!store_begin(store, STORE_WRITE)) {
        return false;
    }
    const uint64_t start = app_now_ns();
    if (!ledger_block_check(&self->block, &verdict, &self->validator, store_state(store),
                            ledger_list_bytes(&self->bytes))) {
        return false;
    }
    if (!ledger_is_valid(&verdict)) {
        store_end(store);
        return refuse(self, work, &verdict);
    }
    const uint64_t checked = app_now_ns();
    if (!store_append(store, &self->block) || !node_pass_entry(self, work->value, true)) {
        return false;
    }
    work->costs.check_ns = checked - start;
    work->costs.store_ns = app_now_ns() - checked;
    tell_block(self, &self->block, &work->costs);
    return true;
}

static bool read_page(node *self, log_page *page, bool open_ended) {
    if (!log_read(&self->log, page, &self->place, open_ended)) {
        return false;
    }
    const bool is_quiet = page->count == 0 && page->lost == NULL &&
                          page->reply.header.cluster_id == self->history.cluster &&
                          app_now_ns() < self->next_check_ns;
    return (is_quiet || node_check_history(self, false)) &&
           (page->lost == NULL || node_stop(self, true,
                                            "it was rolled back or replaced: entry %" PRIu64
                                            ", which this node has read, is %s",
                                            self->place.entries - 1, page->lost));
}

bool node_follow(node *self) {
    bool ok = true;
    bool open_ended = true;
    for (bool at_end = false; ok && !at_end && !node_stopping;) {
        log_page page;
        ok = read_page(self, &page, open_ended);
        for (size_t i = 0; ok && i < page.count && !node_stopping; i++) {
            following work;
            ok = fetch(self, &work, &page.entries[i]) &&
                 (node_is_ahead(self) ? match(self, &work) : judge(self, &work));
        }
        at_end = open_ended && page.count == 0;
        open_ended = !page.is_full;
        etcd_reply_free(&page.reply);
    }
    return ok;
}
