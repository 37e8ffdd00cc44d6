#include "ledger/chain/genesis.h"

#include "kit/report.h"

#include <inttypes.h>

static void check_count(ledger_verdict *verdict, uint64_t count) {
    if (count == 0) {
        ledger_refuse(verdict, LEDGER_NON_CANONICAL, "the chain opens with no account");
    } else if (count > LEDGER_MOST_OPENING_ACCOUNTS) {
        ledger_refuse(verdict, LEDGER_OVERSIZED,
                      "the chain opens with %" PRIu64 " accounts, and the limit is %d", count,
                      LEDGER_MOST_OPENING_ACCOUNTS);
    }
}

static bool check_openings(ledger_verdict *verdict, wattle_bytes openings) {
    ledger_table seen = {.record_size = sizeof(ledger_hash)};
    ledger_reader from = ledger_reader_of(openings);
    bool ok = ledger_table_reserve(&seen, openings.len / LEDGER_OPENING_SIZE);
    for (uint64_t total = 0; ok && ledger_is_valid(verdict) && from.left > 0;) {
        const ledger_hash address = ledger_take_hash(&from);
        const uint64_t balance = ledger_take_number(&from, 8);
        const size_t before = seen.records.count;
        ok = ledger_table_put(&seen, &address) != NULL;
        if (balance > LEDGER_MOST_MONEY - total) {
            ledger_refuse(verdict, LEDGER_OVERFLOW, "the opening balances add up to over 2^63 - 1");
        } else if (seen.records.count == before) {
            ledger_refuse(verdict, LEDGER_NON_CANONICAL, "an address has two opening balances");
        }
        total += balance;
    }
    ledger_table_free(&seen);
    return ok;
}

/* The changes point into `openings`. */
static bool open_accounts(ledger_changes *changes, ledger_verdict *verdict, ledger_hash *root,
                          wattle_bytes openings) {
    ledger_changes_begin(changes, NULL);
    changes->openings = openings;
    changes->account_count = ledger_changes_count(changes);
    const bool ok = check_openings(verdict, openings) &&
                    (!ledger_is_valid(verdict) || ledger_changes_commit(changes, root));
    ledger_list_free(&changes->leaves);
    return ok;
}

bool ledger_genesis_build(ledger_block *block, ledger_verdict *verdict, ledger_rules *rules,
                          const ledger_opening *openings, size_t count) {
    *verdict = (ledger_verdict){0};
    check_count(verdict, count);
    if (!ledger_is_valid(verdict)) {
        return true;
    }
    ledger_list *built = &block->built;
    built->count = block->entries.count = 0;
    if (ledger_list_add(built, LEDGER_HEADER_SIZE, 1) == NULL ||
        !ledger_rules_encode(built, rules)) {
        return false;
    }
    const size_t rules_len = built->count - LEDGER_HEADER_SIZE;
    uint8_t *accounts = ledger_list_add(built, count * LEDGER_OPENING_SIZE, 1);
    if (accounts == NULL) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        uint8_t *at = ledger_put_hash(accounts + i * LEDGER_OPENING_SIZE, &openings[i].address);
        ledger_put_number(at, openings[i].balance, 8);
    }
    block->header = (ledger_header){.merkle_root = ledger_hash_of(accounts - rules_len, rules_len),
                                    .account_count = count};
    const bool ok = open_accounts(&block->changes, verdict, &block->header.state_root,
                                  (wattle_bytes){accounts, count * LEDGER_OPENING_SIZE});
    ledger_header_encode(built->items, &block->header);
    block->bytes = ledger_list_bytes(built);
    rules->chain = ledger_header_hash(&block->header);
    return ok;
}

bool ledger_genesis_read_rules(ledger_header *header, ledger_verdict *verdict, ledger_rules *rules,
                               ledger_reader *from) {
    *verdict = (ledger_verdict){0};
    if (from->left > 0 && from->next[0] > LEDGER_VERSION) {
        return app_fail("the chain is of version %d, and this Wattle knows only version %d",
                        from->next[0], LEDGER_VERSION);
    }
    if (!ledger_header_decode(header, from) || header->transaction_count != 0) {
        ledger_refuse(verdict, LEDGER_NON_CANONICAL, "its header is malformed");
    } else if (header->height != 0) {
        ledger_refuse(verdict, LEDGER_WRONG_HEIGHT, "it says that it is block %" PRIu64,
                      header->height);
    } else if (!ledger_same(&header->parent, &(ledger_hash){{0}})) {
        ledger_refuse(verdict, LEDGER_WRONG_PARENT, "the first block has none");
    } else if (!ledger_rules_decode(rules, verdict, from, &header->merkle_root)) {
        return false;
    }
    rules->chain = ledger_header_hash(header);
    return true;
}

bool ledger_genesis_check(ledger_block *block, ledger_verdict *verdict, ledger_rules *rules,
                          wattle_bytes bytes) {
    ledger_reader from = ledger_reader_of(bytes);
    block->bytes = bytes;
    block->entries.count = 0;
    if (!ledger_genesis_read_rules(&block->header, verdict, rules, &from)) {
        return false;
    }
    if (ledger_is_valid(verdict)) {
        check_count(verdict, block->header.account_count);
    }
    if (ledger_is_valid(verdict) &&
        from.left != block->header.account_count * LEDGER_OPENING_SIZE) {
        ledger_refuse(verdict, LEDGER_NON_CANONICAL, "its length is not that of its accounts");
    }
    ledger_hash root = {{0}};
    if (ledger_is_valid(verdict) &&
        !open_accounts(&block->changes, verdict, &root, (wattle_bytes){from.next, from.left})) {
        return false;
    }
    if (ledger_is_valid(verdict) && !ledger_same(&root, &block->header.state_root)) {
        ledger_refuse(verdict, LEDGER_WRONG_STATE, "the header commits to other opening balances");
    }
    return true;
}
