/* The command line's tolerant readers of keys, signatures and names. The first byte picks -s and
 * what is wanted. No passphrase is to be had, so that no run is spent deriving keys. */
#include "fuzz.h"
#include "keys/load.h"
#include "keys/recognise.h"
#include "kit/report.h"
#include "kit/text.h"
#include "wattle/earlier_output.h"

#include <jansson.h>

/* Whatever a name holds, it is shown as UTF-8 without controls or a right-to-left override. */
static void must_be_safe_to_show(const char *name) {
    char *shown = NULL;
    size_t len = 0;
    FILE *stream = open_memstream(&shown, &len);
    must(stream != NULL);
    app_print_escaped(stream, name);
    must(fclose(stream) == 0 && len >= strlen(name));
    json_t *well_formed = json_string(shown);
    must(well_formed != NULL && strpbrk(shown, "\a\b\n\r\x1b\x7f") == NULL);
    must(strstr(shown, "\xc2\x9b") == NULL);
    for (const char *at = strstr(shown, "\xe2\x80"); at != NULL; at = strstr(at + 1, "\xe2\x80")) {
        must((uint8_t)at[2] != 0xae);
    }
    json_decref(well_formed);
    free(shown);
}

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
    (void)earlier_signature.could_be(&contents, contents.len, NULL);
    (void)earlier_ciphertext.could_be(&contents, contents.len, NULL);
    must_be_safe_to_show((const char *)contents.data);
    (void)text_fault(&contents);
    const char *written_as = NULL;
    must(text_unwrap(&contents, &written_as, 0) && contents.len < size);
    buffer_free(&contents);
    stderr = messages;
    return 0;
}
