/* The log of signatures. The input is read as a log, and then as the body of a well-framed entry.
 * Reading always advances, and an entry that is accepted has only one encoding. */
#include "base/bytes.h"
#include "fuzz.h"
#include "host/store.h"

static void read_log(const uint8_t *bytes, size_t len) {
    for (size_t at = 0, used = 0; at < len; at += used) {
        wattle_log_entry entry;
        const wattle_status status = wt_log_decode(&entry, &used, bytes + at, len - at);
        must(used > 0 && used <= len - at);
        if (status == WATTLE_OK) {
            uint8_t again[WT_LOG_MAX_ENTRY];
            must(wt_log_encode(again, &entry) == used && memcmp(again, bytes + at, used) == 0);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const wt_format format = {"wattle-leaf-log\n", 1};
    read_log(data, size);
    const size_t len = WT_ENVELOPE_OVERHEAD + 4 + size;
    uint8_t *framed = malloc(len);
    must(framed != NULL);
    wt_store_be32(framed + WT_ENVELOPE_HEAD, (uint32_t)len);
    memcpy(framed + WT_ENVELOPE_HEAD + 4, data, size);
    read_log(framed, wt_envelope_close(framed, &format, 4 + size));
    free(framed);
    return 0;
}
