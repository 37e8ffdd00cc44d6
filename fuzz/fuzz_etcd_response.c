/* The answers of etcd's gateway: each input goes to every parser. */
#include "etcd/response.h"
#include "fuzz.h"

static void check_reply(etcd_reply *reply, bool accepted, size_t input_size) {
    must(accepted ? reply->header.revision > 0 : reply->items == NULL && reply->item_count == 0);
    must(reply->matched >= 0 && reply->deleted >= 0);
    size_t total = 0;
    for (size_t i = 0; i < reply->item_count; i++) {
        const etcd_item *item = &reply->items[i];
        must(item->key.len > 0 && ((const char *)item->key.data)[item->key.len] == '\0');
        must(((const char *)item->value.data)[item->value.len] == '\0');
        must(item->create_revision >= 0 && item->mod_revision >= 0 && item->version >= 0);
        total += item->key.len + item->value.len;
    }
    must(total < input_size || reply->item_count == 0);
    etcd_reply_free(reply);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    json_t *answer = json_loadb((const char *)data, size, 0, NULL);
    etcd_reply reply;
    check_reply(&reply, etcd_parse_range(&reply, answer), size);
    check_reply(&reply, etcd_parse_transaction(&reply, answer), size);
    etcd_status status;
    must(!etcd_parse_status(&status, answer) || (status.size >= 0 && status.size_in_use >= 0));
    etcd_lease lease;
    must(!etcd_parse_lease(&lease, answer) || json_is_object(answer));
    etcd_members members;
    must(!etcd_parse_members(&members, answer) ||
         (members.count >= 1 && members.count <= ETCD_MAX_MEMBERS &&
          strlen(members.members[members.count - 1].peer_urls) < size));
    etcd_alarms alarms;
    must(!etcd_parse_alarms(&alarms, answer) || json_is_object(answer));
    etcd_outcome outcome = ETCD_OK;
    const char *message = NULL;
    must(!etcd_parse_error(&outcome, &message, answer) ||
         (outcome != ETCD_OK && strlen(message) < size));
    json_decref(answer);
    return 0;
}
