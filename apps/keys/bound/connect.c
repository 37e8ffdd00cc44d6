/* Finding the cluster and the counter. */
#include "keys/bound/counter.h"

#include "kit/report.h"

#include <stdarg.h>
#include <wattle/encoding.h>

bool counter_fail(bound_key *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(key->error, sizeof key->error, format, arguments);
    va_end(arguments);
    return false;
}

bool counter_check_etcd(bound_key *key, etcd_outcome outcome) {
    return outcome == ETCD_OK || counter_fail(key, "%s", etcd_error(key->etcd));
}

bool counter_select(bound_key *key, const char *path, const wattle_file_store_info *share) {
    static const char root[] = "/wattle/v1/keys/";
    uint8_t hash[32];
    char hex[2 * sizeof hash + 1] = "";
    key->path = path;
    key->share = *share;
    record_locate(&key->record, share);
    if (!app_check(wattle_hash(hash, sizeof hash, WATTLE_SHA3_256, share->public_key,
                               share->public_key_len)) ||
        !app_check(wattle_hex_encode(hex, sizeof hex, hash, sizeof hash))) {
        return false;
    }
    (void)snprintf(key->prefix, sizeof key->prefix, "%s%s/", root, hex);
    (void)snprintf(key->counter_key, sizeof key->counter_key, "%s%s/%s", root, hex,
                   key->record.name);
    return true;
}

bool counter_connect(bound_key *key, const bound_source *source) {
    const wattle_file_store_info *share = source->share;
    binding_text endpoints = {""};
    key->etcd = NULL;
    key->marker_was_reset = false;
    if (share->binding_len > 0 && !binding_decode(&endpoints, share->binding, share->binding_len)) {
        return app_fail("%s: the key is bound by a later release, or to something other than etcd",
                        source->path);
    }
    etcd_options options = source->etcd;
    options.default_endpoints = endpoints.text;
    key->etcd = etcd_open(&options);
    return key->etcd != NULL && counter_select(key, source->path, share);
}

void counter_warn_of_default_token(bound_key *key) {
    bool has_default = false;
    if (etcd_has_default_token(key->etcd, &has_default) == ETCD_OK && has_default) {
        app_warn("%s: etcd has the default cluster token, so a restore keeps its id and can go "
                 "unseen. Stop the signers, restore a fresh snapshot with " ETCD_NEW_TOKEN
                 " (one value for all members), and run 'wattle key advance'",
                 key->path);
    }
}

void counter_disconnect(bound_key *key) {
    etcd_close(key->etcd);
}
