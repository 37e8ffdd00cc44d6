/* What an operator does: `key bind` and `key advance`. */
#include "keys/bound/commands.h"
#include "keys/bound/shared.h"
#include "kit/input.h"
#include "kit/report.h"
#include "wattle/giving.h"

#include <openssl/rand.h>
#include <string.h>

static bool tell(const shared_key *key, bool ok) {
    return ok || app_fail("%s: %s", key->path, key->error);
}

/* Begins an epoch at *leaf, or where the counter is if that is higher, and leaves that in *leaf. */
static bool set_counter(wattle_count *leaf, shared_key *key) {
    counter value = {.first = key->share.first, .end = key->share.end};
    if (RAND_bytes(value.epoch, sizeof value.epoch) != 1) {
        return shared_fail(key, "%s", wattle_status_message(WATTLE_ERR_RANDOM));
    }
    contest rounds = contest_begin(key);
    swap_outcome outcome = SWAP_FAILED;
    do {
        sighting seen;
        if (!shared_look(&seen, key)) {
            return false;
        }
        if (seen.state == COUNTER_NEWER) {
            return shared_check_ready(key, &seen);
        }
        if (seen.has_value && wattle_count_compare(&seen.value.next, leaf) > 0) {
            *leaf = seen.value.next;
        }
        if (wattle_count_compare(leaf, &key->record.highest.seen) < 0) {
            const count_text own = count_to_text(&key->record.highest.seen);
            return shared_fail(key,
                               "this signer's own record is at leaf %s, and --to must not be "
                               "below any signer's",
                               own.digits);
        }
        value.base = *leaf;
        value.next = *leaf;
        outcome = shared_swap(NULL, key, &seen, &value);
    } while (outcome != SWAP_DONE && contest_goes_on(&rounds, key, outcome));
    return outcome == SWAP_DONE;
}

/* All that can be found out while the leaves are still in the file. */
static bool check_cluster(shared_key *key, const wattle_count *count) {
    wattle_count end;
    int64_t revision = 0;
    etcd_alarms alarms;
    if (wattle_count_add(&end, &key->share.next, count) != WATTLE_OK) {
        end = key->share.end;
    }
    return shared_check_overlap(&revision, key, &key->share.next, &end) &&
           (etcd_list_alarms(key->etcd, &alarms) == ETCD_OK || shared_fail_in_etcd(key)) &&
           (!(alarms.no_space || alarms.corrupt) ||
            shared_fail(key, "etcd takes no writes, since %s; see 'etcdctl alarm list'",
                        alarms.no_space ? "its storage quota is used up" : "a member is corrupt"));
}

static bool start_counter(shared_key *key, request *asked) {
    const char *path = asked->value[OPT_OUTPUT];
    wattle_file_store_info bound;
    if (!key_store_check(&asked->store,
                         wattle_file_store_describe(&bound, path, &asked->store.file_options)) ||
        !shared_adopt(key, path, &bound)) {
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
static bool bind_key(shared_key *key, request *asked, const wattle_count *count) {
    const char *path = asked->value[OPT_OUTPUT];
    binding_text binding;
    return (binding_encode(&binding, etcd_endpoints(key->etcd)) ||
            app_fail("etcd's URLs do not fit the %d bytes that a key file has for them",
                     WATTLE_MAX_BINDING_SIZE)) &&
           tell(key, check_cluster(key, count)) &&
           giving_check(asked, count,
                        wattle_file_store_bind(path, key->path, count,
                                               (const uint8_t *)binding.text, strlen(binding.text),
                                               &asked->store.file_options)) &&
           start_counter(key, asked);
}

bool shared_key_bind(request *asked) {
    wattle_count count;
    if (!giving_begin(&count, asked) ||
        (is_bound(asked) && !giving_check(asked, &count, WATTLE_ERR_STORE_BOUND))) {
        return false;
    }
    shared_key key;
    const bool ok =
        shared_connect(&key, asked, asked->operands[0]) && bind_key(&key, asked, &count);
    if (ok) {
        const count_text moved = count_to_text(&count);
        app_note("moved %s signatures to etcd; copy %s to each signer, and keep it secret",
                 moved.digits, key.path);
    }
    shared_disconnect(&key);
    return ok;
}

static bool parse_leaf(wattle_count *leaf, const char *text, const wattle_file_store_info *share) {
    const count_text first = count_to_text(&share->first);
    const count_text end = count_to_text(&share->end);
    return (wattle_count_parse(leaf, text) == WATTLE_OK &&
            wattle_count_compare(leaf, &share->first) >= 0 &&
            wattle_count_compare(leaf, &share->end) <= 0) ||
           app_fail("--to takes a leaf from %s to %s, not '%s'", first.digits, end.digits, text);
}

bool shared_key_advance(request *asked) {
    const char *path = asked->operands[0];
    wattle_count leaf;
    if (!request_load_key(asked, path, NEED_EITHER, 0) ||
        !(is_bound(asked) || app_fail("%s: found a key that is not bound to etcd; expected one "
                                      "from 'wattle key bind'",
                                      input_name(path))) ||
        !parse_leaf(&leaf, asked->value[OPT_TO], &asked->loaded.share)) {
        return false;
    }
    shared_key key;
    const bool ok = shared_connect(&key, asked, path) && tell(&key, set_counter(&leaf, &key));
    if (ok) {
        const count_text next = count_to_text(&leaf);
        app_note("%s: signing goes on from leaf %s", path, next.digits);
    }
    shared_disconnect(&key);
    return ok;
}
