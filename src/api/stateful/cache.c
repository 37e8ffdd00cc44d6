/* Which nodes are kept, where they lie in memory, and how a store keeps them
 * (docs/formats/state.md). A part is saved from, and loaded into, the memory in which it is used:
 *
 *   version 1 | the part's number | records of partial trees | tag
 *
 * A share needs only the paths of its own leaves, so its top tree may be stored trimmed:
 *
 *   version 2 | 0 | first and last leaf (4 bytes each) | their nodes, height by height | tag
 *
 * The tag's key derives from the secret, since an upper leaf signs whatever lower root it is shown.
 * A trimmed part is made without the secret, so its tag has a key of zeros and finds only
 * accidents. That is enough: nothing signs a node of the top tree, and a wrong one fails a
 * signature's check. */
#include "api/stateful/trees.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "hash/sponge.h"

enum { WHOLE = 1, TRIMMED = 2, HEADER_SIZE = 2, TRIMMED_HEADER_SIZE = HEADER_SIZE + 8 };
enum { TAG_SIZE = 32, STRIPES = 8, STRIPE_DIGEST_SIZE = 64 };

/* ---- The layout. Changing it changes the format. ---- */

/* The height of a level's subtrees; zero if its trees are kept whole. Each signature pays one leaf
 * for subtrees of any height, and a jump pays for a whole one. The top tree's upper part is saved
 * once, and has up to 2^17 nodes. Lower ones are saved again and again, so they are smaller. */
static unsigned subtree_height(unsigned level, unsigned height) {
    if (level == 0) {
        return height <= 16 ? 0 : height - 15;
    }
    return height <= 10 ? 0 : (unsigned)wt_min(height - 10, 12);
}

static wt_partial_tree upper_part(const wt_hypertree *key, unsigned level) {
    const unsigned height = key->levels[level].height;
    return (wt_partial_tree){
        .key = key, .level = level, .height = height, .kept = subtree_height(level, height)};
}

static size_t top_size(const wt_hypertree *key) {
    const wt_partial_tree top = upper_part(key, 0);
    return HEADER_SIZE + wt_partial_size(&top) + TAG_SIZE;
}

/* Puts a record at *offset in `part`. Without a part it only measures. */
static void add_record(wt_partial_tree *partial, uint8_t *part, size_t *offset,
                       wt_partial_tree shape) {
    *partial = shape;
    partial->record = part != NULL ? part + *offset : NULL;
    *offset += wt_partial_size(partial);
}

/* Returns the size of WT_CACHE_REST, and if `levels` is given, points them into `part`. */
static size_t lay_out_rest(wt_level_trees *levels, uint8_t *part, const wt_hypertree *key) {
    size_t offset = HEADER_SIZE;
    for (unsigned level = 0; level < key->depth; level++) {
        wt_level_trees measured = {0};
        wt_level_trees *own = levels != NULL ? &levels[level] : &measured;
        const wt_partial_tree upper = upper_part(key, level);
        const wt_partial_tree root_only = {
            .key = key, .level = level, .height = upper.height, .kept = upper.height};
        const wt_partial_tree subtree = {.key = key, .level = level, .height = upper.kept};
        for (size_t i = 0; i < 2; i++) {
            if (level > 0) {
                add_record(&own->upper[i], part, &offset, upper);
                add_record(&own->recomputed[i], part, &offset, root_only);
            }
            if (upper.kept > 0) {
                add_record(&own->subtrees[i], part, &offset, subtree);
            }
        }
    }
    return offset > HEADER_SIZE ? offset + TAG_SIZE : 0;
}

size_t wt_trees_size(const wt_hypertree *key) {
    return top_size(key) + lay_out_rest(NULL, NULL, key) + key->signature_size +
           (size_t)WT_ROUND_PIECES * key->n;
}

void wt_trees_place(wt_trees *trees, uint8_t *memory, const wt_hypertree *key,
                    const wattle_store *store, const wattle_state_options *options) {
    wt_fill(trees, 0, sizeof *trees);
    trees->key = *key;
    trees->store = store;
    trees->options = options;
    trees->parts[WT_CACHE_TOP] = memory;
    trees->part_sizes[WT_CACHE_TOP] = top_size(key);
    trees->levels[0].upper[0] = upper_part(&trees->key, 0);
    trees->levels[0].upper[0].record = memory + HEADER_SIZE;
    uint8_t *rest = trees->parts[WT_CACHE_REST] = memory + top_size(key);
    trees->part_sizes[WT_CACHE_REST] = lay_out_rest(trees->levels, rest, &trees->key);
    trees->links = rest + trees->part_sizes[WT_CACHE_REST];
    wt_fill(trees->links, 0, key->signature_size);
    trees->piece_roots = trees->links + key->signature_size;
}

/* ---- Tags ---- */

static const uint8_t no_tag_key[32];

static void hash_pair(uint8_t digest[32], const void *first, size_t first_len, const void *second,
                      size_t second_len) {
    wt_sponge sponge;
    wt_sponge_begin(&sponge, WT_SHAKE256);
    wt_sponge_absorb(&sponge, first, first_len);
    wt_sponge_absorb(&sponge, second, second_len);
    wt_sponge_squeeze(&sponge, digest, 32);
    wt_wipe(&sponge, sizeof sponge);
}

void wt_cache_set_key(wt_trees *trees, const uint8_t *secret, size_t secret_len) {
    static const char label[] = "Wattle tree cache";
    hash_pair(trees->tag_key, label, sizeof label - 1, secret, secret_len);
}

/* What precedes the tag is cut into stripes, of which the last takes the odd bytes, so that it is
 * hashed in lanes. The tag is SHAKE256 of the key and of the stripes' SHAKE256 digests. */
static bool make_tag(uint8_t *tag, const uint8_t tag_key[32], const uint8_t *part, size_t size) {
    const size_t len = size - TAG_SIZE;
    wattle_bytes stripes[STRIPES];
    for (size_t i = 0; i < STRIPES; i++) {
        const size_t start = i * (len / STRIPES);
        stripes[i] = (wattle_bytes){part + start, i + 1 < STRIPES ? len / STRIPES : len - start};
    }
    uint8_t digests[STRIPES * STRIPE_DIGEST_SIZE];
    const wattle_status status =
        wattle_hash_many(digests, STRIPE_DIGEST_SIZE, WATTLE_SHAKE_256, stripes, STRIPES);
    hash_pair(tag, tag_key, 32, digests, sizeof digests);
    return status == WATTLE_OK;
}

static bool has_tag(const uint8_t *part, size_t size, const uint8_t tag_key[32]) {
    uint8_t tag[TAG_SIZE];
    const bool made = make_tag(tag, tag_key, part, size);
    /* Whether the cache is genuine shows in the time that the first signature takes. */
    const bool forged = wt_reveal(wt_differ(tag, part + size - sizeof tag, sizeof tag)) != 0;
    wt_wipe(tag, sizeof tag);
    return made && !forged;
}

/* ---- Trimmed top trees ---- */

/* The nodes of one height that the paths of some leaves touch, in whole pairs. */
typedef struct row {
    uint32_t first;
    size_t size; /* in bytes */
} row;

static row row_at(const wt_partial_tree *top, unsigned height, wt_leaf_span leaves) {
    const uint32_t first = (leaves.first >> height) & ~UINT32_C(1);
    const uint32_t last = (leaves.last >> height) | (height < top->height);
    return (row){first, (size_t)(last - first + 1) * top->key->n};
}

/* Where a height's row begins in a trimmed part. The tag follows the root's. */
static size_t row_offset(const wt_partial_tree *top, unsigned height, wt_leaf_span leaves) {
    size_t offset = TRIMMED_HEADER_SIZE;
    for (unsigned below = top->kept; below < height; below++) {
        offset += row_at(top, below, leaves).size;
    }
    return offset;
}

static size_t trimmed_size(const wt_partial_tree *top, wt_leaf_span leaves) {
    return row_offset(top, top->height + 1, leaves) + TAG_SIZE;
}

/* False unless `part` is a trimmed part, and intact. */
static bool read_trimmed(wt_leaf_span *leaves, const wt_partial_tree *top, const uint8_t *part,
                         size_t len) {
    if (len < TRIMMED_HEADER_SIZE || part[0] != TRIMMED || part[1] != WT_CACHE_TOP) {
        return false;
    }
    *leaves =
        (wt_leaf_span){wt_load_be32(part + HEADER_SIZE), wt_load_be32(part + HEADER_SIZE + 4)};
    return leaves->first <= leaves->last && leaves->last >> top->height == 0 &&
           len == trimmed_size(top, *leaves) && has_tag(part, len, no_tag_key);
}

/* Moves each row to its place in the whole tree. That is never earlier, so the highest goes first.
 */
static void spread_rows(const wt_partial_tree *top, const uint8_t *part, wt_leaf_span leaves) {
    for (unsigned height = top->height + 1; height-- > top->kept;) {
        const row nodes = row_at(top, height, leaves);
        wt_move(wt_partial_node(top, height, nodes.first), part + row_offset(top, height, leaves),
                nodes.size);
    }
    wt_partial_set_finished(top);
}

size_t wt_cache_trim(uint8_t *part, size_t len, wattle_scheme scheme, const wattle_count *first,
                     const wattle_count *end) {
    wt_hypertree key;
    const wattle_count one = wattle_count_of(1);
    wattle_count last;
    if (wt_stateful_plan(&key, scheme) != WATTLE_OK ||
        wattle_count_subtract(&last, end, &one) != WATTLE_OK) {
        return 0;
    }
    wt_partial_tree top = upper_part(&key, 0);
    top.record = part + HEADER_SIZE;
    const wt_leaf_span wanted = {wt_leaf_at(key.levels, first), wt_leaf_at(key.levels, &last)};
    const bool is_whole = len == top_size(&key) && part[0] == WHOLE;
    wt_leaf_span had = wanted;
    if ((!is_whole && !read_trimmed(&had, &top, part, len)) || wanted.first > wanted.last ||
        wanted.first < had.first || wanted.last > had.last) {
        return 0;
    }
    for (unsigned height = top.kept; height <= top.height; height++) {
        const row nodes = row_at(&top, height, wanted);
        const size_t skipped = (size_t)(nodes.first - row_at(&top, height, had).first) * key.n;
        wt_move(part + row_offset(&top, height, wanted),
                is_whole ? wt_partial_node(&top, height, nodes.first)
                         : part + row_offset(&top, height, had) + skipped,
                nodes.size);
    }
    part[0] = TRIMMED;
    wt_store_be32(part + HEADER_SIZE, wanted.first);
    wt_store_be32(part + HEADER_SIZE + 4, wanted.last);
    const size_t size = trimmed_size(&top, wanted);
    return make_tag(part + size - TAG_SIZE, no_tag_key, part, size) ? size : 0;
}

/* ---- Loading and saving ---- */

void wt_cache_notify(const wt_trees *trees, wattle_status what) {
    if (what != WATTLE_OK && trees->options->notice != NULL) {
        trees->options->notice(trees->options->state, what);
    }
}

static const wt_leaf_span all_leaves = {0, UINT32_MAX};

void wt_cache_clear(wt_trees *trees, wt_cache_part part) {
    wt_fill(trees->parts[part], 0, trees->part_sizes[part]);
    if (part == WT_CACHE_TOP) {
        trees->top_leaves = all_leaves;
    }
}

static wattle_status load_part(wt_trees *trees, wt_cache_part part) {
    uint8_t *bytes = trees->parts[part];
    const size_t size = trees->part_sizes[part];
    size_t len = 0;
    const wattle_status status =
        trees->store->load_cache(trees->store->state, (uint32_t)part, bytes, size, &len);
    if (status != WATTLE_OK || len > size) {
        return status == WATTLE_ERR_CACHE_MISSING ? status : WATTLE_ERR_CACHE_DAMAGED;
    }
    const wt_partial_tree *top = trees->levels[0].upper;
    wt_leaf_span leaves;
    if (part == WT_CACHE_TOP && read_trimmed(&leaves, top, bytes, len)) {
        spread_rows(top, bytes, leaves);
        trees->top_leaves = leaves;
        return WATTLE_OK;
    }
    return len == size && bytes[0] == WHOLE && bytes[1] == part &&
                   has_tag(bytes, size, trees->tag_key)
               ? WATTLE_OK
               : WATTLE_ERR_CACHE_DAMAGED;
}

static wattle_status load_parts(wt_trees *trees) {
    const bool has_cache = trees->store->load_cache != NULL;
    wattle_status worst = WATTLE_OK;
    trees->top_leaves = all_leaves;
    trees->is_top_unsaved = false;
    for (wt_cache_part part = WT_CACHE_TOP; part < WT_CACHE_PARTS; part++) {
        const wattle_status status =
            has_cache && trees->part_sizes[part] > 0 ? load_part(trees, part) : WATTLE_OK;
        if (!has_cache || status != WATTLE_OK) {
            wt_cache_clear(trees, part);
            worst = worst == WATTLE_ERR_CACHE_DAMAGED ? worst : status;
        }
    }
    return worst;
}

void wt_cache_load(wt_trees *trees, const wattle_count *index) {
    wattle_status worst = trees->is_loaded ? WATTLE_OK : load_parts(trees);
    trees->is_loaded = true;
    if (!wt_cache_covers(trees, index)) {
        wt_cache_clear(trees, WT_CACHE_TOP);
        worst = worst == WATTLE_OK ? WATTLE_ERR_CACHE_MISSING : worst;
    }
    wt_cache_notify(trees, worst);
}

static void save_part(const wt_trees *trees, wt_cache_part part) {
    const wattle_store *store = trees->store;
    uint8_t *bytes = trees->parts[part];
    const size_t size = trees->part_sizes[part];
    if (store->save_cache == NULL || size == 0) {
        return;
    }
    bytes[0] = WHOLE;
    bytes[1] = (uint8_t)part;
    const bool made = make_tag(bytes + size - TAG_SIZE, trees->tag_key, bytes, size);
    /* A tag does not reveal its key. */
    wt_declassify(bytes + size - TAG_SIZE, TAG_SIZE);
    if (!made || store->save_cache(store->state, (uint32_t)part, bytes, size) != WATTLE_OK) {
        wt_cache_notify(trees, WATTLE_ERR_CACHE_NOT_SAVED);
    }
}

void wt_cache_save_top(wt_trees *trees) {
    trees->is_top_unsaved = false;
    save_part(trees, WT_CACHE_TOP);
}

void wt_cache_save_rest(wt_trees *trees, uint64_t pieces) {
    if (trees->unsaved_pieces >= pieces) {
        trees->unsaved_pieces = 0;
        save_part(trees, WT_CACHE_REST);
    }
}
