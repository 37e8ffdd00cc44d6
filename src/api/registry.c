#include "api/registry.h"

#include "base/name.h"

/* The build defines WT_FAMILIES as WT_FAMILY(name) for each family that it has. */
#define WT_FAMILY(name) extern const wt_family wt_##name##_family;
WT_FAMILIES
#undef WT_FAMILY

#define WT_FAMILY(name) &wt_##name##_family,
static const wt_family *const families[] = {WT_FAMILIES NULL};

wattle_status wt_scheme_lookup(wt_scheme *found, wattle_scheme scheme, uint32_t abilities) {
    for (const wt_family *const *family = families; *family != NULL; family++) {
        if ((*family)->id == WT_FAMILY_ID(scheme) && (*family)->shape(&found->shape, scheme)) {
            found->family = *family;
            return (found->shape.abilities & abilities) == abilities ? WATTLE_OK
                                                                     : WATTLE_ERR_OPERATION;
        }
    }
    return WATTLE_ERR_SCHEME;
}

wattle_scheme wattle_scheme_at(size_t index) {
    for (const wt_family *const *family = families; *family != NULL; family++) {
        wattle_scheme scheme = 0;
        for (size_t i = 0; (scheme = (*family)->scheme_at(i)) != 0; i++) {
            if (index-- == 0) {
                return scheme;
            }
        }
    }
    return 0;
}

wattle_status wattle_scheme_describe(wattle_scheme_info *info, wattle_scheme scheme) {
    if (info == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    wt_fill(info, 0, sizeof *info);
    wt_scheme found;
    const wattle_status status = wt_scheme_lookup(&found, scheme, 0);
    if (status != WATTLE_OK) {
        return status;
    }
    info->abilities = found.shape.abilities;
    info->seed_size = found.shape.seed_size;
    info->public_key_size = found.shape.public_key_size;
    info->secret_key_size = found.shape.secret_key_size;
    info->signature_size = found.shape.signature_size;
    info->ciphertext_size = found.shape.ciphertext_size;
    info->shared_secret_size = found.shape.shared_secret_size;
    found.family->describe(info, scheme);
    return WATTLE_OK;
}

static wattle_scheme find_in_family(const wt_family *family, const char *name) {
    wattle_scheme scheme = family->find != NULL ? family->find(name) : 0;
    if (scheme != 0) {
        return scheme;
    }
    for (size_t i = 0; (scheme = family->scheme_at(i)) != 0; i++) {
        wattle_scheme_info info = {0};
        family->describe(&info, scheme);
        if (wt_same_name(name, info.name)) {
            break;
        }
    }
    return scheme;
}

wattle_status wattle_scheme_find(wattle_scheme *scheme, const char *name) {
    if (scheme == NULL || name == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *scheme = 0;
    for (const wt_family *const *family = families; *family != NULL && *scheme == 0; family++) {
        *scheme = find_in_family(*family, name);
    }
    return *scheme != 0 ? WATTLE_OK : WATTLE_ERR_SCHEME;
}

const char *wattle_standing_name(wattle_standing standing) {
    static const char *const names[] = {NULL, "standard", "pre-standard", "superseded", "broken"};
    return (size_t)standing < WT_COUNT(names) ? names[standing] : NULL;
}
