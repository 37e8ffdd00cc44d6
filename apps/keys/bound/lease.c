/* Signing: the store that leases a bound key's leaves from its counter. */
#include "keys/bound/commands.h"
#include "keys/bound/shared.h"
#include "kit/report.h"

#include <stdlib.h>
#include <string.h>

typedef struct lessee {
    shared_key key;
    key_store *user;
    wattle_count next; /* the counter's, when it was last seen */
    /* How the last failure began, if no lease has succeeded since. */
    char told[40];
} lessee;

/* Once the log has grown, or the counter has passed this signer's record, no other signer could
 * tell. So the first to notice writes it down. */
static void halt_counter(shared_key *key, sighting seen) {
    contest rounds = contest_begin(key);
    const counter_halt halt = seen.state == COUNTER_RESTORED ? HALT_RESTORED : HALT_BEHIND;
    while (seen.has_value && seen.state != COUNTER_READY && seen.value.halt == HALT_NONE) {
        counter halted = seen.value;
        halted.halt = halt;
        const swap_outcome outcome = shared_swap(NULL, key, &seen, &halted);
        if (outcome == SWAP_DONE) {
            return;
        }
        if (!contest_goes_on(&rounds, key, outcome) || !shared_look(&seen, key)) {
            app_warn("%s: could not stop the other signers: %s", key->path, key->error);
            return;
        }
    }
}

static bool look(sighting *seen, lessee *self) {
    if (!shared_look(seen, &self->key)) {
        return false;
    }
    halt_counter(&self->key, *seen);
    if (!shared_check_ready(&self->key, seen)) {
        return false;
    }
    self->next = seen->value.next;
    return true;
}

/* The record is on the disk before any of the leaves signs. */
static bool keep_lease(lessee *self, const sighting *seen, const counter *leased,
                       const etcd_header *written) {
    shared_key *key = &self->key;
    self->next = leased->next;
    bool same_log = false;
    sighting again;
    if (!shared_confirm(&same_log, key, seen, written) || !(same_log || look(&again, self))) {
        return false;
    }
    return record_raise(&key->record, leased) || shared_fail(key, "%s", key->record.error);
}

static wattle_status lease(lessee *self, wattle_count *first, uint64_t count) {
    shared_key *key = &self->key;
    const wattle_count wanted = wattle_count_of(count);
    contest rounds = contest_begin(key);
    swap_outcome outcome = SWAP_FAILED;
    do {
        sighting seen;
        if (!look(&seen, self)) {
            return WATTLE_ERR_STORE;
        }
        counter leased = seen.value;
        if (wattle_count_add(&leased.next, &leased.next, &wanted) != WATTLE_OK ||
            wattle_count_compare(&leased.next, &leased.end) > 0) {
            return WATTLE_ERR_EXHAUSTED;
        }
        etcd_header written;
        outcome = shared_swap(&written, key, &seen, &leased);
        if (outcome == SWAP_DONE) {
            *first = seen.value.next;
            return keep_lease(self, &seen, &leased, &written) ? WATTLE_OK : WATTLE_ERR_STORE;
        }
        /* Another signer may have written the very same value, so reading it back proves nothing.
         */
        if (outcome == SWAP_UNKNOWN) {
            const count_text size = count_to_text(&wanted);
            app_warn("%s: leaves that may be lost: %s; %s", key->path, size.digits, key->error);
        }
    } while (contest_goes_on(&rounds, key, outcome));
    return WATTLE_ERR_STORE;
}

/* A pool's thread tries again and again, and the user needs to hear of each cause once. */
static wattle_status report(lessee *self, wattle_status status) {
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
    lessee *self = state;
    shared_key *key = &self->key;
    const bool prepared = record_prepare(&key->record) || shared_fail(key, "%s", key->record.error);
    return report(self, prepared ? lease(self, first, count) : WATTLE_ERR_STORE);
}

/* At most this many. Other signers could make any answer stale, and this one needs no etcd. */
static wattle_status remaining(void *state, wattle_count *count) {
    const lessee *self = state;
    return wattle_count_subtract(count, &self->key.share.end, &self->next);
}

static void close_lessee(void *state) {
    lessee *self = state;
    shared_disconnect(&self->key);
    free(self);
}

bool shared_key_open(request *asked) {
    key_store *store = &asked->store;
    lessee *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return app_fail("out of memory");
    }
    self->user = store;
    self->next = asked->loaded.share.first;
    const wattle_store calls = {
        .state = self, .reserve = reserve, .remaining = remaining, .close = close_lessee};
    const bool ok =
        shared_connect(&self->key, asked, store->name) &&
        key_store_check(store, wattle_file_store_open_bound(
                                   &asked->loaded.key, store->name, asked->loaded.share.id, &calls,
                                   &store->file_options, &store->state_options));
    if (!ok) {
        close_lessee(self);
    }
    return ok;
}
