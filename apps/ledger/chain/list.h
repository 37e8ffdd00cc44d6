/* A growing array. Start with all zero, and keep to one size of item. */
#ifndef LEDGER_LIST_H
#define LEDGER_LIST_H

#include <stdbool.h>
#include <wattle/hash.h>

typedef struct ledger_list {
    void *items;
    size_t count; /* may be lowered, which keeps the memory */
    size_t capacity;
} ledger_list;

/* Makes room for `more` items, so that adding them moves nothing. */
bool ledger_list_reserve(ledger_list *list, size_t more, size_t item_size);

/* The first of `more` new items, uninitialised; NULL after reporting that memory ran out. */
void *ledger_list_add(ledger_list *list, size_t more, size_t item_size);

bool ledger_list_append(ledger_list *list, const void *items, size_t count, size_t item_size);

void ledger_list_free(ledger_list *list);

/* Of a list of bytes. */
static inline wattle_bytes ledger_list_bytes(const ledger_list *list) {
    return (wattle_bytes){list->items, list->count};
}

/* For pieces that were appended to a list of bytes, and whose lengths are set: points them into it,
 * now that it has stopped moving. */
void ledger_point_into(wattle_bytes *pieces, size_t count, const ledger_list *bytes);

#endif
