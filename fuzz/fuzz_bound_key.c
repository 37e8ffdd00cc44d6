/* What is stored for a bound key. The input is tried as it is, and with a right checksum after it.
 * Whatever is accepted must encode to the same bytes. */
#include "fuzz.h"
#include "keys/bound/formats.h"

static void try_stored(const uint8_t *bytes, size_t len) {
    uint8_t again[COUNTER_SIZE];
    counter value;
    if (counter_decode(&value, bytes, len) == STORED_INTACT) {
        must(len == COUNTER_SIZE && counter_encode(again, &value) &&
             memcmp(again, bytes, len) == 0);
        must(wattle_count_compare(&value.first, &value.next) <= 0 &&
             wattle_count_compare(&value.next, &value.end) <= 0);
    }
    signer_record record;
    if (signer_record_decode(&record, bytes, len) == STORED_INTACT) {
        must(len == SIGNER_RECORD_SIZE && signer_record_encode(again, &record) &&
             memcmp(again, bytes, len) == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { CHECKSUM_SIZE = 32 };
    binding_text endpoints;
    binding_text again;
    if (binding_decode(&endpoints, data, size)) {
        must(binding_encode(&again, endpoints.text) && strlen(again.text) == size &&
             memcmp(again.text, data, size) == 0);
    }
    try_stored(data, size);
    uint8_t *summed = malloc(size + CHECKSUM_SIZE);
    must(summed != NULL &&
         wattle_hash(summed + size, CHECKSUM_SIZE, WATTLE_SHA3_256, data, size) == WATTLE_OK);
    memcpy(summed, data, size);
    try_stored(summed, size + CHECKSUM_SIZE);
    free(summed);
    return 0;
}
