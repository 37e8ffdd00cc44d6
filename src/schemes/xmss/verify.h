/* Verifying XMSS and XMSS^MT, as wt_family has it. With params.c this links without the signer or
 * the registry. A claim's scheme is what wt_xmss_read_public() gave for its key, and so may differ
 * within a group that was given under a generic name. */
#ifndef WT_XMSS_VERIFY_H
#define WT_XMSS_VERIFY_H

#include "schemes/xmss/params.h"

wattle_status wt_xmss_verify(const wt_input *claim);
void wt_xmss_verify_group(wattle_status *verdicts, const wt_input *claims, size_t count);

/* For a message in pieces, which go into `hash` between the two. */
void wt_xmss_verify_begin(wt_tree_hash *hash, const wt_input *claim);
wattle_status wt_xmss_verify_finish(wt_tree_hash *hash, const wt_input *claim);

#endif
