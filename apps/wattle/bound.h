/* Keys that are bound to etcd. `wattle` has no client for it, and hands such a command over to
 * `wattle-cluster`, which runs the same code with the calls below filled in. */
#ifndef WATTLE_BOUND_H
#define WATTLE_BOUND_H

#include "keys/signer.h"
#include "wattle/request.h"

#include <jansson.h>

typedef struct bound_key_calls {
    signer_open_bound_fn *open_signer; /* its settings are the request */
    /* Brings the fields of `key show` up to date. False if the key could not sign now. */
    bool (*show)(json_t *fields, request *asked);
    bool (*bind)(request *asked);
    bool (*advance)(request *asked);
} bound_key_calls;

/* NULL in `wattle`. */
extern const bound_key_calls *bound_calls;

bool is_bound(const request *asked);

/* True once bound_calls is there. The command starts again from its first step, so call this
 * before it has read or written anything that cannot be repeated. */
bool bound_hand_over(const request *asked);

/* After the key is loaded: hands over if it is bound, and refuses options for etcd if not. */
bool bound_prepare(const request *asked);

/* The same after signer_load(). The request must outlive the signer. */
bool bound_prepare_signer(signer *self, const request *asked);

#endif
