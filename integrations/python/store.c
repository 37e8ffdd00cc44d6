/* Stateful keys, through the file store. The library calls back without the GIL, and from a pool's
 * own thread too, so the callbacks only leave notes for store_check(). */
#include "module.h"

#include "encrypted/encrypted.h"

#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <wattle/file_store.h>

enum { WARNING_COUNT = 64 };

struct key_store {
    wattle_file_store_options options;
    /* Bit i is the status WATTLE_ERR_STATEFUL + i. */
    _Atomic uint64_t warnings;
    /* These serve only the creating or opening, when no other thread has the key. */
    view password;
    PyThreadState *thread;
    bool unsealed;
    char path[];
};

/* The cause behind this thread's latest failure. */
static _Thread_local struct {
    wattle_status what;
    char text[PATH_MAX + ENCRYPTED_REASON_SIZE];
} failure;

static void note_warning(void *state, wattle_status what) {
    key_store *store = state;
    const unsigned bit = (unsigned)what - WATTLE_ERR_STATEFUL;
    atomic_fetch_or(&store->warnings, bit < WARNING_COUNT ? UINT64_C(1) << bit : 0);
}

static void note_event(void *state, const wattle_file_store_event *event) {
    if (!event->failed) {
        note_warning(state, event->what);
    } else if (event->system_error != 0) {
        failure.what = event->what;
        (void)snprintf(failure.text, sizeof failure.text, "%s (%s: %s)",
                       wattle_status_message(event->what), event->path,
                       strerror(event->system_error));
    }
}

static wattle_status fail(wattle_status what, const char *cause) {
    failure.what = what;
    (void)snprintf(failure.text, sizeof failure.text, "%s", cause);
    return what;
}

bool store_check(key_store *store, wattle_status status) {
    const uint64_t warnings = atomic_exchange(&store->warnings, 0);
    for (unsigned bit = 0; bit < WARNING_COUNT && (warnings >> bit) != 0; bit++) {
        if (((warnings >> bit) & 1) &&
            !warn_of_state(store->path, (wattle_status)(WATTLE_ERR_STATEFUL + bit))) {
            return false;
        }
    }
    if (status != WATTLE_OK && (status == failure.what || status > WATTLE_ERR_STATEFUL)) {
        raise_status(status, store->path, status == failure.what ? failure.text : NULL);
        failure.what = WATTLE_OK;
        return false;
    }
    return true;
}

void store_free(key_store *store) {
    PyMem_Free(store);
}

/* ---- Creating and opening ---- */

static wattle_status deliver(uint8_t *output, size_t output_size, size_t *output_len,
                             encrypted_job *job, bool ok) {
    wattle_status status = ok ? WATTLE_OK : fail(WATTLE_ERR_KEYFILE_ENCRYPTED, job->reason);
    if (ok && job->result_len > output_size) {
        status = WATTLE_ERR_STATE_DAMAGED;
    } else if (ok) {
        memcpy(output, job->result, job->result_len);
        *output_len = job->result_len;
    }
    encrypted_end(job);
    return status;
}

static wattle_status seal(void *state, uint8_t *output, size_t output_size, size_t *output_len,
                          const uint8_t *input, size_t input_len) {
    const view *password = &((key_store *)state)->password;
    encrypted_job job = {0};
    const bool ok = encrypted_encrypt(&job, (wattle_bytes){input, input_len},
                                      (wattle_bytes){password->data, password->len}, NULL, false);
    return deliver(output, output_size, output_len, &job, ok);
}

static wattle_status unseal(void *state, uint8_t *output, size_t output_size, size_t *output_len,
                            const uint8_t *input, size_t input_len) {
    key_store *store = state;
    if (store->password.owner == NULL) {
        return fail(WATTLE_ERR_KEYFILE_ENCRYPTED,
                    "the key is encrypted, and no password was given");
    }
    encrypted_job job = {0};
    store->unsealed = encrypted_decrypt(&job, (wattle_bytes){input, input_len},
                                        (wattle_bytes){store->password.data, store->password.len});
    return deliver(output, output_size, output_len, &job, store->unsealed);
}

/* Lets Ctrl-C stop the creation of a key, which can take hours. */
static int check_signals(void *state, uint64_t Py_UNUSED(done), uint64_t Py_UNUSED(total)) {
    key_store *store = state;
    if (store->thread == NULL) {
        return 0;
    }
    gil_take(store->thread);
    const bool stop = PyErr_Occurred() != NULL || PyErr_CheckSignals() != 0;
    store->thread = gil_release();
    return stop;
}

static wattle_status create_or_open(wattle_key **key, key_store *store, wattle_scheme scheme,
                                    bool is_new) {
    const wattle_state_options options = {.scheme = is_new ? 0 : scheme,
                                          .state = store,
                                          .progress = check_signals,
                                          .notice = note_warning};
    store->options =
        (wattle_file_store_options){.state = store,
                                    .seal = is_new && store->password.owner != NULL ? seal : NULL,
                                    .unseal = unseal,
                                    .report = note_event};
    store->thread = gil_release();
    const wattle_status status =
        is_new ? wattle_file_store_create(key, scheme, store->path, &store->options, &options)
               : wattle_file_store_open(key, store->path, &store->options, &options);
    gil_take(store->thread);
    store->thread = NULL;
    /* Only the secret's own checksum finds one wrong password in 256. */
    if (store->unsealed &&
        (status == WATTLE_ERR_STATE_DAMAGED || status == WATTLE_ERR_STATE_VERSION)) {
        return fail(WATTLE_ERR_KEYFILE_ENCRYPTED, "wrong passphrase, or the key is damaged");
    }
    return status;
}

static bool check(key_store *store, wattle_status status) {
    if (PyErr_Occurred() != NULL || !store_check(store, status)) {
        return false;
    }
    if (status != WATTLE_OK) {
        raise_status(status, store->path, NULL);
    }
    return status == WATTLE_OK;
}

/* (key, whether it was encrypted) */
static PyObject *open_store(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *type = NULL;
    PyObject *password = NULL;
    const char *path = NULL;
    unsigned long long scheme = 0;
    int is_new = 0;
    if (!PyArg_ParseTuple(arguments, "OyOKp", &type, &path, &password, &scheme, &is_new)) {
        return NULL;
    }
    key_object *self = (key_object *)key_wrap(type, NULL);
    if (self == NULL) {
        return NULL;
    }
    const size_t path_size = strlen(path) + 1;
    key_store *store = self->store = PyMem_Calloc(1, sizeof *store + path_size);
    if (store == NULL) {
        Py_DECREF((PyObject *)self);
        return PyErr_NoMemory();
    }
    memcpy(store->path, path, path_size);
    const bool ok = view_optional(&store->password, password, "password") &&
                    check(store, create_or_open(&self->key, store, scheme, is_new));
    view_end(&store->password);
    PyObject *result = ok ? Py_BuildValue("OO", self, store->unsealed ? Py_True : Py_False) : NULL;
    Py_DECREF((PyObject *)self);
    return result;
}

/* ---- Leaves. Counts are 32 bytes, big-endian. ---- */

static int to_stateful(PyObject *object, void *result) {
    if (!PyObject_TypeCheck(object, key_type) || ((key_object *)object)->store == NULL) {
        PyErr_SetString(PyExc_TypeError, "a stateful key is needed");
        return 0;
    }
    *(key_object **)result = (key_object *)object;
    return 1;
}

static int to_count(PyObject *object, void *result) {
    wattle_count *count = result;
    if (!PyBytes_Check(object) || (size_t)PyBytes_Size(object) != sizeof count->bytes) {
        PyErr_SetString(PyExc_TypeError, "a count is needed");
        return 0;
    }
    memcpy(count->bytes, PyBytes_AsString(object), sizeof count->bytes);
    return 1;
}

static PyObject *from_count(const wattle_count *count) {
    return PyObject_CallMethod((PyObject *)&PyLong_Type, "from_bytes", "y#s", count->bytes,
                               (Py_ssize_t)sizeof count->bytes, "big");
}

static PyObject *none_or_failure(key_object *key, wattle_status status) {
    return check(key->store, status) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *remaining(PyObject *Py_UNUSED(module), PyObject *arguments) {
    key_object *key = NULL;
    wattle_count count;
    if (!PyArg_ParseTuple(arguments, "O&", to_stateful, &key)) {
        return NULL;
    }
    PyThreadState *thread = gil_release();
    const wattle_status status = wattle_key_remaining(&count, key->key);
    gil_take(thread);
    return check(key->store, status) ? from_count(&count) : NULL;
}

static PyObject *reserve(PyObject *Py_UNUSED(module), PyObject *arguments) {
    key_object *key = NULL;
    wattle_count count;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_stateful, &key, to_count, &count)) {
        return NULL;
    }
    PyThreadState *thread = gil_release();
    const wattle_status status = wattle_key_reserve(key->key, wattle_count_clamp(&count));
    gil_take(thread);
    return none_or_failure(key, status);
}

static PyObject *split(PyObject *Py_UNUSED(module), PyObject *arguments) {
    key_object *key = NULL;
    const char *share = NULL;
    wattle_count count;
    if (!PyArg_ParseTuple(arguments, "O&yO&", to_stateful, &key, &share, to_count, &count)) {
        return NULL;
    }
    PyThreadState *thread = gil_release();
    const wattle_status status =
        wattle_file_store_split(share, key->store->path, &count, &key->store->options);
    gil_take(thread);
    return none_or_failure(key, status);
}

/* The signature of another key or share would say nothing about this file, and yet reassure. */
static wattle_status move_past(const key_object *key, const view *signature) {
    wattle_count leaf;
    wattle_file_store_info share;
    wattle_status status = wattle_file_store_describe(&share, key->store->path, NULL);
    if (status != WATTLE_OK) {
        return status;
    }
    status = wattle_key_find_leaf(&leaf, key->key, signature->data, signature->len);
    if (status == WATTLE_ERR_SIGNATURE) {
        return fail(status, "that is no signature of this key; nothing was adopted");
    }
    if (status == WATTLE_OK && (wattle_count_compare(&leaf, &share.first) < 0 ||
                                wattle_count_compare(&leaf, &share.end) >= 0)) {
        return fail(WATTLE_ERR_SIGNATURE, "another share made that signature; nothing was adopted");
    }
    return status == WATTLE_OK ? wattle_key_move_past(key->key, &leaf) : status;
}

static PyObject *adopt(PyObject *Py_UNUSED(module), PyObject *arguments) {
    key_object *key = NULL;
    PyObject *after = NULL;
    view signature;
    if (!PyArg_ParseTuple(arguments, "O&O", to_stateful, &key, &after) ||
        !view_optional(&signature, after, "after")) {
        return NULL;
    }
    PyThreadState *thread = gil_release();
    /* In this order, so that the old count cannot sign in between. */
    wattle_status status = signature.owner != NULL ? move_past(key, &signature) : WATTLE_OK;
    if (status == WATTLE_OK) {
        status = wattle_file_store_adopt(key->store->path, &key->store->options);
    }
    gil_take(thread);
    view_end(&signature);
    return none_or_failure(key, status);
}

PyMethodDef store_functions[] = {
    {"open_store", open_store, METH_VARARGS, NULL}, {"remaining", remaining, METH_VARARGS, NULL},
    {"reserve", reserve, METH_VARARGS, NULL},       {"split", split, METH_VARARGS, NULL},
    {"adopt", adopt, METH_VARARGS, NULL},           {0}};
