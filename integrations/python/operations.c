/* Signing, verifying, encapsulating and decapsulating. All but the last two release the GIL: those
 * take a few microseconds, and winning it back from a busy thread takes milliseconds. */
#include "module.h"

#define METHOD_PARAMETERS                                                                          \
    key_object *self, PyObject *const *values, Py_ssize_t positional, PyObject *keywords
#define THIS_CALL ((call){values, positional, keywords})

/* ---- Signatures ---- */

static PyObject *sign_bytes(key_object *self, wattle_pool *pool, const message *m) {
    const wattle_key *key = pool == NULL ? key_for_work(self) : self->key;
    const size_t size = wattle_signature_size(key);
    uint8_t *start = NULL;
    size_t len = 0;
    PyObject *signature = new_bytes(&start, size);
    if (signature == NULL) {
        return NULL;
    }
    PyThreadState *thread = gil_release();
    const wattle_status status =
        pool != NULL
            ? wattle_pool_sign(start, size, &len, pool, m->body.data, m->body.len, &m->options)
            : wattle_sign(start, size, &len, key, m->body.data, m->body.len, &m->options);
    gil_take(thread);
    if (!key_check(self, status, &m->options)) {
        Py_DECREF(signature);
        return NULL;
    }
    return shorten_bytes(signature, len);
}

PyObject *sign_call(key_object *key, wattle_pool *pool, const prototype *function, call made) {
    PyObject *given[PARAMETER_COUNT] = {0};
    if (!parse_call(given, function, made)) {
        return NULL;
    }
    message m;
    PyObject *signature = NULL;
    if (message_begin(&m, given, pool == NULL)) {
        signature = m.file != NULL ? sign_file(key, &m) : sign_bytes(key, pool, &m);
    }
    message_end(&m);
    return signature;
}

static PyObject *sign(METHOD_PARAMETERS) {
    static const prototype function = {
        "sign", 1, 2, {DATA, CONTEXT, DETERMINISTIC, PREHASH, PREHASHED, ALLOW_BROKEN}};
    return sign_call(self, NULL, &function, THIS_CALL);
}

static PyObject *sign_mu(METHOD_PARAMETERS) {
    static const prototype function = {"sign_mu", 1, 1, {MU, DETERMINISTIC}};
    return sign_call(self, NULL, &function, THIS_CALL);
}

static bool verify_bytes(key_object *self, const view *signature, const message *m) {
    const wattle_key *key = key_for_signature(self, signature->len);
    PyThreadState *thread = gil_release();
    const wattle_status status =
        wattle_verify(key, signature->data, signature->len, m->body.data, m->body.len, &m->options);
    gil_take(thread);
    return key_check(self, status, &m->options);
}

static PyObject *verify_call(key_object *self, const prototype *function, call made) {
    PyObject *given[PARAMETER_COUNT] = {0};
    view signature;
    if (!parse_call(given, function, made) ||
        !view_begin(&signature, given[SIGNATURE], "signature")) {
        return NULL;
    }
    message m;
    const bool valid = message_begin(&m, given, true) &&
                       (m.file != NULL ? verify_file : verify_bytes)(self, &signature, &m);
    message_end(&m);
    view_end(&signature);
    return valid ? Py_NewRef(Py_None) : NULL;
}

static PyObject *verify(METHOD_PARAMETERS) {
    static const prototype function = {
        "verify", 2, 3, {SIGNATURE, DATA, CONTEXT, PREHASH, PREHASHED}};
    return verify_call(self, &function, THIS_CALL);
}

static PyObject *verify_mu(METHOD_PARAMETERS) {
    static const prototype function = {"verify_mu", 2, 2, {SIGNATURE, MU}};
    return verify_call(self, &function, THIS_CALL);
}

static PyObject *mu_of_bytes(key_object *self, const message *m) {
    uint8_t mu[WATTLE_MU_SIZE];
    PyThreadState *thread = gil_release();
    const wattle_status status =
        wattle_compute_mu(mu, sizeof mu, self->key, m->body.data, m->body.len, &m->options);
    gil_take(thread);
    return key_check(self, status, &m->options)
               ? PyBytes_FromStringAndSize((const char *)mu, sizeof mu)
               : NULL;
}

static PyObject *compute_mu(METHOD_PARAMETERS) {
    static const prototype function = {
        "compute_mu", 1, 2, {DATA, CONTEXT, PREHASH, PREHASHED, ALLOW_BROKEN}};
    PyObject *given[PARAMETER_COUNT] = {0};
    if (!parse_call(given, &function, THIS_CALL)) {
        return NULL;
    }
    message m;
    PyObject *mu = message_begin(&m, given, false) ? mu_of_bytes(self, &m) : NULL;
    message_end(&m);
    return mu;
}

/* ---- Encapsulation ---- */

/* For a key that signs they stay zero, and the library refuses the operation. */
static void find_kem_sizes(key_object *self) {
    wattle_scheme_info info;
    if (self->ciphertext_size == 0 &&
        wattle_scheme_describe(&info, wattle_key_scheme(self->key)) == WATTLE_OK) {
        self->ciphertext_size = info.ciphertext_size;
        self->shared_secret_size = info.shared_secret_size;
    }
}

static PyObject *encapsulate(key_object *self, PyObject *Py_UNUSED(nothing)) {
    find_kem_sizes(self);
    uint8_t *secret_start = NULL;
    uint8_t *ciphertext_start = NULL;
    PyObject *secret = new_bytes(&secret_start, self->shared_secret_size);
    PyObject *ciphertext =
        secret != NULL ? new_bytes(&ciphertext_start, self->ciphertext_size) : NULL;
    const bool ok = ciphertext != NULL &&
                    key_check(self,
                              wattle_encap(ciphertext_start, self->ciphertext_size, secret_start,
                                           self->shared_secret_size, key_for_work(self), NULL),
                              NULL);
    PyObject *both = ok ? PyTuple_Pack(2, secret, ciphertext) : NULL;
    Py_XDECREF(secret);
    Py_XDECREF(ciphertext);
    return both;
}

static PyObject *decapsulate(METHOD_PARAMETERS) {
    static const prototype function = {"decapsulate", 1, 1, {CIPHERTEXT}};
    PyObject *given[PARAMETER_COUNT] = {0};
    view ciphertext;
    if (!parse_call(given, &function, THIS_CALL) ||
        !view_begin(&ciphertext, given[CIPHERTEXT], "ciphertext")) {
        return NULL;
    }
    find_kem_sizes(self);
    uint8_t *start = NULL;
    PyObject *secret = new_bytes(&start, self->shared_secret_size);
    if (secret != NULL &&
        !key_check(self,
                   wattle_decap(start, self->shared_secret_size, key_for_work(self),
                                ciphertext.data, ciphertext.len, NULL),
                   NULL)) {
        Py_CLEAR(secret);
    }
    view_end(&ciphertext);
    return secret;
}

/* ---- The types ---- */

static PyMethodDef public_methods[] = {
    {"verify", METHOD(verify), WITH_KEYWORDS,
     "verify($self, /, signature, data, context=None, *, prehash=None, prehashed=False)\n--\n\n"
     "Raise InvalidSignature unless this key signed `data`, a buffer or the rest of a binary\n"
     "file. The context and the pre-hash must be those of signing."},
    {"verify_mu", METHOD(verify_mu), WITH_KEYWORDS,
     "verify_mu($self, /, signature, mu)\n--\n\n"
     "Raise InvalidSignature unless this key signed the message that `mu` stands for."},
    {"compute_mu", METHOD(compute_mu), WITH_KEYWORDS,
     "compute_mu($self, /, data, context=None, *, prehash=None, prehashed=False,\n"
     "           allow_broken=False)\n--\n\n"
     "Return the 64 bytes that ML-DSA's sign_mu() takes in place of the message."},
    {"encapsulate", METHOD(encapsulate), METH_NOARGS,
     "encapsulate($self, /)\n--\n\n"
     "Return a new shared secret, and the ciphertext that gives it to the key's owner."},
    {0}};

static PyMethodDef private_methods[] = {
    {"sign", METHOD(sign), WITH_KEYWORDS,
     "sign($self, /, data, context=None, *, prehash=None, prehashed=False,\n"
     "     deterministic=False, allow_broken=False)\n--\n\n"
     "Return a signature of `data`, a buffer or the rest of a binary file.\n\n"
     "`context`, of up to 255 bytes, separates the uses of a key. `prehash` names a hash, such as\n"
     "'SHA2-512', whose digest is signed; with `prehashed`, `data` is that digest already.\n"
     "`deterministic` leaves out fresh randomness. `allow_broken` permits a broken scheme, or a\n"
     "pre-hash that is weaker than the scheme."},
    {"sign_mu", METHOD(sign_mu), WITH_KEYWORDS,
     "sign_mu($self, /, mu, *, deterministic=False)\n--\n\n"
     "Return an ordinary signature of the message that PublicKey.compute_mu() was given."},
    {"decapsulate", METHOD(decapsulate), WITH_KEYWORDS,
     "decapsulate($self, /, ciphertext)\n--\n\n"
     "Return the shared secret. An altered ciphertext gives one that the sender does not have."},
    {0}};

static PyType_Slot public_slots[] = {{Py_tp_methods, public_methods}, {0}};
static PyType_Slot private_slots[] = {{Py_tp_methods, private_methods}, {0}};

PyType_Spec public_spec = {"wattle._core.Public", 0, 0, BASE_TYPE, public_slots};
PyType_Spec private_spec = {"wattle._core.Private", 0, 0, BASE_TYPE, private_slots};
