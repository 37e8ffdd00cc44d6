/* The record of used leaves. The input is tried as a file, and then as a share followed by the
 * ranges of a well-framed record. Adding to a record must never free a leaf. */
#include "fuzz.h"
#include "keyfile/state.h"

enum { SHARE_INPUT = 5 };

static const uint8_t name[WT_RECORD_NAME_SIZE];

static void add_share(wt_record *record, const uint8_t input[SHARE_INPUT]) {
    const uint64_t run = (uint64_t)input[0] + input[1];
    const wt_share share = {.generation = input[4],
                            .first = wattle_count_of(input[0]),
                            .run = wattle_count_of(run),
                            .next = wattle_count_of(run + input[2]),
                            .end = wattle_count_of(run + input[2] + input[3] + 1)};
    wt_share old_copy = share;
    old_copy.next = share.run;
    const wattle_count before = wt_record_next(record, &old_copy);
    wt_record_add(record, &share);
    must(wt_record_decode(record, wt_record_encode(record), name) == WATTLE_OK);
    const wattle_count after = wt_record_next(record, &old_copy);
    must(wattle_count_compare(&before, &after) <= 0);
    must(wattle_count_compare(&share.next, &after) <= 0);
    must(wattle_count_compare(&after, &share.end) <= 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    wt_record record = {.file = malloc(size + WT_RECORD_EMPTY_FILE + 2 * WT_RECORD_RANGE_SIZE)};
    must(record.file != NULL);
    memcpy(record.file, data, size);
    (void)wt_record_decode(&record, size, name);
    if (size >= SHARE_INPUT) {
        must(wt_record_decode(&record, 0, name) == WATTLE_OK);
        record.count = (size - SHARE_INPUT) / WT_RECORD_RANGE_SIZE;
        memcpy(record.file + WT_ENVELOPE_HEAD + WT_RECORD_FIXED_SIZE, data + SHARE_INPUT,
               size - SHARE_INPUT);
        if (wt_record_decode(&record, wt_record_encode(&record), name) == WATTLE_OK) {
            add_share(&record, data);
        }
    }
    free(record.file);
    return 0;
}
