#include "etcd/response.h"

#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool get_unsigned(uint64_t *number, const json_t *object, const char *name) {
    const json_t *field = json_object_get(object, name);
    *number = 0;
    if (field == NULL) {
        return true;
    }
    if (json_string_length(field) == 0) {
        return false;
    }
    for (const char *at = json_string_value(field); *at != '\0'; at++) {
        const uint64_t digit = (uint64_t)(*at - '0');
        if (digit > 9 || *number > (UINT64_MAX - digit) / 10) {
            return false;
        }
        *number = *number * 10 + digit;
    }
    return true;
}

/* Adds to `sum`. No revision, count or size is negative. */
static bool add_signed(int64_t *sum, const json_t *object, const char *name) {
    uint64_t number = 0;
    if (!get_unsigned(&number, object, name) || number > (uint64_t)(INT64_MAX - *sum)) {
        return false;
    }
    *sum += (int64_t)number;
    return true;
}

static bool add_flag(bool *flag, const json_t *object, const char *name) {
    const json_t *field = json_object_get(object, name);
    *flag |= json_is_true(field);
    return field == NULL || json_is_boolean(field);
}

static bool get_list(const json_t **list, const json_t *object, const char *name) {
    *list = json_object_get(object, name);
    return json_is_object(object) && (*list == NULL || json_is_array(*list));
}

/* Decodes to *room, ends the bytes with a zero, and moves *room past that. */
static bool decode(wattle_bytes *bytes, uint8_t **room, const json_t *field) {
    const char *text = field != NULL ? json_string_value(field) : "";
    const size_t len = json_string_length(field);
    if (text == NULL || len % 4 != 0) {
        return false;
    }
    /* OpenSSL decodes padding, wherever it is, to zero bytes. */
    const size_t padding = len - strcspn(text, "=");
    if (padding > 2 || (padding > 0 && text[len - 1] != '=') ||
        EVP_DecodeBlock(*room, (const uint8_t *)text, (int)len) != (int)(len / 4 * 3)) {
        return false;
    }
    *bytes = (wattle_bytes){*room, len / 4 * 3 - padding};
    (*room)[bytes->len] = 0;
    *room += bytes->len + 1;
    return true;
}

static bool parse_item(etcd_item *item, uint8_t **room, const json_t *pair) {
    return decode(&item->key, room, json_object_get(pair, "key")) && item->key.len > 0 &&
           decode(&item->value, room, json_object_get(pair, "value")) &&
           add_signed(&item->create_revision, pair, "create_revision") &&
           add_signed(&item->mod_revision, pair, "mod_revision") &&
           add_signed(&item->version, pair, "version");
}

/* The items and their bytes share one allocation. */
static bool parse_items(etcd_reply *reply, const json_t *pairs) {
    const size_t count = json_array_size(pairs);
    if (count == 0) {
        return true;
    }
    size_t size = count * sizeof *reply->items;
    for (size_t i = 0; i < count; i++) {
        const json_t *pair = json_array_get(pairs, i);
        size += json_string_length(json_object_get(pair, "key")) / 4 * 3 + 1 +
                json_string_length(json_object_get(pair, "value")) / 4 * 3 + 1;
    }
    reply->items = calloc(1, size);
    if (reply->items == NULL) {
        return false;
    }
    uint8_t *room = (uint8_t *)(reply->items + count);
    for (size_t i = 0; i < count; i++) {
        if (!parse_item(&reply->items[i], &room, json_array_get(pairs, i))) {
            return false;
        }
    }
    reply->item_count = count;
    return true;
}

void etcd_reply_free(etcd_reply *reply) {
    free(reply->items);
    *reply = (etcd_reply){0};
}

bool etcd_parse_header(void *result, const json_t *answer) {
    etcd_header *header = result;
    const json_t *fields = json_object_get(answer, "header");
    *header = (etcd_header){0};
    return get_unsigned(&header->cluster_id, fields, "cluster_id") &&
           get_unsigned(&header->member_id, fields, "member_id") &&
           get_unsigned(&header->raft_term, fields, "raft_term") &&
           add_signed(&header->revision, fields, "revision") && header->revision > 0;
}

static bool add_range(etcd_reply *reply, const json_t **pairs, const json_t *range) {
    return get_list(pairs, range, "kvs") && add_signed(&reply->matched, range, "count") &&
           add_flag(&reply->more, range, "more");
}

bool etcd_parse_range(void *result, const json_t *answer) {
    etcd_reply *reply = result;
    const json_t *pairs = NULL;
    *reply = (etcd_reply){0};
    const bool ok = etcd_parse_header(&reply->header, answer) && add_range(reply, &pairs, answer) &&
                    parse_items(reply, pairs);
    if (!ok) {
        etcd_reply_free(reply);
    }
    return ok;
}

static bool add_response(etcd_reply *reply, json_t *all_pairs, const json_t *response) {
    const json_t *range = json_object_get(response, "response_range");
    const json_t *pairs = NULL;
    bool ok =
        json_is_object(response) && (range == NULL || add_range(reply, &pairs, range)) &&
        add_signed(&reply->deleted, json_object_get(response, "response_delete_range"), "deleted");
    for (size_t i = 0; ok && i < json_array_size(pairs); i++) {
        ok = json_array_append(all_pairs, json_array_get(pairs, i)) == 0;
    }
    return ok;
}

bool etcd_parse_transaction(void *result, const json_t *answer) {
    etcd_reply *reply = result;
    const json_t *responses = NULL;
    json_t *pairs = json_array();
    *reply = (etcd_reply){0};
    bool ok = etcd_parse_header(&reply->header, answer) &&
              add_flag(&reply->succeeded, answer, "succeeded") &&
              get_list(&responses, answer, "responses");
    for (size_t i = 0; ok && i < json_array_size(responses); i++) {
        ok = add_response(reply, pairs, json_array_get(responses, i));
    }
    ok = ok && parse_items(reply, pairs);
    json_decref(pairs);
    if (!ok) {
        etcd_reply_free(reply);
    }
    return ok;
}

/* A missing lease was granted no time, and has -1 left. */
bool etcd_parse_lease(void *result, const json_t *answer) {
    etcd_lease *lease = result;
    int64_t granted = 0;
    int64_t left = 0;
    const bool ok = json_is_object(json_object_get(answer, "header")) &&
                    add_signed(&granted, answer, "grantedTTL");
    const bool exists = granted > 0 && add_signed(&left, answer, "TTL");
    *lease = (etcd_lease){exists, granted - left};
    return ok;
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool join_urls(char joined[ETCD_PEER_URLS_SIZE], const json_t *member) {
    enum { MOST_URLS = 64 };
    const char *urls[MOST_URLS];
    const json_t *list = NULL;
    if (!get_list(&list, member, "peerURLs") || json_array_size(list) > MOST_URLS) {
        return false;
    }
    const size_t count = json_array_size(list);
    for (size_t i = 0; i < count; i++) {
        urls[i] = json_string_value(json_array_get(list, i));
        if (urls[i] == NULL) {
            return false;
        }
    }
    qsort((void *)urls, count, sizeof *urls, compare_texts);
    size_t used = 0;
    for (size_t i = 0; i < count && used < ETCD_PEER_URLS_SIZE; i++) {
        used += (size_t)snprintf(joined + used, ETCD_PEER_URLS_SIZE - used, "%s", urls[i]);
    }
    return used < ETCD_PEER_URLS_SIZE;
}

/* This answer's header has no revision. */
bool etcd_parse_members(void *result, const json_t *answer) {
    etcd_members *found = result;
    const json_t *list = NULL;
    *found = (etcd_members){0};
    bool ok = get_list(&list, answer, "members") && json_array_size(list) > 0 &&
              get_unsigned(&found->cluster_id, json_object_get(answer, "header"), "cluster_id");
    for (size_t i = 0; ok && i < json_array_size(list) && i < ETCD_MAX_MEMBERS; i++) {
        const json_t *member = json_array_get(list, i);
        ok = get_unsigned(&found->members[i].id, member, "ID") &&
             join_urls(found->members[i].peer_urls, member);
        found->count = ok ? i + 1 : 0;
    }
    return ok;
}

bool etcd_parse_status(void *result, const json_t *answer) {
    etcd_status *status = result;
    *status = (etcd_status){0};
    return etcd_parse_header(&status->header, answer) &&
           get_unsigned(&status->leader, answer, "leader") &&
           get_unsigned(&status->raft_index, answer, "raftIndex") &&
           add_signed(&status->size, answer, "dbSize") &&
           add_signed(&status->size_in_use, answer, "dbSizeInUse");
}

/* In etcd 3.4 this answer has no header. */
bool etcd_parse_alarms(void *result, const json_t *answer) {
    etcd_alarms *alarms = result;
    const json_t *raised = NULL;
    *alarms = (etcd_alarms){0};
    if (!get_list(&raised, answer, "alarms")) {
        return false;
    }
    for (size_t i = 0; i < json_array_size(raised); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(raised, i), "alarm"));
        alarms->no_space |= name != NULL && strcmp(name, "NOSPACE") == 0;
        alarms->corrupt |= name != NULL && strcmp(name, "CORRUPT") == 0;
    }
    return true;
}

/* gRPC's status codes. */
enum {
    INVALID_ARGUMENT = 3,
    NOT_FOUND = 5,
    PERMISSION_DENIED = 7,
    RESOURCE_EXHAUSTED = 8,
    FAILED_PRECONDITION = 9,
    OUT_OF_RANGE = 11,
    UNIMPLEMENTED = 12,
    UNAVAILABLE = 14,
    DATA_LOSS = 15,
    UNAUTHENTICATED = 16
};

/* The first row that fits decides. Any other error may have come after the proposal. */
static const struct {
    int code;
    etcd_outcome outcome;
    const char *words;
} known_errors[] = {
    {UNAVAILABLE, ETCD_UNAVAILABLE, "etcdserver: no leader"},
    {UNAVAILABLE, ETCD_UNAVAILABLE, "etcdserver: not capable"},
    {UNAVAILABLE, ETCD_UNAVAILABLE, "not supported for learner"},
    {RESOURCE_EXHAUSTED, ETCD_UNAVAILABLE, "etcdserver: too many requests"},
    {RESOURCE_EXHAUSTED, ETCD_NO_SPACE, "database space exceeded"},
    {RESOURCE_EXHAUSTED, ETCD_REFUSED, "received message larger than max"},
    {OUT_OF_RANGE, ETCD_REFUSED, ""},
    {INVALID_ARGUMENT, ETCD_REFUSED, ""},
    {NOT_FOUND, ETCD_REFUSED, ""},
    {PERMISSION_DENIED, ETCD_REFUSED, ""},
    {FAILED_PRECONDITION, ETCD_REFUSED, ""},
    {UNIMPLEMENTED, ETCD_REFUSED, ""},
    {DATA_LOSS, ETCD_REFUSED, ""},
    {UNAUTHENTICATED, ETCD_REFUSED, ""},
};

bool etcd_parse_error(etcd_outcome *outcome, const char **message, const json_t *answer) {
    const json_t *code = json_object_get(answer, "code");
    *message = json_string_value(json_object_get(answer, "message"));
    if (*message == NULL || !json_is_integer(code)) {
        return false;
    }
    *outcome = ETCD_UNKNOWN;
    for (size_t i = 0; i < sizeof known_errors / sizeof *known_errors; i++) {
        if (json_integer_value(code) == known_errors[i].code &&
            strstr(*message, known_errors[i].words) != NULL) {
            *outcome = known_errors[i].outcome;
            break;
        }
    }
    return true;
}
