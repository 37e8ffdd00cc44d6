/* A node's life: rounds of following, pruning and proposing, and what it does when etcd fails. */
#include "kit/clock.h"
#include "kit/report.h"
#include "ledger/node/events.h"

#include <time.h>

enum { RETRY_MS = 1000 };

volatile sig_atomic_t node_stopping;

typedef struct running {
    bool ready;
    etcd_outcome trouble; /* as last told */
} running;

/* A signal ends it early. */
static void pause_for(uint64_t ms) {
    if (!node_stopping) {
        const struct timespec span = {(time_t)(ms / 1000), (long)(ms % 1000) * 1000000};
        (void)nanosleep(&span, NULL);
    }
}

static bool prune(node *self) {
    const uint64_t kept = self->settings->kept_entries;
    return kept == 0 || self->place.entries <= kept || node_is_ahead(self) ||
           log_prune(&self->log, self->place.entries - kept);
}

static bool work_round(node *self, running *state, bool *idle) {
    if (!node_follow(self)) {
        return false;
    }
    if (node_stopping) {
        return true;
    }
    if (!state->ready && !node_is_ahead(self)) {
        state->ready = true;
        tell_ready(self);
    }
    return prune(self) && node_propose(self, idle);
}

/* Once for each change, and in the folder too, for `send --wait` and `status`. */
static bool tell_trouble(node *self, running *state) {
    const etcd_outcome trouble = self->log.failure;
    if (trouble == state->trouble) {
        return true;
    }
    state->trouble = trouble;
    if (trouble != ETCD_OK) {
        app_warn("%s; trying on", etcd_error(self->log.etcd));
    } else {
        app_advise("etcd works again");
    }
    return store_begin(&self->store, STORE_WRITE) &&
           replica_note_trouble(&self->store,
                                trouble != ETCD_OK ? etcd_error(self->log.etcd) : "") &&
           store_commit(&self->store);
}

/* Even a single run reads the log once more, to learn what became of a write. */
static bool may_try_again(const node *self, const running *state) {
    const etcd_outcome failure = self->log.failure;
    return self->settings->once ? failure == ETCD_UNKNOWN && state->trouble == ETCD_OK
                                : failure != ETCD_OK;
}

static bool keep_running(node *self) {
    running state = {0};
    bool idle = false;
    while (!node_stopping && !(idle && self->settings->once)) {
        idle = false;
        if (!work_round(self, &state, &idle) && !may_try_again(self, &state)) {
            return false;
        }
        if (!tell_trouble(self, &state)) {
            self->log.failure = ETCD_OK;
            return false;
        }
        if (state.trouble != ETCD_OK) {
            pause_for(RETRY_MS);
        } else if (idle ? !self->settings->once : app_now_ns() < self->paused_until_ns) {
            pause_for(self->settings->poll_ms);
        }
    }
    tell_stopped(self);
    return true;
}

bool node_run(node *self) {
    self->log.etcd = etcd_open(&self->settings->etcd);
    const bool ok = self->log.etcd != NULL && node_join(self) && keep_running(self);
    if (!ok && self->log.failure != ETCD_OK) {
        app_error("%s", etcd_error(self->log.etcd));
    }
    return ok;
}

void node_close(node *self) {
    queue_proposal_free(&self->proposal);
    ledger_block_free(&self->block);
    ledger_list_free(&self->bytes);
    ledger_list_free(&self->log.chunk);
    ledger_validator_free(&self->validator);
    store_close(&self->store);
    etcd_close(self->log.etcd);
}
