/* PEM framing and base64, block by block and as a key file. */
#include "fuzz.h"

#include <wattle/encoding.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data;
    wattle_pem_block block;
    for (size_t at = 0; at < size; at += block.end) {
        if (wattle_pem_find(&block, text + at, size - at) == WATTLE_OK) {
            must(block.base64 > text + at &&
                 block.base64 + block.base64_len < text + at + block.end);
        }
        must(block.end > 0 && block.end <= size - at);
        must(memchr(block.label, 0, sizeof block.label) != NULL);
    }
    wattle_key *key = NULL;
    if (wattle_keyfile_read(&key, NULL, data, size) == WATTLE_OK) {
        must_survive_writing(key, WATTLE_FORM_PUBLIC, WATTLE_FORMAT_PEM);
    }
    wattle_key_free(key);
    return 0;
}
