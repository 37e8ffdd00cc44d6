#include "wattle/reserve.h"

#include "kit/report.h"
#include "wattle/bound.h"

#include <inttypes.h>

bool refuse_exhausted(request *asked) {
    const char *name = asked->store.name;
    wattle_count left;
    if (!key_store_check(&asked->store, wattle_key_remaining(&left, asked->loaded.key))) {
        return false;
    }
    if (wattle_count_clamp(&left) == 0) {
        return app_fail("%s: the key is exhausted: no signatures remain; go on with another share "
                        "or a new key",
                        name);
    }
    return app_fail("%s: there are %zu files, and the key's remaining signatures are %" PRIu64
                    "; nothing was signed",
                    name, asked->operand_count, wattle_count_clamp(&left));
}

bool open_stateful_key(request *asked) {
    key_store *store = &asked->store;
    wattle_key **key = &asked->loaded.key;
    key_store_begin(store, asked->value[OPT_KEY], &asked->phrase, NULL);
    /* After -s LMS or -s HSS, this is the form that the user wants. */
    store->state_options.scheme =
        wattle_key_scheme(*key) != asked->loaded.share.scheme ? asked->scheme : 0;
    wattle_key_free(*key);
    *key = NULL;
    if (is_bound(asked)) {
        return bound_calls->open(asked);
    }
    return key_store_check(store, wattle_file_store_open(key, store->name, &store->file_options,
                                                         &store->state_options));
}

bool reserve_leaves(request *asked) {
    if (!open_stateful_key(asked)) {
        return false;
    }
    const wattle_status status = wattle_key_reserve(asked->loaded.key, asked->operand_count);
    return status == WATTLE_ERR_EXHAUSTED ? refuse_exhausted(asked)
                                          : key_store_check(&asked->store, status);
}

/* In the last tenth, or for a small share the last few. */
static void warn_near_end(request *asked, uint64_t held) {
    enum { FEW = 3 };
    const wattle_file_store_info *share = &asked->loaded.share;
    wattle_count left;
    wattle_count all;
    if (wattle_key_remaining(&left, asked->loaded.key) != WATTLE_OK ||
        wattle_count_subtract(&all, &share->end, &share->first) != WATTLE_OK) {
        return;
    }
    const uint64_t count = wattle_count_clamp(&left) - held;
    if (count <= FEW || count <= wattle_count_clamp(&all) / 10) {
        app_warn("%s: remaining signatures: %" PRIu64 "; get another share or a new key ready",
                 asked->store.name, count);
    }
}

void report_leaves(request *asked, uint64_t pooled) {
    const uint64_t held = wattle_key_held(asked->loaded.key);
    if (pooled + held > 0) {
        app_warn("%s: leaves reserved but not used, and now lost: %" PRIu64, asked->store.name,
                 pooled + held);
    }
    warn_near_end(asked, held);
}
