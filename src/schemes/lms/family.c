#include "schemes/lms/lms.h"
#include "schemes/lms/verify.h"

static wattle_status stream_begin(void *stream, const wt_input *claim,
                                  const wt_randomness *randomness) {
    (void)randomness;
    wt_lms_verify_begin(stream, claim);
    return WATTLE_OK;
}

static wattle_status stream_verify(void *stream, const wt_input *claim) {
    return wt_lms_verify_finish(stream, claim);
}

const wt_family wt_lms_family = {
    .id = WT_FAMILY_ID(WATTLE_LMS),
    .scheme_at = wt_lms_scheme_at,
    .find = wt_lms_find,
    .shape = wt_lms_shape,
    .describe = wt_lms_describe,
    .read_public = wt_lms_read_public,
    .hypertree = &wt_lms_hypertree,
    .verify = wt_lms_verify,
    .verify_group = wt_lms_verify_group,
    .stream_size = sizeof(wt_tree_hash),
    .stream_begin = stream_begin,
    .stream_update = wt_tree_hash_stream,
    .stream_verify = stream_verify,
};
