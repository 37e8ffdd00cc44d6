#include "measure/ledger/throwaway.h"

#include "kit/names.h"
#include "kit/report.h"
#include "measure/bench/leaf_counter.h"

#include <stdlib.h>

bool ledger_throwaway_key(wattle_key **key, wattle_scheme scheme) {
    if ((app_describe(scheme).abilities & WATTLE_IS_STATEFUL) == 0) {
        return app_check(
            wattle_key_generate(key, scheme, &(wattle_options){.flags = WATTLE_ALLOW_BROKEN}));
    }
    wattle_store store = bench_leaf_counter_store(calloc(1, sizeof(bench_leaf_counter)));
    store.close = free;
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
