#include "etcd/request.h"

#include <inttypes.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

json_t *etcd_json_number(int64_t number) {
    return json_sprintf("%" PRId64, number);
}

static json_t *json_bytes(wattle_bytes bytes) {
    char *text = malloc((bytes.len + 2) / 3 * 4 + 1);
    if (text == NULL) {
        return NULL;
    }
    const int len = EVP_EncodeBlock((uint8_t *)text, bytes.data, (int)bytes.len);
    json_t *string = json_stringn_nocheck(text, (size_t)len);
    free(text);
    return string;
}

/* Turns a prefix into a range, whose end is kept in `end`. */
static etcd_keys spelt_out(uint8_t end[ETCD_MAX_KEY_SIZE], etcd_keys keys) {
    if (!keys.prefix) {
        return keys;
    }
    /* To etcd, one zero byte is the first of all keys, and as an end it means that there is none.
     */
    const wattle_bytes unbounded = {"", 1};
    const uint8_t *prefix = keys.key.data;
    size_t len = keys.key.len;
    while (len > 0 && prefix[len - 1] == 0xff) {
        len--;
    }
    if (len == 0) {
        return (etcd_keys){.key = keys.key.len > 0 ? keys.key : unbounded, .end = unbounded};
    }
    memcpy(end, prefix, len);
    end[len - 1]++;
    return (etcd_keys){.key = keys.key, .end = {end, len}};
}

static json_t *json_keys(etcd_keys keys) {
    uint8_t end[ETCD_MAX_KEY_SIZE];
    keys = spelt_out(end, keys);
    return keys.end.len == 0 ? json_pack("{so}", "key", json_bytes(keys.key))
                             : json_pack("{so so}", "key", json_bytes(keys.key), "range_end",
                                         json_bytes(keys.end));
}

/* Takes over both values. */
static json_t *with(json_t *object, const char *name, json_t *value) {
    if (json_object_set_new(object, name, value) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

static json_t *appended(json_t *list, json_t *value) {
    if (json_array_append_new(list, value) != 0) {
        json_decref(list);
        return NULL;
    }
    return list;
}

json_t *etcd_json_query(const etcd_query *query) {
    json_t *request = json_keys(query->keys);
    if (query->limit != 0) {
        request = with(request, "limit", etcd_json_number(query->limit));
    }
    return query->keys_only ? with(request, "keys_only", json_true()) : request;
}

static json_t *json_comparison(const etcd_comparison *comparison) {
    static const char *const relations[] = {[ETCD_EQUAL] = "EQUAL",
                                            [ETCD_NOT_EQUAL] = "NOT_EQUAL",
                                            [ETCD_LESS] = "LESS",
                                            [ETCD_GREATER] = "GREATER"};
    static const struct {
        const char *name, *field;
    } targets[] = {[ETCD_VERSION] = {"VERSION", "version"},
                   [ETCD_CREATED] = {"CREATE", "create_revision"},
                   [ETCD_MODIFIED] = {"MOD", "mod_revision"},
                   [ETCD_VALUE] = {"VALUE", "value"},
                   [ETCD_ALL_CREATED] = {"CREATE", "create_revision"}};
    const etcd_target target = comparison->target;
    json_t *request =
        json_keys((etcd_keys){.key = comparison->key, .prefix = target == ETCD_ALL_CREATED});
    request = with(request, "result", json_string(relations[comparison->relation]));
    request = with(request, "target", json_string(targets[target].name));
    return with(request, targets[target].field,
                target == ETCD_VALUE ? json_bytes(comparison->value)
                                     : etcd_json_number(comparison->number));
}

static json_t *json_operations(const etcd_operation *operations, size_t count) {
    static const char *const verbs[] = {[ETCD_GET] = "request_range",
                                        [ETCD_PUT] = "request_put",
                                        [ETCD_DELETE] = "request_delete_range"};
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *request = json_keys(operations[i].keys);
        if (operations[i].verb == ETCD_PUT) {
            request = with(request, "value", json_bytes(operations[i].value));
        }
        list = appended(list, json_pack("{so}", verbs[operations[i].verb], request));
    }
    return list;
}

json_t *etcd_json_transaction(const etcd_transaction *transaction) {
    json_t *comparisons = json_array();
    for (size_t i = 0; i < transaction->when_count; i++) {
        comparisons = appended(comparisons, json_comparison(&transaction->when[i]));
    }
    return json_pack("{so so so}", "compare", comparisons, "success",
                     json_operations(transaction->then, transaction->then_count), "failure",
                     json_operations(transaction->otherwise, transaction->otherwise_count));
}
