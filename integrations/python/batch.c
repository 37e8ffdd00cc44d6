/* Verifying many signatures in one call. */
#include "module.h"

/* What an item of the batch points into. */
typedef struct held {
    view signature;
    message m;
} held;

/* `entry` is (key, signature, data) or (key, signature, data, context). */
static bool take_item(wattle_batch_item *item, held *parts, PyObject *entry) {
    PyObject *given[PARAMETER_COUNT] = {0};
    key_object *key = NULL;
    if (!PyTuple_Check(entry)) {
        PyErr_Format(PyExc_TypeError, "an item must be a tuple, not %R", Py_TYPE(entry));
        return false;
    }
    if (!PyArg_ParseTuple(entry, "O!OO|O:an item of verify_batch", key_type, &key,
                          &given[SIGNATURE], &given[DATA], &given[CONTEXT]) ||
        !view_begin(&parts->signature, given[SIGNATURE], "signature") ||
        !message_begin(&parts->m, given, false)) {
        return false;
    }
    *item = (wattle_batch_item){.key = key_for_signature(key, parts->signature.len),
                                .signature = parts->signature.data,
                                .signature_len = parts->signature.len,
                                .message = parts->m.body.data,
                                .message_len = parts->m.body.len,
                                .options = &parts->m.options};
    return true;
}

/* An item on which no verdict was reached raises. */
static PyObject *list_invalid(const wattle_status *verdicts, const wattle_batch_item *items,
                              size_t count) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list != NULL && i < count; i++) {
        if (verdicts[i] == WATTLE_OK) {
            continue;
        }
        PyObject *index =
            verdicts[i] == WATTLE_ERR_SIGNATURE
                ? PyLong_FromSize_t(i)
                : raise_for_scheme(verdicts[i], wattle_key_scheme(items[i].key), items[i].options);
        if (index == NULL || PyList_Append(list, index) != 0) {
            Py_CLEAR(list);
        }
        Py_XDECREF(index);
    }
    return list;
}

/* Tuples cannot change, so they keep the keys alive while the GIL is released. */
static PyObject *find_invalid(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *entries = NULL;
    if (!PyArg_ParseTuple(arguments, "O!", &PyTuple_Type, &entries)) {
        return NULL;
    }
    const size_t count = (size_t)PyTuple_Size(entries);
    held *parts = PyMem_Calloc(count, sizeof *parts);
    wattle_batch_item *items = PyMem_Calloc(count, sizeof *items);
    wattle_status *verdicts = PyMem_Calloc(count, sizeof *verdicts);
    bool ok = parts != NULL && items != NULL && verdicts != NULL;
    PyObject *invalid = ok ? NULL : PyErr_NoMemory();
    size_t taken = 0;
    for (; ok && taken < count; taken++) {
        ok = take_item(&items[taken], &parts[taken], PyTuple_GetItem(entries, (Py_ssize_t)taken));
    }
    if (ok) {
        PyThreadState *thread = gil_release();
        const wattle_status status = wattle_verify_batch(verdicts, items, count);
        gil_take(thread);
        invalid = list_invalid(verdicts, items, count);
        /* A failure of the whole call leaves verdicts that look like success. */
        if (invalid != NULL && status != WATTLE_OK && PyList_Size(invalid) == 0) {
            Py_DECREF(invalid);
            invalid = raise_status(status, "verify_batch", NULL);
        }
    }
    for (size_t i = 0; i < taken; i++) {
        view_end(&parts[i].signature);
        message_end(&parts[i].m);
    }
    PyMem_Free(verdicts);
    PyMem_Free(items);
    PyMem_Free(parts);
    return invalid;
}

PyMethodDef batch_functions[] = {{"find_invalid", find_invalid, METH_VARARGS, NULL}, {0}};
