#include "keyfile/record.h"

#include "base/bytes.h"
#include "hash/sponge.h"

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
