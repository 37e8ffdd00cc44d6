/* What public and private keys have in common: making, preparing, exporting and freeing. */
#include "module.h"

/* Preparing costs about one use, and tens of kilobytes: too much for keys that are seldom used. */
enum { USES_BEFORE_PREPARING = 8 };

PyTypeObject *key_type;

PyObject *key_wrap(PyObject *type, wattle_key *key) {
    const bool is_key = PyType_Check(type) && PyType_IsSubtype((PyTypeObject *)type, key_type);
    PyObject *self = is_key ? PyType_GenericAlloc((PyTypeObject *)type, 0)
                            : PyErr_Format(PyExc_TypeError, "%R is no class of keys", type);
    if (self == NULL) {
        wattle_key_free(key);
        return NULL;
    }
    ((key_object *)self)->key = key;
    return self;
}

void object_free(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    (__extension__(freefunc) PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF((PyObject *)type);
}

static void key_free(PyObject *object) {
    key_object *self = (key_object *)object;
    wattle_key_free(self->other_form);
    wattle_key_free(self->prepared);
    wattle_key_free(self->key);
    store_free(self->store);
    object_free(object);
}

bool key_check(key_object *self, wattle_status status, const wattle_options *options) {
    if (self->store != NULL && !store_check(self->store, status)) {
        return false;
    }
    if (status != WATTLE_OK) {
        raise_for_scheme(status, wattle_key_scheme(self->key), options);
    }
    return status == WATTLE_OK;
}

static wattle_status prepare(key_object *self) {
    if (self->prepared != NULL || self->store != NULL) {
        return WATTLE_OK;
    }
    wattle_key *prepared = NULL;
    PyThreadState *thread = gil_release();
    const wattle_status status = wattle_key_prepare(&prepared, self->key);
    gil_take(thread);
    if (self->prepared == NULL) {
        self->prepared = prepared;
    } else {
        wattle_key_free(prepared); /* another thread was sooner */
    }
    return status;
}

const wattle_key *key_for_work(key_object *self) {
    /* If preparing fails, the key gives the same results as it is. */
    if (self->prepared == NULL && ++self->uses == USES_BEFORE_PREPARING) {
        (void)prepare(self);
    }
    return self->prepared != NULL ? self->prepared : self->key;
}

const wattle_key *key_for_signature(key_object *self, size_t signature_len) {
    const bool is_other =
        self->other_form != NULL && signature_len == wattle_signature_size(self->other_form);
    return is_other ? self->other_form : key_for_work(self);
}

static PyObject *key_prepare(key_object *self, PyObject *Py_UNUSED(nothing)) {
    return key_check(self, prepare(self), NULL) ? Py_NewRef((PyObject *)self) : NULL;
}

static PyObject *key_export(key_object *self, PyObject *arguments) {
    int part = 0;
    Py_ssize_t size = 0;
    uint8_t *start = NULL;
    size_t len = 0;
    if (!PyArg_ParseTuple(arguments, "in", &part, &size)) {
        return NULL;
    }
    PyObject *bytes = new_bytes(&start, (size_t)size);
    if (bytes == NULL ||
        !key_check(self,
                   wattle_key_export(start, (size_t)size, &len, self->key, (wattle_key_part)part),
                   NULL)) {
        Py_XDECREF(bytes);
        return NULL;
    }
    return shorten_bytes(bytes, len);
}

static PyObject *key_public_half(key_object *self, PyObject *type) {
    wattle_key *copy = NULL;
    const wattle_status status = wattle_key_copy(&copy, self->key, WATTLE_KEY_PUBLIC);
    return status == WATTLE_OK ? key_wrap(type, copy)
                               : raise_for_scheme(status, wattle_key_scheme(self->key), NULL);
}

static PyObject *key_take_bare_lms(key_object *self, PyObject *arguments) {
    const char *raw = NULL;
    Py_ssize_t len = 0;
    if (!PyArg_ParseTuple(arguments, "y#", &raw, &len)) {
        return NULL;
    }
    const bool ok = self->other_form != NULL ||
                    key_check(self,
                              wattle_key_import(&self->other_form, WATTLE_LMS, WATTLE_KEY_PUBLIC,
                                                (const uint8_t *)raw, (size_t)len),
                              NULL);
    return ok ? Py_NewRef(Py_None) : NULL;
}

static PyObject *key_number(PyObject *self, void *Py_UNUSED(closure)) {
    return PyLong_FromUnsignedLongLong(wattle_key_scheme(((key_object *)self)->key));
}

static PyObject *key_prepared(PyObject *self, void *Py_UNUSED(closure)) {
    return PyBool_FromLong(((key_object *)self)->prepared != NULL);
}

static PyObject *key_takes_both_forms(PyObject *self, void *Py_UNUSED(closure)) {
    return PyBool_FromLong(((key_object *)self)->other_form != NULL);
}

static PyMethodDef methods[] = {
    {"prepare", METHOD(key_prepare), METH_NOARGS,
     "prepare($self, /)\n--\n\n"
     "Trade memory for speed now, and return this key. A key does so by itself at its eighth\n"
     "use. For a stateful key, see reserve()."},
    {"_export", METHOD(key_export), METH_VARARGS, NULL},
    {"_public_half", METHOD(key_public_half), METH_O, NULL},
    {"_take_bare_lms", METHOD(key_take_bare_lms), METH_VARARGS, NULL},
    {0}};

static PyGetSetDef properties[] = {
    {"prepared", key_prepared, NULL, "Whether the key has been prepared.", NULL},
    {"_takes_both_forms", key_takes_both_forms, NULL, NULL, NULL},
    {"_number", key_number, NULL, NULL, NULL},
    {0}};

static PyType_Slot slots[] = {
    SLOT(Py_tp_dealloc, key_free), {Py_tp_methods, methods}, {Py_tp_getset, properties}, {0}};

PyType_Spec key_spec = {"wattle._core.Key", sizeof(key_object), 0, BASE_TYPE, slots};

/* (class, scheme, allow_broken), without a tuple: some keys take only microseconds. */
static PyObject *generate(PyObject *Py_UNUSED(module), PyObject *const *values, Py_ssize_t count) {
    if (count != 3) {
        return PyErr_Format(PyExc_TypeError, "generate() takes 3 arguments");
    }
    PyObject *type = values[0];
    const wattle_scheme scheme = PyLong_AsUnsignedLongLong(values[1]);
    const int allow_broken = PyErr_Occurred() == NULL ? PyObject_IsTrue(values[2]) : -1;
    if (allow_broken < 0) {
        return NULL;
    }
    wattle_key *key = NULL;
    const wattle_options options = {.flags = allow_broken ? WATTLE_ALLOW_BROKEN : 0};
    PyThreadState *thread = gil_release();
    const wattle_status status = wattle_key_generate(&key, scheme, &options);
    gil_take(thread);
    return status == WATTLE_OK ? key_wrap(type, key) : raise_for_scheme(status, scheme, NULL);
}

static PyObject *import_key(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *type = NULL;
    PyObject *data = NULL;
    unsigned long long scheme = 0;
    int part = 0;
    view raw;
    if (!PyArg_ParseTuple(arguments, "OKiO", &type, &scheme, &part, &data) ||
        !view_begin(&raw, data, "data")) {
        return NULL;
    }
    wattle_key *key = NULL;
    PyThreadState *thread = gil_release();
    const wattle_status status =
        wattle_key_import(&key, scheme, (wattle_key_part)part, raw.data, raw.len);
    gil_take(thread);
    view_end(&raw);
    return status == WATTLE_OK ? key_wrap(type, key) : raise_for_scheme(status, scheme, NULL);
}

PyMethodDef key_functions[] = {{"generate", METHOD(generate), METH_FASTCALL, NULL},
                               {"import_key", import_key, METH_VARARGS, NULL},
                               {0}};
