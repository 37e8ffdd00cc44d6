/* Scheme names and numbers, and decimal counts. Whatever is accepted prints as text that gives the
 * same value back. */
#include "fuzz.h"

#include <stdio.h>
#include <wattle/state.h>

static bool round_trip(wattle_scheme scheme) {
    wattle_scheme_info info;
    if (wattle_scheme_describe(&info, scheme) != WATTLE_OK) {
        return false;
    }
    wattle_scheme found = 0;
    must(wattle_scheme_find(&found, info.name) == WATTLE_OK && found == scheme);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* Bytes from 0x80 up stand for whole words, which a fuzzer would be slow to find. */
    static const char *const words[16] = {"LMS", "HSS",   "XMSS",  "MT",    "SHA256", "SHAKE256",
                                          "192", "H5W1",  "H10W2", "H15W4", "H20W8",  "H25",
                                          "any", "SHA2_", "20/4",  "_256"};
    char text[256] = "";
    for (size_t i = 0, len = 0; i < size && len + 10 < sizeof text; i++) {
        const char letter[2] = {(char)data[i]};
        len += (size_t)snprintf(text + len, sizeof text - len, "%s",
                                data[i] >= 0x80 ? words[data[i] % 16] : letter);
    }
    wattle_scheme scheme = 0;
    if (wattle_scheme_find(&scheme, text) == WATTLE_OK) {
        must(round_trip(scheme));
    }
    if (size == sizeof scheme) {
        memcpy(&scheme, data, sizeof scheme);
        round_trip(scheme);
    }
    wattle_count count;
    if (wattle_count_parse(&count, text) == WATTLE_OK) {
        char printed[WATTLE_COUNT_TEXT_SIZE];
        must(wattle_count_print(printed, sizeof printed, &count) == WATTLE_OK);
        must(strcmp(printed + strspn(printed, "0"), text + strspn(text, "0")) == 0);
    }
    return 0;
}
