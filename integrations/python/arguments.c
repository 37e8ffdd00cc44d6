/* Arguments and results. The stable ABI's own parser wants a tuple and a dictionary for each call,
 * which would cost more than all else that this module adds to an operation. */
#include "module.h"

/* Py_buffer joined the stable ABI only in 3.11. This call has always been in it, and so stays
 * there, although later headers omit it. */
/* NOLINTNEXTLINE(readability-redundant-declaration) */
PyAPI_FUNC(int) PyObject_AsReadBuffer(PyObject *obj, const void **buffer, Py_ssize_t *buffer_len);
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static const char *const names[PARAMETER_COUNT] = {[DATA] = "data",
                                                   [SIGNATURE] = "signature",
                                                   [CIPHERTEXT] = "ciphertext",
                                                   [MU] = "mu",
                                                   [CONTEXT] = "context",
                                                   [PREHASH] = "prehash",
                                                   [PREHASHED] = "prehashed",
                                                   [DETERMINISTIC] = "deterministic",
                                                   [ALLOW_BROKEN] = "allow_broken"};

static parameter find_keyword(const prototype *function, PyObject *keyword) {
    const parameter *at = function->parameters;
    while (*at != END && PyUnicode_CompareWithASCIIString(keyword, names[*at]) != 0) {
        at++;
    }
    return *at;
}

bool parse_call(PyObject *given[PARAMETER_COUNT], const prototype *function, call made) {
    if (made.positional > function->positional) {
        PyErr_Format(PyExc_TypeError, "%s() takes at most %zd positional arguments (%zd given)",
                     function->name, function->positional, made.positional);
        return false;
    }
    for (Py_ssize_t i = 0; i < made.positional; i++) {
        given[function->parameters[i]] = made.values[i];
    }
    const Py_ssize_t keywords = made.keywords != NULL ? PyTuple_Size(made.keywords) : 0;
    for (Py_ssize_t i = 0; i < keywords; i++) {
        PyObject *keyword = PyTuple_GetItem(made.keywords, i);
        const parameter found = find_keyword(function, keyword);
        if (found == END || given[found] != NULL) {
            PyErr_Format(PyExc_TypeError, "%s() got %s argument %R", function->name,
                         found == END ? "an unexpected keyword" : "multiple values for", keyword);
            return false;
        }
        given[found] = made.values[made.positional + i];
    }
    for (Py_ssize_t i = made.positional; i < function->required; i++) {
        if (given[function->parameters[i]] == NULL) {
            PyErr_Format(PyExc_TypeError, "%s() missing required argument '%s'", function->name,
                         names[function->parameters[i]]);
            return false;
        }
    }
    return true;
}

bool view_begin(view *bytes, PyObject *object, const char *role) {
    /* While a memoryview lives, a bytearray cannot be resized, nor a mapping closed. */
    *bytes = (view){.owner = PyBytes_CheckExact(object) ? Py_NewRef(object)
                                                        : PyMemoryView_FromObject(object)};
    Py_ssize_t len = 0;
    if (bytes->owner != NULL && PyObject_AsReadBuffer(bytes->owner, &bytes->data, &len) == 0) {
        bytes->len = (size_t)len;
        return true;
    }
    view_end(bytes);
    if (PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear();
        PyErr_Format(PyExc_TypeError, "%s must be bytes-like, not %R", role, Py_TYPE(object));
    }
    return false;
}

bool view_optional(view *bytes, PyObject *object, const char *role) {
    *bytes = (view){0};
    return object == NULL || object == Py_None || view_begin(bytes, object, role);
}

void view_end(view *bytes) {
    Py_XDECREF(bytes->owner);
    *bytes = (view){0};
}

PyObject *new_bytes(uint8_t **start, size_t len) {
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)len);
    *start = bytes != NULL ? (uint8_t *)PyBytes_AsString(bytes) : NULL;
    return bytes;
}

PyObject *shorten_bytes(PyObject *bytes, size_t len) {
    if ((size_t)PyBytes_Size(bytes) == len) {
        return bytes;
    }
    char *whole = PyBytes_AsString(bytes);
    PyObject *start = PyBytes_FromStringAndSize(whole, (Py_ssize_t)len);
    wattle_wipe(whole, len);
    Py_DECREF(bytes);
    return start;
}
