#include "keyfile/fields.h"

/* Reads SEQUENCE { version OPTIONAL, string, ... } and gives what follows the strings. They move
 * only towards the front, so `room` may be where the part is. False unless they make `size` bytes.
 */
static bool gather(wt_der *rest, uint8_t *room, wt_der part, size_t size) {
    wt_der field;
    if (!wt_der_take(rest, &part, WT_DER_SEQUENCE) || part.len > 0) {
        return false;
    }
    (void)wt_der_take(&field, rest, WT_DER_INTEGER);
    size_t len = 0;
    while (wt_der_take(&field, rest, WT_DER_OCTETS) ||
           wt_der_take_bits(&field, rest, WT_DER_BITS)) {
        wt_move(room + len, field.at, field.len);
        len += field.len;
    }
    return len == size;
}

/* CryptoNext ends the secret key's SEQUENCE with [1] { BIT STRING }. */
static bool take_public_key(wt_der *public_key, wt_der rest) {
    wt_der tagged;
    return wt_der_take(&tagged, &rest, WT_DER_CONSTRUCTED + 1) && rest.len == 0 &&
           wt_der_take_bits(public_key, &tagged, WT_DER_BITS) && tagged.len == 0;
}

void wt_fields_join(wt_key_parts *parts, wattle_scheme scheme, uint8_t *scratch,
                    const uint8_t *der) {
    wattle_scheme_info info;
    if (wattle_scheme_describe(&info, scheme) != WATTLE_OK || info.standing != WATTLE_SUPERSEDED) {
        return;
    }
    /* A part of the right length is a raw key, whatever it begins with. */
    wt_der rest;
    if (parts->secret.len > info.secret_key_size) {
        uint8_t *room = scratch + (parts->secret.at - der);
        if (gather(&rest, room, parts->secret, info.secret_key_size) &&
            (rest.len == 0 || take_public_key(&parts->appended_public_key, rest))) {
            parts->secret = (wt_der){room, info.secret_key_size};
        }
    }
    if (parts->public_key.len > info.public_key_size) {
        uint8_t *room = scratch + (parts->public_key.at - der);
        if (gather(&rest, room, parts->public_key, info.public_key_size) && rest.len == 0) {
            parts->public_key = (wt_der){room, info.public_key_size};
        }
    }
}
