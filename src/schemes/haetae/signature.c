#include "schemes/haetae/signature.h"

enum { PARTS = 2 };

bool wt_haetae_encode_var(uint8_t *signature, const wt_haetae_coded *coded,
                          const wt_haetae_params *params) {
    const struct {
        const wt_haetae_coding *coding;
        const int16_t *values;
        size_t polys;
    } parts[PARTS] = {{&params->z1, coded->high, params->l},
                      {&params->hint, coded->hint, params->k}};
    const size_t lengths = wt_haetae_lengths_offset(params);
    size_t at = lengths + PARTS;
    for (size_t i = 0; i < PARTS; i++) {
        const wt_haetae_coding *coding = parts[i].coding;
        const size_t room = wt_min(coding->shortest + UINT8_MAX, params->signature_size - at);
        const size_t len = wt_rans_encode_var(signature + at, room, &coding->code, parts[i].values,
                                              parts[i].polys * WT_HAETAE_N);
        if (len < coding->shortest) {
            return false;
        }
        signature[lengths + i] = (uint8_t)(len - coding->shortest);
        at += len;
    }
    wt_fill(signature + at, 0, params->signature_size - at);
    return true;
}

bool wt_haetae_decode_var(wt_haetae_coded *coded, const uint8_t *signature, size_t signature_len,
                          const wt_haetae_params *params) {
    if (signature_len != params->signature_size) {
        return false;
    }
    const size_t lengths = wt_haetae_lengths_offset(params);
    const size_t high_len = params->z1.shortest + signature[lengths];
    const size_t hint_len = params->hint.shortest + signature[lengths + 1];
    const size_t end = lengths + PARTS + high_len + hint_len;
    if (end > signature_len) {
        return false;
    }
    for (size_t at = end; at < signature_len; at++) {
        if (signature[at] != 0) {
            return false;
        }
    }
    const uint8_t *streams = signature + lengths + PARTS;
    return wt_rans_decode_var(&(wt_rans_part){&params->z1.code, streams, high_len, coded->high,
                                              (size_t)params->l * WT_HAETAE_N},
                              &(wt_rans_part){&params->hint.code, streams + high_len, hint_len,
                                              coded->hint, (size_t)params->k * WT_HAETAE_N});
}
