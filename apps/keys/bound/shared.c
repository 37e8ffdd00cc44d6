/* Finding the counter. */
#include "keys/bound/shared.h"

#include "kit/report.h"

#include <stdarg.h>
#include <wattle/encoding.h>

bool shared_fail(shared_key *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(key->error, sizeof key->error, format, arguments);
    va_end(arguments);
    return false;
}

bool shared_fail_in_etcd(shared_key *key) {
    return shared_fail(key, "%s", etcd_error(key->etcd));
}

bool shared_adopt(shared_key *key, const char *path, const wattle_file_store_info *share) {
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

bool shared_connect(shared_key *key, const request *asked, const char *path) {
    const wattle_file_store_info *share = &asked->loaded.share;
    binding_text endpoints = {""};
    key->etcd = NULL;
    if (share->binding_len > 0 && !binding_decode(&endpoints, share->binding, share->binding_len)) {
        return app_fail("%s: the key is bound by a later release, or to something other than etcd",
                        path);
    }
    key->etcd = etcd_open(&(etcd_options){.endpoints = asked->value[OPT_ETCD],
                                          .cacert = asked->value[OPT_ETCD_CACERT],
                                          .cert = asked->value[OPT_ETCD_CERT],
                                          .key = asked->value[OPT_ETCD_KEY],
                                          .timeout = asked->value[OPT_ETCD_TIMEOUT],
                                          .default_endpoints = endpoints.text});
    return key->etcd != NULL && shared_adopt(key, path, share);
}

void shared_disconnect(shared_key *key) {
    etcd_close(key->etcd);
}
