#include "api/key.h"
#include "base/secret.h"
#include "keyfile/keyfile.h"

/* Every length of a file, worked out before a byte is written. */
typedef struct plan {
    const wattle_key *key;
    wattle_scheme_info scheme;
    wt_layout layout;
    wattle_keyfile_form form; /* never WATTLE_FORM_SECRET */
    const char *label;
    size_t prefix_len; /* before the raw public key */
    size_t field_len;  /* inside the BIT STRING or OCTET STRING */
    size_t body_len;   /* inside the outer SEQUENCE */
    size_t file_len;
} plan;

static const uint8_t one_level[] = {0, 0, 0, 1};

static wattle_status settle_form(plan *p) {
    if (p->form == WATTLE_FORM_PUBLIC) {
        return WATTLE_OK;
    }
    if (p->scheme.abilities & WATTLE_IS_STATEFUL) {
        return WATTLE_ERR_STATEFUL;
    }
    if (!wattle_key_has(p->key, WATTLE_KEY_SECRET)) {
        return WATTLE_ERR_NO_SECRET;
    }
    const bool has_choice = p->layout == WT_LAYOUT_CHOICE;
    const bool has_seed = wattle_key_has(p->key, WATTLE_KEY_SEED) != 0;
    if (p->form == WATTLE_FORM_SECRET) {
        p->form = has_choice && has_seed ? WATTLE_FORM_SEED : WATTLE_FORM_EXPANDED;
    }
    if (p->form == WATTLE_FORM_EXPANDED) {
        return WATTLE_OK;
    }
    if (!has_choice) {
        return WATTLE_ERR_OPTION;
    }
    return has_seed ? WATTLE_OK : WATTLE_ERR_NO_SEED;
}

static size_t both_len(const wattle_scheme_info *scheme) {
    return wt_der_size(scheme->seed_size) + wt_der_size(scheme->secret_key_size);
}

static bool wraps_secret(const plan *p) {
    return p->layout == WT_LAYOUT_CHOICE || p->layout == WT_LAYOUT_WRAPPED;
}

static size_t field_len(const plan *p) {
    const wattle_scheme_info *scheme = &p->scheme;
    switch (p->form) {
    case WATTLE_FORM_PUBLIC:
        return 1 + (p->layout == WT_LAYOUT_WRAPPED ? wt_der_size(scheme->public_key_size)
                                                   : scheme->public_key_size);
    case WATTLE_FORM_SEED:
        return wt_der_size(scheme->seed_size);
    case WATTLE_FORM_BOTH:
        return wt_der_size(both_len(scheme));
    default:
        if (p->layout == WT_LAYOUT_PUBLIC_APPENDED) {
            return wt_der_size(scheme->secret_key_size + scheme->public_key_size);
        }
        return wraps_secret(p) ? wt_der_size(scheme->secret_key_size) : scheme->secret_key_size;
    }
}

static wattle_status make_plan(plan *p, const wattle_key *key, wattle_keyfile_form form,
                               wattle_keyfile_format format) {
    if (key == NULL || form < WATTLE_FORM_PUBLIC || form > WATTLE_FORM_BOTH ||
        (format != WATTLE_FORMAT_PEM && format != WATTLE_FORMAT_DER)) {
        return WATTLE_ERR_ARGUMENT;
    }
    const bool is_public = form == WATTLE_FORM_PUBLIC;
    *p = (plan){.key = key,
                .layout = wt_layout_of(wattle_key_scheme(key)),
                .form = form,
                .label = is_public ? "PUBLIC KEY" : "PRIVATE KEY"};
    wattle_hash_id hash = wattle_key_prehash(key);
    wattle_status status =
        hash != WATTLE_HASH_NONE
            ? wattle_scheme_describe_prehash(&p->scheme, &hash, wattle_key_scheme(key))
            : wattle_scheme_describe(&p->scheme, wattle_key_scheme(key));
    if (status == WATTLE_OK) {
        status = settle_form(p);
    }
    if (status != WATTLE_OK) {
        return status;
    }
    /* An extension's key may be shorter than its scheme's longest. */
    p->scheme.secret_key_size = key->scheme.shape.secret_key_size;
    p->prefix_len = p->layout == WT_LAYOUT_AS_HSS ? sizeof one_level : 0;
    p->field_len = p->prefix_len + field_len(p);
    p->body_len = (is_public ? 0 : wt_der_size(1)) + wt_der_size(wt_der_size(p->scheme.oid_len)) +
                  wt_der_size(p->field_len);
    const size_t der_len = wt_der_size(p->body_len);
    p->file_len = format == WATTLE_FORMAT_PEM ? wt_pem_size(p->label, der_len) : der_len;
    return WATTLE_OK;
}

static wattle_status put_part(uint8_t *at, size_t len, const plan *p, wattle_key_part part) {
    size_t written = 0;
    return wattle_key_export(at, len, &written, p->key, part);
}

static wattle_status put_private_field(uint8_t *at, const plan *p) {
    const size_t seed_size = p->scheme.seed_size;
    const size_t secret_size = p->scheme.secret_key_size;
    if (p->form == WATTLE_FORM_SEED) {
        at = wt_der_put_header(at, WT_DER_IMPLICIT, seed_size);
        return put_part(at, seed_size, p, WATTLE_KEY_SEED);
    }
    if (p->form == WATTLE_FORM_BOTH) {
        at = wt_der_put_header(at, WT_DER_SEQUENCE, both_len(&p->scheme));
        at = wt_der_put_header(at, WT_DER_OCTETS, seed_size);
        const wattle_status status = put_part(at, seed_size, p, WATTLE_KEY_SEED);
        if (status != WATTLE_OK) {
            return status;
        }
        at += seed_size;
    }
    if (wraps_secret(p)) {
        at = wt_der_put_header(at, WT_DER_OCTETS, secret_size);
    } else if (p->layout == WT_LAYOUT_PUBLIC_APPENDED) {
        const size_t public_size = p->scheme.public_key_size;
        at = wt_der_put_header(at, WT_DER_OCTETS, secret_size + public_size);
        const wattle_status status = put_part(at + secret_size, public_size, p, WATTLE_KEY_PUBLIC);
        if (status != WATTLE_OK) {
            return status;
        }
    }
    return put_part(at, secret_size, p, WATTLE_KEY_SECRET);
}

static wattle_status put_der(uint8_t *at, const plan *p) {
    at = wt_der_put_header(at, WT_DER_SEQUENCE, p->body_len);
    if (p->form != WATTLE_FORM_PUBLIC) {
        at = wt_der_put_header(at, WT_DER_INTEGER, 1);
        *at++ = 0; /* v1 */
    }
    at = wt_der_put_header(at, WT_DER_SEQUENCE, wt_der_size(p->scheme.oid_len));
    at = wt_der_put_header(at, WT_DER_OID, p->scheme.oid_len);
    wt_copy(at, p->scheme.oid, p->scheme.oid_len);
    at += p->scheme.oid_len;
    if (p->form != WATTLE_FORM_PUBLIC) {
        return put_private_field(wt_der_put_header(at, WT_DER_OCTETS, p->field_len), p);
    }
    at = wt_der_put_header(at, WT_DER_BITS, p->field_len);
    *at++ = 0; /* no unused bits */
    if (p->layout == WT_LAYOUT_WRAPPED) {
        at = wt_der_put_header(at, WT_DER_OCTETS, p->scheme.public_key_size);
    }
    wt_copy(at, one_level, p->prefix_len);
    return put_part(at + p->prefix_len, p->scheme.public_key_size, p, WATTLE_KEY_PUBLIC);
}

size_t wattle_keyfile_write_size(const wattle_key *key, wattle_keyfile_form form,
                                 wattle_keyfile_format format) {
    plan p;
    return make_plan(&p, key, form, format) == WATTLE_OK ? p.file_len : 0;
}

wattle_status wattle_keyfile_write(void *file, size_t file_size, size_t *file_len,
                                   const wattle_key *key, wattle_keyfile_form form,
                                   wattle_keyfile_format format) {
    if (file_len == NULL || (file == NULL && file_size > 0)) {
        return WATTLE_ERR_ARGUMENT;
    }
    *file_len = 0;
    plan p;
    wattle_status status = make_plan(&p, key, form, format);
    if (status != WATTLE_OK) {
        return status;
    }
    if (file == NULL || file_size < p.file_len) {
        return WATTLE_ERR_BUFFER;
    }
    const size_t der_len = wt_der_size(p.body_len);
    status = put_der((uint8_t *)file + p.file_len - der_len, &p);
    if (status != WATTLE_OK) {
        wt_wipe(file, p.file_len);
        return status;
    }
    if (format == WATTLE_FORMAT_PEM) {
        const bool dit = wt_dit_set();
        wt_pem_wrap(file, p.label, der_len);
        wt_dit_restore(dit);
    }
    *file_len = p.file_len;
    return WATTLE_OK;
}
