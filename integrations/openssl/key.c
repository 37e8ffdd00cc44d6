#include "key.h"

#include "hybrid/schemes.h"
#include "report.h"
#include "settings.h"

#include <openssl/core_object.h>
#include <openssl/crypto.h>

key *key_new(const algorithm *of) {
    key *made = allocate(of->owner, sizeof *made);
    if (made != NULL) {
        made->algorithm = of;
        atomic_init(&made->is_prepared, false);
        atomic_init(&made->uses, 0);
        atomic_init(&made->references, 1);
    }
    return made;
}

key *key_share(key *shared) {
    if (shared != NULL) {
        atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
    }
    return shared;
}

static void material_free(material *freed) {
    wattle_key_free(freed->plain);
    hybrid_key_free(freed->hybrid);
    *freed = (material){0};
}

void key_clear(key *filled) {
    material_free(&filled->own);
}

void key_free(key *released) {
    if (released != NULL && atomic_fetch_sub(&released->references, 1) == 1) {
        material_free(&released->prepared);
        material_free(&released->own);
        OPENSSL_free(released->store_state);
        OPENSSL_free(released);
    }
}

wattle_scheme_info key_describe(const key *asked) {
    wattle_scheme_info set;
    return (asked->algorithm->info.abilities & WATTLE_IS_GENERIC) && asked->own.plain != NULL &&
                   wattle_scheme_describe(&set, wattle_key_scheme(asked->own.plain)) == WATTLE_OK
               ? set
               : asked->algorithm->info;
}

bool key_is_empty(const key *asked) {
    return asked->own.plain == NULL && asked->own.hybrid == NULL;
}

bool key_has(const key *asked, wattle_key_part part) {
    return asked->own.hybrid != NULL
               ? hybrid_key_has(asked->own.hybrid, part)
               : asked->own.plain != NULL && wattle_key_has(asked->own.plain, part);
}

bool key_is_secret(const key *asked) {
    return asked->store_state != NULL || key_has(asked, WATTLE_KEY_SECRET);
}

bool key_check_usable(const key *asked, bool needs_secret) {
    const algorithm *of = asked->algorithm;
    if (key_is_empty(asked)) {
        return fail(of->owner, WATTLE_ERR_ARGUMENT, "the %s key is empty", of->info.name);
    }
    return !needs_secret || key_is_secret(asked) || check(of, WATTLE_ERR_NO_SECRET);
}

bool key_settle_seed(key *filled, wattle_keyfile_form source) {
    bool keeps = true;
    bool ok =
        !key_has(filled, WATTLE_KEY_SEED) || setting_keeps_seed(&keeps, filled->algorithm, source);
    if (ok && !keeps) {
        key_bytes expanded;
        ok = key_export(&expanded, filled, WATTLE_KEY_SECRET);
        key_clear(filled);
        ok = ok &&
             key_import(filled, WATTLE_KEY_SECRET, (wattle_bytes){expanded.data, expanded.len});
        key_bytes_free(&expanded);
    }
    if (!ok) {
        key_clear(filled);
    }
    return ok;
}

/* `status` is that of filling it. */
static wattle_status imply_prehash(key *filled, wattle_status status) {
    return status == WATTLE_OK && filled->algorithm->prehash != WATTLE_HASH_NONE
               ? wattle_key_imply_prehash(filled->own.plain)
               : status;
}

bool key_generate(key *empty) {
    const algorithm *of = empty->algorithm;
    if (of->info.abilities & WATTLE_IS_STATEFUL) {
        return fail(of->owner, WATTLE_ERR_STATEFUL,
                    "make an %s key with 'wattle keygen', and open it as wattle:PATH",
                    of->info.name);
    }
    /* A broken scheme is offered only where the settings ask for it. */
    const wattle_options options = {
        .flags = of->info.abilities & WATTLE_IS_BROKEN ? WATTLE_ALLOW_BROKEN : 0};
    hybrid_use_library(of->owner->library);
    const hybrid_status status =
        of->hybrid != NULL ? hybrid_key_generate(&empty->own.hybrid, of->owner->library, of->hybrid)
                           : wattle_key_generate(&empty->own.plain, of->scheme, &options);
    return check(of, imply_prehash(empty, status));
}

bool key_import(key *empty, wattle_key_part part, wattle_bytes bytes) {
    static const char *const parts[] = {NULL, "public key", "secret key", "seed"};
    const algorithm *of = empty->algorithm;
    if (!key_is_empty(empty)) {
        return fail(of->owner, WATTLE_ERR_ARGUMENT, "an %s key cannot be changed", of->info.name);
    }
    /* A bare LMS key is a multiple of 8 bytes, and HSS puts 4 before it. */
    const wattle_scheme scheme =
        of->scheme == WATTLE_HSS && bytes.len % 8 == 0 ? WATTLE_LMS : of->scheme;
    hybrid_use_library(of->owner->library);
    const hybrid_status status =
        of->hybrid != NULL
            ? hybrid_key_import(&empty->own.hybrid, of->owner->library, of->hybrid, part,
                                bytes.data, bytes.len)
            : wattle_key_import(&empty->own.plain, scheme, part, bytes.data, bytes.len);
    return imply_prehash(empty, status) == WATTLE_OK ||
           fail(of->owner, status, "%s %s of %zu bytes", of->info.name, parts[part], bytes.len);
}

key *key_adopt(const algorithm *of, wattle_key *plain, wattle_keyfile_form source) {
    key *made = key_new(of);
    if (made == NULL) {
        wattle_key_free(plain);
        return NULL;
    }
    made->own.plain = plain;
    if (!setting_allows_input(of, source) || !key_settle_seed(made, source)) {
        key_free(made);
        return NULL;
    }
    return made;
}

bool key_export(key_bytes *bytes, const key *from, wattle_key_part part) {
    const algorithm *of = from->algorithm;
    const size_t size = part == WATTLE_KEY_PUBLIC   ? of->info.public_key_size
                        : part == WATTLE_KEY_SECRET ? of->info.secret_key_size
                                                    : of->info.seed_size;
    *bytes = (key_bytes){.data = allocate(of->owner, size)};
    return bytes->data != NULL &&
           check(of,
                 of->hybrid != NULL
                     ? hybrid_key_export(bytes->data, size, &bytes->len, from->own.hybrid, part)
                     : wattle_key_export(bytes->data, size, &bytes->len, from->own.plain, part));
}

void key_bytes_free(key_bytes *bytes) {
    if (bytes->data != NULL) {
        wattle_wipe(bytes->data, bytes->len);
        OPENSSL_free(bytes->data);
    }
}

/* No lock, so that a fork() can leave none held. Threads that come while one prepares go on with
 * the key as it is, and so does everyone if there is no memory for preparing. */
const material *key_use(key *used) {
    if (atomic_load_explicit(&used->is_prepared, memory_order_acquire)) {
        return &used->prepared;
    }
    if (used->store_state != NULL || atomic_load_explicit(&used->uses, memory_order_relaxed) > 1 ||
        atomic_fetch_add_explicit(&used->uses, 1, memory_order_relaxed) != 1) {
        return &used->own;
    }
    const hybrid_status status = used->own.hybrid != NULL
                                     ? hybrid_key_prepare(&used->prepared.hybrid, used->own.hybrid)
                                     : wattle_key_prepare(&used->prepared.plain, used->own.plain);
    if (status != WATTLE_OK) {
        return &used->own;
    }
    atomic_store_explicit(&used->is_prepared, true, memory_order_release);
    report_work(used->algorithm, "prepare");
    return &used->prepared;
}

int key_announce(key *found, OSSL_CALLBACK *callback, void *argument) {
    int type = OSSL_OBJECT_PKEY;
    const OSSL_PARAM object[] = {
        OSSL_PARAM_int(OSSL_OBJECT_PARAM_TYPE, &type),
        OSSL_PARAM_construct_utf8_string(OSSL_OBJECT_PARAM_DATA_TYPE,
                                         only_read(found->algorithm->name), 0),
        OSSL_PARAM_octet_string(OSSL_OBJECT_PARAM_REFERENCE, found, sizeof *found), OSSL_PARAM_END};
    return callback(object, argument);
}

key *key_at_reference(const void *reference, size_t reference_size) {
    return reference_size == sizeof(key) && !key_is_empty(reference) ? only_read(reference) : NULL;
}
