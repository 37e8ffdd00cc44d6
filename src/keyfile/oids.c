/* What the OID in a key file stands for, beyond the one that each scheme is written under. */
#include "keyfile/keyfile.h"
#include "schemes/family.h"

#define IBM "1.3.6.1.4.1.2.267."
#define BOTAN "1.3.6.1.4.1.25258.1."
#define BOUNCY_CASTLE "1.3.6.1.4.1.22554."
#define OQS "1.3.9999."

static const struct {
    const char *oid;
    wattle_scheme scheme;
} others[] = {
    {IBM "8.2.2", WATTLE_KYBER_512},
    {IBM "8.3.3", WATTLE_KYBER_768},
    {IBM "8.4.4", WATTLE_KYBER_1024},
    {BOUNCY_CASTLE "5.6.4", WATTLE_KYBER_512_90S},
    {BOUNCY_CASTLE "5.6.5", WATTLE_KYBER_768_90S},
    {BOUNCY_CASTLE "5.6.6", WATTLE_KYBER_1024_90S},
    {BOUNCY_CASTLE "5.6.7", WATTLE_KYBER_512},
    {BOUNCY_CASTLE "5.6.8", WATTLE_KYBER_768},
    {BOUNCY_CASTLE "5.6.9", WATTLE_KYBER_1024},
    {BOTAN "9.1", WATTLE_DILITHIUM_2},
    {BOTAN "9.2", WATTLE_DILITHIUM_3},
    {BOTAN "9.3", WATTLE_DILITHIUM_5},
    {OQS "3.1", WATTLE_FALCON_512},
    {OQS "3.4", WATTLE_FALCON_1024},
    {OQS "3.6", WATTLE_FALCON_512},
    {OQS "3.9", WATTLE_FALCON_1024},
    /* Before RFC 9802. */
    {"0.4.0.127.0.15.1.1.13.0", WATTLE_XMSS},
    {"0.4.0.127.0.15.1.1.14.0", WATTLE_XMSSMT},
};

#define KEMS(bits) "this OID served both Kyber" bits " and the draft of ML-KEM-" bits
#define SIGNERS(level, set)                                                                        \
    "this OID served the draft of ML-DSA-" set ", and keys that were called Dilithium" level

/* The public keys of each pair look alike, so only the caller can tell. */
static const struct {
    const char *oid;
    wattle_scheme round3, standard;
    const char *detail;
} shared[] = {
    {BOUNCY_CASTLE "5.6.1", WATTLE_KYBER_512, WATTLE_ML_KEM_512, KEMS("512")},
    {BOUNCY_CASTLE "5.6.2", WATTLE_KYBER_768, WATTLE_ML_KEM_768, KEMS("768")},
    {BOUNCY_CASTLE "5.6.3", WATTLE_KYBER_1024, WATTLE_ML_KEM_1024, KEMS("1024")},
    {IBM "12.4.4", WATTLE_DILITHIUM_2, WATTLE_ML_DSA_44, SIGNERS("2", "44")},
    {IBM "12.6.5", WATTLE_DILITHIUM_3, WATTLE_ML_DSA_65, SIGNERS("3", "65")},
    {IBM "12.8.7", WATTLE_DILITHIUM_5, WATTLE_ML_DSA_87, SIGNERS("5", "87")},
};

#define LACKED(what) "this is " what ", which Wattle does not have"
#define HYBRID LACKED("a hybrid of oqs-provider with RSA or an elliptic curve")
#define SPHINCS "this is SPHINCS+ or a draft of SLH-DSA, whose signatures are not those of SLH-DSA"

/* Relatives of our schemes, which their owners may well take for ours. Each is a whole arc. */
static const struct {
    const char *arc;
    const char *detail;
} relatives[] = {
    {IBM "1", LACKED("Dilithium of round 2")},
    {IBM "6", LACKED("Dilithium of round 2")},
    {IBM "5", LACKED("Kyber of round 2")},
    {IBM "11", LACKED("Dilithium-AES")},
    {BOTAN "10", LACKED("Dilithium-AES")},
    {OQS "2", HYBRID},
    {OQS "3", HYBRID},
    {OQS "7", HYBRID},
    {"2.16.840.1.114027.80", LACKED("a draft of the composite schemes")},
    {OQS "6", SPHINCS},
    {BOTAN "12", SPHINCS},
    {BOUNCY_CASTLE "2.5", SPHINCS},
    {BOTAN "5", LACKED("a draft of XMSS")},
    {BOTAN "8", LACKED("a draft of XMSS")},
    {BOUNCY_CASTLE "2.2", LACKED("Bouncy Castle's own form of XMSS")},
    {BOUNCY_CASTLE "2.3", LACKED("Bouncy Castle's own form of XMSS^MT")},
    {BOTAN "13", "this is Botan's secret key of HSS, which is not read: Botan could still use the "
                 "same leaves"},
};

/* What follows `prefix` in `text`, or "?" if the text begins otherwise. */
static const char *after(const char *text, const char *prefix) {
    for (; *prefix != '\0'; text++, prefix++) {
        if (*text != *prefix) {
            return "?";
        }
    }
    return text;
}

static wt_oid_meaning look_up_foreign(const char *dotted, wattle_scheme wanted) {
    for (size_t i = 0; i < WT_COUNT(others); i++) {
        if (*after(dotted, others[i].oid) == '\0') {
            return (wt_oid_meaning){.scheme = others[i].scheme};
        }
    }
    for (size_t i = 0; i < WT_COUNT(shared); i++) {
        if (*after(dotted, shared[i].oid) == '\0') {
            return wanted == shared[i].round3 || wanted == shared[i].standard
                       ? (wt_oid_meaning){.scheme = wanted, .is_of_draft = true}
                       : (wt_oid_meaning){.is_of_draft = true, .detail = shared[i].detail};
        }
    }
    for (size_t i = 0; i < WT_COUNT(relatives); i++) {
        const char next = *after(dotted, relatives[i].arc);
        if (next == '\0' || next == '.') {
            return (wt_oid_meaning){.detail = relatives[i].detail};
        }
    }
    return (wt_oid_meaning){0};
}

static wt_oid_meaning look_up_own(wt_der oid) {
    uint8_t bytes[WATTLE_MAX_OID_SIZE];
    wt_oid_meaning found = {0};
    if (oid.len == 0 || oid.len > sizeof bytes) {
        return found;
    }
    for (size_t i = 0; i < oid.len; i++) {
        bytes[i] = (uint8_t)wt_der_byte(oid.at + i);
    }
    if (wattle_scheme_find_oid(&found.scheme, bytes, oid.len) == WATTLE_OK) {
        return found;
    }
    bytes[oid.len - 1] -= WT_PREHASH_OID_OFFSET;
    wattle_scheme_info info;
    found.implies_prehash = wattle_scheme_find_oid(&found.scheme, bytes, oid.len) == WATTLE_OK &&
                            wattle_scheme_describe(&info, found.scheme) == WATTLE_OK &&
                            (info.abilities & WATTLE_CAN_PREHASH) != 0;
    return found.implies_prehash ? found : (wt_oid_meaning){0};
}

wt_oid_meaning wt_oid_meaning_of(wt_der oid, const char *dotted, wattle_scheme wanted) {
    const wt_oid_meaning own = look_up_own(oid);
    return own.scheme != 0 ? own : look_up_foreign(dotted, wanted);
}
