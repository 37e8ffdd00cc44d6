#include "wattle/bound.h"

#include "kit/report.h"

const bound_key_calls *bound_calls;

bool is_bound(const request *asked) {
    return asked->loaded.in_store && asked->loaded.share.binding_len > 0;
}

bool bound_hand_over(const request *asked) {
    if (bound_calls == NULL) {
        app_hand_over("wattle-cluster", asked->given->command->name, asked->given->words);
    }
    return bound_calls != NULL;
}

static bool has_no_etcd_options(const request *asked) {
    return app_first_given(asked->given, OPTIONS(ETCD_OPTIONS)) == NULL ||
           app_fail("the options for etcd go with a bound key, and this is not one; "
                    "'wattle key bind' makes one from a stateful key");
}

bool bound_prepare(const request *asked) {
    return is_bound(asked) ? bound_hand_over(asked) : has_no_etcd_options(asked);
}

bool bound_prepare_signer(signer *self, const request *asked) {
    if (!signer_is_bound(self)) {
        return has_no_etcd_options(asked);
    }
    if (!bound_hand_over(asked)) {
        return false;
    }
    self->options.open_bound = bound_calls->open_signer;
    self->options.bound_settings = asked;
    return true;
}
