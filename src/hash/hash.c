/* <wattle/hash.h>: every hash behind one set of calls. */
#include "base/name.h"
#include "base/secret.h"
#include "hash/many.h"

typedef struct hash_row {
    const char *name;
    const char *other_name;
    const wt_sha2_kind *sha2; /* NULL for a sponge */
    wt_sponge_kind sponge;
} hash_row;

enum { HASH_IDS = WATTLE_SHAKE_256 + 1 };

static const hash_row rows[HASH_IDS] = {
    [WATTLE_SHA2_256] = {"SHA2-256", "SHA-256", .sha2 = &wt_sha256},
    [WATTLE_SHA2_384] = {"SHA2-384", "SHA-384", .sha2 = &wt_sha384},
    [WATTLE_SHA2_512] = {"SHA2-512", "SHA-512", .sha2 = &wt_sha512},
    [WATTLE_SHA2_224] = {"SHA2-224", "SHA-224", .sha2 = &wt_sha224},
    [WATTLE_SHA2_512_224] = {"SHA2-512/224", "SHA-512/224", .sha2 = &wt_sha512_224},
    [WATTLE_SHA2_512_256] = {"SHA2-512/256", "SHA-512/256", .sha2 = &wt_sha512_256},
    [WATTLE_SHA3_224] = {"SHA3-224", .sponge = WT_SHA3_224},
    [WATTLE_SHA3_256] = {"SHA3-256", .sponge = WT_SHA3_256},
    [WATTLE_SHA3_384] = {"SHA3-384", .sponge = WT_SHA3_384},
    [WATTLE_SHA3_512] = {"SHA3-512", .sponge = WT_SHA3_512},
    [WATTLE_SHAKE_128] = {"SHAKE-128", .sponge = WT_SHAKE128},
    [WATTLE_SHAKE_256] = {"SHAKE-256", .sponge = WT_SHAKE256}};

/* Apart from the rows, so that asking for a size links no hash function. */
static const uint8_t sizes[HASH_IDS] = {
    [WATTLE_SHA2_256] = 32, [WATTLE_SHA2_384] = 48,     [WATTLE_SHA2_512] = 64,
    [WATTLE_SHA2_224] = 28, [WATTLE_SHA2_512_224] = 28, [WATTLE_SHA2_512_256] = 32,
    [WATTLE_SHA3_224] = 28, [WATTLE_SHA3_256] = 32,     [WATTLE_SHA3_384] = 48,
    [WATTLE_SHA3_512] = 64, [WATTLE_SHAKE_128] = 32,    [WATTLE_SHAKE_256] = 64};

static const hash_row *row_of(wattle_hash_id hash) {
    return hash != WATTLE_HASH_NONE && (size_t)hash < WT_COUNT(rows) ? &rows[hash] : NULL;
}

static bool is_shake(const hash_row *row) {
    return row == &rows[WATTLE_SHAKE_128] || row == &rows[WATTLE_SHAKE_256];
}

const char *wattle_hash_name(wattle_hash_id hash) {
    const hash_row *row = row_of(hash);
    return row != NULL ? row->name : NULL;
}

size_t wattle_hash_size(wattle_hash_id hash) {
    return (size_t)hash < WT_COUNT(sizes) ? sizes[hash] : 0;
}

wattle_status wattle_hash_find(wattle_hash_id *hash, const char *name) {
    if (hash == NULL || name == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *hash = WATTLE_HASH_NONE;
    for (size_t i = 1; i < WT_COUNT(rows); i++) {
        if (wt_same_name(name, rows[i].name) ||
            (rows[i].other_name != NULL && wt_same_name(name, rows[i].other_name))) {
            *hash = (wattle_hash_id)i;
            return WATTLE_OK;
        }
    }
    return WATTLE_ERR_HASH;
}

static wattle_status check_output(const hash_row *row, const uint8_t *digest, size_t digest_len) {
    if (row == NULL) {
        return WATTLE_ERR_HASH;
    }
    if (digest == NULL && digest_len > 0) {
        return WATTLE_ERR_ARGUMENT;
    }
    return digest_len == sizes[row - rows] || is_shake(row) ? WATTLE_OK : WATTLE_ERR_HASH;
}

wattle_status wattle_hash(uint8_t *digest, size_t digest_len, wattle_hash_id hash,
                          const void *message, size_t message_len) {
    const hash_row *row = row_of(hash);
    const wattle_status status = check_output(row, digest, digest_len);
    if (status != WATTLE_OK) {
        return status;
    }
    if (message == NULL && message_len > 0) {
        return WATTLE_ERR_ARGUMENT;
    }
    if (row->sha2 != NULL) {
        wt_sha2_hash(digest, digest_len, row->sha2, message, message_len);
    } else {
        wt_sponge_hash(digest, digest_len, row->sponge, message, message_len);
    }
    return WATTLE_OK;
}

wattle_status wattle_hash_many(uint8_t *digests, size_t digest_len, wattle_hash_id hash,
                               const wattle_bytes *messages, size_t count) {
    const hash_row *row = row_of(hash);
    const uint8_t unwritten = 0;
    const wattle_status status = check_output(row, count > 0 ? digests : &unwritten, digest_len);
    if (status != WATTLE_OK) {
        return status;
    }
    size_t total = 0;
    for (size_t i = 0; i < count; i++, total += digest_len) {
        if (digest_len > SIZE_MAX - total || messages == NULL ||
            (messages[i].data == NULL && messages[i].len > 0)) {
            return WATTLE_ERR_ARGUMENT;
        }
    }
    if (row->sha2 != NULL) {
        wt_sha2_many(digests, digest_len, row->sha2, messages, count);
    } else if (digest_len > 0) {
        wt_sponge_many(digests, digest_len, row->sponge, messages, count);
    }
    return WATTLE_OK;
}

/* What a wattle_hasher holds. */
typedef struct WT_MAY_ALIAS running_hash {
    union {
        wt_sha2 sha2;
        wt_sponge sponge;
    } as;
    uint64_t mark; /* RUNNING plus the hash's number, from begin until finish or a failed update */
} running_hash;

_Static_assert(sizeof(running_hash) <= sizeof(wattle_hasher), "the public size is fixed");

#define RUNNING UINT64_C(0x776174746c650000)

static running_hash *inside(wattle_hasher *hasher) {
    return (running_hash *)(void *)hasher;
}

static wattle_status check_running(const hash_row **row, wattle_hasher *hasher) {
    if (hasher == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    const uint64_t hash = inside(hasher)->mark - RUNNING;
    *row = hash < WT_COUNT(rows) ? row_of((wattle_hash_id)hash) : NULL;
    return *row != NULL ? WATTLE_OK : WATTLE_ERR_STREAM;
}

wattle_status wattle_hasher_begin(wattle_hasher *hasher, wattle_hash_id hash) {
    if (hasher == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    wt_wipe(hasher, sizeof *hasher);
    const hash_row *row = row_of(hash);
    if (row == NULL) {
        return WATTLE_ERR_HASH;
    }
    running_hash *running = inside(hasher);
    if (row->sha2 != NULL) {
        wt_sha2_begin(&running->as.sha2, row->sha2);
    } else {
        wt_sponge_begin(&running->as.sponge, row->sponge);
    }
    running->mark = RUNNING + (uint64_t)hash;
    return WATTLE_OK;
}

wattle_status wattle_hasher_update(wattle_hasher *hasher, const void *piece, size_t piece_len) {
    const hash_row *row = NULL;
    wattle_status status = check_running(&row, hasher);
    if (status != WATTLE_OK) {
        return status;
    }
    running_hash *running = inside(hasher);
    if (piece == NULL && piece_len > 0) {
        status = WATTLE_ERR_ARGUMENT;
    } else if (row->sha2 != NULL) {
        wt_sha2_update(&running->as.sha2, piece, piece_len);
    } else if (running->as.sponge.squeezing) {
        status = WATTLE_ERR_STREAM;
    } else {
        wt_sponge_absorb(&running->as.sponge, piece, piece_len);
    }
    /* A message with a piece missing must not get a digest. */
    if (status != WATTLE_OK) {
        wt_wipe(hasher, sizeof *hasher);
    }
    return status;
}

wattle_status wattle_hasher_squeeze(wattle_hasher *hasher, uint8_t *output, size_t output_len) {
    const hash_row *row = NULL;
    wattle_status status = check_running(&row, hasher);
    if (status == WATTLE_OK) {
        status = is_shake(row) ? check_output(row, output, output_len) : WATTLE_ERR_OPERATION;
    }
    if (status == WATTLE_OK) {
        wt_sponge_squeeze(&inside(hasher)->as.sponge, output, output_len);
    }
    return status;
}

wattle_status wattle_hasher_finish(wattle_hasher *hasher, uint8_t *digest, size_t digest_len) {
    const hash_row *row = NULL;
    wattle_status status = check_running(&row, hasher);
    if (status == WATTLE_OK) {
        status = check_output(row, digest, digest_len);
    }
    if (status != WATTLE_OK) {
        return status;
    }
    if (row->sha2 != NULL) {
        wt_sha2_finish(&inside(hasher)->as.sha2, digest, digest_len);
    } else {
        wt_sponge_squeeze(&inside(hasher)->as.sponge, digest, digest_len);
    }
    wt_wipe(hasher, sizeof *hasher);
    return WATTLE_OK;
}
