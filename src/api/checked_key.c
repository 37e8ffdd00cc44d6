#include "api/key.h"
#include "base/system.h"

wattle_status wt_check_key(wt_checked_key *checked, const wattle_key *key, uint32_t ability,
                           wattle_key_part part) {
    /* A freed key in the caller's memory is all zeros. */
    if (key == NULL || key->scheme.family == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    if ((key->scheme.shape.abilities & ability) != ability) {
        return WATTLE_ERR_OPERATION;
    }
    checked->view = key->view;
    checked->scheme = key->scheme;
    checked->signer = key->signer;
    return key->signer != NULL || wattle_key_has(key, part) ? WATTLE_OK : WATTLE_ERR_NO_SECRET;
}

/* A stateful scheme may be generic, and LMS keys have two forms, so the key has the last word. */
static wattle_status from_raw_stateful(wt_checked_key *checked, wattle_scheme scheme,
                                       const uint8_t *bytes, size_t len) {
    if (bytes == NULL && len > 0) {
        return WATTLE_ERR_ARGUMENT;
    }
    checked->view = (wt_key){.scheme = scheme, .public_key = bytes, .may_allocate = WT_HAS_SYSTEM};
    return checked->scheme.family->read_public(NULL, &checked->view.scheme, bytes, len);
}

wattle_status wt_check_raw_key(wt_checked_key *checked, wattle_scheme scheme, uint32_t ability,
                               wattle_key_part part, const uint8_t *bytes, size_t len) {
    const wattle_status status = wt_scheme_lookup(&checked->scheme, scheme, ability);
    if (status != WATTLE_OK) {
        return status;
    }
    const wt_shape *shape = &checked->scheme.shape;
    const bool secret = part == WATTLE_KEY_SECRET;
    checked->signer = NULL;
    if (checked->scheme.family->hypertree != NULL) {
        return secret ? WATTLE_ERR_STATEFUL : from_raw_stateful(checked, scheme, bytes, len);
    }
    if (len != (secret ? shape->secret_key_size : shape->public_key_size)) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    checked->view = (wt_key){.scheme = scheme,
                             .public_key = secret ? NULL : bytes,
                             .secret_key = secret ? bytes : NULL,
                             .may_allocate = WT_HAS_SYSTEM};
    return bytes != NULL ? WATTLE_OK : WATTLE_ERR_ARGUMENT;
}
