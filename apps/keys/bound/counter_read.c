/* Reading the counter, and whether it can be trusted. Each value notes the cluster's id and how
 * long the Raft log was before it was written; etcd/history.h says why. */
#include "keys/bound/counter.h"

#include <stdio.h>
#include <string.h>

enum { MOST_READINGS = 8 };

/* The counter's write took an entry after `before`, and each later revision took another. */
static bool log_continues(const etcd_position *before, const etcd_position *now,
                          int64_t later_revisions) {
    return now->cluster_id == before->cluster_id && now->term >= before->term &&
           now->index > before->index && later_revisions >= 0 &&
           now->index - before->index > (uint64_t)later_revisions;
}

/* An epoch that began below this signer's record has handed its leaves out again, wherever the
 * counter stands by now. */
static bool is_behind(const counter *value, const signer_record *record) {
    const bool same_epoch = memcmp(value->epoch, record->epoch, EPOCH_SIZE) == 0;
    return wattle_count_compare(same_epoch ? &value->next : &value->base, &record->seen) < 0;
}

static counter_state state_of(counter_reading *seen, const bound_key *key,
                              const etcd_reply *reply) {
    if (reply->item_count == 0) {
        return COUNTER_MISSING;
    }
    const etcd_item *item = &reply->items[0];
    const counter *value = &seen->value;
    seen->modified = item->mod_revision;
    const stored_verdict verdict = counter_decode(&seen->value, item->value.data, item->value.len);
    if (verdict != STORED_INTACT || wattle_count_compare(&value->first, &key->share.first) != 0 ||
        wattle_count_compare(&value->end, &key->share.end) != 0) {
        return verdict == STORED_NEWER ? COUNTER_NEWER : COUNTER_DAMAGED;
    }
    seen->has_value = true;
    if (value->halt != HALT_NONE) {
        return value->halt == HALT_RESTORED ? COUNTER_RESTORED : COUNTER_BEHIND;
    }
    const bool is_reset =
        key->marker_was_reset && memcmp(key->reset_epoch, value->epoch, EPOCH_SIZE) == 0;
    if (is_reset || !log_continues(&value->written_after, &seen->now,
                                   reply->header.revision - seen->modified)) {
        return COUNTER_RESTORED;
    }
    return is_behind(value, &key->record.highest) ? COUNTER_BEHIND : COUNTER_READY;
}

bool counter_read(counter_reading *seen, bound_key *key) {
    /* The record comes first, or another process of this account could seem to be ahead. */
    if (!record_read(&key->record)) {
        return counter_fail(key, "%s", key->record.error);
    }
    for (int i = 0; i < MOST_READINGS; i++) {
        etcd_reply reply;
        bool is_current = false;
        *seen = (counter_reading){0};
        const bool ok =
            counter_check_etcd(key, etcd_get(key->etcd, &reply, etcd_text(key->counter_key))) &&
            counter_check_etcd(
                key, etcd_read_position(key->etcd, &seen->now, &is_current, &reply.header));
        if (is_current) {
            seen->state = state_of(seen, key, &reply);
        }
        etcd_reply_free(&reply);
        if (!ok || is_current) {
            return ok;
        }
    }
    return counter_fail(key, "one etcd endpoint answers for several members in turn; name the "
                             "members themselves, not a load balancer");
}

static uint64_t marker_owner(const counter *value) {
    uint64_t owner = 0;
    for (size_t i = 0; i < sizeof owner; i++) {
        owner = owner << 8 | value->epoch[i];
    }
    return owner;
}

bool counter_read_marker(etcd_marker *marker, bound_key *key, const counter *value, uint64_t term) {
    if (!counter_check_etcd(key, etcd_read_marker(key->etcd, marker, marker_owner(value), term))) {
        return false;
    }
    if (*marker == ETCD_MARKER_RESET) {
        key->marker_was_reset = true;
        memcpy(key->reset_epoch, value->epoch, EPOCH_SIZE);
    }
    return true;
}

void counter_set_marker(bound_key *key, const counter *value, uint64_t term, bool patient) {
    etcd_set_marker(key->etcd, marker_owner(value), term, patient);
}

bool counter_confirm(bool *same_log, etcd_position *now, bound_key *key,
                     const counter_reading *seen, const etcd_header *written) {
    const bool ok = counter_check_etcd(key, etcd_read_position(key->etcd, now, same_log, written));
    *same_log = *same_log && log_continues(&seen->now, now, 0);
    return ok;
}

static void name_cause(char *cause, size_t size, const bound_key *key,
                       const counter_reading *seen) {
    const count_text next = count_to_text(&seen->value.next);
    const count_text base = count_to_text(&seen->value.base);
    const count_text own = count_to_text(&key->record.highest.seen);
    if (seen->state == COUNTER_MISSING) {
        (void)snprintf(cause, size,
                       "the counter is missing from etcd: this is another cluster, it has lost "
                       "data, or the binding was interrupted");
    } else if (seen->state == COUNTER_DAMAGED) {
        (void)snprintf(cause, size, "the counter in etcd is damaged");
    } else if (seen->state == COUNTER_RESTORED) {
        (void)snprintf(cause, size,
                       "etcd was restored from a snapshot, or copied, since the counter was "
                       "written, so leaves past it may be in use");
    } else if (seen->value.halt != HALT_NONE) {
        (void)snprintf(cause, size, "a signer has found the counter in etcd behind its record");
    } else if (wattle_count_compare(&seen->value.next, &key->record.highest.seen) < 0) {
        (void)snprintf(cause, size,
                       "the counter in etcd is at leaf %s, behind this signer's record of %s",
                       next.digits, own.digits);
    } else {
        (void)snprintf(cause, size,
                       "the counter in etcd was set to leaf %s, behind this signer's record of %s, "
                       "so the leaves between may have signed twice",
                       base.digits, own.digits);
    }
}

bool counter_check_ready(bound_key *key, const counter_reading *seen) {
    if (seen->state == COUNTER_READY) {
        return true;
    }
    if (seen->state == COUNTER_NEWER) {
        return counter_fail(key, "the counter in etcd is from a later release");
    }
    char cause[400];
    name_cause(cause, sizeof cause, key, seen);
    return counter_fail(key,
                        "%s; nothing signs until 'wattle key advance' moves it past every "
                        "signer's record",
                        cause);
}
