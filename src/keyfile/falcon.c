/* Bouncy Castle writes the polynomials as fields, without the raw keys' header bytes:
 *
 *     secret key:  SEQUENCE { INTEGER, f, g, F, public key OPTIONAL }
 *     public key:  SEQUENCE { h }
 *
 * Each polynomial is an OCTET STRING. Some of its versions put the raw public key in one instead.
 */
#include "keyfile/falcon.h"

#include "base/name.h"

enum { PUBLIC_KEY_SIZE_512 = 897, SECRET_HEADER = 0x50 };

wattle_scheme wt_falcon_file_old_scheme(wt_der oid) {
    static const uint8_t arcs[] = {0x2b, 0xce, 0x0f, 0x03}; /* 1.3.9999.3 */
    bool same = oid.len == sizeof arcs + 1;
    for (size_t i = 0; same && i < sizeof arcs; i++) {
        same = wt_der_byte(oid.at + i) == arcs[i];
    }
    const unsigned last = same ? wt_der_byte(oid.at + sizeof arcs) : 0;
    if (last == 1 || last == 6) {
        return WATTLE_FALCON_512;
    }
    return last == 4 || last == 9 ? WATTLE_FALCON_1024 : 0;
}

/* Writes the header and the fields at `room`, which is before all of them if it is in their DER. */
static wt_der join(uint8_t *room, unsigned header, const wt_der *fields, size_t count) {
    size_t len = 1;
    room[0] = (uint8_t)header;
    for (size_t i = 0; i < count; i++) {
        wt_move(room + len, fields[i].at, fields[i].len);
        len += fields[i].len;
    }
    return (wt_der){room, len};
}

static bool is_only(wt_der *contents, wt_der der, unsigned tag) {
    return wt_der_take(contents, &der, tag) && der.len == 0;
}

static bool take_h(wt_der *h, wt_der der) {
    wt_der body;
    return is_only(&body, der, WT_DER_SEQUENCE) && is_only(h, body, WT_DER_OCTETS);
}

static void join_secret(wt_key_parts *parts, uint8_t *scratch, const uint8_t *der, unsigned logn) {
    wt_der rest;
    wt_der version;
    wt_der fields[3];
    wt_der h;
    if (!is_only(&rest, parts->secret, WT_DER_SEQUENCE) ||
        !wt_der_take(&version, &rest, WT_DER_INTEGER) ||
        !wt_der_take(&fields[0], &rest, WT_DER_OCTETS) ||
        !wt_der_take(&fields[1], &rest, WT_DER_OCTETS) ||
        !wt_der_take(&fields[2], &rest, WT_DER_OCTETS) || (rest.len > 0 && !take_h(&h, rest))) {
        return;
    }
    parts->secret = join(scratch + (parts->secret.at - der), SECRET_HEADER + logn, fields, 3);
    if (rest.len > 0) {
        parts->appended_public_key = join(scratch + (rest.at - der), logn, &h, 1);
    }
}

void wt_falcon_file_join(wt_key_parts *parts, wattle_scheme scheme, uint8_t *scratch,
                         const uint8_t *der) {
    wattle_scheme_info info;
    if (wattle_scheme_describe(&info, scheme) != WATTLE_OK ||
        !wt_same_name(info.family, "Falcon")) {
        return;
    }
    /* Each program derives another key from a seed, so one in a file is a key of the wrong length.
     */
    if (parts->seed.at != NULL) {
        parts->secret = parts->seed;
        parts->seed = (wt_der){NULL, 0};
        return;
    }
    /* No raw key begins with one of these tags. */
    const unsigned logn = info.public_key_size == PUBLIC_KEY_SIZE_512 ? 9 : 10;
    wt_der inner;
    if (parts->secret.at != NULL) {
        join_secret(parts, scratch, der, logn);
    }
    if (take_h(&inner, parts->public_key)) {
        parts->public_key = join(scratch + (parts->public_key.at - der), logn, &inner, 1);
    } else if (is_only(&inner, parts->public_key, WT_DER_OCTETS)) {
        parts->public_key = inner;
    }
}
