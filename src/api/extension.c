/* An extension, as one more family. */
#include "api/key.h"

#include "base/name.h"
#include "base/secret.h"
#include "base/system.h"

static const wattle_extension *added;

static wattle_scheme scheme_at(size_t index) {
    return added->scheme_at(index);
}

static void describe(wattle_scheme_info *info, wattle_scheme scheme) {
    if (added->describe(info, scheme) != WATTLE_OK) {
        wt_fill(info, 0, sizeof *info);
    }
}

/* A family of one set is found by the family's name too. */
static wattle_scheme find(const char *name) {
    wattle_scheme found = 0;
    size_t count = 0;
    for (size_t i = 0; scheme_at(i) != 0; i++) {
        wattle_scheme_info info;
        if (added->describe(&info, scheme_at(i)) == WATTLE_OK && wt_same_name(name, info.family)) {
            found = scheme_at(i);
            count++;
        }
    }
    return count == 1 ? found : 0;
}

static bool shape_of(wt_shape *shape, wattle_scheme scheme) {
    wattle_scheme_info info;
    if (added->describe(&info, scheme) != WATTLE_OK) {
        return false;
    }
    *shape = (wt_shape){.abilities = info.abilities,
                        .seed_size = info.seed_size,
                        .public_key_size = info.public_key_size,
                        .secret_key_size = info.secret_key_size,
                        .signature_size = info.signature_size,
                        .ciphertext_size = info.ciphertext_size,
                        .shared_secret_size = info.shared_secret_size,
                        .secret_starts_with_seed = info.seed_size > 0};
    return true;
}

static wattle_status adopt(wattle_key *key, void *const *object, wattle_status status) {
    if (status == WATTLE_OK) {
        const wattle_bytes secret = added->encoding(*object, true);
        key->object = *object;
        key->view.prepared = *object;
        key->view.public_key = added->encoding(*object, false).data;
        key->view.secret_key = secret.data;
        key->seed = key->scheme.shape.seed_size > 0 ? secret.data : NULL;
        key->scheme.shape.secret_key_size = secret.len;
    }
    return status;
}

static wattle_status make_object(void **object, wattle_scheme scheme, const wt_shape *shape,
                                 const uint8_t *seed) {
    return shape->seed_size > 0
               ? added->import(object, scheme, true, (wattle_bytes){seed, shape->seed_size})
               : added->generate(object, scheme);
}

wattle_status wt_extension_generate(wattle_key *key, const uint8_t *seed) {
    void *object = NULL;
    return adopt(key, &object, make_object(&object, key->view.scheme, &key->scheme.shape, seed));
}

wattle_status wt_extension_import(wattle_key *key, wattle_key_part part, wattle_bytes bytes) {
    if (part == WATTLE_KEY_SEED && key->scheme.shape.seed_size == 0) {
        return WATTLE_ERR_NO_SEED;
    }
    if (bytes.data == NULL) {
        return bytes.len > 0 ? WATTLE_ERR_ARGUMENT : WATTLE_ERR_KEY_LENGTH;
    }
    void *object = NULL;
    return adopt(key, &object,
                 added->import(&object, key->view.scheme, part != WATTLE_KEY_PUBLIC, bytes));
}

wattle_status wt_extension_copy(wattle_key *copy, const wattle_key *key, bool prepared) {
    void *object = NULL;
    return adopt(copy, &object,
                 added->copy(&object, key->object, copy->view.secret_key != NULL, prepared));
}

static wattle_status keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                            const uint8_t *seed) {
    wt_shape shape;
    void *object = NULL;
    const wattle_status status =
        shape_of(&shape, scheme) ? make_object(&object, scheme, &shape, seed) : WATTLE_ERR_SCHEME;
    if (status == WATTLE_OK) {
        const wattle_bytes secret = added->encoding(object, true);
        wt_copy(public_key, added->encoding(object, false).data, shape.public_key_size);
        wt_fill(secret_key, 0, shape.secret_key_size);
        wt_copy(secret_key, secret.data, secret.len);
        added->release(object);
    }
    return status;
}

/* The object for one operation. A raw key is imported, and give_back() then releases it. */
typedef struct loan {
    const void *object;
    void *imported;
} loan;

static wattle_status borrow(loan *lent, const wt_key *key) {
    *lent = (loan){.object = key->prepared};
    wt_shape shape;
    if (key->prepared != NULL) {
        return WATTLE_OK;
    }
    if (!shape_of(&shape, key->scheme)) {
        return WATTLE_ERR_SCHEME;
    }
    const bool secret = key->secret_key != NULL;
    const wattle_status status =
        added->import(&lent->imported, key->scheme, secret,
                      secret ? (wattle_bytes){key->secret_key, shape.secret_key_size}
                             : (wattle_bytes){key->public_key, shape.public_key_size});
    lent->object = lent->imported;
    return status;
}

static wattle_status give_back(const loan *lent, wattle_status status) {
    if (lent->imported != NULL) {
        added->release(lent->imported);
    }
    return status;
}

static wattle_status stream_begin(void *stream, const wt_input *input,
                                  const wt_randomness *randomness) {
    (void)randomness;
    return wattle_hasher_begin(stream, added->message_hash(input->key.scheme));
}

/* A failed update wipes the hasher, so that it cannot finish. */
static void stream_update(void *stream, const uint8_t *piece, size_t len) {
    if (wattle_hasher_update(stream, piece, len) != WATTLE_OK) {
        wt_wipe(stream, sizeof(wattle_hasher));
    }
}

static wattle_status finish_hash(uint8_t *digest, loan *lent, void *stream, const wt_key *key) {
    *lent = (loan){0};
    const wattle_status status =
        wattle_hasher_finish(stream, digest, wattle_hash_size(added->message_hash(key->scheme)));
    return status == WATTLE_OK ? borrow(lent, key) : status;
}

static wattle_status stream_sign(void *stream, uint8_t *signature, size_t *signature_len,
                                 const wt_input *input, const wt_randomness *randomness) {
    const wattle_options options = {.flags = randomness->deterministic ? WATTLE_DETERMINISTIC : 0,
                                    .context = input->message.context,
                                    .context_len = input->message.context_len,
                                    .random = randomness->source,
                                    .random_state = randomness->state};
    uint8_t digest[WATTLE_MAX_DIGEST_SIZE];
    loan lent;
    wattle_status status = finish_hash(digest, &lent, stream, &input->key);
    if (status == WATTLE_OK) {
        status = added->sign(signature, signature_len, lent.object, digest, &options);
    }
    wt_wipe(digest, sizeof digest);
    return give_back(&lent, status);
}

static wattle_status stream_verify(void *stream, const wt_input *input) {
    const wattle_options options = {.context = input->message.context,
                                    .context_len = input->message.context_len};
    uint8_t digest[WATTLE_MAX_DIGEST_SIZE];
    loan lent;
    wattle_status status = finish_hash(digest, &lent, stream, &input->key);
    if (status == WATTLE_OK) {
        status = added->verify(lent.object, (wattle_bytes){input->signature, input->signature_len},
                               digest, &options);
    }
    wt_wipe(digest, sizeof digest);
    return give_back(&lent, status);
}

static wattle_status hash_message(wattle_hasher *hasher, const wt_input *input) {
    const wattle_status status = stream_begin(hasher, input, NULL);
    return status == WATTLE_OK
               ? wattle_hasher_update(hasher, input->message.body, input->message.body_len)
               : status;
}

static wattle_status sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                          const wt_message *message, const wt_randomness *randomness) {
    const wt_input input = {.key = *key, .message = *message};
    wattle_hasher hasher;
    const wattle_status status = hash_message(&hasher, &input);
    return status == WATTLE_OK ? stream_sign(&hasher, signature, signature_len, &input, randomness)
                               : status;
}

static wattle_status verify(const wt_input *input) {
    wattle_hasher hasher;
    const wattle_status status = hash_message(&hasher, input);
    return status == WATTLE_OK ? stream_verify(&hasher, input) : status;
}

static int draw(void *randomness, uint8_t *output, size_t len) {
    return wt_random_bytes(output, len, randomness) != WATTLE_OK;
}

static wattle_status encap(uint8_t *ciphertext, uint8_t *shared_secret, const wt_key *key,
                           const wt_randomness *randomness) {
    wt_randomness source = *randomness;
    loan lent;
    const wattle_status status = borrow(&lent, key);
    return give_back(&lent, status == WATTLE_OK ? added->encap(ciphertext, shared_secret,
                                                               lent.object, draw, &source)
                                                : status);
}

static wattle_status decap(uint8_t *shared_secret, const wt_key *key, const uint8_t *ciphertext) {
    loan lent;
    const wattle_status status = borrow(&lent, key);
    return give_back(
        &lent, status == WATTLE_OK ? added->decap(shared_secret, lent.object, ciphertext) : status);
}

static const wt_family family = {.id = WATTLE_FIRST_EXTENSION_FAMILY,
                                 .scheme_at = scheme_at,
                                 .find = find,
                                 .shape = shape_of,
                                 .describe = describe,
                                 .keygen = keygen,
                                 .sign = sign,
                                 .verify = verify,
                                 .stream_size = sizeof(wattle_hasher),
                                 .stream_begin = stream_begin,
                                 .stream_update = stream_update,
                                 .stream_sign = stream_sign,
                                 .stream_verify = stream_verify,
                                 .encap = encap,
                                 .decap = decap};

wattle_status wattle_extend(const wattle_extension *extension) {
    if (extension == NULL || (added != NULL && added != extension)) {
        return WATTLE_ERR_ARGUMENT;
    }
    added = extension;
    wt_status_message_of_extension = extension->status_message;
    wt_registry_extend(&family, extension);
    return WATTLE_OK;
}
