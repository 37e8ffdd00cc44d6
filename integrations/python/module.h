/* wattle._core: what the files of the C module share. The classes that users see are in wattle/,
 * and inherit their operations from the types here.
 *
 * A function that returns false or NULL has raised an exception. Every member of an object is
 * guarded by the GIL unless it says otherwise. */
#ifndef PYTHON_MODULE_H
#define PYTHON_MODULE_H

#define Py_LIMITED_API 0x030A0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <wattle.h>

/* Python's tables keep every function under one type. */
#define METHOD(function) ((PyCFunction)(void (*)(void))(function))
#define SLOT(id, function)                                                                         \
    { id, __extension__(void *)(function) }
#define WITH_KEYWORDS (METH_FASTCALL | METH_KEYWORDS)
/* Only the subclasses in wattle/ have instances, and only this module makes them. */
#define BASE_TYPE (Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION)

/* ---- errors.c ---- */

bool errors_begin(void);

/* Raises the class of that name in wattle._errors. The format is PyErr_Format()'s. */
PyObject *raise_error(const char *name, const char *format, ...);

/* "SUBJECT: CAUSE", in the class that fits the status. A NULL cause is the status's message. */
PyObject *raise_status(wattle_status status, const char *subject, const char *cause);

/* The same with the scheme's name for a subject. `options` may be NULL. */
PyObject *raise_for_scheme(wattle_status status, wattle_scheme scheme,
                           const wattle_options *options);

bool warn_of_state(const char *subject, wattle_status what);

/* ---- gil.c ---- */

PyThreadState *gil_release(void);
void gil_take(PyThreadState *thread);

/* ---- arguments.c ---- */

typedef struct call {
    PyObject *const *values;
    Py_ssize_t positional;
    PyObject *keywords;
} call;

typedef enum parameter {
    END,
    DATA,
    SIGNATURE,
    CIPHERTEXT,
    MU,
    CONTEXT,
    PREHASH,
    PREHASHED,
    DETERMINISTIC,
    ALLOW_BROKEN,
    PARAMETER_COUNT
} parameter;

typedef struct prototype {
    const char *name;
    Py_ssize_t required, positional;
    parameter parameters[PARAMETER_COUNT]; /* up to END */
} prototype;

/* `given` starts zeroed, and gets borrowed references. */
bool parse_call(PyObject *given[PARAMETER_COUNT], const prototype *function, call made);

/* Another object's memory, which stays in place until view_end(), without the GIL too. */
typedef struct view {
    const void *data;
    size_t len;
    PyObject *owner;
} view;

bool view_begin(view *bytes, PyObject *object, const char *role);

/* The same, but NULL and None give a zeroed view. */
bool view_optional(view *bytes, PyObject *object, const char *role);
void view_end(view *bytes);

/* A new bytes object, for the caller to fill. */
PyObject *new_bytes(uint8_t **start, size_t len);

/* Takes over `bytes`, and gives its first `len`. */
PyObject *shorten_bytes(PyObject *bytes, size_t len);

/* ---- key.c ---- */

typedef struct key_store key_store;

typedef struct key_object {
    PyObject ob_base;
    wattle_key *key;
    /* Kept beside `key`, which another thread may still be using. */
    wattle_key *prepared;
    /* A key file does not say whether its one-level key signs as LMS or as HSS. */
    wattle_key *other_form;
    key_store *store; /* of a stateful secret key */
    unsigned uses;
    size_t ciphertext_size, shared_secret_size; /* zero until they are needed */
} key_object;

extern PyType_Spec key_spec;
extern PyTypeObject *key_type;
extern PyMethodDef key_functions[];

/* An instance of `type`, a subclass of key_type. It takes over `key`, even if it fails. */
PyObject *key_wrap(PyObject *type, wattle_key *key);

/* The fastest form of the key, which this prepares once it has been used often enough. */
const wattle_key *key_for_work(key_object *self);

/* key_for_work(), or the key's other form if the signature has that one's length. */
const wattle_key *key_for_signature(key_object *self, size_t signature_len);

/* Ends each call of the library on a key: passes on its store's warnings, and raises a failure. */
bool key_check(key_object *self, wattle_status status, const wattle_options *options);

/* Frees an instance of any of this module's types. */
void object_free(PyObject *self);

/* ---- message.c ---- */

/* What is signed or verified, and how. */
typedef struct message {
    wattle_options options;
    view context;
    view body;
    PyObject *file; /* borrowed; in place of `body` */
} message;

/* Takes DATA or MU, and the options. Call message_end() even after a failure. */
bool message_begin(message *m, PyObject *const given[PARAMETER_COUNT], bool takes_file);
void message_end(message *m);

/* ---- stream.c ---- */

PyObject *sign_file(key_object *key, const message *m);
bool verify_file(key_object *key, const view *signature, const message *m);

/* ---- operations.c ---- */

extern PyType_Spec public_spec;
extern PyType_Spec private_spec;

/* From the pool, unless that is NULL. */
PyObject *sign_call(key_object *key, wattle_pool *pool, const prototype *function, call made);

/* ---- keyfile.c ---- */

extern PyMethodDef keyfile_functions[];

/* ---- store.c ---- */

extern PyMethodDef store_functions[];

bool store_check(key_store *store, wattle_status status);
void store_free(key_store *store);

/* ---- batch.c, pool.c ---- */

extern PyMethodDef batch_functions[];
extern PyType_Spec pool_spec;

#endif
