#include "schemes/hawk/basis.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "hash/lanes.h"

void wt_hawk_hash_streams(uint8_t *streams, size_t stream_size, const uint8_t *seed,
                          size_t seed_size) {
    static const uint8_t numbers[WT_HAWK_STREAMS] = {0, 1, 2, 3};
    wt_lanes lanes;
    wt_job jobs[WT_HAWK_STREAMS];
    wt_lanes_begin(&lanes);
    for (size_t i = 0; i < WT_HAWK_STREAMS; i++) {
        wt_lanes_open(&lanes, &jobs[i], wt_sink_bytes(streams + i * stream_size, stream_size),
                      WT_SHAKE256);
        wt_lanes_feed(&lanes, &jobs[i], seed, seed_size);
    }
    for (size_t i = 0; i < WT_HAWK_STREAMS; i++) {
        wt_lanes_feed(&lanes, &jobs[i], &numbers[i], 1);
        wt_job_close(&jobs[i]);
    }
    for (size_t i = 0; i < WT_HAWK_STREAMS; i++) {
        wt_lanes_wait(&lanes, &jobs[i]);
    }
    wt_lanes_end(&lanes);
    wt_wipe(jobs, sizeof jobs);
}

void wt_hawk_sample_fg(int8_t *fg, const wt_hawk_params *params, const uint8_t *seed) {
    WT_ALIGNED uint8_t streams[WT_HAWK_STREAMS * WT_HAWK_MAX_N];
    const size_t n = wt_hawk_degree(params);
    const size_t stream_size = n * n / 1024;
    wt_hawk_hash_streams(streams, stream_size, seed, params->seed_size);
    wt_hawk_current()->binomial(fg, streams, params->logn);
    wt_wipe(streams, WT_HAWK_STREAMS * stream_size);
}

void wt_hawk_parities(uint8_t *bits, const int8_t *coefficients, size_t count) {
    for (size_t i = 0; i < count; i += 8) {
        /* The product gathers the bytes' lowest bits in its top byte. */
        const uint64_t lowest =
            wt_load_le((const uint8_t *)coefficients + i, 8) & 0x0101010101010101;
        bits[i / 8] = (uint8_t)(lowest * 0x0102040810204080 >> 56);
    }
}

void wt_hawk_expand_basis(wt_hawk_basis *basis, const wt_hawk_params *params, const uint8_t *seed) {
    const wt_hawk_kernels *kernels = wt_hawk_current();
    const size_t n = wt_hawk_degree(params);
    WT_ALIGNED int8_t fg[2 * WT_HAWK_MAX_N];
    wt_hawk_sample_fg(fg, params, seed);
    wt_hawk_parities(basis->parities, fg, 2 * n);
    kernels->join(basis->joined, fg, fg + n, params->logn);
    kernels->ntt(basis->joined, basis->joined, &wt_hawk_p1, params->logn);
    wt_wipe(fg, 2 * n);
    wt_wipe_stack();
}
