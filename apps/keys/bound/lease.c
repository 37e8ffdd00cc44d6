/* Signing: the store that leases a bound key's leaves from its counter. */
#include "keys/bound/counter.h"
#include "kit/report.h"

#include <stdlib.h>
#include <string.h>

typedef struct lease_store {
    bound_key key;
    key_store *user;
    wattle_count next; /* the counter's, when it was last seen */
    bool has_leased;
    /* How the last failure began, if no lease has succeeded since. */
    char told[40];
} lease_store;

/* Once the log has grown, or the counter has passed this signer's record, no other signer could
 * tell. So the first to notice writes it down. */
static void halt_counter(bound_key *key, counter_reading seen) {
    retries tries = retries_begin(key);
    const counter_halt halt = seen.state == COUNTER_RESTORED ? HALT_RESTORED : HALT_BEHIND;
    while (seen.has_value && seen.state != COUNTER_READY && seen.value.halt == HALT_NONE) {
        counter halted = seen.value;
        halted.halt = halt;
        const swap_outcome outcome = counter_swap(NULL, key, &seen, &halted);
        if (outcome == SWAP_DONE) {
            return;
        }
        if (!retries_go_on(&tries, key, outcome) || !counter_read(&seen, key)) {
            app_warn("%s: could not stop the other signers: %s", key->path, key->error);
            return;
        }
    }
}

static bool read_ready(counter_reading *seen, lease_store *self) {
    if (!counter_read(seen, &self->key)) {
        return false;
    }
    halt_counter(&self->key, *seen);
    if (!counter_check_ready(&self->key, seen)) {
        return false;
    }
    self->next = seen->value.next;
    return true;
}

/* The marker is read after the write, where it covers a write that was held up across a restore,
 * and gives other signers no more time to get in first. */
static bool confirm(lease_store *self, const counter_reading *seen, const etcd_header *written) {
    bound_key *key = &self->key;
    counter_reading again = {0};
    etcd_marker marker = ETCD_MARKER_MISSING;
    bool same_log = false;
    if (!counter_confirm(&same_log, &again.now, key, seen, written) ||
        !(same_log || read_ready(&again, self)) ||
        !counter_read_marker(&marker, key, &seen->value, again.now.term)) {
        return false;
    }
    if (marker == ETCD_MARKER_RESET) {
        /* That stops the other signers, unless an operator has begun a new epoch by now. */
        return read_ready(&again, self) &&
               counter_fail(key, "etcd was restored from a snapshot during a lease; sign again");
    }
    if (marker == ETCD_MARKER_MISSING) {
        counter_set_marker(key, &seen->value, again.now.term, false);
    }
    return true;
}

/* The record is on the disk before any of the leaves signs. */
static bool keep_lease(lease_store *self, const counter_reading *seen, const counter *leased,
                       const etcd_header *written) {
    bound_key *key = &self->key;
    self->next = leased->next;
    if (!confirm(self, seen, written)) {
        return false;
    }
    if (!self->has_leased) {
        self->has_leased = true;
        counter_warn_of_default_token(key);
    }
    return record_raise(&key->record, leased) || counter_fail(key, "%s", key->record.error);
}

static wattle_status lease(lease_store *self, wattle_count *first, uint64_t count) {
    bound_key *key = &self->key;
    const wattle_count wanted = wattle_count_of(count);
    retries tries = retries_begin(key);
    swap_outcome outcome = SWAP_FAILED;
    do {
        counter_reading seen;
        if (!read_ready(&seen, self)) {
            return WATTLE_ERR_STORE;
        }
        counter leased = seen.value;
        if (wattle_count_add(&leased.next, &leased.next, &wanted) != WATTLE_OK ||
            wattle_count_compare(&leased.next, &leased.end) > 0) {
            return WATTLE_ERR_EXHAUSTED;
        }
        etcd_header written;
        outcome = counter_swap(&written, key, &seen, &leased);
        if (outcome == SWAP_DONE) {
            *first = seen.value.next;
            return keep_lease(self, &seen, &leased, &written) ? WATTLE_OK : WATTLE_ERR_STORE;
        }
        /* Another signer may have written the same value, so reading it back proves nothing. */
        if (outcome == SWAP_UNKNOWN) {
            const count_text size = count_to_text(&wanted);
            app_warn("%s: leaves that may be lost: %s; %s", key->path, size.digits, key->error);
        }
    } while (retries_go_on(&tries, key, outcome));
    return WATTLE_ERR_STORE;
}

/* A pool's thread tries again and again, and the user needs to hear of each cause once. */
static wattle_status report(lease_store *self, wattle_status status) {
    if (status != WATTLE_ERR_STORE) {
        self->told[0] = '\0';
        return status;
    }
    if (strncmp(self->told, self->key.error, sizeof self->told) != 0) {
        app_error("%s: %s", self->key.path, self->key.error);
        memcpy(self->told, self->key.error, sizeof self->told);
    }
    self->user->explained = true;
    self->user->last_failure = status;
    return status;
}

static wattle_status reserve(void *state, wattle_count *first, uint64_t count) {
    lease_store *self = state;
    bound_key *key = &self->key;
    const bool prepared =
        record_prepare(&key->record) || counter_fail(key, "%s", key->record.error);
    return report(self, prepared ? lease(self, first, count) : WATTLE_ERR_STORE);
}

/* At most this many. Other signers could make any answer stale, and this one needs no etcd. */
static wattle_status remaining(void *state, wattle_count *count) {
    const lease_store *self = state;
    return wattle_count_subtract(count, &self->key.share.end, &self->next);
}

static void close_store(void *state) {
    lease_store *self = state;
    counter_disconnect(&self->key);
    free(self);
}

bool bound_key_open(wattle_key **key, key_store *store, const bound_source *source) {
    lease_store *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return app_fail("out of memory");
    }
    self->user = store;
    self->next = source->share->first;
    const wattle_store calls = {
        .state = self, .reserve = reserve, .remaining = remaining, .close = close_store};
    const bool ok =
        counter_connect(&self->key, source) &&
        key_store_check(store,
                        wattle_file_store_open_bound(key, source->path, source->share->id, &calls,
                                                     &store->file_options, &store->state_options));
    if (!ok) {
        close_store(self);
    }
    return ok;
}
