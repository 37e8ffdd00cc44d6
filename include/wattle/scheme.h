/* Naming, listing and describing parameter sets. */
#ifndef WATTLE_SCHEME_H
#define WATTLE_SCHEME_H

#include <wattle/hash.h>

/* A parameter set, by a number that never changes and so may be stored. Zero is no scheme. */
typedef uint64_t wattle_scheme;

/* The same for all sets of one design. Kyber counts as ML-KEM, Dilithium as ML-DSA, HSS as LMS, and
 * XMSS^MT as XMSS. */
#define WATTLE_FAMILY_OF(scheme) ((unsigned)((scheme)&0xff))

#define WATTLE_ML_KEM_512 UINT64_C(0x0101)
#define WATTLE_ML_KEM_768 UINT64_C(0x0201)
#define WATTLE_ML_KEM_1024 UINT64_C(0x0301)
#define WATTLE_ML_DSA_44 UINT64_C(0x0102)
#define WATTLE_ML_DSA_65 UINT64_C(0x0202)
#define WATTLE_ML_DSA_87 UINT64_C(0x0302)
#define WATTLE_FALCON_512 UINT64_C(0x0106)
#define WATTLE_FALCON_1024 UINT64_C(0x0206)
#define WATTLE_FALCON_PADDED_512 UINT64_C(0x0306)
#define WATTLE_FALCON_PADDED_1024 UINT64_C(0x0406)
#define WATTLE_HAETAE_2 UINT64_C(0x0107)
#define WATTLE_HAETAE_3 UINT64_C(0x0207)
#define WATTLE_HAETAE_5 UINT64_C(0x0307)

/* Round 3 of NIST's process: superseded by ML-KEM and ML-DSA, and not compatible with them. */
#define WATTLE_KYBER_512 UINT64_C(0x0401)
#define WATTLE_KYBER_768 UINT64_C(0x0501)
#define WATTLE_KYBER_1024 UINT64_C(0x0601)
#define WATTLE_KYBER_512_90S UINT64_C(0x0701)
#define WATTLE_KYBER_768_90S UINT64_C(0x0801)
#define WATTLE_KYBER_1024_90S UINT64_C(0x0901)
#define WATTLE_DILITHIUM_2 UINT64_C(0x0402)
#define WATTLE_DILITHIUM_3 UINT64_C(0x0502)
#define WATTLE_DILITHIUM_5 UINT64_C(0x0602)

/* Broken, and withdrawn by its designers: see WATTLE_ALLOW_BROKEN. */
#define WATTLE_HAWK_512 UINT64_C(0x0108)
#define WATTLE_HAWK_1024 UINT64_C(0x0208)

/* Generic names, for importing a public key that states its own parameters; wattle_key_scheme()
 * then tells as much as the key does. WATTLE_LMS and WATTLE_HSS each read both forms of a one-level
 * key, but export it, and take signatures, only in their own. For the full sets, use
 * wattle_scheme_find(). */
#define WATTLE_LMS UINT64_C(0x0004)
#define WATTLE_HSS UINT64_C(0x0804)
#define WATTLE_XMSS UINT64_C(0x000005)
#define WATTLE_XMSSMT UINT64_C(0x010005)

typedef enum wattle_standing {
    WATTLE_STANDARD = 1,
    WATTLE_PRE_STANDARD = 2,
    WATTLE_SUPERSEDED = 3,
    WATTLE_BROKEN = 4
} wattle_standing;

/* Bits of wattle_scheme_info.abilities. */
#define WATTLE_CAN_SIGN 0x01U
#define WATTLE_CAN_ENCAP 0x02U
#define WATTLE_CAN_CONTEXT 0x04U
#define WATTLE_CAN_DETERMINISTIC 0x08U
#define WATTLE_CAN_PREHASH 0x10U
#define WATTLE_CAN_MU 0x20U
/* Signing a stream needs the message twice, unless it is pre-hashed: see wattle_stream_rewind(). */
#define WATTLE_TWO_PASS 0x40U
/* Can do most of its signing ahead of the message: see <wattle/pool.h>. */
#define WATTLE_CAN_POOL 0x80U
/* Secret keys exist only in a store: see <wattle/state.h>. */
#define WATTLE_IS_STATEFUL 0x100U
/* Leaves parameters open, so it only verifies, and its sizes are the largest that it allows. */
#define WATTLE_IS_GENERIC 0x200U
/* One of a family's many sets that listings and benchmarks leave out unless asked. */
#define WATTLE_IS_UNCOMMON 0x400U
/* Its standing is WATTLE_BROKEN: generating keys and signing need WATTLE_ALLOW_BROKEN. */
#define WATTLE_IS_BROKEN 0x800U
/* Signatures of one key differ in length, and signature_size is the largest. */
#define WATTLE_LENGTH_VARIES 0x1000U
/* A stream can be verified with a signature that arrives after the message. With a pre-hash every
 * scheme can. */
#define WATTLE_CAN_SIGNATURE_LAST 0x2000U

#define WATTLE_MAX_NAME_SIZE 96
#define WATTLE_MAX_OID_SIZE 16

/* Sizes are in bytes, and zero for what the scheme does not have. */
typedef struct wattle_scheme_info {
    char name[WATTLE_MAX_NAME_SIZE];
    const char *family;        /* "ML-DSA" */
    const char *specification; /* "FIPS 204" */
    wattle_standing standing;
    uint32_t level; /* NIST security category, 1 to 5 */
    uint32_t abilities;
    size_t seed_size;
    size_t public_key_size;
    size_t secret_key_size;
    size_t signature_size; /* the largest, where lengths vary */
    size_t ciphertext_size;
    size_t shared_secret_size;
    size_t oid_len;
    uint8_t oid[WATTLE_MAX_OID_SIZE]; /* the contents of the DER OBJECT IDENTIFIER */
    size_t reserved[8];
} wattle_scheme_info;

/* The schemes of this build, from index 0; zero past the last one. Generic names and most
 * combinations of HSS levels are not listed. */
WATTLE_API wattle_scheme wattle_scheme_at(size_t index);

/* Takes the standard's name in any letter case, with or without separators, or else liboqs's. */
WATTLE_CHECKED wattle_status wattle_scheme_find(wattle_scheme *scheme, const char *name);

/* What liboqs means by a name. It differs from the above only in that LMS_SHA256_H5_W1 and its like
 * are HSS of one level. SPHINCS+ is not SLH-DSA, and is not found. */
WATTLE_CHECKED wattle_status wattle_scheme_find_liboqs(wattle_scheme *scheme, const char *name);

/* Takes the contents of a DER OBJECT IDENTIFIER. One OID serves all sets of HSS, of XMSS and of
 * XMSS^MT, so those give the generic scheme. */
WATTLE_CHECKED wattle_status wattle_scheme_find_oid(wattle_scheme *scheme, const uint8_t *oid,
                                                    size_t oid_len);

WATTLE_CHECKED wattle_status wattle_scheme_describe(wattle_scheme_info *info, wattle_scheme scheme);

/* The same with NIST's OID for the set's pre-hash form (HashML-DSA, HashSLH-DSA), and the one hash
 * that this OID stands for. WATTLE_ERR_OPTION if the set has no such form. */
WATTLE_CHECKED wattle_status wattle_scheme_describe_prehash(wattle_scheme_info *info,
                                                            wattle_hash_id *hash,
                                                            wattle_scheme scheme);

/* "standard", "pre-standard", "superseded" or "broken"; NULL for anything else. */
WATTLE_API const char *wattle_standing_name(wattle_standing standing);

#endif
