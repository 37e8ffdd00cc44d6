/* Verify (Algorithm 16), of one signature or of several. */
#include "schemes/falcon/falcon.h"

wattle_status wt_falcon_check_public(wattle_scheme scheme, const uint8_t *public_key) {
    wt_falcon_poly h;
    return wt_falcon_decode_public(h.c, public_key, wt_falcon_params_of(scheme)->logn);
}

/* From line 2 on, for c = HashToPoint(r || m). `h` is a transform. */
static wattle_status verify_with_h(const wt_input *input, const wt_falcon_point *c,
                                   const wt_falcon_poly *h) {
    const wt_falcon_params *params = wt_falcon_params_of(input->key.scheme);
    const unsigned logn = params->logn;
    wt_falcon_poly s2;
    wt_falcon_poly s2_h;
    if (!wt_falcon_decode_signature_var(s2.c, params, input->signature, input->signature_len)) {
        return WATTLE_ERR_SIGNATURE;
    }
    /* s1 = c - s2 h, and |(s1, s2)|^2 <= floor(beta^2). */
    wt_falcon_times_h(s2_h.c, s2.c, h->c, logn);
    const uint32_t norm = wt_falcon_poly_current()->squared_norm(c->c, s2_h.c, s2.c, logn);
    return norm <= wt_falcon_norm_bound(logn) ? WATTLE_OK : WATTLE_ERR_SIGNATURE;
}

/* A fault of the key is reported before one of the signature. */
static wattle_status verify_point(const wt_input *input, const wt_falcon_point *c) {
    if (input->key.prepared != NULL) {
        return verify_with_h(input, c, input->key.prepared);
    }
    wt_falcon_poly h;
    const wattle_status status = wt_falcon_expand_public(
        h.c, input->key.public_key, wt_falcon_params_of(input->key.scheme)->logn);
    return status == WATTLE_OK ? verify_with_h(input, c, &h) : status;
}

void wt_falcon_verify_begin(wt_sponge *sponge, const wt_input *input) {
    wt_falcon_point_begin(sponge, wt_falcon_salt_of(input->signature, input->signature_len));
}

wattle_status wt_falcon_verify_finish(wt_sponge *sponge, const wt_input *input) {
    wt_falcon_point c;
    wt_falcon_point_finish(c.c, sponge, wt_falcon_params_of(input->key.scheme)->logn);
    return verify_point(input, &c);
}

wattle_status wt_falcon_verify(const wt_input *input) {
    WT_ALIGNED wt_sponge sponge;
    wt_falcon_verify_begin(&sponge, input);
    wt_sponge_absorb(&sponge, input->message.body, input->message.body_len);
    return wt_falcon_verify_finish(&sponge, input);
}

/* Most of the time is HashToPoint's one chain, so each signature gets a lane. */
void wt_falcon_verify_group(wattle_status *verdicts, const wt_input *inputs, size_t count) {
    const size_t n = (size_t)1 << wt_falcon_params_of(inputs[0].key.scheme)->logn;
    wt_sampler *sample = wt_falcon_poly_current()->sample_point;
    wt_falcon_point points[WT_BATCH_GROUP];
    wt_job jobs[WT_BATCH_GROUP];
    wt_lanes lanes;
    wt_lanes_begin(&lanes);
    for (size_t i = 0; i < count; i++) {
        wt_lanes_open(&lanes, &jobs[i], (wt_output){points[i].c, n, sample}, WT_SHAKE256);
        wt_lanes_feed(&lanes, &jobs[i],
                      wt_falcon_salt_of(inputs[i].signature, inputs[i].signature_len),
                      WT_FALCON_SALT_BYTES);
        wt_lanes_feed(&lanes, &jobs[i], inputs[i].message.body, inputs[i].message.body_len);
        wt_job_close(&jobs[i]);
    }
    for (size_t i = 0; i < count; i++) {
        wt_lanes_wait(&lanes, &jobs[i]);
        verdicts[i] = verify_point(&inputs[i], &points[i]);
    }
}
