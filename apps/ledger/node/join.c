/* Tying a folder to a log, and untying it. */
#include "etcd/history.h"
#include "kit/report.h"
#include "ledger/chain/genesis.h"
#include "ledger/node/node.h"

static bool accepts(node *self, const ledger_verdict *verdict) {
    if (!ledger_is_valid(verdict)) {
        ledger_verdict_report(verdict, self->settings->folder);
        self->refused = true;
    }
    return !self->refused;
}

/* Takes the folder's lock, and leaves a transaction open. */
static bool open_folder(node *self, replica *found) {
    ledger_verdict verdict;
    return store_open(&self->store, &verdict, self->settings->folder) && accepts(self, &verdict) &&
           replica_lock(self->settings->folder) && store_begin(&self->store, STORE_WRITE) &&
           replica_read(&self->store, found) && replica_read_history(&self->store, &self->history);
}

static bool choose_log(node *self, const replica *found) {
    const char *asked = self->settings->log;
    const char *own = found->log[0] != '\0' ? found->log : NULL;
    if (own != NULL && asked != NULL && strcmp(own, asked) != 0) {
        return app_fail("%s follows the log '%s', not '%s'; --leave ends that",
                        self->settings->folder, own, asked);
    }
    const char *name = own != NULL ? own : asked;
    (void)snprintf(self->log.name, sizeof self->log.name, "%s", name != NULL ? name : "main");
    return true;
}

/* `revision` is zero if the log is empty. */
static bool read_first_entry(node *self, log_entry *entry, int64_t *revision) {
    log_page page;
    bool ok = log_read(&self->log, &page, &(replica_place){0}, true);
    *revision = 0;
    if (ok && page.count > 0) {
        const log_reading reading = log_entry_decode(entry, page.entries->value);
        *revision = page.entries->mod_revision;
        ok = reading == LOG_LATER_VERSION
                 ? node_cannot_judge(self, reading)
                 : (reading == LOG_WELL_FORMED && entry->height == 0) ||
                       app_fail("the log '%s' is damaged: it does not begin with a first block",
                                self->log.name);
    }
    etcd_reply_free(&page.reply);
    return ok;
}

static bool create_folder(node *self) {
    const char *folder = self->settings->folder;
    log_entry entry = {0};
    int64_t revision = 0;
    log_fetched fetched = LOG_WHOLE;
    if (!choose_log(self, &(replica){0}) || !read_first_entry(self, &entry, &revision)) {
        return false;
    }
    if (revision == 0) {
        return app_fail("%s: no ledger is there, and etcd has no log '%s'; 'wattle ledger init' "
                        "makes the first node's",
                        folder, self->log.name);
    }
    if (!log_fetch(&self->log, &fetched, &self->bytes, 0, &entry, revision)) {
        return false;
    }
    if (fetched != LOG_WHOLE) {
        return node_cannot_judge(self, LOG_WELL_FORMED);
    }
    ledger_rules rules;
    ledger_verdict verdict;
    bool existed = false;
    const bool ok =
        ledger_genesis_check(&self->block, &verdict, &rules, ledger_list_bytes(&self->bytes)) &&
        accepts(self, &verdict) &&
        store_create(&self->store, &existed, folder, &rules, &self->block) &&
        store_commit(&self->store);
    store_close(&self->store);
    return ok;
}

static bool is_of_chain(node *self) {
    log_entry entry = {0};
    int64_t revision = 0;
    ledger_verdict verdict = {0};
    if (!read_first_entry(self, &entry, &revision)) {
        return false;
    }
    if (revision != 0 && !ledger_same(&entry.block, &self->store.rules.chain)) {
        const ledger_hex theirs = ledger_hex_of(&entry.block);
        ledger_refuse(&verdict, LEDGER_OTHER_CHAIN,
                      "the log '%s' is for chain %s; --log names another", self->log.name,
                      theirs.digits);
    }
    return accepts(self, &verdict);
}

/* The folder keeps its place if the log still has the entry that it read last. */
static bool accept_history(node *self, replica_place *place) {
    ledger_store *store = &self->store;
    log_page page;
    bool ok = log_read(&self->log, &page, place, false);
    etcd_reply_free(&page.reply);
    self->history = (replica_history){.accepts_any = true};
    if (ok && page.lost != NULL) {
        *place = (replica_place){0};
        ok = store_begin(store, STORE_WRITE) && replica_rewind(store) && store_commit(store);
    }
    return ok;
}

/* Before the node first writes to the log, so that no other command adds a block from then on. */
static bool tie_folder(node *self, const replica *found) {
    ledger_store *store = &self->store;
    return found->log[0] != '\0' || (store_begin(store, STORE_WRITE) &&
                                     replica_join(store, self->log.name) && store_commit(store));
}

/* Release 0.1.0 refused the blocks of another history and went on, so its folder may have forked.
 */
static bool has_no_past_fork(node *self, const replica *found) {
    ledger_store *store = &self->store;
    bool height = false;
    bool parent = false;
    if (found->refused_entries == 0 || self->history.cluster != 0 || self->history.accepts_any) {
        return true;
    }
    const bool ok =
        store_begin(store, STORE_READ) &&
        replica_has_refused(store, &height, NULL, ledger_reason_name(LEDGER_WRONG_HEIGHT)) &&
        replica_has_refused(store, &parent, NULL, ledger_reason_name(LEDGER_WRONG_PARENT));
    store_end(store);
    return ok && (!(height || parent) ||
                  node_stop(self, false, "the node has passed entries that build on other blocks"));
}

static void warn_of_default_token(node *self) {
    bool has_default = false;
    if (etcd_has_default_token(self->log.etcd, &has_default) == ETCD_OK && has_default) {
        app_warn(
            "etcd has the default cluster token; restore a snapshot of it only with " ETCD_NEW_TOKEN
            " (one value for all members), so that every node can tell");
    }
}

bool node_join(node *self) {
    ledger_store *store = &self->store;
    const bool accepts_history = self->settings->accepts_history;
    bool exists = false;
    replica found = {0};
    bool ok = store_exists(&exists, self->settings->folder) && (exists || create_folder(self)) &&
              open_folder(self, &found) && choose_log(self, &found);
    store_end(store);
    ok = ok && (self->history.doubt[0] == '\0' || accepts_history || node_report_stop(self)) &&
         is_of_chain(self) && tie_folder(self, &found) &&
         (!accepts_history || accept_history(self, &found.place)) &&
         has_no_past_fork(self, &found) && node_check_history(self, true) &&
         store_begin(store, STORE_WRITE) && replica_write_history(store, &self->history) &&
         replica_note_trouble(store, "") && store_commit(store);
    if (ok) {
        self->place = found.place;
        self->validator = ledger_validator_make(&store->rules, self->settings->threads);
        warn_of_broken_schemes(&store->rules);
        warn_of_default_token(self);
    }
    return ok;
}

bool node_leave(node *self) {
    replica found = {0};
    const bool ok = open_folder(self, &found) &&
                    (found.log[0] == '\0' || replica_leave(&self->store)) &&
                    store_commit(&self->store);
    if (ok) {
        app_note("%s follows no log now", self->settings->folder);
    }
    return ok;
}
