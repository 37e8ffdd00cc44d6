/* Pools. Starting, stopping and freeing hold the GIL, since they must not overlap. */
#include "module.h"

typedef struct pool_object {
    PyObject ob_base;
    wattle_pool *pool;
    key_object *key;
    /* Calls that have released the GIL. If the pool is closed meanwhile, the last one frees it. */
    size_t users;
    bool closed;
} pool_object;

static bool is_open(const pool_object *self) {
    if (self->closed) {
        raise_error("InvalidArgument", "the pool is closed");
    }
    return !self->closed;
}

static void free_if_unused(pool_object *self) {
    if (self->closed && self->users == 0) {
        wattle_pool_free(self->pool);
        self->pool = NULL;
    }
}

static bool enter(pool_object *self) {
    self->users += !self->closed;
    return is_open(self);
}

static void leave(pool_object *self) {
    self->users--;
    free_if_unused(self);
}

static void pool_free(PyObject *object) {
    pool_object *self = (pool_object *)object;
    wattle_pool_free(self->pool);
    Py_XDECREF((PyObject *)self->key);
    object_free(object);
}

static PyObject *pool_new(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    key_object *key = NULL;
    Py_ssize_t capacity = 0;
    int fallback = 0;
    if (!PyArg_ParseTuple(arguments, "O!np:Pool", key_type, &key, &capacity, &fallback)) {
        return NULL;
    }
    pool_object *self = (pool_object *)PyType_GenericAlloc(type, 0);
    if (self == NULL) {
        return NULL;
    }
    self->key = (key_object *)Py_NewRef((PyObject *)key);
    const wattle_key *signer = key->prepared != NULL ? key->prepared : key->key;
    const wattle_pool_options options = {.flags = fallback ? 0 : WATTLE_POOL_NO_FALLBACK,
                                         .capacity = (size_t)capacity};
    PyThreadState *thread = gil_release();
    const wattle_status status = wattle_pool_create(&self->pool, signer, &options);
    gil_take(thread);
    if (!key_check(key, status, NULL)) {
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static PyObject *pool_sign(pool_object *self, PyObject *const *values, Py_ssize_t positional,
                           PyObject *keywords) {
    static const prototype function = {
        "sign", 1, 2, {DATA, CONTEXT, PREHASH, PREHASHED, ALLOW_BROKEN}};
    if (!enter(self)) {
        return NULL;
    }
    PyObject *signature =
        sign_call(self->key, self->pool, &function, (call){values, positional, keywords});
    leave(self);
    return signature;
}

static PyObject *pool_fill(pool_object *self, PyObject *number) {
    const size_t most = PyLong_AsSize_t(number);
    if (PyErr_Occurred() != NULL || !enter(self)) {
        return NULL;
    }
    PyThreadState *thread = gil_release();
    const wattle_status status = wattle_pool_fill(self->pool, most);
    gil_take(thread);
    leave(self);
    return key_check(self->key, status, NULL) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *pool_start(pool_object *self, PyObject *Py_UNUSED(nothing)) {
    const bool ok = is_open(self) && key_check(self->key, wattle_pool_start(self->pool, 0), NULL);
    return ok ? Py_NewRef(Py_None) : NULL;
}

static PyObject *pool_stop(pool_object *self, PyObject *Py_UNUSED(nothing)) {
    wattle_pool_stop(self->pool);
    return Py_NewRef(Py_None);
}

static PyObject *pool_close(pool_object *self, PyObject *Py_UNUSED(nothing)) {
    self->closed = true;
    free_if_unused(self);
    return key_check(self->key, WATTLE_OK, NULL) ? Py_NewRef(Py_None) : NULL;
}

/* The members of wattle.PoolInfo, in their order. */
static PyObject *pool_describe(pool_object *self, PyObject *Py_UNUSED(nothing)) {
    wattle_pool_info info;
    wattle_pool_describe(&info, self->pool);
    return Py_BuildValue("(nnKKz)", (Py_ssize_t)info.level, (Py_ssize_t)info.capacity,
                         (unsigned long long)info.signatures, (unsigned long long)info.misses,
                         info.fill_status != WATTLE_OK ? wattle_status_message(info.fill_status)
                                                       : NULL);
}

static PyMethodDef methods[] = {
    {"sign", METHOD(pool_sign), WITH_KEYWORDS,
     "sign($self, /, data, context=None, *, prehash=None, prehashed=False,\n"
     "     allow_broken=False)\n--\n\n"
     "Return a signature of the buffer `data`, as PrivateKey.sign() does."},
    {"start", METHOD(pool_start), METH_NOARGS,
     "start($self, /)\n--\n\nKeep the pool filled from a thread that never takes the GIL."},
    {"stop", METHOD(pool_stop), METH_NOARGS,
     "stop($self, /)\n--\n\nWait for the filling thread to end, if there is one."},
    {"close", METHOD(pool_close), METH_NOARGS,
     "close($self, /)\n--\n\nStop and wipe the pool. A stateful key loses the leaves in it."},
    {"_fill", METHOD(pool_fill), METH_O, NULL},
    {"_describe", METHOD(pool_describe), METH_NOARGS, NULL},
    {0}};

static PyType_Slot slots[] = {
    SLOT(Py_tp_new, pool_new), SLOT(Py_tp_dealloc, pool_free), {Py_tp_methods, methods}, {0}};

PyType_Spec pool_spec = {"wattle._core.Pool", sizeof(pool_object), 0,
                         Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
