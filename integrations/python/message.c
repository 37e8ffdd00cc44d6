/* The message and the options of a call that signs or verifies. */
#include "module.h"

#include <string.h>

static bool take_flag(wattle_options *options, PyObject *value, uint32_t flag) {
    const int is_set = value != NULL ? PyObject_IsTrue(value) : 0;
    options->flags |= is_set > 0 ? flag : 0;
    return is_set >= 0;
}

static bool take_prehash(wattle_options *options, PyObject *value) {
    if (value == NULL || value == Py_None) {
        return true;
    }
    if (!PyUnicode_Check(value)) {
        PyErr_Format(PyExc_TypeError, "prehash must be the name of a hash, not %R", Py_TYPE(value));
        return false;
    }
    Py_ssize_t len = 0;
    const char *name = PyUnicode_AsUTF8AndSize(value, &len);
    if (name == NULL) {
        return false;
    }
    if (strlen(name) != (size_t)len || wattle_hash_find(&options->prehash, name) != WATTLE_OK) {
        raise_error("UnsupportedAlgorithm", "prehash: %R is no hash of SHA-2, SHA-3 or SHAKE",
                    value);
        return false;
    }
    return true;
}

/* A buffer comes first, since a mapping is both, and is faster as a buffer. */
static bool take_data(message *m, PyObject *data, bool takes_file) {
    if (view_begin(&m->body, data, "data")) {
        return true;
    }
    if (!takes_file || !PyErr_ExceptionMatches(PyExc_TypeError)) {
        return false;
    }
    PyErr_Clear();
    if (!PyObject_HasAttrString(data, "read")) {
        PyErr_Format(PyExc_TypeError, "data must be bytes-like or a binary file, not %R",
                     Py_TYPE(data));
        return false;
    }
    m->file = data;
    return true;
}

bool message_begin(message *m, PyObject *const given[PARAMETER_COUNT], bool takes_file) {
    *m = (message){.options.flags = given[MU] != NULL ? WATTLE_MESSAGE_IS_MU : 0};
    const bool ok = take_flag(&m->options, given[PREHASHED], WATTLE_MESSAGE_IS_DIGEST) &&
                    take_flag(&m->options, given[DETERMINISTIC], WATTLE_DETERMINISTIC) &&
                    take_flag(&m->options, given[ALLOW_BROKEN], WATTLE_ALLOW_BROKEN) &&
                    take_prehash(&m->options, given[PREHASH]) &&
                    view_optional(&m->context, given[CONTEXT], "context") &&
                    (given[MU] != NULL ? view_begin(&m->body, given[MU], "mu")
                                       : take_data(m, given[DATA], takes_file));
    m->options.context = m->context.data;
    m->options.context_len = m->context.len;
    return ok;
}

void message_end(message *m) {
    view_end(&m->context);
    view_end(&m->body);
}
