/* Tying a folder to a log, and untying it. */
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
           replica_read(&self->store, found);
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
    bool ok = log_read(&self->log, &page, &(replica_place){0});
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

bool node_join(node *self) {
    ledger_store *store = &self->store;
    bool exists = false;
    replica found = {0};
    bool ok = store_exists(&exists, self->settings->folder) && (exists || create_folder(self)) &&
              open_folder(self, &found) && choose_log(self, &found);
    store_end(store);
    ok = ok && is_of_chain(self) && store_begin(store, STORE_WRITE) &&
         (found.log[0] != '\0' || replica_join(store, self->log.name)) &&
         replica_note_trouble(store, "") && store_commit(store);
    if (ok) {
        self->place = found.place;
        self->validator = ledger_validator_make(&store->rules, self->settings->threads);
        warn_of_broken_schemes(&store->rules);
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
