/* Where a scheme's raw keys lie inside a key file's fields. */
#include "keyfile/keyfile.h"
#include "schemes/family.h"

wt_layout wt_layout_of(wattle_scheme scheme) {
    /* Kyber and Dilithium share their successors' families, but not their key files. */
    switch (scheme) {
    case WATTLE_ML_KEM_512:
    case WATTLE_ML_KEM_768:
    case WATTLE_ML_KEM_1024:
    case WATTLE_ML_DSA_44:
    case WATTLE_ML_DSA_65:
    case WATTLE_ML_DSA_87:
        return WT_LAYOUT_CHOICE;
    default:
        break;
    }
    switch (WT_FAMILY_ID(scheme)) {
    case WT_FAMILY_ID(WATTLE_FALCON_512):
        return WT_LAYOUT_PUBLIC_APPENDED;
    case WT_FAMILY_ID(WATTLE_HAETAE_2):
    case WT_FAMILY_ID(WATTLE_HAWK_512):
        return WT_LAYOUT_WRAPPED;
    case WT_FAMILY_ID(WATTLE_LMS):
        return (scheme & WATTLE_HSS) == WATTLE_HSS ? WT_LAYOUT_BARE : WT_LAYOUT_AS_HSS;
    default:
        return WT_LAYOUT_BARE;
    }
}

/* By length alone, since a bare secret may begin with any bytes. */
static bool split_bare(wt_key_parts *parts, const wattle_scheme_info *scheme, wt_der field) {
    const size_t secret_size = scheme->secret_key_size;
    if (scheme->seed_size > 0 && field.len == scheme->seed_size) {
        parts->seed = field;
    } else if (scheme->seed_size == 0 || field.len == secret_size) {
        /* An extension's secret key without a seed has one layout, and its length may vary. */
        parts->secret = field;
    } else if (field.len == secret_size + scheme->public_key_size) {
        parts->secret = (wt_der){field.at, secret_size};
        parts->appended_public_key = (wt_der){field.at + secret_size, scheme->public_key_size};
    } else {
        return false;
    }
    return true;
}

static bool split_both(wt_key_parts *parts, wt_der field) {
    wt_der both;
    wt_der seed;
    wt_der secret;
    if (!wt_der_is_only(&both, field, WT_DER_SEQUENCE) ||
        !wt_der_take(&seed, &both, WT_DER_OCTETS) ||
        !wt_der_is_only(&secret, both, WT_DER_OCTETS)) {
        return false;
    }
    parts->seed = seed;
    parts->secret = secret;
    return true;
}

void wt_layout_split(wt_key_parts *parts, const wattle_scheme_info *scheme, wt_der field) {
    if (split_bare(parts, scheme, field) || split_both(parts, field)) {
        return;
    }
    wt_der inner;
    if (wt_der_is_only(&inner, field, WT_DER_IMPLICIT)) {
        parts->seed = inner;
    } else if (!wt_der_is_only(&inner, field, WT_DER_OCTETS)) {
        parts->secret = field;
    } else if (!split_bare(parts, scheme, inner)) {
        parts->secret = inner;
    }
}

/* Before the standards, Bouncy Castle, CryptoNext and IBM's drafts wrote a key as a SEQUENCE of
 * strings, after an optional version:
 *
 *     Falcon      f, g, F, without the raw key's header byte      public: h, likewise
 *     Dilithium   rho, K, tr, s1, s2, t0                          public: rho, t1
 *     Kyber       s, H(pk), z                                     public: t, rho
 *
 * A secret key's public key is a nested element among these, or PKCS#8's own field. */
enum { MAX_FIELDS = 6, FALCON_512_PUBLIC_SIZE = 897, FALCON_SECRET_HEADER = 0x50 };

typedef struct fields {
    wt_der strings[MAX_FIELDS];
    size_t count;
    size_t len;    /* of all the strings */
    wt_der nested; /* the contents of the one nested element, if there is one */
} fields;

typedef struct room {
    uint8_t *at;
    size_t left;
} room;

static bool take_string(wt_der *string, wt_der *der) {
    return wt_der_take(string, der, WT_DER_OCTETS) || wt_der_take_bits(string, der, WT_DER_BITS);
}

static bool take_nested(wt_der *contents, wt_der *der) {
    return wt_der_take(contents, der, WT_DER_SEQUENCE) ||
           wt_der_take(contents, der, WT_DER_CONSTRUCTED) ||
           wt_der_take(contents, der, WT_DER_CONSTRUCTED + 1);
}

static bool read_fields(fields *found, wt_der contents) {
    wt_der element;
    *found = (fields){0};
    (void)wt_der_take(&element, &contents, WT_DER_INTEGER);
    while (contents.len > 0) {
        if (found->count < MAX_FIELDS && take_string(&element, &contents)) {
            found->strings[found->count++] = element;
            found->len += element.len;
        } else if (found->nested.at != NULL || !take_nested(&found->nested, &contents)) {
            return false;
        }
    }
    return true;
}

/* Strings of `size` bytes in all, or Falcon's one fewer; bare, or in a SEQUENCE. */
static bool read_public(fields *found, wt_der der, size_t size, bool is_falcon) {
    if (der.len == size || (is_falcon && der.len == size - 1)) {
        *found = (fields){.strings = {der}, .count = 1, .len = der.len};
        return true;
    }
    (void)wt_der_is_only(&der, der, WT_DER_SEQUENCE);
    return read_fields(found, der) && found->nested.at == NULL &&
           (found->len == size || (is_falcon && found->len == size - 1));
}

/* Makes `size` bytes of the strings, after `header` if they are one short. */
static void join(wt_der *part, room *spare, const fields *found, size_t size, unsigned header) {
    if (spare->left < size) {
        return;
    }
    *part = (wt_der){spare->at, size};
    spare->left -= size;
    if (found->len < size) {
        *spare->at++ = (uint8_t)header;
    }
    for (size_t i = 0; i < found->count; i++) {
        wt_copy(spare->at, found->strings[i].at, found->strings[i].len);
        spare->at += found->strings[i].len;
    }
}

/* log2 n, which Falcon's header bytes hold; zero for any other scheme. */
static unsigned falcon_logn(wattle_scheme id, const wattle_scheme_info *scheme) {
    if (WT_FAMILY_ID(id) != WT_FAMILY_ID(WATTLE_FALCON_512)) {
        return 0;
    }
    return scheme->public_key_size == FALCON_512_PUBLIC_SIZE ? 9 : 10;
}

static void join_public(wt_der *part, room *spare, const wattle_scheme_info *scheme,
                        unsigned logn) {
    const size_t size = scheme->public_key_size;
    fields found;
    if (part->len != size && part->len != size - 1) {
        (void)wt_der_is_only(part, *part, WT_DER_OCTETS);
    }
    if (part->len != size && read_public(&found, *part, size, logn != 0)) {
        join(part, spare, &found, size, logn);
    }
}

/* Kyber's raw secret key has the public key after s. Importing checks it against its hash. */
static void insert_public_key(fields *secret, wt_key_parts *parts, size_t public_size) {
    enum { KYBER_FIELDS = 3 };
    wt_der *source = secret->nested.at != NULL ? &secret->nested : &parts->public_key;
    fields inserted;
    if (secret->count != KYBER_FIELDS || !read_public(&inserted, *source, public_size, false) ||
        inserted.count > MAX_FIELDS - KYBER_FIELDS) {
        return;
    }
    wt_move(secret->strings + 1 + inserted.count, secret->strings + 1, 2 * sizeof(wt_der));
    wt_copy(secret->strings + 1, inserted.strings, inserted.count * sizeof(wt_der));
    secret->count += inserted.count;
    secret->len += inserted.len;
    *source = (wt_der){NULL, 0};
}

static void join_secret(wt_key_parts *parts, room *spare, const wattle_scheme_info *scheme,
                        unsigned logn) {
    const size_t size = scheme->secret_key_size;
    wt_der contents;
    fields found;
    /* A part of the right length is a raw key, whatever it begins with. */
    if (parts->secret.len == size || !wt_der_is_only(&contents, parts->secret, WT_DER_SEQUENCE) ||
        !read_fields(&found, contents)) {
        return;
    }
    if ((scheme->abilities & WATTLE_CAN_ENCAP) != 0 && found.len < size) {
        insert_public_key(&found, parts, scheme->public_key_size);
    }
    if (found.len == size || (logn != 0 && found.len == size - 1)) {
        join(&parts->secret, spare, &found, size, FALCON_SECRET_HEADER + logn);
        parts->appended_public_key = found.nested;
    }
}

void wt_layout_join(wt_key_parts *parts, wattle_scheme id, const wattle_scheme_info *scheme,
                    uint8_t *room_at, size_t room_size) {
    room spare = {room_at, room_size};
    const unsigned logn = falcon_logn(id, scheme);
    if (scheme->abilities & WATTLE_IS_STATEFUL) {
        /* These keys state their own length. A bare one begins with a zero byte. */
        (void)wt_der_is_only(&parts->public_key, parts->public_key, WT_DER_OCTETS);
        return;
    }
    /* Each program derives another Falcon key from a seed, so one in a file counts as a key of the
     * wrong length. */
    if (logn != 0 && parts->seed.at != NULL) {
        parts->secret = parts->seed;
        parts->seed = (wt_der){NULL, 0};
    }
    join_secret(parts, &spare, scheme, logn);
    join_public(&parts->public_key, &spare, scheme, logn);
    join_public(&parts->appended_public_key, &spare, scheme, logn);
}
