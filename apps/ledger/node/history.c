/* Whether etcd still has the history that the node knew. A restore loses acknowledged blocks, and a
 * node that went on would fork the chain. etcd/history.h has the signs of one. */
#include "etcd/history.h"
#include "kit/clock.h"
#include "kit/report.h"
#include "ledger/node/node.h"

#include <inttypes.h>
#include <openssl/rand.h>
#include <stdarg.h>

enum { MOST_READINGS = 8 };

static const uint64_t check_interval_ns = 1000000000;

/* etcd at one moment. */
typedef struct etcd_view {
    etcd_header header;
    etcd_position position;
    bool is_current;  /* the position does not lag */
    int64_t modified; /* the revision of the epoch's last write; zero if it is missing */
    log_epoch epoch;
} etcd_view;

static bool read_view(block_log *log, etcd_view *view) {
    const log_key key = log_epoch_key(log->name);
    etcd_reply reply;
    bool ok = log_check_etcd(log, etcd_get(log->etcd, &reply, etcd_text(key.text)));
    *view = (etcd_view){.header = reply.header};
    if (reply.item_count > 0) {
        view->modified = reply.items->mod_revision;
        ok = log_epoch_decode(&view->epoch, reply.items->value) != LOG_LATER_VERSION ||
             app_fail("the log '%s': its epoch is of a later version than %d, the only one that "
                      "this Wattle knows",
                      log->name, LOG_VERSION);
    }
    etcd_reply_free(&reply);
    return ok && log_check_etcd(log, etcd_read_position(log->etcd, &view->position,
                                                        &view->is_current, &view->header));
}

/* Does nothing if the key has changed since the revision `modified`. */
static etcd_outcome write_epoch(block_log *log, const log_epoch *epoch, int64_t modified) {
    const log_key key = log_epoch_key(log->name);
    uint8_t value[LOG_EPOCH_SIZE];
    log_epoch_encode(value, epoch);
    const etcd_comparison when = {etcd_text(key.text), ETCD_MODIFIED, .number = modified};
    const etcd_operation put = {ETCD_PUT, {.key = when.key}, {value, sizeof value}};
    etcd_reply reply;
    const etcd_outcome outcome = etcd_transact(
        log->etcd, &reply,
        &(etcd_transaction){
            .when = &when, .when_count = 1, .then = &put, .then_count = 1, .repeatable = true});
    etcd_reply_free(&reply);
    return outcome;
}

/* ---- Stopping ---- */

bool node_report_stop(const node *self) {
    app_error("the log '%s' may have another history than this node knows: %s", self->log.name,
              self->history.doubt);
    app_advise("if this is the right etcd, stop all nodes, run 'wattle ledger node DIR "
               "--accept-history' on every one, and only then start them; --leave unties a folder");
    return false;
}

/* A node that lags may have no sign of its own. An epoch that an operator has begun since stays. */
static void halt_epoch(block_log *log) {
    etcd_view view;
    bool ok = read_view(log, &view);
    if (ok && view.epoch.id != 0 && view.epoch.id == log->epoch.id && !view.epoch.halted) {
        view.epoch.halted = true;
        ok = log_check_etcd(log, write_epoch(log, &view.epoch, view.modified));
    }
    if (!ok) {
        app_warn("could not stop the other nodes: %s", etcd_error(log->etcd));
    }
    log->failure = ETCD_OK;
}

bool node_stop(node *self, bool data_lost, const char *sign, ...) {
    ledger_store *store = &self->store;
    char trouble[REPLICA_TROUBLE_SIZE];
    va_list arguments;
    va_start(arguments, sign);
    (void)vsnprintf(self->history.doubt, sizeof self->history.doubt, sign, arguments);
    va_end(arguments);
    (void)snprintf(trouble, sizeof trouble,
                   REPLICA_STOPPED ", and needs an operator's --accept-history: %.900s",
                   self->history.doubt);
    store_end(store);
    (void)(store_begin(store, STORE_WRITE) && replica_write_history(store, &self->history) &&
           replica_note_trouble(store, trouble) && store_commit(store));
    store_end(store);
    if (data_lost) {
        halt_epoch(&self->log);
    }
    return node_report_stop(self);
}

/* ---- Checking ---- */

static bool follows_known_history(node *self, const etcd_view *view) {
    const replica_history *known = &self->history;
    const etcd_position *now = &view->position;
    if (known->cluster != 0 && known->cluster != view->header.cluster_id) {
        return node_stop(self, false,
                         "etcd was restored, or is another cluster: its id is %" PRIx64
                         ", and was %" PRIx64,
                         view->header.cluster_id, known->cluster);
    }
    if (known->epoch != 0 && known->epoch != view->epoch.id) {
        return node_stop(self, false, "%s",
                         view->epoch.id == 0
                             ? "its epoch is gone from etcd"
                             : "an operator has accepted a restore on another node");
    }
    const bool went_back =
        (uint64_t)view->header.revision < known->revision ||
        (view->is_current && (now->term < known->term || now->index < known->raft_index));
    return !went_back || node_stop(self, true, "etcd was rolled back, as by a restore");
}

/* Sets `sign` to why the epoch is over, or to NULL. */
static bool check_epoch(node *self, const char **sign, const etcd_view *view, bool patient) {
    block_log *log = &self->log;
    const uint64_t term = view->position.term;
    etcd_marker marker = ETCD_MARKER_MISSING;
    *sign = NULL;
    if (view->epoch.id == 0) {
        *sign = "its epoch in etcd is damaged";
    } else if (view->epoch.cluster != view->header.cluster_id) {
        *sign = "it was restored into this cluster, or copied there";
    } else if (view->epoch.halted) {
        *sign = "a node has found that etcd was rolled back";
    } else if (!log_check_etcd(log, etcd_read_marker(log->etcd, &marker, view->epoch.id, term))) {
        return false;
    } else if (marker == ETCD_MARKER_RESET) {
        *sign = "etcd was restored from a snapshot";
    } else if (marker == ETCD_MARKER_MISSING) {
        etcd_set_marker(log->etcd, view->epoch.id, term, patient);
    }
    return true;
}

static bool begin_epoch(block_log *log, const etcd_view *view) {
    log_epoch epoch = {.cluster = view->header.cluster_id};
    if (RAND_bytes((uint8_t *)&epoch.id, sizeof epoch.id) != 1) {
        return app_check(WATTLE_ERR_RANDOM);
    }
    epoch.id |= 1;
    return log_check_etcd(log, write_epoch(log, &epoch, view->modified));
}

static bool remember(node *self, const etcd_view *view) {
    replica_history *known = &self->history;
    known->cluster = view->header.cluster_id;
    known->epoch = view->epoch.id;
    known->revision = (uint64_t)view->header.revision;
    known->accepts_any = false;
    if (view->is_current) {
        known->term = view->position.term;
        known->raft_index = view->position.index;
    }
    self->log.failure = ETCD_OK;
    self->next_check_ns = app_now_ns() + check_interval_ns;
    return true;
}

bool node_check_history(node *self, bool patient) {
    block_log *log = &self->log;
    for (int i = 0; i < MOST_READINGS; i++) {
        etcd_view view;
        const char *sign = NULL;
        if (!read_view(log, &view)) {
            return false;
        }
        log->epoch = view.epoch;
        if (!follows_known_history(self, &view) ||
            (view.modified != 0 && !check_epoch(self, &sign, &view, patient))) {
            return false;
        }
        if (view.modified != 0 && sign == NULL) {
            return remember(self, &view);
        }
        if (sign != NULL && !self->history.accepts_any) {
            return node_stop(self, true, "%s", sign);
        }
        if (!begin_epoch(log, &view)) {
            /* A full etcd must still be read and pruned. */
            return log->failure == ETCD_NO_SPACE && view.modified == 0 && remember(self, &view);
        }
    }
    return app_fail("the log '%s': its epoch in etcd keeps changing", log->name);
}
