#include "schemes/hypertree_parts.h"
#include "schemes/lms/lms.h"
#include "schemes/lms/verify.h"

static wattle_status stream_begin(void *stream, const wt_claim *claim,
                                  const wt_randomness *randomness) {
    (void)randomness;
    wt_lms_verify_begin(stream, claim);
    return WATTLE_OK;
}

static wattle_status stream_verify(void *stream, const wt_claim *claim) {
    return wt_lms_verify_finish(stream, claim);
}

static const char *part_name(wattle_scheme scheme, size_t index) {
    return wt_hypertree_part_name(&wt_lms_family, scheme, index);
}

static void part_run(wattle_scheme scheme, size_t index, size_t repeats) {
    wt_hypertree_part_run(&wt_lms_family, scheme, index, repeats);
}

static bool run_hashing(wattle_scheme scheme, const char *operation, size_t repeats) {
    return wt_hypertree_run_hashing(&wt_lms_family, scheme, operation, repeats);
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
    .part_name = part_name,
    .part_run = part_run,
    .run_hashing = run_hashing,
};
