/* The readers of other libraries' files, each by itself. The first byte picks the reader, and the
 * second the scheme. */
#include "fuzz.h"
#include "keys/embedded.h"
#include "keys/foreign.h"
#include "keys/jwk.h"
#include "keys/single.h"
#include "kit/text.h"

static void must_survive_as_jwk(const loaded_key *loaded, const key_query *query) {
    const bool is_public = loaded->form == WATTLE_FORM_PUBLIC;
    buffer file = {0};
    loaded_key again = {0};
    if (key_encode_jwk(&file, loaded->key, is_public ? WATTLE_FORM_PUBLIC : WATTLE_FORM_SECRET)) {
        must(key_parse(&again, &file, query));
        must(wattle_key_equal(again.key, loaded->key,
                              is_public ? WATTLE_KEY_PUBLIC : WATTLE_KEY_SEED));
    }
    wattle_key_free(again.key);
    buffer_free(&file);
}

static void name_signature(const buffer *contents, bool as_falcon) {
    static uint8_t raw[1312];
    const wattle_scheme scheme = as_falcon ? WATTLE_FALCON_512 : WATTLE_ML_DSA_44;
    wattle_key *key = NULL;
    raw[0] = 9;
    must(wattle_key_import(&key, scheme, WATTLE_KEY_PUBLIC, raw, as_falcon ? 897 : sizeof raw) ==
         WATTLE_OK);
    char what[FOREIGN_TEXT_SIZE];
    must(!foreign_signature(what, contents, key) || strlen(what) + 1 < sizeof what);
    wattle_key_free(key);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    buffer contents;
    buffer tidy;
    if (size < 2) {
        return 0;
    }
    must(buffer_copy(&contents, data + 2, size - 2) && text_tidy(&tidy, &contents));
    FILE *messages = stderr;
    stderr = silence();
    passphrase phrase = {.option = "--passphrase", .variable = "=never set"};
    const key_query query = {"input", wattle_scheme_at(data[1]),
                             data[0] & 4 ? NEED_SECRET : NEED_PUBLIC, &phrase};
    loaded_key loaded = {0};
    bool found = false;
    if (data[0] % 4 == 0) {
        found = key_from_jwk(&loaded, &contents, &query);
    } else if (data[0] % 4 == 1) {
        found = key_from_embedded(&loaded, &tidy, &query) == KEY_FOUND;
    } else if (data[0] % 4 == 2) {
        buffer bytes = {0};
        must(!bytes_of_python(&bytes, &contents) || bytes.len < contents.len);
        buffer_free(&bytes);
        found = foreign_key(&contents) == NULL && key_from_raw(&loaded, &contents, "", &query);
    } else {
        name_signature(&contents, data[1] & 1);
    }
    must(found == (loaded.key != NULL));
    if (found) {
        must(query.scheme == 0 || query.scheme == wattle_key_scheme(loaded.key));
        must_survive_as_jwk(&loaded, &query);
    }
    wattle_key_free(loaded.key);
    buffer_free(&tidy);
    buffer_free(&contents);
    stderr = messages;
    return 0;
}
