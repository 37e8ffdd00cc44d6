#include "schemes/xmss/xmss.h"
#include "bench/bench.h"

static const char *part_name(wattle_scheme scheme, size_t index) {
    return wt_hypertree_part_name(&wt_xmss_family, scheme, index);
}

static void part_run(wattle_scheme scheme, size_t index, size_t repeats) {
    wt_hypertree_part_run(&wt_xmss_family, scheme, index, repeats);
}

static bool run_hashing(wattle_scheme scheme, const char *operation, size_t repeats) {
    return wt_hypertree_run_hashing(&wt_xmss_family, scheme, operation, repeats);
}

const wt_bench wt_xmss_bench = {&wt_xmss_family, part_name, part_run, run_hashing};
