#include "keyfile/layout.h"

#include "base/name.h"

bool wt_layout_has_choice(const wattle_scheme_info *scheme) {
    return wt_same_name(scheme->family, "ML-DSA") || wt_same_name(scheme->family, "ML-KEM");
}

bool wt_layout_appends_public(const wattle_scheme_info *scheme) {
    return wt_same_name(scheme->family, "Falcon");
}

bool wt_layout_wraps_keys(const wattle_scheme_info *scheme) {
    return wt_same_name(scheme->family, "HAETAE") || wt_same_name(scheme->family, "Hawk");
}

/* By length alone, since a bare secret may begin with any bytes. */
static bool split_bare(wt_key_parts *parts, const wattle_scheme_info *scheme, wt_der field) {
    const size_t secret_size = scheme->secret_key_size;
    if (field.len == secret_size) {
        parts->secret = field;
    } else if (field.len == scheme->seed_size) {
        parts->seed = field;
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
