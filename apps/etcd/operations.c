/* The calls of client.h: each checks its limits, and names its path, its effect and its parser. */
#include "etcd/call.h"
#include "etcd/request.h"

#include <string.h>

wattle_bytes etcd_text(const char *text) {
    return (wattle_bytes){text, strlen(text)};
}

/* The sizes in one request. */
typedef struct extent {
    size_t longest_key, longest_value, total;
    bool writes;
} extent;

static void measure(extent *sizes, etcd_keys keys, wattle_bytes value) {
    const size_t end_len = keys.prefix ? keys.key.len : keys.end.len;
    const size_t key_len = keys.key.len > end_len ? keys.key.len : end_len;
    sizes->longest_key = key_len > sizes->longest_key ? key_len : sizes->longest_key;
    sizes->longest_value = value.len > sizes->longest_value ? value.len : sizes->longest_value;
    sizes->total += keys.key.len + end_len + value.len;
}

static void measure_branch(extent *sizes, const etcd_operation *operations, size_t count) {
    for (size_t i = 0; i < count; i++) {
        measure(sizes, operations[i].keys, operations[i].value);
        sizes->writes |= operations[i].verb != ETCD_GET;
    }
}

static bool within(etcd_client *client, const char *what, size_t size, size_t limit) {
    if (size > limit) {
        (void)etcd_fail(client, ETCD_REFUSED, "too many %s for etcd: %zu, and the limit is %zu",
                        what, size, limit);
    }
    return size <= limit;
}

static bool fits(etcd_client *client, const extent *sizes) {
    return within(client, "bytes in a key", sizes->longest_key, ETCD_MAX_KEY_SIZE) &&
           within(client, "bytes in a value", sizes->longest_value, ETCD_MAX_VALUE_SIZE) &&
           within(client, "bytes in a request", sizes->total, ETCD_MAX_REQUEST_SIZE);
}

static bool keys_fit(etcd_client *client, etcd_keys keys) {
    extent sizes = {0};
    measure(&sizes, keys, (wattle_bytes){0});
    return fits(client, &sizes);
}

etcd_outcome etcd_range(etcd_client *client, etcd_reply *reply, const etcd_query *query) {
    *reply = (etcd_reply){0};
    if (!keys_fit(client, query->keys)) {
        return ETCD_REFUSED;
    }
    return etcd_perform(client, &(etcd_call){"kv/range", etcd_json_query(query), ETCD_READS,
                                             etcd_parse_range, reply});
}

etcd_outcome etcd_get(etcd_client *client, etcd_reply *reply, wattle_bytes key) {
    return etcd_range(client, reply, &(etcd_query){.keys = {.key = key}});
}

etcd_outcome etcd_transact(etcd_client *client, etcd_reply *reply,
                           const etcd_transaction *transaction) {
    *reply = (etcd_reply){0};
    extent sizes = {0};
    for (size_t i = 0; i < transaction->when_count; i++) {
        measure(&sizes, (etcd_keys){.key = transaction->when[i].key}, transaction->when[i].value);
    }
    measure_branch(&sizes, transaction->then, transaction->then_count);
    measure_branch(&sizes, transaction->otherwise, transaction->otherwise_count);
    if (!within(client, "comparisons", transaction->when_count, ETCD_MAX_OPERATIONS) ||
        !within(client, "operations", transaction->then_count, ETCD_MAX_OPERATIONS) ||
        !within(client, "operations", transaction->otherwise_count, ETCD_MAX_OPERATIONS) ||
        !fits(client, &sizes)) {
        return ETCD_REFUSED;
    }
    const etcd_effect writing = transaction->repeatable ? ETCD_WRITES_REPEATABLY : ETCD_WRITES_ONCE;
    return etcd_perform(client, &(etcd_call){"kv/txn", etcd_json_transaction(transaction),
                                             sizes.writes ? writing : ETCD_READS,
                                             etcd_parse_transaction, reply});
}

/* Not in a transaction, all of which etcd refuses once its file has passed the quota. */
etcd_outcome etcd_delete(etcd_client *client, etcd_keys keys) {
    etcd_header header;
    if (!keys_fit(client, keys)) {
        return ETCD_REFUSED;
    }
    return etcd_perform(client,
                        &(etcd_call){"kv/deleterange", etcd_json_query(&(etcd_query){.keys = keys}),
                                     ETCD_WRITES_REPEATABLY, etcd_parse_header, &header});
}

etcd_outcome etcd_read_lease(etcd_client *client, etcd_lease *lease, int64_t id) {
    return etcd_perform(client, &(etcd_call){"lease/timetolive",
                                             json_pack("{so}", "ID", etcd_json_number(id)),
                                             ETCD_READS, etcd_parse_lease, lease});
}

etcd_outcome etcd_grant_lease(etcd_client *client, int64_t id, int64_t seconds) {
    json_t *request =
        json_pack("{so so}", "ID", etcd_json_number(id), "TTL", etcd_json_number(seconds));
    etcd_header header;
    return etcd_perform(
        client, &(etcd_call){"lease/grant", request, ETCD_WRITES_ONCE, etcd_parse_header, &header});
}

etcd_outcome etcd_list_members(etcd_client *client, etcd_members *members) {
    return etcd_perform(client, &(etcd_call){"cluster/member/list", json_object(), ETCD_READS,
                                             etcd_parse_members, members});
}

etcd_outcome etcd_member_status(etcd_client *client, etcd_status *status) {
    return etcd_perform(client, &(etcd_call){"maintenance/status", json_object(), ETCD_READS,
                                             etcd_parse_status, status});
}

etcd_outcome etcd_list_alarms(etcd_client *client, etcd_alarms *alarms) {
    return etcd_perform(client,
                        &(etcd_call){"maintenance/alarm", json_pack("{ss}", "action", "GET"),
                                     ETCD_READS, etcd_parse_alarms, alarms});
}
