#include "keys/bundle.h"

#include "keys/certificate.h"
#include "keys/embedded.h"
#include "keys/recognise.h"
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
    char other_label[WATTLE_MAX_LABEL_SIZE];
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
    wattle_pem_block pem;
    for (size_t at = 0;; at += pem.end) {
        const wattle_status status =
            wattle_pem_find(&pem, (const char *)text->data + at, text->len - at);
        if (status == WATTLE_ERR_KEYFILE_NO_KEY) {
            break;
        }
        if (!is_wanted_label(pem.label)) {
            memcpy(all->other_label, pem.label, sizeof all->other_label);
            all->other_count++;
        } else if (status != WATTLE_OK) {
            return app_fail("%s: the %s block is cut short: it has no matching END line", name,
                            pem.label);
        } else if (!add_block(all, &pem, name)) {
            return false;
        }
    }
    return true;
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

static bool choose(loaded_key *loaded, const bundle *all, const key_query *query) {
    key_choice choice = {.best = {.status = WATTLE_ERR_KEYFILE_NO_KEY,
                                  .info.detail = "each certificate here issued another"}};
    bool ok = true;
    for (size_t i = 0; ok && i < all->count; i++) {
        key_attempt next;
        ok = !is_candidate(all, &all->blocks[i], query->need) ||
             (key_try_der(&next, &all->blocks[i].der, query) &&
              key_choice_offer(&choice, &next, query));
    }
    ok = key_choice_end(loaded, &choice, query, ok);
    loaded->format = "pem";
    loaded->among_others = all->count + all->other_count > 1;
    return ok;
}

/* Some programs put a raw key into PEM, and some make up a label. */
static bool from_blocks(loaded_key *loaded, const bundle *all, const buffer *text,
                        const key_query *query) {
    bool has_der = false;
    for (size_t i = 0; i < all->count; i++) {
        has_der |= begins_like_der(&all->blocks[i].der);
    }
    const key_finding finding = has_der ? KEY_ABSENT : key_from_embedded(loaded, text, query);
    if (finding != KEY_ABSENT) {
        return finding == KEY_FOUND;
    }
    return all->count > 0 ? choose(loaded, all, query)
                          : app_fail("%s: found a PEM block labelled %s; expected PRIVATE KEY, "
                                     "ENCRYPTED PRIVATE KEY, PUBLIC KEY or CERTIFICATE",
                                     query->name, all->other_label);
}

bool key_from_bundle(loaded_key *loaded, const buffer *text, const key_query *query) {
    bundle all = {0};
    const bool ok = split(&all, text, query->name) && from_blocks(loaded, &all, text, query);
    for (size_t i = 0; i < all.count; i++) {
        buffer_free(&all.blocks[i].der);
    }
    return ok;
}
