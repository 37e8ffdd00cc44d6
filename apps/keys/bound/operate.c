/* What an operator does: `key bind`, `key advance` and `key show`. */
#include "keys/bound/counter.h"
#include "kit/report.h"

#include <openssl/rand.h>
#include <string.h>

static bool tell(const bound_key *key, bool ok) {
    return ok || app_fail("%s: %s", key->path, key->error);
}

/* Begins an epoch at *leaf, or where the counter is if that is higher, and leaves that in *leaf. */
static bool set_counter(wattle_count *leaf, bound_key *key) {
    counter value = {.first = key->share.first, .end = key->share.end};
    if (RAND_bytes(value.epoch, sizeof value.epoch) != 1) {
        return counter_fail(key, "%s", wattle_status_message(WATTLE_ERR_RANDOM));
    }
    retries tries = retries_begin(key);
    swap_outcome outcome = SWAP_FAILED;
    do {
        counter_reading seen;
        if (!counter_read(&seen, key)) {
            return false;
        }
        if (seen.state == COUNTER_NEWER) {
            return counter_check_ready(key, &seen);
        }
        if (seen.has_value && wattle_count_compare(&seen.value.next, leaf) > 0) {
            *leaf = seen.value.next;
        }
        if (wattle_count_compare(leaf, &key->record.highest.seen) < 0) {
            const count_text own = count_to_text(&key->record.highest.seen);
            return counter_fail(key,
                                "this signer's own record is at leaf %s, and --to must not be "
                                "below any signer's",
                                own.digits);
        }
        if (tries.count == 0) {
            counter_set_marker(key, &value, seen.now.term, true);
        }
        value.base = *leaf;
        value.next = *leaf;
        outcome = counter_swap(NULL, key, &seen, &value);
    } while (outcome != SWAP_DONE && retries_go_on(&tries, key, outcome));
    return outcome == SWAP_DONE;
}

/* ---- Binding ---- */

static bool check_token(bound_key *key) {
    bool has_default = false;
    return counter_check_etcd(key, etcd_has_default_token(key->etcd, &has_default)) &&
           (!has_default ||
            counter_fail(key,
                         "etcd has the default cluster token, so a restored snapshot would have "
                         "the same id and could repeat leaves. Start a new cluster, or restore a "
                         "snapshot of this one, with " ETCD_NEW_TOKEN
                         " (one value for all members); a restart does not change it"));
}

static bool check_alarms(bound_key *key) {
    etcd_alarms alarms;
    return counter_check_etcd(key, etcd_list_alarms(key->etcd, &alarms)) &&
           (!(alarms.no_space || alarms.corrupt) ||
            counter_fail(key, "etcd takes no writes, since %s; see 'etcdctl alarm list'",
                         alarms.no_space ? "its storage quota is used up" : "a member is corrupt"));
}

/* All that can be found out while the leaves are still in the file. */
static bool check_cluster(bound_key *key, const wattle_count *count) {
    wattle_count end;
    int64_t revision = 0;
    if (wattle_count_add(&end, &key->share.next, count) != WATTLE_OK) {
        end = key->share.end;
    }
    return counter_check_overlap(&revision, key, &key->share.next, &end) && check_token(key) &&
           check_alarms(key);
}

static bool start_counter(bound_key *key, key_store *store, const char *path) {
    wattle_file_store_info bound;
    if (!key_store_check(store, wattle_file_store_describe(&bound, path, &store->file_options)) ||
        !counter_select(key, path, &bound)) {
        return false;
    }
    wattle_count leaf = bound.first;
    const count_text first = count_to_text(&leaf);
    return tell(key, set_counter(&leaf, key)) ||
           app_fail("%s: the key is bound, but its counter may not be there yet; no leaf is lost, "
                    "and 'wattle key advance' with --to %s starts it",
                    path, first.digits);
}

/* The file gives up the leaves before etcd hears of them, so that a crash never leaves them in
 * both. */
bool bound_key_create(const char *path, key_store *store, const bound_source *parent,
                      const wattle_count *count) {
    bound_key key;
    binding_text binding;
    const bool ok =
        counter_connect(&key, parent) &&
        (binding_encode(&binding, etcd_endpoints(key.etcd)) ||
         app_fail("etcd's URLs do not fit the %d bytes that a key file has for them",
                  WATTLE_MAX_BINDING_SIZE)) &&
        tell(&key, check_cluster(&key, count)) &&
        key_store_check(
            store, wattle_file_store_bind(path, parent->path, count, (const uint8_t *)binding.text,
                                          strlen(binding.text), &store->file_options)) &&
        start_counter(&key, store, path);
    counter_disconnect(&key);
    return ok;
}

/* ---- Advancing ---- */

/* A counter may stay on a cluster that `key bind` would refuse, but not move to one. */
static bool check_move(bound_key *key) {
    counter_reading seen;
    return counter_read(&seen, key) &&
           (!seen.has_value || seen.value.written_after.cluster_id == seen.now.cluster_id ||
            check_token(key));
}

bool bound_key_advance(const bound_source *source, const wattle_count *leaf) {
    bound_key key;
    wattle_count next = *leaf;
    const bool ok =
        counter_connect(&key, source) && tell(&key, check_move(&key) && set_counter(&next, &key));
    if (ok) {
        const count_text text = count_to_text(&next);
        app_note("%s: signing goes on from leaf %s", source->path, text.digits);
        counter_warn_of_default_token(&key);
    }
    counter_disconnect(&key);
    return ok;
}

/* ---- Showing ---- */

static bool set_text(json_t *fields, const char *name, const char *text) {
    return json_object_set_new(fields, name, json_string(text)) == 0 ||
           app_fail("cannot show the field %s", name);
}

/* Without a count, the field goes. */
static bool set_count(json_t *fields, const char *name, const wattle_count *count) {
    if (count == NULL) {
        (void)json_object_del(fields, name);
        return true;
    }
    const count_text text = count_to_text(count);
    return set_text(fields, name, text.digits);
}

static bool read_with_marker(counter_reading *seen, bound_key *key) {
    etcd_marker marker = ETCD_MARKER_MISSING;
    return counter_read(seen, key) &&
           (seen->state != COUNTER_READY ||
            counter_read_marker(&marker, key, &seen->value, seen->now.term)) &&
           (marker != ETCD_MARKER_RESET || counter_read(seen, key));
}

/* It gives the signer's record even when etcd is gone, since that is when an operator needs it. */
static bool show_counter(json_t *fields, bound_key *key) {
    static const char *const states[] = {
        [COUNTER_READY] = "ready", [COUNTER_MISSING] = "missing", [COUNTER_DAMAGED] = "damaged",
        [COUNTER_NEWER] = "newer", [COUNTER_BEHIND] = "behind",   [COUNTER_RESTORED] = "restored"};
    counter_reading seen;
    wattle_count left;
    const bool has_record = record_read(&key->record);
    const bool looked = read_with_marker(&seen, key);
    if (looked) {
        counter_warn_of_default_token(key);
    }
    const bool ready = looked && counter_check_ready(key, &seen) &&
                       wattle_count_subtract(&left, &seen.value.end, &seen.value.next) == WATTLE_OK;
    return set_count(fields, "remaining", ready ? &left : NULL) &&
           set_count(fields, "next_leaf", looked && seen.has_value ? &seen.value.next : NULL) &&
           set_count(fields, "seen_leaf", has_record ? &key->record.highest.seen : NULL) &&
           set_text(fields, "counter", looked ? states[seen.state] : "unknown") &&
           set_text(fields, "counter_key", key->counter_key) &&
           set_text(fields, "etcd", etcd_endpoints(key->etcd)) &&
           (ready || app_fail("%s: %s", key->path, key->error));
}

bool bound_key_show(json_t *fields, const bound_source *source) {
    bound_key key;
    const bool connected = counter_connect(&key, source);
    const bool ok = connected && show_counter(fields, &key);
    if (!connected) {
        (void)json_object_del(fields, "remaining");
        (void)json_object_del(fields, "next_leaf");
    }
    counter_disconnect(&key);
    return ok;
}
