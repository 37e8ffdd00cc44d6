#include "base/secret.h"
#include "hash/lanes.h"
#include "hash/many.h"

void wt_sponge_many(uint8_t *digests, size_t digest_len, wt_sponge_kind kind,
                    const wattle_bytes *messages, size_t count) {
    wt_lanes lanes;
    wt_lanes_begin(&lanes);
    wt_job jobs[WT_KECCAK_MAX_LANES];
    const size_t width = wt_min(lanes.keccak->lanes, count);
    for (size_t i = 0; i < width; i++) {
        jobs[i].done = true;
    }
    /* Waiting for the job with the fewest bytes left to read and write frees a lane soonest. */
    for (size_t next = 0;;) {
        wt_job *soonest = NULL;
        for (wt_job *job = jobs; job < jobs + width; job++) {
            if (job->done && next < count) {
                wt_lanes_hash(&lanes, job, wt_sink_bytes(digests + next * digest_len, digest_len),
                              kind, messages[next].data, messages[next].len);
                next++;
            }
            if (!job->done && (soonest == NULL ||
                               job->input_len + soonest->have < soonest->input_len + job->have)) {
                soonest = job;
            }
        }
        if (soonest == NULL) {
            break;
        }
        wt_lanes_wait(&lanes, soonest);
    }
    wt_lanes_end(&lanes);
    wt_wipe(jobs, width * sizeof jobs[0]);
}
