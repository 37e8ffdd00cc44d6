/* The message representative mu = H(tr || M'), as a job for the lanes. */
#ifndef WT_SCHEMES_MLDSA_MU_H
#define WT_SCHEMES_MLDSA_MU_H

#include "schemes/mldsa/run.h"

typedef struct wt_mldsa_mu_job {
    wt_job job;
    uint8_t head[WT_MLDSA_HASH + WT_MAX_PREFIX_SIZE]; /* the caller puts tr at the front */
} wt_mldsa_mu_job;

/* `mu` is there once work->job has been waited for. A message that is mu already is copied. */
WT_INLINE void wt_mldsa_start_mu(wt_lanes *lanes, wt_mldsa_mu_job *work, uint8_t *mu,
                                 const wt_message *message) {
    if (message->is_mu) {
        wt_copy(mu, message->body, WT_MLDSA_HASH);
        work->job.done = true;
        return;
    }
    const size_t prefix_len = wt_message_prefix(work->head + WT_MLDSA_HASH, message);
    wt_lanes_open(lanes, &work->job, wt_sink_bytes(mu, WT_MLDSA_HASH), WT_SHAKE256);
    wt_lanes_feed(lanes, &work->job, work->head, WT_MLDSA_HASH + prefix_len);
    wt_lanes_feed(lanes, &work->job, message->body, message->body_len);
    wt_job_close(&work->job);
}

#endif
