/* The etcd client for tests in Python: makes one call for each line of JSON on standard input, and
 * answers with a line of JSON. Keys and values are hex. The environment names the cluster. */
#include "etcd/client.h"
#include "kit/process.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <wattle/encoding.h>

enum { ROOM = 8 << 20, MOST = 2 * ETCD_MAX_OPERATIONS };

static uint8_t room[ROOM];
static size_t room_used;

static int64_t number(const json_t *object, const char *name) {
    return json_integer_value(json_object_get(object, name));
}

static bool flag(const json_t *object, const char *name) {
    return json_is_true(json_object_get(object, name));
}

static wattle_bytes bytes(const json_t *object, const char *name) {
    const json_t *hex = json_object_get(object, name);
    wattle_bytes result = {room + room_used, 0};
    if (json_string_length(hex) > 0 &&
        wattle_hex_decode(room + room_used, ROOM - room_used, &result.len, json_string_value(hex),
                          json_string_length(hex)) != WATTLE_OK) {
        abort();
    }
    room_used += result.len;
    return result;
}

static json_t *to_hex(wattle_bytes data) {
    char *text = calloc(2 * data.len + 1, 1);
    if (text == NULL || wattle_hex_encode(text, 2 * data.len, data.data, data.len) != WATTLE_OK) {
        abort();
    }
    json_t *string = json_string_nocheck(text);
    free(text);
    return string;
}

static etcd_keys keys(const json_t *object) {
    return (etcd_keys){bytes(object, "key"), bytes(object, "end"), flag(object, "prefix")};
}

/* A long value is given as its length. */
static bool collect(void *list, const etcd_item *item) {
    json_t *value =
        item->value.len > 1000 ? json_integer((json_int_t)item->value.len) : to_hex(item->value);
    return json_array_append_new(list, json_pack("[ooIII]", to_hex(item->key), value,
                                                 (json_int_t)item->create_revision,
                                                 (json_int_t)item->mod_revision,
                                                 (json_int_t)item->version)) == 0;
}

static size_t read_branch(etcd_operation operations[MOST], const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *each = json_array_get(list, i);
        operations[i] =
            (etcd_operation){(etcd_verb)number(each, "verb"), keys(each), bytes(each, "value")};
    }
    return json_array_size(list);
}

static etcd_outcome transact(etcd_client *client, etcd_reply *reply, const json_t *asked) {
    static etcd_comparison when[MOST];
    static etcd_operation then[MOST];
    static etcd_operation otherwise[MOST];
    const json_t *list = json_object_get(asked, "when");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *each = json_array_get(list, i);
        when[i] = (etcd_comparison){bytes(each, "key"), (etcd_target)number(each, "target"),
                                    (etcd_relation)number(each, "relation"), number(each, "number"),
                                    bytes(each, "value")};
    }
    return etcd_transact(
        client, reply,
        &(etcd_transaction){when, json_array_size(list), then,
                            read_branch(then, json_object_get(asked, "then")), otherwise,
                            read_branch(otherwise, json_object_get(asked, "otherwise")),
                            flag(asked, "repeatable")});
}

static etcd_outcome maintain(etcd_client *client, json_t *answer) {
    etcd_status status = {0};
    etcd_alarms alarms = {0};
    etcd_outcome outcome = etcd_member_status(client, &status);
    if (outcome == ETCD_OK) {
        outcome = etcd_list_alarms(client, &alarms);
    }
    json_object_update_new(answer, json_pack("{sI sI sI sb sb}", "size", (json_int_t)status.size,
                                             "size_in_use", (json_int_t)status.size_in_use, "index",
                                             (json_int_t)status.raft_index, "no_space",
                                             alarms.no_space, "corrupt", alarms.corrupt));
    return outcome;
}

static etcd_outcome call(etcd_client *client, etcd_reply *reply, json_t *answer,
                         const json_t *asked) {
    const char *name = json_string_value(json_object_get(asked, "call"));
    const etcd_query query = {keys(asked), number(asked, "limit"), flag(asked, "keys_only")};
    if (strcmp(name, "range") == 0) {
        return etcd_range(client, reply, &query);
    }
    if (strcmp(name, "put") == 0) {
        const etcd_operation put = {ETCD_PUT, query.keys, bytes(asked, "value")};
        return etcd_transact(
            client, reply, &(etcd_transaction){.then = &put, .then_count = 1, .repeatable = true});
    }
    if (strcmp(name, "delete") == 0) {
        return etcd_delete(client, query.keys);
    }
    return strcmp(name, "status") == 0 ? maintain(client, answer) : transact(client, reply, asked);
}

static void answer_line(etcd_client *client, const json_t *asked) {
    static const char *const outcomes[] = {"ok",        "unavailable", "refused",
                                           "too large", "unknown",     "no space"};
    etcd_reply reply = {0};
    json_t *answer = json_pack("{s[]}", "items");
    room_used = 0;
    const etcd_outcome outcome = call(client, &reply, answer, asked);
    for (size_t i = 0; i < reply.item_count; i++) {
        collect(json_object_get(answer, "items"), &reply.items[i]);
    }
    const etcd_traffic traffic = etcd_traffic_of(client);
    json_object_update_new(
        answer,
        json_pack("{ss ss ss sI sI sI sb sb sI sI sI sI}", "outcome", outcomes[outcome], "error",
                  outcome != ETCD_OK ? etcd_error(client) : "", "endpoints", etcd_endpoints(client),
                  "revision", (json_int_t)reply.header.revision, "matched",
                  (json_int_t)reply.matched, "deleted", (json_int_t)reply.deleted, "more",
                  reply.more, "succeeded", reply.succeeded, "requests",
                  (json_int_t)traffic.requests, "retries", (json_int_t)traffic.retries, "sent",
                  (json_int_t)traffic.bytes_sent, "received", (json_int_t)traffic.bytes_received));
    json_dumpf(answer, stdout, JSON_COMPACT);
    (void)putchar('\n');
    (void)fflush(stdout);
    json_decref(answer);
    etcd_reply_free(&reply);
}

int main(int argc, char **argv) {
    (void)argv;
    etcd_client *client = app_start(argc) ? etcd_open(&(etcd_options){0}) : NULL;
    if (client == NULL) {
        return 2;
    }
    for (json_t *asked = NULL; (asked = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, NULL)) != NULL;) {
        answer_line(client, asked);
        json_decref(asked);
    }
    etcd_close(client);
    return 0;
}
