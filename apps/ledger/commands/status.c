#include "ledger/commands/commands.h"
#include "ledger/commands/show.h"
#include "ledger/store/queue.h"
#include "ledger/store/replica.h"

static json_t *describe_schemes(const ledger_rules *rules) {
    json_t *schemes = json_array();
    for (size_t i = 0; i < rules->scheme_count; i++) {
        if (json_array_append_new(schemes, json_of_scheme(rules->schemes[i])) != 0) {
            json_decref(schemes);
            return NULL;
        }
    }
    return schemes;
}

static json_t *describe_node(const ledger_store *store, const replica *folder) {
    if (folder->log[0] == '\0') {
        return json_pack("{sn sn sn sn sn}", "log", "log_entries", "log_refused", "node_running",
                         "node_trouble");
    }
    const bool running = replica_is_locked(store->folder);
    const bool troubled = (running || replica_has_stopped(folder)) && folder->trouble[0] != '\0';
    return json_pack("{so sI sI sb so}", "log", json_of_text(folder->log), "log_entries",
                     (json_int_t)folder->place.entries, "log_refused",
                     (json_int_t)folder->refused_entries, "node_running", running, "node_trouble",
                     troubled ? json_of_text(folder->trouble) : json_null());
}

bool show_status(session *asked) {
    ledger_store *store = &asked->store;
    uint64_t pending = 0;
    uint64_t supply = 0;
    replica folder;
    if (!store_begin(store, STORE_READ) || !queue_count(store, &pending) ||
        !replica_read(store, &folder) ||
        !sql_count(&store->database, &supply, "SELECT sum(balance) FROM accounts", SQL_PLAIN)) {
        return false;
    }
    store_end(store);
    const ledger_header *head = &store_state(store)->head;
    const ledger_hash hash = ledger_header_hash(head);
    json_t *status =
        json_pack("{so ss sI so sI sI sI so}", "chain", json_of_hash(&store->rules.chain), "layout",
                  ledger_layout_name(store->rules.layout), "height", (json_int_t)head->height,
                  "head", json_of_hash(&hash), "accounts", (json_int_t)head->account_count,
                  "supply", (json_int_t)supply, "pending", (json_int_t)pending, "schemes",
                  describe_schemes(&store->rules));
    if (json_object_update_new(status, describe_node(store, &folder)) != 0) {
        json_decref(status);
        status = NULL;
    }
    return print_record(status, asked->json);
}

static bool run(session *asked) {
    return session_open(asked) && show_status(asked);
}

const app_command status_command = {
    .name = "status",
    .summary = "show a chain's id, last block and schemes",
    .usage = "DIR [--json]",
    .help = "Shows the chain's id and layout, its last block (the head), its money and its\n"
            "schemes. Two ledgers with the same head have the same blocks and balances.\n\n"
            "Examples:\n"
            "  wattle ledger status chain\n",
    .takes = OPTIONS(ARG_JSON),
    .arguments = {"DIR"},
    .action = run,
};
