/* The command line's tolerant readers of keys and signatures. The first byte picks -s and what is
 * wanted. No passphrase is to be had, so that no run is spent deriving keys. */
#include "fuzz.h"
#include "keys/load.h"
#include "keys/recognise.h"
#include "kit/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    buffer contents;
    if (size == 0 || !buffer_copy(&contents, data + 1, size - 1)) {
        return 0;
    }
    FILE *messages = stderr;
    stderr = silence();
    passphrase phrase = {.option = "--passphrase", .variable = "=never set"};
    const key_query query = {"input", data[0] & 4 ? wattle_scheme_at(data[0] >> 3) : 0,
                             data[0] & 1 ? NEED_SECRET : NEED_PUBLIC, &phrase};
    loaded_key loaded;
    if (key_parse(&loaded, &contents, &query)) {
        must(loaded.format != NULL);
        must_survive_writing(loaded.key, WATTLE_FORM_PUBLIC, WATTLE_FORMAT_PEM);
    }
    wattle_key_free(loaded.key);
    (void)holds_key_file(&contents);
    (void)text_fault(&contents);
    const char *written_as = NULL;
    must(text_unwrap(&contents, &written_as, 0) && contents.len < size);
    buffer_free(&contents);
    stderr = messages;
    return 0;
}
