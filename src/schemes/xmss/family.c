#include "schemes/xmss/verify.h"
#include "schemes/xmss/xmss.h"

static wattle_status stream_begin(void *stream, const wt_input *claim,
                                  const wt_randomness *randomness) {
    (void)randomness;
    wt_xmss_verify_begin(stream, claim);
    return WATTLE_OK;
}

static wattle_status stream_verify(void *stream, const wt_input *claim) {
    return wt_xmss_verify_finish(stream, claim);
}

const wt_family wt_xmss_family = {
    .id = WT_FAMILY_ID(WATTLE_XMSS),
    .scheme_at = wt_xmss_scheme_at,
    .find = wt_xmss_find,
    .shape = wt_xmss_shape,
    .describe = wt_xmss_describe,
    .read_public = wt_xmss_read_public,
    .hypertree = &wt_xmss_hypertree,
    .verify = wt_xmss_verify,
    .verify_group = wt_xmss_verify_group,
    .stream_size = sizeof(wt_tree_hash),
    .stream_begin = stream_begin,
    .stream_update = wt_tree_hash_stream,
    .stream_verify = stream_verify,
};
