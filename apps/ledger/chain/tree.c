#include "ledger/chain/tree.h"

enum { LANES = 16, MOST_NODE_BYTES = LEDGER_TAG_SIZE + LEDGER_FANOUT * LEDGER_HASH_SIZE };

/* Puts the changed nodes of a level that is `width` wide into their pages. */
static bool fill_pages(ledger_list *pages, unsigned level, uint64_t width,
                       const ledger_node *changed, size_t count, const ledger_state *earlier) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        const uint64_t index = changed[first].number / LEDGER_FANOUT;
        while (end < count && changed[end].number / LEDGER_FANOUT == index) {
            end++;
        }
        const uint64_t rest = width - index * LEDGER_FANOUT;
        const unsigned children = rest < LEDGER_FANOUT ? (unsigned)rest : LEDGER_FANOUT;
        ledger_page *page = ledger_list_add(pages, 1, sizeof *page);
        if (page == NULL) {
            return false;
        }
        *page = (ledger_page){.index = index, .level = level};
        if (end - first < children && !earlier->load_page(earlier->keeper, page)) {
            return false;
        }
        page->count = children;
        for (size_t i = first; i < end; i++) {
            page->children[changed[i].number % LEDGER_FANOUT] = changed[i].hash;
        }
    }
    return true;
}

static void hash_pages(ledger_node *parents, const ledger_page *pages, size_t count) {
    uint8_t encoded[LANES][MOST_NODE_BYTES];
    wattle_bytes messages[LANES];
    ledger_hash hashes[LANES];
    for (size_t done = 0; done < count; done += LANES) {
        const size_t group = count - done < LANES ? count - done : LANES;
        for (size_t i = 0; i < group; i++) {
            const ledger_page *page = &pages[done + i];
            const size_t len = page->count * sizeof *page->children;
            ledger_put_bytes(ledger_put_tag(encoded[i], LEDGER_TAG_NODE), page->children, len);
            messages[i] = (wattle_bytes){encoded[i], LEDGER_TAG_SIZE + len};
        }
        ledger_hash_many(hashes, messages, group);
        for (size_t i = 0; i < group; i++) {
            parents[done + i] = (ledger_node){pages[done + i].index, hashes[i]};
        }
    }
}

bool ledger_tree_update(ledger_hash *root, ledger_list *pages, ledger_node *changed, size_t count,
                        uint64_t leaf_count, const ledger_state *earlier) {
    pages->count = 0;
    uint64_t width = leaf_count;
    for (unsigned level = 0;; level++) {
        const size_t first_page = pages->count;
        if (!fill_pages(pages, level, width, changed, count, earlier)) {
            return false;
        }
        /* The root has a page too, where its siblings will find it once the tree has grown. */
        if (level > 0 && width == 1) {
            *root = changed[0].hash;
            return true;
        }
        count = pages->count - first_page;
        hash_pages(changed, (const ledger_page *)pages->items + first_page, count);
        width = (width + LEDGER_FANOUT - 1) / LEDGER_FANOUT;
    }
}

ledger_hash ledger_page_hash(const ledger_page *page) {
    ledger_node parent;
    hash_pages(&parent, page, 1);
    return parent.hash;
}

unsigned ledger_tree_top(uint64_t leaf_count) {
    unsigned level = 1;
    for (uint64_t width = leaf_count; width > LEDGER_FANOUT; level++) {
        width = (width - 1) / LEDGER_FANOUT + 1;
    }
    return level;
}

ledger_hash ledger_page_name(const ledger_page *page) {
    ledger_hash name = {{0}};
    ledger_put_number(ledger_put_number(name.bytes, page->index, 8), page->level, 1);
    return name;
}
