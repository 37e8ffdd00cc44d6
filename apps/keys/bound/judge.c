/* Whether the counter can be trusted.
 *
 * Restoring a snapshot keeps the keys and their revisions, and with the same peer URLs and token
 * also the ids of the cluster and its members. What starts again is the Raft log. So each value of
 * the counter notes how long the log was before it was written. */
#include "keys/bound/shared.h"

#include <stdio.h>
#include <string.h>

enum { MOST_LOOKS = 8 };

/* The counter's write took an entry after `before`, and each later revision took another. */
static bool log_continues(const log_mark *before, const log_mark *now, int64_t later_revisions) {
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

static counter_state judge(sighting *seen, const shared_key *key, const etcd_reply *reply) {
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
    if (!log_continues(&value->written_after, &seen->now,
                       reply->header.revision - seen->modified)) {
        return COUNTER_RESTORED;
    }
    return is_behind(value, &key->record.highest) ? COUNTER_BEHIND : COUNTER_READY;
}

/* Only the member that gave an answer is sure to have the log up to it. */
static bool read_log(log_mark *now, bool *is_current, shared_key *key, const etcd_header *answer) {
    etcd_status status;
    if (etcd_member_status(key->etcd, &status) != ETCD_OK) {
        return shared_fail_in_etcd(key);
    }
    *now = (log_mark){status.header.cluster_id, status.header.raft_term, status.raft_index};
    *is_current = status.header.cluster_id == answer->cluster_id &&
                  status.header.member_id == answer->member_id &&
                  status.header.revision >= answer->revision;
    return true;
}

bool shared_look(sighting *seen, shared_key *key) {
    /* The record comes first, or another process of this account could make the counter look old.
     */
    if (!record_read(&key->record)) {
        return shared_fail(key, "%s", key->record.error);
    }
    for (int i = 0; i < MOST_LOOKS; i++) {
        etcd_reply reply;
        bool is_current = false;
        *seen = (sighting){0};
        const bool ok = (etcd_get(key->etcd, &reply, etcd_text(key->counter_key)) == ETCD_OK ||
                         shared_fail_in_etcd(key)) &&
                        read_log(&seen->now, &is_current, key, &reply.header);
        if (is_current) {
            seen->state = judge(seen, key, &reply);
        }
        etcd_reply_free(&reply);
        if (!ok || is_current) {
            return ok;
        }
    }
    return shared_fail(key, "one etcd endpoint answers for several members in turn; name the "
                            "members themselves, not a load balancer");
}

bool shared_confirm(bool *same_log, shared_key *key, const sighting *seen,
                    const etcd_header *written) {
    log_mark now = {0};
    const bool ok = read_log(&now, same_log, key, written);
    *same_log = ok && *same_log && log_continues(&seen->now, &now, 0);
    return ok;
}

static void name_cause(char *cause, size_t size, const shared_key *key, const sighting *seen) {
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

bool shared_check_ready(shared_key *key, const sighting *seen) {
    if (seen->state == COUNTER_READY) {
        return true;
    }
    if (seen->state == COUNTER_NEWER) {
        return shared_fail(key, "the counter in etcd is from a later release");
    }
    char cause[400];
    name_cause(cause, sizeof cause, key, seen);
    return shared_fail(key,
                       "%s; nothing signs until 'wattle key advance' moves it past every "
                       "signer's record",
                       cause);
}
