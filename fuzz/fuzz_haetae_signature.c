/* HAETAE's signatures and their rANS streams. The first byte picks the set. */
#include "haetae_sample.h"
#include "schemes/haetae/haetae.h"

/* What decodes is the one encoding of its values, and only the genuine signature verifies. */
static void check_signature(const sample *s, const uint8_t *signature) {
    const size_t len = s->signature_len;
    wt_haetae_coded coded;
    if (wt_haetae_decode_var(&coded, signature, len, s->params)) {
        uint8_t again[MAX_SIGNATURE];
        memcpy(again, signature, wt_haetae_lengths_offset(s->params));
        must(wt_haetae_encode_var(again, &coded, s->params) && memcmp(again, signature, len) == 0);
    }
    must(wattle_verify(s->prepared, signature, len, "", 0, NULL) ==
         (memcmp(signature, s->signature, len) == 0 ? WATTLE_OK : WATTLE_ERR_SIGNATURE));
}

/* The input itself as a short stream, which a search can make valid. */
static void check_stream(const wt_rans_code *code, size_t count, const uint8_t *stream,
                         size_t len) {
    int16_t values[2][UINT8_MAX];
    uint8_t again[WT_RANS_MAX_LEN];
    if (wt_rans_decode_var(&(wt_rans_part){code, stream, len, values[0], count},
                           &(wt_rans_part){code, stream, len, values[1], count})) {
        must(wt_rans_encode_var(again, sizeof again, code, values[1], count) == len &&
             memcmp(again, stream, len) == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < HEAD) {
        return 0;
    }
    const sample *s = sample_of(data[0]);
    uint8_t *signature = changed_copy(s->signature, s->signature_len, data, size);
    check_signature(s, signature);
    free(signature);
    check_stream(data[1] % 2 == 0 ? &s->params->z1.code : &s->params->hint.code, data[2],
                 data + HEAD, size - HEAD);
    return 0;
}
