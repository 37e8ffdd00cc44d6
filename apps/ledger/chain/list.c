#include "ledger/chain/list.h"

#include "kit/report.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_CAPACITY = 16 };

bool ledger_list_reserve(ledger_list *list, size_t more, size_t item_size) {
    if (list->items != NULL && more <= list->capacity - list->count) {
        return true;
    }
    const size_t most = SIZE_MAX / 4 / item_size;
    const size_t capacity =
        list->count + (more > list->count ? more : list->count) + LEAST_CAPACITY;
    void *items =
        more < most && list->count < most ? realloc(list->items, capacity * item_size) : NULL;
    if (items == NULL) {
        return app_fail("out of memory");
    }
    list->items = items;
    list->capacity = capacity;
    return true;
}

void *ledger_list_add(ledger_list *list, size_t more, size_t item_size) {
    if (!ledger_list_reserve(list, more, item_size)) {
        return NULL;
    }
    list->count += more;
    return (uint8_t *)list->items + (list->count - more) * item_size;
}

bool ledger_list_append(ledger_list *list, const void *items, size_t count, size_t item_size) {
    void *room = ledger_list_add(list, count, item_size);
    if (room != NULL && count > 0) {
        memcpy(room, items, count * item_size);
    }
    return room != NULL;
}

void ledger_list_free(ledger_list *list) {
    free(list->items);
    *list = (ledger_list){0};
}

void ledger_point_into(wattle_bytes *pieces, size_t count, const ledger_list *bytes) {
    const uint8_t *next = bytes->items;
    for (size_t i = 0; i < count; i++) {
        pieces[i].data = next;
        next += pieces[i].len;
    }
}
