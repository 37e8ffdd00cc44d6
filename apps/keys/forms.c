#include "keys/forms.h"

#include "kit/names.h"

#include <string.h>

enum { LONGEST_KEY = 2305 };

typedef struct forms {
    wattle_scheme plain;
    wattle_scheme padded;
    uint8_t header;
    size_t shortest; /* the header, the salt, and nine bits for each coefficient */
} forms;

static const forms *forms_of(wattle_scheme scheme) {
    static const forms known[] = {{WATTLE_FALCON_512, WATTLE_FALCON_PADDED_512, 0x39, 617},
                                  {WATTLE_FALCON_1024, WATTLE_FALCON_PADDED_1024, 0x3a, 1193}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (scheme == known[i].plain || scheme == known[i].padded) {
            return &known[i];
        }
    }
    return NULL;
}

wattle_scheme other_form(wattle_scheme scheme) {
    const forms *both = forms_of(scheme);
    if (both == NULL) {
        return 0;
    }
    return scheme == both->plain ? both->padded : both->plain;
}

bool has_signature_form(const buffer *signature, wattle_scheme scheme) {
    const forms *both = forms_of(scheme);
    const size_t longest = app_describe(scheme).signature_size;
    if (both == NULL || signature->len < both->shortest || signature->len > longest ||
        signature->data[0] != both->header) {
        return false;
    }
    return scheme == both->padded ? signature->len == longest
                                  : signature->data[signature->len - 1] != 0;
}

wattle_key *key_in_other_form(const wattle_key *key) {
    const wattle_key_part part =
        wattle_key_has(key, WATTLE_KEY_SECRET) ? WATTLE_KEY_SECRET : WATTLE_KEY_PUBLIC;
    uint8_t bytes[LONGEST_KEY];
    size_t len = 0;
    wattle_key *renamed = NULL;
    const bool made = wattle_key_export(bytes, sizeof bytes, &len, key, part) == WATTLE_OK &&
                      wattle_key_import(&renamed, other_form(wattle_key_scheme(key)), part, bytes,
                                        len) == WATTLE_OK;
    wattle_wipe(bytes, sizeof bytes);
    return made ? renamed : NULL;
}

/* `family` is WATTLE_LMS or WATTLE_HSS. A key of several levels is HSS under either name. */
static wattle_key *import_as(const wattle_key *key, wattle_scheme family) {
    const wattle_scheme_info info = app_describe(wattle_key_scheme(key));
    const wattle_scheme_info hss = app_describe(WATTLE_HSS);
    uint8_t bytes[LONGEST_KEY];
    size_t len = 0;
    wattle_key *renamed = NULL;
    const bool made =
        memcmp(info.oid, hss.oid, sizeof info.oid) == 0 &&
        wattle_key_export(bytes, sizeof bytes, &len, key, WATTLE_KEY_PUBLIC) == WATTLE_OK &&
        wattle_key_import(&renamed, family, WATTLE_KEY_PUBLIC, bytes, len) == WATTLE_OK;
    return made ? renamed : NULL;
}

static bool has_scheme_of(const wattle_key *key, const wattle_key *other) {
    return wattle_key_scheme(key) == wattle_key_scheme(other);
}

wattle_key *lms_key_in_other_form(const wattle_key *key) {
    wattle_key *bare = import_as(key, WATTLE_LMS);
    wattle_key *counted = import_as(key, WATTLE_HSS);
    wattle_key *other = NULL;
    if (bare != NULL && counted != NULL && !has_scheme_of(bare, counted)) {
        other = has_scheme_of(key, bare) ? counted : bare;
    }
    wattle_key_free(bare != other ? bare : NULL);
    wattle_key_free(counted != other ? counted : NULL);
    return other;
}

bool is_bare_lms(const wattle_key *key) {
    wattle_key *other = lms_key_in_other_form(key);
    const bool bare = other != NULL && wattle_signature_size(key) < wattle_signature_size(other);
    wattle_key_free(other);
    return bare;
}
