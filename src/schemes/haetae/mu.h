/* The message representative mu = H(public key || length of context || context || message). */
#ifndef WT_SCHEMES_HAETAE_MU_H
#define WT_SCHEMES_HAETAE_MU_H

#include "schemes/haetae/prepared.h"

typedef struct wt_haetae_mu_job {
    wt_job job;
    uint8_t prefix[1 + WATTLE_MAX_CONTEXT_SIZE];
} wt_haetae_mu_job;

/* In two steps, so that the keys of a batch are absorbed side by side. `mu` is there once work->job
 * has been waited for. A message that is mu already, from a stream, is copied. */
WT_INLINE void wt_haetae_start_mu(wt_haetae_run *run, wt_haetae_mu_job *work, uint8_t *mu,
                                  const wt_key *key, const wt_message *message) {
    const wt_haetae_prepared *prepared = key->prepared;
    if (message->is_mu) {
        wt_copy(mu, message->body, WT_HAETAE_HASH);
        work->job.done = true;
        return;
    }
    wt_lanes_open(&run->lanes, &work->job, wt_sink_bytes(mu, WT_HAETAE_HASH), WT_SHAKE256);
    if (prepared != NULL) {
        work->job.sponge = prepared->after_key;
    } else {
        wt_lanes_feed(&run->lanes, &work->job, key->public_key, wt_haetae_public_size(run->params));
    }
}

WT_INLINE void wt_haetae_feed_message(wt_haetae_run *run, wt_haetae_mu_job *work,
                                      const wt_message *message) {
    if (message->is_mu) {
        return;
    }
    work->prefix[0] = (uint8_t)message->context_len;
    if (message->context_len > 0) {
        wt_copy(work->prefix + 1, message->context, message->context_len);
    }
    wt_lanes_feed(&run->lanes, &work->job, work->prefix, 1 + message->context_len);
    wt_lanes_feed(&run->lanes, &work->job, message->body, message->body_len);
    wt_job_close(&work->job);
}

#endif
