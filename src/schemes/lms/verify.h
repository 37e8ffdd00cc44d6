/* Verifying LMS and HSS, as wt_family has it. With params.c this links without the signer or the
 * registry. A claim's scheme is one that wt_lms_read_public() gave for its public key. */
#ifndef WT_LMS_VERIFY_H
#define WT_LMS_VERIFY_H

#include "schemes/lms/params.h"

wattle_status wt_lms_verify(const wt_input *claim);
void wt_lms_verify_group(wattle_status *verdicts, const wt_input *claims, size_t count);

/* For a message in pieces, which go into `hash` between the two. */
void wt_lms_verify_begin(wt_tree_hash *hash, const wt_input *claim);
wattle_status wt_lms_verify_finish(wt_tree_hash *hash, const wt_input *claim);

#endif
