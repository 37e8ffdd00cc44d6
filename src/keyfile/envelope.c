#include "keyfile/envelope.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "hash/sponge.h"

bool wt_envelope_is_named(const wt_format *format, const uint8_t *file, size_t len) {
    /* A file's kind is no secret, though another kind may have one in these bytes. */
    return len >= WT_ENVELOPE_NAME && !wt_reveal(wt_differ(file, format->name, WT_ENVELOPE_NAME));
}

wt_envelope_verdict wt_envelope_check(const wt_format *format, const uint8_t *file, size_t len) {
    if (!wt_envelope_is_named(format, file, len)) {
        return WT_ENVELOPE_FOREIGN;
    }
    if (len < WT_ENVELOPE_OVERHEAD) {
        return WT_ENVELOPE_DAMAGED;
    }
    uint8_t checksum[WT_ENVELOPE_CHECKSUM];
    const size_t covered = len - sizeof checksum;
    wt_sponge_hash(checksum, sizeof checksum, WT_SHA3_256, file, covered);
    const uint32_t version = wt_load_be32(file + WT_ENVELOPE_NAME);
    /* Whether a file is intact is no secret. */
    if (wt_reveal(wt_differ(checksum, file + covered, sizeof checksum)) || version == 0) {
        return WT_ENVELOPE_DAMAGED;
    }
    return version > format->version ? WT_ENVELOPE_NEWER : WT_ENVELOPE_INTACT;
}

size_t wt_envelope_close(uint8_t *file, const wt_format *format, size_t body_len) {
    const size_t covered = WT_ENVELOPE_HEAD + body_len;
    wt_copy(file, format->name, WT_ENVELOPE_NAME);
    wt_store_be32(file + WT_ENVELOPE_NAME, format->version);
    wt_sponge_hash(file + covered, WT_ENVELOPE_CHECKSUM, WT_SHA3_256, file, covered);
    return covered + WT_ENVELOPE_CHECKSUM;
}
