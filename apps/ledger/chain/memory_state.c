#include "ledger/chain/memory_state.h"

#include "kit/report.h"
#include "ledger/chain/tree.h"

static bool find_account(void *keeper, ledger_account *account, bool *found,
                         const ledger_hash *address) {
    const ledger_account *kept =
        ledger_table_find(&((ledger_memory_state *)keeper)->accounts, address);
    *found = kept != NULL;
    if (kept != NULL) {
        *account = *kept;
    }
    return true;
}

static bool load_key(void *keeper, ledger_key *key, const ledger_hash *id) {
    const ledger_identity *kept = ledger_table_find(&((ledger_memory_state *)keeper)->keys, id);
    if (kept == NULL) {
        return app_fail("the state lacks an account's key");
    }
    *key = kept->key;
    return true;
}

static bool load_page(void *keeper, ledger_page *page) {
    const ledger_hash name = ledger_page_name(page);
    const ledger_named_page *kept =
        ledger_table_find(&((ledger_memory_state *)keeper)->pages, &name);
    if (kept == NULL) {
        return app_fail("the state lacks a part of its tree");
    }
    *page = kept->page;
    return true;
}

void ledger_memory_state_begin(ledger_memory_state *memory) {
    *memory = (ledger_memory_state){.state = {.keeper = memory,
                                              .find_account = find_account,
                                              .load_key = load_key,
                                              .load_page = load_page},
                                    .accounts = {.record_size = sizeof(ledger_account)},
                                    .keys = {.record_size = sizeof(ledger_identity)},
                                    .pages = {.record_size = sizeof(ledger_named_page)}};
}

bool ledger_memory_state_apply(ledger_memory_state *memory, const ledger_header *header,
                               const ledger_changes *changes) {
    for (size_t i = 0; i < ledger_changes_count(changes); i++) {
        const ledger_account account = ledger_changes_account(changes, i);
        ledger_account *kept = ledger_table_put(&memory->accounts, &account.address);
        if (kept == NULL) {
            return false;
        }
        *kept = account;
    }
    const ledger_shown_key *shown = changes->keys.items;
    for (size_t i = 0; i < changes->keys.count; i++) {
        ledger_identity *kept = ledger_table_put(&memory->keys, &shown[i].id);
        if (kept == NULL || (kept->memory == NULL && !ledger_identity_copy(kept, &shown[i].key))) {
            return false;
        }
    }
    const ledger_page *pages = changes->pages.items;
    for (size_t i = 0; i < changes->pages.count; i++) {
        const ledger_hash name = ledger_page_name(&pages[i]);
        ledger_named_page *kept = ledger_table_put(&memory->pages, &name);
        if (kept == NULL) {
            return false;
        }
        kept->page = pages[i];
    }
    memory->state.head = *header;
    return true;
}

void ledger_memory_state_free(ledger_memory_state *memory) {
    ledger_identities_free(&memory->keys.records);
    ledger_table_free(&memory->accounts);
    ledger_table_free(&memory->keys);
    ledger_table_free(&memory->pages);
}
