#include "keyfile/state.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "hash/sponge.h"

bool wt_envelope_is_named(const wt_format *format, const uint8_t *file, size_t len) {
    /* A file's kind is no secret, though another kind may have one in these bytes. */
    return len >= WT_ENVELOPE_NAME && !wt_reveal(wt_differ(file, format->name, WT_ENVELOPE_NAME));
}

wt_envelope_verdict wt_envelope_check(const wt_format *format, const uint8_t *file, size_t len) {
    if (!wt_envelope_is_named(format, file, len)) {
        return WT_ENVELOPE_FOREIGN;
    }
    if (len < WT_ENVELOPE_OVERHEAD) {
        return WT_ENVELOPE_DAMAGED;
    }
    uint8_t checksum[WT_ENVELOPE_CHECKSUM];
    const size_t covered = len - sizeof checksum;
    wt_sponge_hash(checksum, sizeof checksum, WT_SHA3_256, file, covered);
    const uint32_t version = wt_load_be32(file + WT_ENVELOPE_NAME);
    /* Whether a file is intact is no secret. */
    if (wt_reveal(wt_differ(checksum, file + covered, sizeof checksum)) || version == 0) {
        return WT_ENVELOPE_DAMAGED;
    }
    return version > format->version ? WT_ENVELOPE_NEWER : WT_ENVELOPE_INTACT;
}

size_t wt_envelope_close(uint8_t *file, const wt_format *format, size_t body_len) {
    const size_t covered = WT_ENVELOPE_HEAD + body_len;
    wt_copy(file, format->name, WT_ENVELOPE_NAME);
    wt_store_be32(file + WT_ENVELOPE_NAME, format->version);
    wt_sponge_hash(file + covered, WT_ENVELOPE_CHECKSUM, WT_SHA3_256, file, covered);
    return covered + WT_ENVELOPE_CHECKSUM;
}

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

/* Both have one layout. Version 1 speaks for the generated key file, and version 2 does not. */
static const wt_format with_generated = {"wattle-leafbook\n", 1};
static const wt_format only_shares = {"wattle-leafbook\n", 2};

/* From `first` up to, and without, `end`. */
typedef struct WT_MAY_ALIAS range {
    wattle_count first, end;
    uint8_t owner[WT_SHARE_ID_SIZE];
    uint8_t generation[4];
} range;

_Static_assert(sizeof(range) == WT_RECORD_RANGE_SIZE && _Alignof(range) == 1,
               "ranges lie in the file as they are");

static range *ranges_of(const wt_record *record) {
    return (range *)(record->file + WT_ENVELOPE_HEAD + WT_RECORD_FIXED_SIZE);
}

static bool below(const wattle_count *a, const wattle_count *b) {
    return wattle_count_compare(a, b) < 0;
}

static bool is_spent(const range *leaves) {
    return wt_load_be32(leaves->generation) == WT_GENERATION_SPENT;
}

void wt_record_name(uint8_t name[WT_RECORD_NAME_SIZE], const wt_share *share) {
    wt_sponge_hash(name, WT_RECORD_NAME_SIZE, WT_SHA3_256, share->public_key,
                   share->public_key_len);
}

wattle_status wt_record_decode(wt_record *record, size_t len,
                               const uint8_t name[WT_RECORD_NAME_SIZE]) {
    uint8_t *stored_name = record->file + WT_ENVELOPE_HEAD;
    record->count = 0;
    record->knows_generated = false;
    if (len == 0) {
        wt_copy(stored_name, name, WT_RECORD_NAME_SIZE);
        return WATTLE_OK;
    }
    const wt_envelope_verdict verdict = wt_envelope_check(&only_shares, record->file, len);
    if (verdict == WT_ENVELOPE_NEWER) {
        return WATTLE_ERR_RECORD_VERSION;
    }
    if (verdict != WT_ENVELOPE_INTACT || len < WT_RECORD_EMPTY_FILE ||
        wt_compare_var(stored_name, name, WT_RECORD_NAME_SIZE) != 0) {
        return WATTLE_ERR_RECORD_DAMAGED;
    }
    const size_t count = wt_load_be32(stored_name + WT_RECORD_NAME_SIZE);
    if (count > WT_RECORD_MAX_RANGES || len != WT_RECORD_EMPTY_FILE + count * sizeof(range)) {
        return WATTLE_ERR_RECORD_DAMAGED;
    }
    for (size_t i = 0; i < count; i++) {
        if (!below(&ranges_of(record)[i].first, &ranges_of(record)[i].end)) {
            return WATTLE_ERR_RECORD_DAMAGED;
        }
    }
    record->count = count;
    record->knows_generated =
        wt_load_be32(record->file + WT_ENVELOPE_NAME) == with_generated.version;
    return WATTLE_OK;
}

size_t wt_record_encode(wt_record *record) {
    wt_store_be32(record->file + WT_ENVELOPE_HEAD + WT_RECORD_NAME_SIZE, (uint32_t)record->count);
    return wt_envelope_close(record->file, record->knows_generated ? &with_generated : &only_shares,
                             WT_RECORD_FIXED_SIZE + record->count * sizeof(range));
}

/* A share may use its own range, and those of the shares that it was cut from. */
static bool is_barred(const range *leaves, const wt_share *share) {
    return !wt_share_stems_from(share, leaves->owner, wt_load_be32(leaves->generation));
}

/* Leaves go in rising order, so a barred one shows that those below it went too, if not here. */
wattle_count wt_record_next(const wt_record *record, const wt_share *share) {
    wattle_count next = share->next;
    for (size_t i = 0; i < record->count; i++) {
        const range *leaves = &ranges_of(record)[i];
        if (is_barred(leaves, share) && below(&leaves->first, &share->end) &&
            below(&next, &leaves->end)) {
            next = leaves->end;
        }
    }
    return below(&next, &share->end) ? next : share->end;
}

static range range_of(const wt_share *share) {
    range owned = {.first = share->first, .end = share->end};
    wt_copy(owned.owner, share->id, sizeof owned.owner);
    wt_store_be32(owned.generation, share->generation);
    return owned;
}

static bool has_range(const wt_record *record, const range *wanted) {
    for (size_t i = 0; i < record->count; i++) {
        if (wt_compare_var(&ranges_of(record)[i], wanted, sizeof *wanted) == 0) {
            return true;
        }
    }
    return false;
}

/* A share's range leaves the record once all of it is spent. */
bool wt_record_knows(const wt_record *record, const wt_share *share) {
    const range owned = range_of(share);
    const wattle_count next = wt_record_next(record, share);
    return (share->generation == 0 ? record->knows_generated : has_range(record, &owned)) ||
           !below(&next, &share->end);
}

/* Joins the spent ranges that touch the new one, and drops whatever it then covers. */
static void add_spent(wt_record *record, const wt_share *share) {
    range *ranges = ranges_of(record);
    range spent = {.first = share->run, .end = share->next};
    wt_store_be32(spent.generation, WT_GENERATION_SPENT);
    for (size_t i = 0; i < record->count; i++) {
        const range *other = &ranges[i];
        if (is_spent(other) && !below(&other->end, &spent.first) &&
            !below(&spent.end, &other->first)) {
            spent.first = below(&other->first, &spent.first) ? other->first : spent.first;
            spent.end = below(&spent.end, &other->end) ? other->end : spent.end;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < record->count; i++) {
        if (below(&ranges[i].first, &spent.first) || below(&spent.end, &ranges[i].end)) {
            ranges[kept++] = ranges[i];
        }
    }
    ranges[kept] = spent;
    record->count = kept + 1;
}

void wt_record_add(wt_record *record, const wt_share *share) {
    /* The generated key's range is everything, and bars no one. */
    const range owned = range_of(share);
    if (share->generation == 0) {
        record->knows_generated = true;
    } else if (!has_range(record, &owned)) {
        ranges_of(record)[record->count++] = owned;
    }
    if (below(&share->run, &share->next)) {
        add_spent(record, share);
    }
}
