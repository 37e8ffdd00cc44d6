/* Building ahead. The next subtree or tree keeps pace with the use of the present one, and a
 * signature builds at most one piece in all. Only after a jump can that be too little; then what is
 * left is spread evenly over the signatures that remain. */
#include "api/stateful/forest.h"

/* Enough bits to count the pieces of two of the tallest trees. */
enum { PACE_BITS = 24 };

/* How many signatures, this one included, are left of 2^span; UINT32_MAX for any large number. */
static uint32_t signatures_left(const wattle_count *index, unsigned span) {
    const unsigned low = (unsigned)wt_min(span, PACE_BITS);
    for (unsigned bit = low; bit < span; bit += PACE_BITS) {
        const unsigned count = (unsigned)wt_min(span - bit, PACE_BITS);
        if (wt_index_bits(index, bit, count) != (UINT32_C(1) << count) - 1) {
            return UINT32_MAX;
        }
    }
    return (UINT32_C(1) << low) - wt_index_bits(index, 0, low);
}

/* How many pieces this signature builds, of `total` that are due after 2^span signatures. */
static uint32_t share(const wattle_count *index, unsigned span, uint32_t left, uint32_t total,
                      bool has_built) {
    const uint32_t signatures = signatures_left(index, span);
    if (left >= signatures) {
        return (left - 1) / signatures + 1;
    }
    const unsigned bits = (unsigned)wt_min(span, PACE_BITS);
    const uint64_t used = wt_index_bits(index, span - bits, bits);
    /* Rounding to the nearest keeps this work away from the signature that changes trees. */
    const uint64_t due = (2 * used * total + (UINT64_C(1) << bits)) >> (bits + 1);
    return !has_built && total - left < due ? 1 : 0;
}

/* Works on the growth after the one of `pair` that is in use, and on its check if there is one.
 * Returns whether this signature has now built anything. */
static bool tend_next(wt_forest *forest, const wt_growth pair[2], const wt_growth *checks,
                      const wattle_count *index, bool has_built) {
    const unsigned span = wt_growth_span(pair);
    wattle_count next = wt_index_power(span);
    if (wattle_count_add(&next, &next, index) != WATTLE_OK ||
        wt_index_bits(&next, wt_hypertree_height(&forest->key), 1) != 0) {
        return has_built;
    }
    const wt_growth *growths[2] = {wt_growth_for(pair, &next),
                                   checks != NULL ? wt_growth_for(checks, &next) : NULL};
    const uint32_t left[2] = {wt_growth_aim(growths[0], &next),
                              checks != NULL ? wt_growth_aim(growths[1], &next) : 0};
    const uint32_t total = wt_growth_pieces(pair) * (checks != NULL ? 2 : 1);
    uint32_t count = share(index, span, left[0] + left[1], total, has_built);
    for (size_t i = 0; i < 2; i++) {
        const uint32_t pieces = (uint32_t)wt_min(count, left[i]);
        if (pieces > 0) {
            wt_growth_extend(growths[i], pieces, forest->cache.options);
            forest->unsaved_pieces += pieces;
            count -= pieces;
            has_built = true;
        }
    }
    return has_built;
}

void wt_forest_tend(wt_forest *forest, const wattle_count *index) {
    bool has_built = false;
    for (unsigned level = forest->key.depth; level-- > 0;) {
        const wt_grove *grove = &forest->groves[level];
        if (grove->subtrees->record != NULL) {
            has_built = tend_next(forest, grove->subtrees, NULL, index, has_built);
        }
        if (level > 0) {
            has_built = tend_next(forest, grove->crowns, grove->checks, index, has_built);
        }
    }
    wt_forest_save(forest, WT_PIECES_WORTH_SAVING);
}
