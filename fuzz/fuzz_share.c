/* The file of a stateful key. The input is tried as it is, and as the body of a file with a right
 * checksum. Whatever is accepted must encode to the same bytes. */
#include "fuzz.h"
#include "keyfile/state.h"

static void try_file(const uint8_t *file, size_t len) {
    wt_share share;
    uint8_t again[WT_SHARE_MAX_FILE];
    if (wt_share_decode(&share, file, len) == WATTLE_OK) {
        must(wt_share_encode(again, &share) == len && memcmp(again, file, len) == 0);
        must(wattle_count_compare(&share.next, &share.end) <= 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const wt_format format = {"wattle-statekey\n", 1};
    try_file(data, size);
    uint8_t *file = malloc(size + WT_ENVELOPE_OVERHEAD);
    if (file) {
        memcpy(file + WT_ENVELOPE_HEAD, data, size);
        try_file(file, wt_envelope_close(file, &format, size));
    }
    free(file);
    return 0;
}
