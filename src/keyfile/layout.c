#include "keyfile/layout.h"

#include "schemes/family.h"

wt_layout wt_layout_of(wattle_scheme scheme) {
    /* Kyber and Dilithium share their successors' families, but not their key files. */
    switch (scheme) {
    case WATTLE_ML_KEM_512:
    case WATTLE_ML_KEM_768:
    case WATTLE_ML_KEM_1024:
    case WATTLE_ML_DSA_44:
    case WATTLE_ML_DSA_65:
    case WATTLE_ML_DSA_87:
        return WT_LAYOUT_CHOICE;
    default:
        break;
    }
    switch (WT_FAMILY_ID(scheme)) {
    case WT_FAMILY_ID(WATTLE_FALCON_512):
        return WT_LAYOUT_PUBLIC_APPENDED;
    case WT_FAMILY_ID(WATTLE_HAETAE_2):
    case WT_FAMILY_ID(WATTLE_HAWK_512):
        return WT_LAYOUT_WRAPPED;
    case WT_FAMILY_ID(WATTLE_LMS):
        return (scheme & WATTLE_HSS) == WATTLE_HSS ? WT_LAYOUT_BARE : WT_LAYOUT_AS_HSS;
    default:
        return WT_LAYOUT_BARE;
    }
}

/* By length alone, since a bare secret may begin with any bytes. */
static bool split_bare(wt_key_parts *parts, const wattle_scheme_info *scheme, wt_der field) {
    const size_t secret_size = scheme->secret_key_size;
    if (scheme->seed_size > 0 && field.len == scheme->seed_size) {
        parts->seed = field;
    } else if (scheme->seed_size == 0 || field.len == secret_size) {
        /* An extension's secret key without a seed has one layout, and its length may vary. */
        parts->secret = field;
    } else if (field.len == secret_size + scheme->public_key_size) {
        parts->secret = (wt_der){field.at, secret_size};
        parts->appended_public_key = (wt_der){field.at + secret_size, scheme->public_key_size};
    } else {
        return false;
    }
    return true;
}

static bool is_only(wt_der *contents, wt_der field, unsigned tag) {
    return wt_der_take(contents, &field, tag) && field.len == 0;
}

static bool split_both(wt_key_parts *parts, wt_der field) {
    wt_der both;
    wt_der seed;
    wt_der secret;
    if (!is_only(&both, field, WT_DER_SEQUENCE) || !wt_der_take(&seed, &both, WT_DER_OCTETS) ||
        !is_only(&secret, both, WT_DER_OCTETS)) {
        return false;
    }
    parts->seed = seed;
    parts->secret = secret;
    return true;
}

void wt_layout_split(wt_key_parts *parts, const wattle_scheme_info *scheme, wt_der field) {
    if (split_bare(parts, scheme, field) || split_both(parts, field)) {
        return;
    }
    wt_der inner;
    if (is_only(&inner, field, WT_DER_IMPLICIT)) {
        parts->seed = inner;
    } else if (!is_only(&inner, field, WT_DER_OCTETS)) {
        parts->secret = field;
    } else if (!split_bare(parts, scheme, inner)) {
        parts->secret = inner;
    }
}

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

void wt_layout_join_fields(wt_key_parts *parts, wattle_scheme scheme, uint8_t *scratch,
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
