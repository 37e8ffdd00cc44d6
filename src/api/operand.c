#include "api/key.h"

wattle_status wt_operand_from_key(wt_operand *operand, const wattle_key *key, uint32_t ability,
                                  wattle_key_part part) {
    /* A freed key in the caller's memory is all zeros. */
    if (key == NULL || key->scheme.family == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    if ((key->scheme.shape.abilities & ability) != ability) {
        return WATTLE_ERR_OPERATION;
    }
    operand->view = key->view;
    operand->scheme = key->scheme;
    operand->signer = key->signer;
    return key->signer != NULL || wattle_key_has(key, part) ? WATTLE_OK : WATTLE_ERR_NO_SECRET;
}

/* A stateful scheme may be generic, and LMS keys have two forms, so the key has the last word. */
static wattle_status from_raw_stateful(wt_operand *operand, wattle_scheme scheme,
                                       const uint8_t *bytes, size_t len) {
    if (bytes == NULL && len > 0) {
        return WATTLE_ERR_ARGUMENT;
    }
    operand->view = (wt_key){.scheme = scheme, .public_key = bytes};
    return operand->scheme.family->read_public(NULL, &operand->view.scheme, bytes, len);
}

wattle_status wt_operand_from_raw(wt_operand *operand, wattle_scheme scheme, uint32_t ability,
                                  wattle_key_part part, const uint8_t *bytes, size_t len) {
    const wattle_status status = wt_scheme_lookup(&operand->scheme, scheme, ability);
    if (status != WATTLE_OK) {
        return status;
    }
    const wt_shape *shape = &operand->scheme.shape;
    const bool secret = part == WATTLE_KEY_SECRET;
    operand->signer = NULL;
    if (operand->scheme.family->hypertree != NULL) {
        return secret ? WATTLE_ERR_STATEFUL : from_raw_stateful(operand, scheme, bytes, len);
    }
    if (len != (secret ? shape->secret_key_size : shape->public_key_size)) {
        return WATTLE_ERR_KEY_LENGTH;
    }
    operand->view = (wt_key){
        .scheme = scheme, .public_key = secret ? NULL : bytes, .secret_key = secret ? bytes : NULL};
    return bytes != NULL ? WATTLE_OK : WATTLE_ERR_ARGUMENT;
}
