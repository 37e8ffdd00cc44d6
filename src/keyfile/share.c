#include "keyfile/share.h"

#include "base/bytes.h"

static const wt_format share_format = {"wattle-statekey\n", 1};

enum { FLAG_SEALED = 1, FLAG_BOUND = 2 };

/* The start of the body; the public key, the secret, the ancestors and any binding follow. Numbers
 * are big-endian. */
typedef struct fixed_part {
    uint8_t flags[4];
    uint8_t scheme[8];
    uint8_t id[WT_SHARE_ID_SIZE];
    uint8_t generation[4];
    wattle_count first, run, next, end;
    uint8_t public_key_len[4];
    uint8_t secret_len[4];
} fixed_part;

_Static_assert(sizeof(fixed_part) == WT_SHARE_FIXED_SIZE, "the stored layout has no padding");

bool wt_share_is_named(const uint8_t *file, size_t len) {
    return wt_envelope_is_named(&share_format, file, len);
}

static size_t ancestors_len(const wt_share *share) {
    return wt_min(share->generation, WT_SHARE_MAX_ANCESTORS) * WT_SHARE_ID_SIZE;
}

/* Of what lies between the fixed part and the binding. */
static uint64_t unbound_len(const wt_share *share) {
    return (uint64_t)share->public_key_len + share->secret_len + ancestors_len(share);
}

static bool is_consistent(const wt_share *share, size_t rest_len) {
    const size_t most_secret = share->sealed ? sizeof share->secret : WATTLE_MAX_STORED_SECRET_SIZE;
    return share->public_key_len > 0 && share->public_key_len <= sizeof share->public_key &&
           share->secret_len > 0 && share->secret_len <= most_secret &&
           unbound_len(share) + share->binding_len == rest_len &&
           share->generation != WT_GENERATION_SPENT &&
           wattle_count_compare(&share->first, &share->end) < 0 &&
           wattle_count_compare(&share->first, &share->run) <= 0 &&
           wattle_count_compare(&share->run, &share->next) <= 0 &&
           wattle_count_compare(&share->next, &share->end) <= 0;
}

/* The binding has no length of its own, and takes what is left of the body. */
static bool find_binding(wt_share *share, size_t rest_len) {
    const uint64_t before = unbound_len(share);
    if (before >= rest_len || rest_len - before > sizeof share->binding) {
        return false;
    }
    share->binding_len = (size_t)(rest_len - before);
    return wattle_count_compare(&share->next, &share->end) == 0;
}

static const uint8_t *take(void *field, const uint8_t *from, size_t len) {
    wt_copy(field, from, len);
    return from + len;
}

static uint8_t *put(uint8_t *to, const void *field, size_t len) {
    wt_copy(to, field, len);
    return to + len;
}

wattle_status wt_share_decode(wt_share *share, const uint8_t *file, size_t len) {
    const wt_envelope_verdict verdict = wt_envelope_check(&share_format, file, len);
    if (verdict == WT_ENVELOPE_FOREIGN || verdict == WT_ENVELOPE_NEWER) {
        return verdict == WT_ENVELOPE_NEWER ? WATTLE_ERR_STATE_VERSION : WATTLE_ERR_STORE_FOREIGN;
    }
    fixed_part fixed;
    if (verdict != WT_ENVELOPE_INTACT || len < WT_ENVELOPE_OVERHEAD + sizeof fixed) {
        return WATTLE_ERR_STATE_DAMAGED;
    }
    wt_copy(&fixed, file + WT_ENVELOPE_HEAD, sizeof fixed);
    const uint32_t flags = wt_load_be32(fixed.flags);
    if (flags > (FLAG_SEALED | FLAG_BOUND)) {
        return WATTLE_ERR_STATE_VERSION;
    }
    *share = (wt_share){.scheme = wt_load_be64(fixed.scheme),
                        .generation = wt_load_be32(fixed.generation),
                        .sealed = (flags & FLAG_SEALED) != 0,
                        .first = fixed.first,
                        .run = fixed.run,
                        .next = fixed.next,
                        .end = fixed.end,
                        .public_key_len = wt_load_be32(fixed.public_key_len),
                        .secret_len = wt_load_be32(fixed.secret_len)};
    const size_t rest_len = len - WT_ENVELOPE_OVERHEAD - sizeof fixed;
    if (((flags & FLAG_BOUND) != 0 && !find_binding(share, rest_len)) ||
        !is_consistent(share, rest_len)) {
        return WATTLE_ERR_STATE_DAMAGED;
    }
    wt_copy(share->id, fixed.id, sizeof share->id);
    const uint8_t *rest = file + WT_ENVELOPE_HEAD + sizeof fixed;
    rest = take(share->public_key, rest, share->public_key_len);
    rest = take(share->secret, rest, share->secret_len);
    rest = take(share->ancestors, rest, ancestors_len(share));
    wt_copy(share->binding, rest, share->binding_len);
    return WATTLE_OK;
}

size_t wt_share_encode(uint8_t file[WT_SHARE_MAX_FILE], const wt_share *share) {
    fixed_part fixed = {
        .first = share->first, .run = share->run, .next = share->next, .end = share->end};
    wt_store_be32(fixed.flags,
                  (share->sealed ? FLAG_SEALED : 0U) | (share->binding_len > 0 ? FLAG_BOUND : 0U));
    wt_store_be64(fixed.scheme, share->scheme);
    wt_copy(fixed.id, share->id, sizeof fixed.id);
    wt_store_be32(fixed.generation, share->generation);
    wt_store_be32(fixed.public_key_len, (uint32_t)share->public_key_len);
    wt_store_be32(fixed.secret_len, (uint32_t)share->secret_len);

    uint8_t *body = file + WT_ENVELOPE_HEAD;
    uint8_t *end = put(body, &fixed, sizeof fixed);
    end = put(end, share->public_key, share->public_key_len);
    end = put(end, share->secret, share->secret_len);
    end = put(end, share->ancestors, ancestors_len(share));
    end = put(end, share->binding, share->binding_len);
    return wt_envelope_close(file, &share_format, (size_t)(end - body));
}

void wt_share_descend(wt_share *share, const uint8_t id[WT_SHARE_ID_SIZE]) {
    for (size_t i = WT_SHARE_MAX_ANCESTORS - 1; i > 0; i--) {
        wt_copy(share->ancestors[i], share->ancestors[i - 1], WT_SHARE_ID_SIZE);
    }
    wt_copy(share->ancestors[0], share->id, WT_SHARE_ID_SIZE);
    wt_copy(share->id, id, WT_SHARE_ID_SIZE);
    share->generation++;
}

bool wt_share_stems_from(const wt_share *share, const uint8_t id[WT_SHARE_ID_SIZE],
                         uint32_t generation) {
    if (generation > share->generation) {
        return false;
    }
    const uint32_t splits = share->generation - generation;
    return splits > WT_SHARE_MAX_ANCESTORS ||
           wt_compare_var(id, splits == 0 ? share->id : share->ancestors[splits - 1],
                          WT_SHARE_ID_SIZE) == 0;
}
