/* The classical halves in key files, and age's keys. */
#include "fuzz.h"
#include "hybrid/schemes.h"
#include "keys/age_keys.h"

static void check_age_keys(const buffer *contents) {
    enum { MOST = 3 };
    wattle_key *keys[MOST];
    size_t count = 0;
    const bool ok =
        holds_age_keys(contents) && age_keys_read(keys, &count, MOST, contents, "input");
    must(!ok || count > 0);
    for (size_t i = 0; i < count; i++) {
        const bool is_secret = wattle_key_has(keys[i], WATTLE_KEY_SECRET);
        buffer file;
        wattle_key *again = NULL;
        size_t one = 0;
        must(key_encode_age(&file, keys[i], is_secret) &&
             age_keys_read(&again, &one, 1, &file, "output"));
        must(wattle_key_equal(keys[i], again, is_secret ? WATTLE_KEY_SECRET : WATTLE_KEY_PUBLIC));
        buffer_free(&file);
        wattle_key_free(again);
        wattle_key_free(keys[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    buffer contents;
    if (size == 0 || !buffer_copy(&contents, data, size)) {
        return 0;
    }
    hybrid_register();
    FILE *messages = stderr;
    stderr = silence();
    check_age_keys(&contents);
    stderr = messages;
    buffer_free(&contents);
    wattle_key *key = NULL;
    if (wattle_keyfile_read(&key, NULL, data, size) == WATTLE_OK) {
        must_survive_writing(
            key, wattle_key_has(key, WATTLE_KEY_SECRET) ? WATTLE_FORM_SECRET : WATTLE_FORM_PUBLIC,
            WATTLE_FORMAT_DER);
    }
    wattle_key_free(key);
    return 0;
}
