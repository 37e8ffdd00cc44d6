#include "ledger/chain/table.h"

#include "kit/report.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { LEAST_SLOT_BITS = 6, MOST_SLOT_BITS = 30 };

static void *record_at(const ledger_table *table, size_t place) {
    return (uint8_t *)table->records.items + place * table->record_size;
}

/* Multiply-shift hashing, then linear probing to the name's slot or the first free one. */
static uint32_t *slot_for(const ledger_table *table, const ledger_hash *name) {
    uint32_t words[LEDGER_HASH_SIZE / 4];
    memcpy(words, name, sizeof words);
    uint64_t sum = 0;
    for (size_t i = 0; i < LEDGER_HASH_SIZE / 4; i++) {
        sum += table->multipliers[i] * words[i];
    }
    const size_t mask = ((size_t)1 << table->slot_bits) - 1;
    size_t at = (size_t)(sum >> (64 - table->slot_bits));
    while (table->slots[at] != 0 && !ledger_same(record_at(table, table->slots[at] - 1), name)) {
        at = (at + 1) & mask;
    }
    return &table->slots[at];
}

void *ledger_table_find(const ledger_table *table, const ledger_hash *name) {
    const uint32_t slot = table->slots != NULL ? *slot_for(table, name) : 0;
    return slot != 0 ? record_at(table, slot - 1) : NULL;
}

static bool spread(ledger_table *table, unsigned slot_bits) {
    if (table->slots == NULL && getentropy(table->multipliers, sizeof table->multipliers) != 0) {
        return app_fail("the system gives no randomness: %s", strerror(errno));
    }
    uint32_t *slots =
        slot_bits <= MOST_SLOT_BITS ? calloc((size_t)1 << slot_bits, sizeof *slots) : NULL;
    if (slots == NULL) {
        return app_fail("out of memory");
    }
    free(table->slots);
    table->slots = slots;
    table->slot_bits = slot_bits;
    for (size_t i = 0; i < table->records.count; i++) {
        *slot_for(table, record_at(table, i)) = (uint32_t)i + 1;
    }
    return true;
}

bool ledger_table_reserve(ledger_table *table, size_t more) {
    if (!ledger_list_reserve(&table->records, more, table->record_size)) {
        return false;
    }
    /* At most half of the slots are taken. */
    unsigned bits = table->slots != NULL ? table->slot_bits : LEAST_SLOT_BITS;
    while (bits <= MOST_SLOT_BITS && table->records.count + more > (size_t)1 << (bits - 1)) {
        bits++;
    }
    return (table->slots != NULL && bits == table->slot_bits) || spread(table, bits);
}

void *ledger_table_put(ledger_table *table, const ledger_hash *name) {
    if (!ledger_table_reserve(table, 1)) {
        return NULL;
    }
    uint32_t *slot = slot_for(table, name);
    if (*slot == 0) {
        void *record = record_at(table, table->records.count++);
        memset(record, 0, table->record_size);
        memcpy(record, name, sizeof *name);
        *slot = (uint32_t)table->records.count;
    }
    return record_at(table, *slot - 1);
}

void ledger_table_clear(ledger_table *table) {
    /* Or one large block would slow every small one after it. */
    enum { MOST_SLOTS_A_RECORD = 64 };
    if (table->slot_bits > LEAST_SLOT_BITS &&
        table->records.count * MOST_SLOTS_A_RECORD < (size_t)1 << table->slot_bits) {
        ledger_table_free(table);
    } else if (table->slots != NULL) {
        memset(table->slots, 0, sizeof *table->slots << table->slot_bits);
    }
    table->records.count = 0;
}

void ledger_table_free(ledger_table *table) {
    ledger_list_free(&table->records);
    free(table->slots);
    *table = (ledger_table){.record_size = table->record_size};
}
