#include "algorithms.h"

#include "hybrid/schemes.h"
#include "report.h"
#include "settings.h"

#include <openssl/objects.h>
#include <stdio.h>
#include <string.h>

/* What the registry cannot tell. OpenSSL 4 knows HSS's OID by its ASN.1 name alone, and CMS looks
 * up a key type's first name. Its builds with LMS tie "LMS" to the same OID. */
static const struct irregular {
    wattle_scheme scheme;
    const char *name, *alias;
    const char *old_oids[MAX_OIDS - 1];
} irregulars[] = {{WATTLE_HSS, "id-alg-hss-lms-hashsig", "LMS", {NULL}},
                  {WATTLE_XMSS, NULL, "id-alg-xmss-hashsig", {"0.4.0.127.0.15.1.1.13.0"}},
                  {WATTLE_XMSSMT, NULL, "id-alg-xmssmt-hashsig", {"0.4.0.127.0.15.1.1.14.0"}},
                  {HYBRID_X_WING, NULL, "X-Wing", {NULL}},
                  {WATTLE_FALCON_512, NULL, NULL, {"1.3.9999.3.6", "1.3.9999.3.1"}},
                  {WATTLE_FALCON_1024, NULL, NULL, {"1.3.9999.3.9", "1.3.9999.3.4"}}};

int security_bits(uint32_t level) {
    return level >= 5 ? 256 : level >= 3 ? 192 : 128;
}

bool algorithm_has_oid(const algorithm *of, wattle_bytes oid) {
    for (size_t i = 0; i < MAX_OIDS && of->oids[i] != NULL; i++) {
        if (OBJ_length(of->oids[i]) == oid.len &&
            memcmp(OBJ_get0_data(of->oids[i]), oid.data, oid.len) == 0) {
            return true;
        }
    }
    return false;
}

static const algorithm *find(const provider *owner, const wattle_scheme_info *info) {
    for (size_t i = 0; i < owner->algorithm_count; i++) {
        if (algorithm_has_oid(&owner->algorithms[i], (wattle_bytes){info->oid, info->oid_len})) {
            return &owner->algorithms[i];
        }
    }
    return NULL;
}

const algorithm *algorithm_for(const provider *owner, wattle_scheme scheme,
                               wattle_hash_id prehash) {
    wattle_scheme_info info;
    if ((prehash != WATTLE_HASH_NONE ? wattle_scheme_describe_prehash(&info, &prehash, scheme)
                                     : wattle_scheme_describe(&info, scheme)) != WATTLE_OK) {
        (void)fail(owner, WATTLE_ERR_SCHEME, "the key's scheme");
        return NULL;
    }
    const algorithm *found = find(owner, &info);
    if (found == NULL && info.standing != WATTLE_SUPERSEDED && info.standing != WATTLE_BROKEN) {
        (void)fail(owner, WATTLE_ERR_SCHEME, "the setting 'only' leaves out this %s key",
                   info.name);
    } else if (found == NULL) {
        (void)fail(owner, WATTLE_ERR_SCHEME, "%s is offered only with the setting '%s = yes'",
                   info.name, wattle_standing_name(info.standing));
    }
    return found;
}

/* Appends it, unless the list has it. */
static void add_name(algorithm *to, const char *name) {
    const size_t len = name != NULL ? strlen(name) : 0;
    for (const char *at = to->names; *at != '\0'; at += strspn(at, ":")) {
        const size_t listed_len = strcspn(at, ":");
        if (listed_len == len && strncmp(at, name, len) == 0) {
            return;
        }
        at += listed_len;
    }
    if (len > 0) {
        OPENSSL_strlcat(to->names, to->names[0] != '\0' ? ":" : "", sizeof to->names);
        OPENSSL_strlcat(to->names, name, sizeof to->names);
    }
}

static algorithm *add(provider *owner, const wattle_scheme_info *info, const char *name) {
    if (owner->algorithm_count == MAX_ALGORITHMS) {
        (void)fail(owner, WATTLE_ERR_SCHEME, "no room for %s among the algorithms", info->name);
        return NULL;
    }
    algorithm *added = &owner->algorithms[owner->algorithm_count++];
    added->owner = owner;
    added->info = *info;
    snprintf(added->name, sizeof added->name, "%s", name != NULL ? name : info->name);
    char *compact = added->compact_name;
    for (const char *at = info->name; *at != '\0'; at++) {
        if (*at != '-') {
            *compact++ = *at;
        }
    }
    add_name(added, added->name);
    /* Nobody runs a name of more than three words together. */
    if (strlen(info->name) - strlen(added->compact_name) <= 2) {
        add_name(added, added->compact_name);
    }
    return added;
}

/* The name in the scheme's ASN.1 module, which OpenSSL calls short; or else its own. */
static void find_asn1_name(char name[WATTLE_MAX_NAME_SIZE], const algorithm *of) {
    const bool is_ml_kem = shares_standard(of, WATTLE_ML_KEM_768);
    const bool is_slh_dsa = shares_standard(of, WATTLE_SLH_DSA_SHA2_128S);
    const bool is_nist = is_ml_kem || is_slh_dsa || shares_standard(of, WATTLE_ML_DSA_44);
    const bool is_composite = WATTLE_FAMILY_OF(of->scheme) == HYBRID_COMPOSITE_FAMILY;
    snprintf(name, WATTLE_MAX_NAME_SIZE, "%s%s%s%.80s", is_nist || is_composite ? "id-" : "",
             is_ml_kem ? "alg-" : "", is_slh_dsa && of->prehash != WATTLE_HASH_NONE ? "hash-" : "",
             of->name);
    for (char *at = name; is_nist && *at != '\0'; at++) {
        /* Not tolower(), whose "I" depends on the program's locale. */
        *at = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
    }
}

/* Each OID also names the signature that the key type makes, with no separate digest. */
static bool add_oid(algorithm *to, const char *oid, const char *short_name, const char *long_name) {
    const provider *owner = to->owner;
    add_name(to, oid);
    return (owner->obj_create(owner->handle, oid, short_name, long_name) &&
            (!(to->info.abilities & WATTLE_CAN_SIGN) ||
             owner->obj_add_sigid(owner->handle, oid, "", to->oid_text))) ||
           fail(owner, WATTLE_ERR_KEYFILE_OID, "cannot register %s for %s", oid, to->name);
}

static bool add_scheme(provider *owner, wattle_scheme scheme, const wattle_scheme_info *info,
                       wattle_hash_id prehash) {
    if (!setting_wants(owner, info->name)) {
        return true;
    }
    struct irregular extra = {0};
    for (size_t i = 0; i < COUNT(irregulars); i++) {
        extra = irregulars[i].scheme == scheme ? irregulars[i] : extra;
    }
    algorithm *added = add(owner, info, extra.name);
    if (added == NULL) {
        return false;
    }
    char short_name[WATTLE_MAX_NAME_SIZE];
    added->scheme = scheme;
    added->prehash = prehash;
    find_asn1_name(short_name, added);
    add_name(added, extra.alias);
    add_name(added, short_name);
    added->oids[0] = ASN1_OBJECT_create(NID_undef, added->info.oid, (int)info->oid_len, NULL, NULL);
    bool ok = added->oids[0] != NULL &&
              OBJ_obj2txt(added->oid_text, sizeof added->oid_text, added->oids[0], 1) > 0 &&
              add_oid(added, added->oid_text, short_name, added->name);
    for (size_t i = 0; ok && i < COUNT(extra.old_oids) && extra.old_oids[i] != NULL; i++) {
        /* OpenSSL finds a key type by the OID's name, so the dotted form serves as that too. */
        const char *oid = extra.old_oids[i];
        added->oids[i + 1] = OBJ_txt2obj(oid, 1);
        ok = added->oids[i + 1] != NULL && add_oid(added, oid, oid, oid);
    }
    return ok;
}

/* Under the names that OpenSSL 3.5 gave to these OIDs, though it has no code for them. */
static bool add_prehash_form(provider *owner, wattle_scheme scheme) {
    static const char *const hashes[] = {[WATTLE_SHA2_256] = "SHA256",
                                         [WATTLE_SHA2_512] = "SHA512",
                                         [WATTLE_SHAKE_128] = "SHAKE128",
                                         [WATTLE_SHAKE_256] = "SHAKE256"};
    wattle_scheme_info info;
    wattle_hash_id hash = WATTLE_HASH_NONE;
    if (wattle_scheme_describe_prehash(&info, &hash, scheme) != WATTLE_OK) {
        return true;
    }
    const wattle_scheme_info pure = info;
    const bool is_ml_dsa = WATTLE_FAMILY_OF(scheme) == WATTLE_FAMILY_OF(WATTLE_ML_DSA_44);
    snprintf(info.name, sizeof info.name, "%s%.64s-WITH-%s", is_ml_dsa ? "HASH-" : "", pure.name,
             hashes[hash]);
    return add_scheme(owner, scheme, &info, hash);
}

static bool add_registry(provider *owner, bool superseded, bool broken) {
    wattle_scheme_info info;
    for (size_t i = 0; wattle_scheme_describe(&info, wattle_scheme_at(i)) == WATTLE_OK; i++) {
        wattle_scheme scheme = wattle_scheme_at(i);
        if ((info.standing == WATTLE_SUPERSEDED && !superseded) ||
            (info.standing == WATTLE_BROKEN && !broken) || find(owner, &info) != NULL) {
            continue;
        }
        /* The sets of a stateful family share an OID, which stands for its generic scheme. */
        if ((info.abilities & WATTLE_IS_STATEFUL) &&
            (wattle_scheme_find_oid(&scheme, info.oid, info.oid_len) != WATTLE_OK ||
             wattle_scheme_describe(&info, scheme) != WATTLE_OK)) {
            return fail(owner, WATTLE_ERR_KEYFILE_OID, "%s", info.name);
        }
        if (!add_scheme(owner, scheme, &info, WATTLE_HASH_NONE) ||
            !add_prehash_form(owner, scheme)) {
            return false;
        }
    }
    return true;
}

bool algorithms_begin(provider *owner) {
    bool superseded = false;
    bool broken = false;
    hybrid_register();
    if (!setting_flag(&superseded, owner, "superseded") ||
        !setting_flag(&broken, owner, "broken") || !add_registry(owner, superseded, broken)) {
        return false;
    }
    /* Whatever "only" says: one missing name would make OpenSSL ignore a whole list of groups. */
    for (size_t i = 0; hybrid_kem_at(i) != NULL; i++) {
        wattle_scheme_info info;
        hybrid_kem_describe(&info, hybrid_kem_at(i));
        algorithm *added = add(owner, &info, NULL);
        if (added == NULL) {
            return false;
        }
        added->hybrid = hybrid_kem_at(i);
    }
    return setting_check_only(owner);
}

void algorithms_end(provider *owner) {
    for (size_t i = 0; i < owner->algorithm_count * MAX_OIDS; i++) {
        ASN1_OBJECT_free(owner->algorithms[i / MAX_OIDS].oids[i % MAX_OIDS]);
    }
}
