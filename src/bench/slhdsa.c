#include "schemes/slhdsa/slhdsa.h"
#include "base/name.h"
#include "bench/bench.h"

static wt_merkle_key made_up_key(wattle_scheme scheme) {
    static const uint8_t seed[WT_SLH_MAX_N] = {0};
    const wt_slh_params *params = wt_slh_params_of(scheme);
    wt_merkle_key key;
    wt_merkle_key_slh(&key, params->hash, params->n, seed, seed);
    return key;
}

static const char *part_name(wattle_scheme scheme, size_t index) {
    const wt_merkle_key key = made_up_key(scheme);
    return wt_merkle_part_name(&key, index);
}

static void part_run(wattle_scheme scheme, size_t index, size_t repeats) {
    const wt_merkle_key key = made_up_key(scheme);
    wt_merkle_part_run(&key, index, repeats);
}

/* A tree's one-time signature lies on chains that building it runs anyway, so only the layers that
 * are not built pay for theirs. */
static wt_merkle_work signing_work(const wt_slh_params *params, unsigned kept_layers) {
    const uint64_t built = params->d - kept_layers;
    wt_merkle_work work = {.leaves = built << params->h_prime,
                           .fors_leaves = (uint64_t)params->k << params->a,
                           .signed_digests = kept_layers};
    work.nodes = work.leaves - built + work.fors_leaves - params->k;
    return work;
}

static bool run_hashing(wattle_scheme scheme, const char *operation, size_t repeats) {
    const wt_slh_params *params = wt_slh_params_of(scheme);
    wt_merkle_work work = {0};
    if (wt_same_name(operation, "keygen")) {
        work.leaves = UINT64_C(1) << params->h_prime;
        work.nodes = work.leaves - 1;
    } else if (wt_same_name(operation, "sign")) {
        work = signing_work(params, 0);
    } else if (wt_same_name(operation, "sign-prepared")) {
        work = signing_work(params, wt_slh_prepared_layers(params));
    } else if (wt_same_name(operation, "verify") || wt_same_name(operation, "verify-prepared") ||
               wt_same_name(operation, "verify-batch")) {
        /* A FORS leaf from its revealed secret is one block, like a node. */
        work.nodes = (uint64_t)params->k * (params->a + 1) + (uint64_t)params->d * params->h_prime;
        work.recovered_digests = params->d;
    } else {
        return false;
    }
    const wt_merkle_key key = made_up_key(scheme);
    wt_merkle_run_hashing(&key, &work, repeats);
    return true;
}

const wt_bench wt_slhdsa_bench = {&wt_slhdsa_family, part_name, part_run, run_hashing};
