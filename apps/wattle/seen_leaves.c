#include "wattle/seen_leaves.h"

#include "kit/report.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct seen_leaf {
    const trusted_key *key;
    wattle_count leaf;
    uint8_t digest[32]; /* of the signature */
    sighting where;
} seen_leaf;

/* By fingerprint, since one key may have been given in two files. */
static int compare_leaves(const void *first, const void *second) {
    const seen_leaf *a = first;
    const seen_leaf *b = second;
    const int order = wattle_count_compare(&a->leaf, &b->leaf);
    return order != 0 ? order : strcmp(a->key->fingerprint, b->key->fingerprint);
}

/* Without the four bytes by which the two forms of one LMS signature differ. */
static bool digest_signature(seen_leaf *met, const buffer *signature) {
    const wattle_key *other_form = met->key->other_form;
    size_t len = signature->len;
    if (other_form != NULL) {
        const size_t sizes[] = {wattle_signature_size(other_form),
                                wattle_signature_size(met->key->loaded.key)};
        const size_t bare = sizes[0] < sizes[1] ? sizes[0] : sizes[1];
        len = bare < len ? bare : len;
    }
    return app_check(wattle_hash(met->digest, sizeof met->digest, WATTLE_SHA2_256,
                                 signature->data + signature->len - len, len));
}

/* The slots never move. The system gives their pages only as they are used. */
static seen_leaf *free_slot(seen_leaves *seen) {
    if (seen->ring == NULL) {
        seen->ring = malloc(MAX_SEEN_LEAVES * sizeof *seen->ring);
    }
    seen_leaf *slot = seen->ring != NULL ? &seen->ring[seen->count % MAX_SEEN_LEAVES] : NULL;
    if (slot != NULL && seen->count >= MAX_SEEN_LEAVES) {
        (void)tdelete(slot, &seen->tree, compare_leaves);
    }
    return slot;
}

bool seen_leaves_add(seen_leaves *seen, const sighting **rival, const trusted_key *key,
                     const wattle_count *leaf, const buffer *signature, sighting where) {
    seen_leaf met = {.key = key, .leaf = *leaf, .where = where};
    *rival = NULL;
    if (!digest_signature(&met, signature)) {
        return false;
    }
    seen_leaf *const *earlier = tfind(&met, &seen->tree, compare_leaves);
    if (earlier != NULL) {
        *rival = memcmp((*earlier)->digest, met.digest, sizeof met.digest) != 0 ? &(*earlier)->where
                                                                                : NULL;
        return true;
    }
    seen_leaf *slot = free_slot(seen);
    if (slot == NULL) {
        return app_fail("out of memory");
    }
    *slot = met;
    seen->count++;
    return tsearch(slot, &seen->tree, compare_leaves) != NULL || app_fail("out of memory");
}

void seen_leaves_free(seen_leaves *seen) {
    for (uint64_t i = 0; i < seen->count && i < MAX_SEEN_LEAVES; i++) {
        (void)tdelete(&seen->ring[i], &seen->tree, compare_leaves);
    }
    free(seen->ring);
}
