/* What `key show` says of a bound key. It changes nothing, and gives the signer's record even when
 * etcd is gone, since that is when an operator needs it. */
#include "keys/bound/commands.h"
#include "keys/bound/shared.h"
#include "kit/report.h"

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

static bool show_counter(json_t *fields, shared_key *key) {
    static const char *const states[] = {
        [COUNTER_READY] = "ready", [COUNTER_MISSING] = "missing", [COUNTER_DAMAGED] = "damaged",
        [COUNTER_NEWER] = "newer", [COUNTER_BEHIND] = "behind",   [COUNTER_RESTORED] = "restored"};
    sighting seen;
    wattle_count left;
    const bool has_record = record_read(&key->record);
    const bool looked = shared_look(&seen, key);
    const bool ready = looked && shared_check_ready(key, &seen) &&
                       wattle_count_subtract(&left, &seen.value.end, &seen.value.next) == WATTLE_OK;
    return set_count(fields, "remaining", ready ? &left : NULL) &&
           set_count(fields, "next_leaf", looked && seen.has_value ? &seen.value.next : NULL) &&
           set_count(fields, "seen_leaf", has_record ? &key->record.highest.seen : NULL) &&
           set_text(fields, "counter", looked ? states[seen.state] : "unknown") &&
           set_text(fields, "counter_key", key->counter_key) &&
           set_text(fields, "etcd", etcd_endpoints(key->etcd)) &&
           (ready || app_fail("%s: %s", key->path, key->error));
}

bool shared_key_show(json_t *fields, request *asked) {
    shared_key key;
    const bool connected = shared_connect(&key, asked, asked->operands[0]);
    const bool ok = connected && show_counter(fields, &key);
    if (!connected) {
        (void)json_object_del(fields, "remaining");
        (void)json_object_del(fields, "next_leaf");
    }
    shared_disconnect(&key);
    return ok;
}
