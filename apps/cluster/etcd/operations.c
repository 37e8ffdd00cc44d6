/* The calls of client.h: each checks its limits, and names its path, its effect and its parser. */
#include "cluster/etcd/call.h"
#include "cluster/etcd/request.h"

#include <string.h>

enum { DEFAULT_PAGE = 256 };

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

static bool query_fits(etcd_client *client, const etcd_query *query) {
    extent sizes = {0};
    measure(&sizes, query->keys, (wattle_bytes){0});
    return fits(client, &sizes);
}

static etcd_outcome read_range(etcd_client *client, etcd_reply *reply, const etcd_query *query) {
    return etcd_perform(client, &(etcd_call){"kv/range", etcd_json_query(query), ETCD_READS,
                                             etcd_parse_range, reply});
}

etcd_outcome etcd_range(etcd_client *client, etcd_reply *reply, const etcd_query *query) {
    *reply = (etcd_reply){0};
    return query_fits(client, query) ? read_range(client, reply, query) : ETCD_REFUSED;
}

etcd_outcome etcd_get(etcd_client *client, etcd_reply *reply, wattle_bytes key) {
    return etcd_range(client, reply, &(etcd_query){.keys = {.key = key}});
}

static bool visit_page(const etcd_reply *page, etcd_visit_fn *visit, void *state) {
    for (size_t i = 0; i < page->item_count; i++) {
        if (!visit(state, &page->items[i])) {
            return false;
        }
    }
    return true;
}

etcd_outcome etcd_scan(etcd_client *client, const etcd_query *query, etcd_visit_fn *visit,
                       void *state) {
    if (!query_fits(client, query)) {
        return ETCD_REFUSED;
    }
    uint8_t end[ETCD_MAX_KEY_SIZE];
    etcd_query rest = {.keys = etcd_keys_spelt_out(end, query->keys),
                       .limit = query->limit > 0 ? query->limit : DEFAULT_PAGE,
                       .revision = query->revision,
                       .keys_only = query->keys_only};
    etcd_reply previous = {0};
    etcd_outcome outcome = ETCD_OK;
    for (bool more = true; more;) {
        etcd_reply page = {0};
        outcome = read_range(client, &page, &rest);
        if (outcome == ETCD_TOO_LARGE && rest.limit > 1) {
            rest.limit /= 2;
            continue;
        }
        etcd_reply_free(&previous);
        previous = page;
        more = visit_page(&page, visit, state) && page.more && page.item_count > 0;
        if (more) {
            /* The zero byte after the last key makes the first key that can follow it. */
            rest.keys.key = page.items[page.item_count - 1].key;
            rest.keys.key.len++;
            rest.revision = rest.revision != 0 ? rest.revision : page.header.revision;
        }
    }
    etcd_reply_free(&previous);
    return outcome;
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

static etcd_outcome apply(etcd_client *client, int64_t *deleted, const etcd_operation *operation) {
    etcd_reply reply;
    const etcd_outcome outcome =
        etcd_transact(client, &reply,
                      &(etcd_transaction){.then = operation, .then_count = 1, .repeatable = true});
    if (deleted != NULL) {
        *deleted = reply.deleted;
    }
    etcd_reply_free(&reply);
    return outcome;
}

etcd_outcome etcd_put(etcd_client *client, wattle_bytes key, wattle_bytes value) {
    return apply(client, NULL, &(etcd_operation){ETCD_PUT, {.key = key}, value});
}

etcd_outcome etcd_delete(etcd_client *client, int64_t *deleted, etcd_keys keys) {
    return apply(client, deleted, &(etcd_operation){.verb = ETCD_DELETE, .keys = keys});
}

/* It changes no key, so that it is retried, and fails, as a read does. */
etcd_outcome etcd_compact(etcd_client *client, int64_t revision) {
    etcd_header header;
    json_t *request = json_pack("{so}", "revision", etcd_json_number(revision));
    const etcd_outcome outcome = etcd_perform(
        client, &(etcd_call){"kv/compaction", request, ETCD_READS, etcd_parse_header, &header});
    return outcome == ETCD_COMPACTED ? ETCD_OK : outcome;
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
