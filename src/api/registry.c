#include "api/registry.h"

#include "base/name.h"

#include <wattle/extension.h>
#include <wattle/version.h>

/* The build defines WT_FAMILIES as WT_FAMILY(name) for each family that it has. */
#define WT_FAMILY(name) extern const wt_family wt_##name##_family;
WT_FAMILIES
#undef WT_FAMILY

#define WT_FAMILY(name) &wt_##name##_family,
static const wt_family *families[] = {WT_FAMILIES NULL /* or an extension */, NULL};
static const struct wattle_extension *added;

void wt_registry_extend(const wt_family *family, const struct wattle_extension *extension) {
    families[WT_COUNT(families) - 2] = family;
    added = extension;
}

wattle_status wt_scheme_lookup(wt_scheme *found, wattle_scheme scheme, uint32_t abilities) {
    const size_t id = wt_min(WT_FAMILY_ID(scheme), WATTLE_FIRST_EXTENSION_FAMILY);
    for (const wt_family *const *family = families; *family != NULL; family++) {
        if ((*family)->id == id && (*family)->shape(&found->shape, scheme)) {
            found->family = *family;
            found->extension = id == WATTLE_FIRST_EXTENSION_FAMILY ? added : NULL;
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

/* NIST's register of OIDs pairs each set with one hash. */
static wattle_hash_id prehash_of(const wattle_scheme_info *info) {
    enum { FIRST_SHA2_SET = 20, FIRST_SHAKE_SET = 26 };
    const unsigned arc = info->oid[info->oid_len - 1];
    if (arc >= FIRST_SHAKE_SET) {
        return info->level == 1 ? WATTLE_SHAKE_128 : WATTLE_SHAKE_256;
    }
    return arc >= FIRST_SHA2_SET && info->level == 1 ? WATTLE_SHA2_256 : WATTLE_SHA2_512;
}

wattle_status wattle_scheme_describe_prehash(wattle_scheme_info *info, wattle_hash_id *hash,
                                             wattle_scheme scheme) {
    if (hash == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *hash = WATTLE_HASH_NONE;
    const wattle_status status = wattle_scheme_describe(info, scheme);
    if (status != WATTLE_OK) {
        return status;
    }
    if ((info->abilities & WATTLE_CAN_PREHASH) == 0) {
        *info = (wattle_scheme_info){0};
        return WATTLE_ERR_OPTION;
    }
    *hash = prehash_of(info);
    info->oid[info->oid_len - 1] += WT_PREHASH_OID_OFFSET;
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

static wattle_scheme find_name(const char *name) {
    wattle_scheme scheme = 0;
    for (const wt_family *const *family = families; *family != NULL && scheme == 0; family++) {
        scheme = find_in_family(*family, name);
    }
    return scheme;
}

static wattle_scheme find_liboqs_name(const char *name) {
    static const struct {
        const char *theirs;
        const char *ours;
    } prefixes[] = {{"SLH_DSA_PURE", "SLH-DSA"}, {"LMS", "HSS"}};
    for (size_t i = 0; i < WT_COUNT(prefixes); i++) {
        if (wt_take_name(&name, prefixes[i].theirs)) {
            char ours[WATTLE_MAX_NAME_SIZE];
            size_t len = 0;
            for (const char *at = prefixes[i].ours; *at != '\0'; at++) {
                ours[len++] = *at;
            }
            while (*name != '\0' && len + 1 < sizeof ours) {
                ours[len++] = *name++;
            }
            ours[len] = '\0';
            return *name == '\0' ? find_name(ours) : 0;
        }
    }
    return find_name(name);
}

wattle_status wattle_scheme_find_liboqs(wattle_scheme *scheme, const char *name) {
    if (scheme == NULL || name == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *scheme = find_liboqs_name(name);
    return *scheme != 0 ? WATTLE_OK : WATTLE_ERR_SCHEME;
}

wattle_status wattle_scheme_find(wattle_scheme *scheme, const char *name) {
    if (scheme == NULL || name == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    *scheme = find_name(name);
    return *scheme != 0 ? WATTLE_OK : wattle_scheme_find_liboqs(scheme, name);
}

static bool has_oid(wattle_scheme scheme, const uint8_t *oid, size_t oid_len) {
    wattle_scheme_info info;
    return wattle_scheme_describe(&info, scheme) == WATTLE_OK && info.oid_len == oid_len &&
           wt_compare_var(info.oid, oid, oid_len) == 0;
}

wattle_status wattle_scheme_find_oid(wattle_scheme *scheme, const uint8_t *oid, size_t oid_len) {
    static const wattle_scheme generic[] = {WATTLE_HSS, WATTLE_XMSS, WATTLE_XMSSMT};
    if (scheme == NULL || (oid == NULL && oid_len > 0)) {
        return WATTLE_ERR_ARGUMENT;
    }
    *scheme = 0;
    for (size_t i = 0; i < WT_COUNT(generic) && *scheme == 0 && oid_len > 0; i++) {
        *scheme = has_oid(generic[i], oid, oid_len) ? generic[i] : 0;
    }
    for (const wt_family *const *family = families; *family != NULL && oid_len > 0; family++) {
        for (size_t i = 0; *scheme == 0 && (*family)->scheme_at(i) != 0; i++) {
            *scheme = has_oid((*family)->scheme_at(i), oid, oid_len) ? (*family)->scheme_at(i) : 0;
        }
    }
    return *scheme != 0 ? WATTLE_OK : WATTLE_ERR_SCHEME;
}

const char *wattle_standing_name(wattle_standing standing) {
    static const char *const names[] = {NULL, "standard", "pre-standard", "superseded", "broken"};
    return (size_t)standing < WT_COUNT(names) ? names[standing] : NULL;
}

const char *wattle_version(void) {
    return WATTLE_VERSION;
}
