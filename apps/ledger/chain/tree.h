/* Merkle trees of LEDGER_FANOUT children a node, over leaves that are numbered without gaps. An
 * update costs time for the leaves that changed and the tree's depth, whatever its size. */
#ifndef LEDGER_TREE_H
#define LEDGER_TREE_H

#include "ledger/chain/list.h"
#include "ledger/chain/state.h"

typedef struct ledger_node {
    uint64_t number;
    ledger_hash hash;
} ledger_node;

/* `changed` has at least one leaf, and every new one, in rising order; it is used up. The others
 * come from `earlier`, which is NULL if there are none. `pages` gets the ledger_pages that changed.
 */
bool ledger_tree_update(ledger_hash *root, ledger_list *pages, ledger_node *changed, size_t count,
                        uint64_t leaf_count, const ledger_state *earlier);

/* The node that has these children. */
ledger_hash ledger_page_hash(const ledger_page *page);

/* The level of the page that holds only the root. */
unsigned ledger_tree_top(uint64_t leaf_count);

/* A record for a ledger_table of pages. */
typedef struct ledger_named_page {
    ledger_hash name;
    ledger_page page;
} ledger_named_page;

/* From its level and index. */
ledger_hash ledger_page_name(const ledger_page *page);

#endif
