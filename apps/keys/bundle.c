#include "keys/bundle.h"

#include "keys/certificate.h"
#include "keys/save.h"
#include "keys/single.h"
#include "kit/names.h"
#include "kit/report.h"

#include <string.h>
#include <wattle/encoding.h>

enum { MAX_BLOCKS = 32 };

typedef struct block {
    buffer der;
    bool is_private;
    bool is_encrypted;
    bool is_certificate;
} block;

typedef struct bundle {
    block blocks[MAX_BLOCKS];
    size_t count;
    size_t other_count; /* of blocks with other labels, which are not kept */
    size_t private_count;
    size_t encrypted_count;
} bundle;

static bool add_block(bundle *all, const wattle_pem_block *pem, const char *name) {
    if (all->count == MAX_BLOCKS) {
        return app_fail("%s: found more than %d keys and certificates; expected one key", name,
                        MAX_BLOCKS);
    }
    block *added = &all->blocks[all->count++];
    added->is_private = strstr(pem->label, "PRIVATE") != NULL;
    added->is_encrypted = strstr(pem->label, "ENCRYPTED") != NULL;
    added->is_certificate = strstr(pem->label, "CERTIFICATE") != NULL;
    all->private_count += added->is_private;
    all->encrypted_count += added->is_encrypted;
    return buffer_make(&added->der, pem->base64_len) &&
           (wattle_base64_decode(added->der.data, added->der.size, &added->der.len, pem->base64,
                                 pem->base64_len) == WATTLE_OK ||
            app_fail("%s: the %s block is damaged: its text is not valid base64", name,
                     pem->label));
}

/* Other labels, such as "RSA PRIVATE KEY", are of structures that hold none of our keys. */
static bool is_wanted_label(const char *label) {
    static const char *const wanted[] = {"PRIVATE KEY",         "ENCRYPTED PRIVATE KEY",
                                         "PUBLIC KEY",          "CERTIFICATE",
                                         "X509 CERTIFICATE",    "TRUSTED CERTIFICATE",
                                         "CERTIFICATE REQUEST", "NEW CERTIFICATE REQUEST"};
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
        if (strcmp(label, wanted[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool split(bundle *all, const buffer *text, const char *name) {
    char other_label[WATTLE_MAX_LABEL_SIZE] = "";
    wattle_pem_block pem;
    for (size_t at = 0;; at += pem.end) {
        const wattle_status status =
            wattle_pem_find(&pem, (const char *)text->data + at, text->len - at);
        if (status == WATTLE_ERR_KEYFILE_NO_KEY) {
            break;
        }
        if (!is_wanted_label(pem.label)) {
            memcpy(other_label, pem.label, sizeof other_label);
            all->other_count++;
        } else if (status != WATTLE_OK) {
            return app_fail("%s: the %s block is cut short: it has no matching END line", name,
                            pem.label);
        } else if (!add_block(all, &pem, name)) {
            return false;
        }
    }
    return all->count > 0 ||
           app_fail("%s: found a PEM block labelled %s; expected PRIVATE KEY, ENCRYPTED PRIVATE "
                    "KEY, PUBLIC KEY or CERTIFICATE",
                    name, other_label);
}

static bool is_candidate(const bundle *all, const block *one, key_need need) {
    if (need != NEED_PUBLIC && all->private_count > 0) {
        return one->is_private;
    }
    if (one->is_encrypted) {
        return all->encrypted_count == all->count; /* spares the user a passphrase */
    }
    for (size_t i = 0; one->is_certificate && i < all->count; i++) {
        if (all->blocks[i].is_certificate && certificate_issued(&one->der, &all->blocks[i].der)) {
            return false;
        }
    }
    return true;
}

static bool same_key(const key_attempt *a, const key_attempt *b, const char *name) {
    char first[FINGERPRINT_SIZE];
    char second[FINGERPRINT_SIZE];
    if (!key_fingerprint(first, a->loaded.key) || !key_fingerprint(second, b->loaded.key)) {
        return false;
    }
    const wattle_scheme_info a_scheme = app_describe(a->info.scheme);
    const wattle_scheme_info b_scheme = app_describe(b->info.scheme);
    return strcmp(first, second) == 0 ||
           app_fail("%s: found different keys (%s %.16s and %s %.16s); expected one, so %s", name,
                    a_scheme.name, first, b_scheme.name, second,
                    a->info.scheme != b->info.scheme ? "choose with -s" : "split the file");
}

/* Keys of other algorithms give way to one of ours; a damaged key never does. */
static bool gives_way(const key_attempt *attempt, wattle_scheme wanted) {
    return attempt->status == WATTLE_ERR_KEYFILE_OID ||
           (attempt->status == WATTLE_OK && wanted != 0 && attempt->info.scheme != wanted);
}

/* Keeps in `best` the one to accept or to report, and frees the other. */
static bool consider(key_attempt *best, key_attempt *next, const key_query *query) {
    bool ok = true;
    if (!gives_way(next, query->scheme)) {
        if (gives_way(best, query->scheme) || next->status != WATTLE_OK) {
            const key_attempt replaced = *best;
            *best = *next;
            *next = replaced;
        } else if (best->status == WATTLE_OK) {
            ok = same_key(best, next, query->name);
        }
    }
    wattle_key_free(next->loaded.key);
    return ok;
}

static bool choose(loaded_key *loaded, const bundle *all, const key_query *query) {
    key_attempt best = {.status = WATTLE_ERR_KEYFILE_NO_KEY,
                        .info.detail = "each certificate here issued another"};
    bool is_first = true;
    for (size_t i = 0; i < all->count; i++) {
        if (!is_candidate(all, &all->blocks[i], query->need)) {
            continue;
        }
        key_attempt next;
        if (!key_try_der(is_first ? &best : &next, &all->blocks[i].der, query) ||
            (!is_first && !consider(&best, &next, query))) {
            wattle_key_free(best.loaded.key);
            return false;
        }
        is_first = false;
    }
    return key_accept(loaded, &best, query);
}

bool key_from_bundle(loaded_key *loaded, const buffer *text, const key_query *query) {
    bundle all = {0};
    const bool ok = split(&all, text, query->name) && choose(loaded, &all, query);
    loaded->among_others = all.count + all.other_count > 1;
    for (size_t i = 0; i < all.count; i++) {
        buffer_free(&all.blocks[i].der);
    }
    return ok;
}
