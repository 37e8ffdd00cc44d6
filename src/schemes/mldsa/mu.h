/* The message representative mu = H(tr || M'), as a job for the lanes. */
#ifndef WT_SCHEMES_MLDSA_MU_H
#define WT_SCHEMES_MLDSA_MU_H

#include "schemes/mldsa/run.h"

typedef struct wt_mldsa_mu_job {
    wt_job job;
    uint8_t head[WT_MLDSA_HASH + WT_MAX_PREFIX_SIZE]; /* the caller puts tr at the front */
} wt_mldsa_mu_job;

/* Puts what precedes the message's body behind tr, and returns the length of both. */
WT_INLINE size_t wt_mldsa_complete_head(uint8_t *head, const wt_mldsa_params *params,
                                        const wt_message *message) {
    return params->tr_size +
           (params->round3 ? 0 : wt_message_prefix(head + params->tr_size, message));
}

/* `mu` is there once work->job has been waited for. A message that is mu already is copied. */
WT_INLINE void wt_mldsa_start_mu(wt_mldsa_run *run, wt_mldsa_mu_job *work, uint8_t *mu,
                                 const wt_message *message) {
    if (message->is_mu) {
        wt_copy(mu, message->body, WT_MLDSA_HASH);
        work->job.done = true;
        return;
    }
    wt_lanes *lanes = &run->lanes;
    wt_lanes_open(lanes, &work->job, wt_sink_bytes(mu, WT_MLDSA_HASH), WT_SHAKE256);
    wt_lanes_feed(lanes, &work->job, work->head,
                  wt_mldsa_complete_head(work->head, run->params, message));
    wt_lanes_feed(lanes, &work->job, message->body, message->body_len);
    wt_job_close(&work->job);
}

#endif
