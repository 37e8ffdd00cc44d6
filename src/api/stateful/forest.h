/* The trees of one key, and moving through them. The forest is told which index to serve; it never
 * chooses one, and can serve any.
 *
 * A short tree is kept whole. Of a tall one the forest keeps the crown, from some height up, and
 * under it one subtree. While a subtree or tree is in use, each signature builds a share of the
 * next, so that it is ready in time.
 *
 * A leaf that signs two different roots gives the key away, and one flipped bit while building a
 * lower tree would bring that about when the tree is next built. So each lower tree is computed
 * twice, and its parent signs the root only if the two agree. */
#ifndef WT_API_FOREST_H
#define WT_API_FOREST_H

#include "api/stateful/cache.h"
#include "api/stateful/growth.h"

/* The one in use and the next take turns in each pair. Records that a level lacks are NULL. */
typedef struct wt_grove {
    wt_growth crowns[2];
    wt_growth checks[2]; /* the second computation of a lower crown, which keeps only its root */
    wt_growth subtrees[2];
    /* Whether `links` has the parent's signature over the tree that begins at `linked`. */
    bool is_linked;
    wattle_count linked;
} wt_grove;

typedef struct wt_forest {
    wt_hypertree key;
    wt_cache cache;
    wt_grove groves[WT_MAX_LEVELS];
    uint8_t *links; /* a signature with only its upper levels filled in */
    bool is_loaded;
    bool is_top_unsaved;
    uint64_t unsaved_pieces; /* of WT_CACHE_REST */
    /* Whether all is in place for the indices under the lowest subtree that begins at `ready`. */
    bool is_ready;
    wattle_count ready;
    wt_tree lowest;
} wt_forest;

/* The memory for the trees, which holds no secret. */
size_t wt_forest_size(const wt_hypertree *key);

/* `store` and `options` must stay in place. */
void wt_forest_place(wt_forest *forest, uint8_t *memory, const wt_hypertree *key,
                     const wattle_store *store, const wattle_state_options *options);

/* For a new key: builds its first trees, and writes the root into its public key. */
wattle_status wt_forest_plant(wt_forest *forest);

/* Loads or builds whatever `index` needs. */
wattle_status wt_forest_seek(wt_forest *forest, const wattle_count *index);

/* After a seek to `index`: writes a signature's upper levels and its lowest path. */
void wt_forest_copy_out(uint8_t *signature, const wt_forest *forest, const wattle_count *index);

/* After a seek to `index`: does that signature's share of the work on what comes next. */
void wt_forest_tend(wt_forest *forest, const wattle_count *index);

void wt_forest_save_top(wt_forest *forest);

/* Saves all but the top crown, if at least `pieces` have been built since the last time. */
void wt_forest_save(wt_forest *forest, uint64_t pieces);

/* Distrusts all that is in memory. */
void wt_forest_forget(wt_forest *forest);

/* ---- Among the forest's own files ---- */

/* Long work is saved as it goes, in case the process never frees the key. */
enum { WT_PIECES_WORTH_SAVING = 256 };

/* Which of a pair lies over `index`. */
WT_INLINE const wt_growth *wt_growth_for(const wt_growth pair[2], const wattle_count *index) {
    return &pair[wt_index_bits(index, wt_growth_span(pair), 1)];
}

#endif
