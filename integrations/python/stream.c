/* Signing and verifying what a file object has left to read, in constant memory. */
#include "module.h"

/* Small enough to stay in the cache, and for malloc() to reuse. */
enum { PIECE_SIZE = 1 << 16 };

typedef struct reader {
    key_object *key;
    const message *m;
    wattle_stream *stream;
    view piece; /* read, and not yet given to the stream; empty at the end */
} reader;

/* None, from a file that would block, is refused like text: it is not the end. */
static bool read_piece(reader *r) {
    view_end(&r->piece);
    PyObject *piece =
        PyErr_CheckSignals() == 0 ? PyObject_CallMethod(r->m->file, "read", "i", PIECE_SIZE) : NULL;
    const bool ok = piece != NULL &&
                    view_begin(&r->piece, piece, "open the file in binary mode: what it reads");
    Py_XDECREF(piece);
    return ok;
}

static bool check(const reader *r, wattle_status status) {
    return key_check(r->key, status, &r->m->options);
}

static bool feed(reader *r) {
    while (r->piece.len > 0) {
        PyThreadState *thread = gil_release();
        const wattle_status status = wattle_stream_update(r->stream, r->piece.data, r->piece.len);
        gil_take(thread);
        if (!check(r, status) || !read_piece(r)) {
            return false;
        }
    }
    return true;
}

static void reader_end(reader *r) {
    wattle_stream_free(r->stream);
    view_end(&r->piece);
}

static bool needs_two_passes(const wattle_key *key, const wattle_options *options) {
    wattle_scheme_info info;
    return wattle_scheme_describe(&info, wattle_key_scheme(key)) == WATTLE_OK &&
           (info.abilities & WATTLE_TWO_PASS) && options->prehash == WATTLE_HASH_NONE &&
           wattle_key_prehash(key) == WATTLE_HASH_NONE;
}

/* Seeks at once, so that a pipe is refused before any of it is used up. */
static PyObject *place_to_return_to(PyObject *file) {
    PyObject *place = PyObject_CallMethod(file, "tell", NULL);
    PyObject *moved = place != NULL ? PyObject_CallMethod(file, "seek", "O", place) : NULL;
    if (moved != NULL) {
        Py_DECREF(moved);
        return place;
    }
    Py_XDECREF(place);
    if (PyErr_ExceptionMatches(PyExc_OSError) || PyErr_ExceptionMatches(PyExc_AttributeError)) {
        PyErr_Clear();
        raise_error("InvalidArgument", "the scheme reads a message twice, and this file cannot "
                                       "seek; pass its bytes, or sign with prehash");
    }
    return NULL;
}

static bool feed_again(reader *r, PyObject *place) {
    PyObject *moved = PyObject_CallMethod(r->m->file, "seek", "O", place);
    const bool ok = moved != NULL;
    Py_XDECREF(moved);
    return ok && check(r, wattle_stream_rewind(r->stream)) && read_piece(r) && feed(r);
}

/* A stateful key logs the file's name. A file without one is no failure. */
static PyObject *name_of(PyObject *file) {
    PyObject *name = PyObject_GetAttrString(file, "name");
    PyObject *encoded = NULL;
    if (name == NULL || !PyUnicode_FSConverter(name, &encoded)) {
        PyErr_Clear();
    }
    Py_XDECREF(name);
    return encoded;
}

static bool begin_signing(reader *r, PyObject *name) {
    const wattle_key *key = key_for_work(r->key);
    wattle_options options = r->m->options;
    options.message_name = name != NULL ? PyBytes_AsString(name) : NULL;
    PyThreadState *thread = gil_release();
    const wattle_status status = wattle_sign_begin(&r->stream, key, &options);
    gil_take(thread);
    return check(r, status);
}

static PyObject *finish_signing(reader *r) {
    const size_t size = wattle_signature_size(r->key->key);
    uint8_t *start = NULL;
    size_t len = 0;
    PyObject *signature = new_bytes(&start, size);
    if (signature == NULL) {
        return NULL;
    }
    PyThreadState *thread = gil_release();
    const wattle_status status = wattle_sign_finish(r->stream, start, size, &len);
    gil_take(thread);
    if (!check(r, status)) {
        Py_DECREF(signature);
        return NULL;
    }
    return shorten_bytes(signature, len);
}

PyObject *sign_file(key_object *key, const message *m) {
    const bool twice = needs_two_passes(key->key, &m->options);
    PyObject *place = twice ? place_to_return_to(m->file) : NULL;
    if (twice && place == NULL) {
        return NULL;
    }
    PyObject *name = key->store != NULL ? name_of(m->file) : NULL;
    reader r = {.key = key, .m = m};
    /* Reading comes first, so that a file that cannot be read costs no leaf. */
    const bool ok =
        read_piece(&r) && begin_signing(&r, name) && feed(&r) && (!twice || feed_again(&r, place));
    PyObject *signature = ok ? finish_signing(&r) : NULL;
    reader_end(&r);
    Py_XDECREF(name);
    Py_XDECREF(place);
    return signature;
}

bool verify_file(key_object *key, const view *signature, const message *m) {
    reader r = {.key = key, .m = m};
    bool ok = check(&r, wattle_verify_begin(&r.stream, key_for_signature(key, signature->len),
                                            signature->data, signature->len, &m->options)) &&
              read_piece(&r) && feed(&r);
    if (ok) {
        PyThreadState *thread = gil_release();
        const wattle_status status = wattle_verify_finish(r.stream);
        gil_take(thread);
        ok = check(&r, status);
    }
    reader_end(&r);
    return ok;
}
