/* Raw keys. The first byte picks the scheme and the second the part. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    wattle_key *key = NULL;
    if (size < 2 ||
        wattle_key_import(&key, wattle_scheme_at(data[0]), (wattle_key_part)(data[1] & 3), data + 2,
                          size - 2) != WATTLE_OK) {
        must(key == NULL);
        return 0;
    }
    uint8_t *exported = malloc(size);
    size_t len = 0;
    must(exported != NULL &&
         wattle_key_export(exported, size, &len, key, (wattle_key_part)(data[1] & 3)) == WATTLE_OK);
    wattle_scheme_info info;
    must(wattle_scheme_describe(&info, wattle_key_scheme(key)) == WATTLE_OK);
    /* A one-level hash-based key has two encodings. */
    must((info.abilities & WATTLE_IS_STATEFUL) ||
         (len == size - 2 && memcmp(exported, data + 2, len) == 0));
    free(exported);
    wattle_key_free(key);
    return 0;
}
