#include "merkle/batch.h"

#include "base/cpu.h"
#include "base/secret.h"

/* Four streams of the SHA instructions outrun eight lanes of AVX2, but not sixteen of AVX-512. */
static const wt_merkle_engine *widest_on(const wt_merkle_engines *engines, wattle_backend backend) {
    if (backend == WATTLE_BACKEND_AVX512) {
        return engines->avx512;
    }
    if (backend == WATTLE_BACKEND_PORTABLE || engines->vector == NULL) {
        return engines->single;
    }
    return wt_merkle_has_special(engines) ? engines->special : engines->vector;
}

const wt_merkle_engine *wt_merkle_widest(const wt_merkle_engines *engines) {
    return widest_on(engines, wattle_backend_current());
}

void wt_batch_begin(wt_batch *batch, const wt_merkle_key *key, wt_merkle_operation operation) {
    const wt_merkle_engines *engines =
        operation == WT_MERKLE_WALK ? key->chain_engines : key->node_engines;
    const wattle_backend backend = wattle_backend_current();
    /* Not for secrecy: this is the fastest way to clear a kilobyte. */
    wt_wipe(batch, sizeof *batch);
    batch->jobs.parameters = key;
    batch->operation = operation;
    batch->wide = widest_on(engines, backend);
    batch->narrow = backend == WATTLE_BACKEND_AVX512 && wt_merkle_has_special(engines)
                        ? engines->special
                        : batch->wide;
    batch->single = engines->single;
}

void wt_batch_run(wt_batch *batch) {
    wt_merkle_jobs *jobs = &batch->jobs;
    if (jobs->count == 0) {
        return;
    }
    const wt_merkle_engine *engine = batch->wide;
    if (jobs->count <= batch->narrow->lanes) {
        engine = jobs->count == 1 ? batch->single : batch->narrow;
    }
    for (unsigned lane = jobs->count; lane < engine->lanes && lane < WT_MERKLE_LANES; lane++) {
        batch->trees[lane] = NULL;
        jobs->keys[lane] = jobs->keys[0];
        jobs->from[lane] = jobs->from[0];
        jobs->right[lane] = jobs->right[0];
        jobs->to[lane] = batch->spare_output;
    }
    engine->run[batch->operation](jobs);
}

/* Engines spill chain values where C cannot name them, so their whole frames go, once per job of
 * the layer instead of once per hash. */
WT_NOINLINE void wt_batch_wipe(wt_batch *batch) {
    uint8_t frames[WT_MERKLE_KERNEL_STACK];
    wt_wipe(frames, sizeof frames);
    wt_wipe(batch->spare_output, sizeof batch->spare_output);
}
