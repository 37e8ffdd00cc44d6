#include "ledger/study/throwaway.h"

#include "common/names.h"
#include "common/report.h"

#include <stdlib.h>
#include <wattle/state.h>

typedef struct leaf_counter {
    uint64_t next;
    uint64_t end;
} leaf_counter;

static wattle_status create(void *state, const wattle_key *public_key, const uint8_t *secret,
                            size_t secret_len, const wattle_count *leaves) {
    (void)public_key;
    (void)secret;
    (void)secret_len;
    ((leaf_counter *)state)->end = wattle_count_clamp(leaves);
    return WATTLE_OK;
}

static wattle_status reserve(void *state, wattle_count *first, uint64_t count) {
    leaf_counter *counter = state;
    if (count > counter->end - counter->next) {
        return WATTLE_ERR_EXHAUSTED;
    }
    *first = wattle_count_of(counter->next);
    counter->next += count;
    return WATTLE_OK;
}

static wattle_status remaining(void *state, wattle_count *count) {
    const leaf_counter *counter = state;
    *count = wattle_count_of(counter->end - counter->next);
    return WATTLE_OK;
}

bool ledger_throwaway_key(wattle_key **key, wattle_scheme scheme) {
    if ((app_describe(scheme).abilities & WATTLE_IS_STATEFUL) == 0) {
        return app_check(
            wattle_key_generate(key, scheme, &(wattle_options){.flags = WATTLE_ALLOW_BROKEN}));
    }
    const wattle_store store = {.state = calloc(1, sizeof(leaf_counter)),
                                .create = create,
                                .reserve = reserve,
                                .remaining = remaining,
                                .close = free};
    const wattle_status status =
        store.state != NULL
            ? wattle_key_create(key, scheme, &store, &(wattle_state_options){.threads = 1})
            : WATTLE_ERR_MEMORY;
    if (status != WATTLE_OK) {
        free(store.state);
    }
    return app_check(status);
}

uint64_t ledger_throwaway_signatures(wattle_scheme scheme) {
    wattle_count leaves;
    return wattle_scheme_leaves(&leaves, scheme) == WATTLE_OK ? wattle_count_clamp(&leaves)
                                                              : UINT64_MAX;
}
