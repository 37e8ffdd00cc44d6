/* PKCS#8 and SubjectPublicKeyInfo, read into the caller's memory. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const size_t memory_size = wattle_keyfile_read_memory_size(0, size);
    void *memory = malloc(memory_size + 1);
    wattle_key *key = NULL;
    wattle_keyfile_info info;
    const wattle_status status =
        wattle_keyfile_read_in(&key, &info, memory, memory_size, data, size);
    must(status != WATTLE_ERR_BUFFER && (status == WATTLE_OK) == (key != NULL));
    must(info.detail != NULL && memchr(info.oid, 0, sizeof info.oid) != NULL);
    if (key != NULL) {
        must_survive_writing(key, WATTLE_FORM_PUBLIC, WATTLE_FORMAT_DER);
    }
    wattle_key_free(key);
    free(memory);
    /* Naming a scheme opens the OIDs that served two. */
    for (size_t i = 0; status == WATTLE_ERR_KEYFILE_AMBIGUOUS && wattle_scheme_at(i) != 0; i++) {
        if (wattle_keyfile_read_as(&key, NULL, wattle_scheme_at(i), data, size) == WATTLE_OK) {
            must(wattle_key_scheme(key) == wattle_scheme_at(i));
        }
        wattle_key_free(key);
    }
    return 0;
}
