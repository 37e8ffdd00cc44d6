/* The module itself, and the registry of schemes. */
#include "module.h"

#include "hybrid/schemes.h"

#include <openssl/crypto.h>

static PyObject *list_schemes(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list != NULL && wattle_scheme_at(i) != 0; i++) {
        PyObject *number = PyLong_FromUnsignedLongLong(wattle_scheme_at(i));
        if (number == NULL || PyList_Append(list, number) != 0) {
            Py_CLEAR(list);
        }
        Py_XDECREF(number);
    }
    return list;
}

static PyObject *find_scheme(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name = NULL;
    wattle_scheme scheme = 0;
    if (!PyArg_ParseTuple(arguments, "s:scheme", &name)) {
        return NULL;
    }
    const wattle_status status = wattle_scheme_find(&scheme, name);
    return status == WATTLE_OK
               ? PyLong_FromUnsignedLongLong(scheme)
               : raise_status(status, name, "there is no such scheme; wattle.schemes() lists them");
}

static PyObject *has(const wattle_scheme_info *info, uint32_t ability) {
    return (info->abilities & ability) != 0 ? Py_True : Py_False;
}

/* The members of wattle.Scheme, in their order. */
static PyObject *describe_scheme(PyObject *Py_UNUSED(module), PyObject *arguments) {
    unsigned long long scheme = 0;
    wattle_scheme_info s;
    if (!PyArg_ParseTuple(arguments, "K", &scheme)) {
        return NULL;
    }
    const wattle_status status = wattle_scheme_describe(&s, scheme);
    if (status != WATTLE_OK) {
        return raise_for_scheme(status, scheme, NULL);
    }
    return Py_BuildValue(
        "(ssssIOOOOOOOOnnnnnny#)", s.name, s.family, s.specification,
        wattle_standing_name(s.standing), (unsigned)s.level, has(&s, WATTLE_CAN_SIGN),
        has(&s, WATTLE_CAN_ENCAP), has(&s, WATTLE_IS_STATEFUL), has(&s, WATTLE_CAN_CONTEXT),
        has(&s, WATTLE_CAN_PREHASH), has(&s, WATTLE_CAN_MU), has(&s, WATTLE_CAN_DETERMINISTIC),
        has(&s, WATTLE_CAN_POOL), (Py_ssize_t)s.seed_size, (Py_ssize_t)s.public_key_size,
        (Py_ssize_t)s.secret_key_size, (Py_ssize_t)s.signature_size, (Py_ssize_t)s.ciphertext_size,
        (Py_ssize_t)s.shared_secret_size, s.oid, (Py_ssize_t)s.oid_len);
}

static PyMethodDef scheme_functions[] = {{"list_schemes", list_schemes, METH_NOARGS, NULL},
                                         {"find_scheme", find_scheme, METH_VARARGS, NULL},
                                         {"describe_scheme", describe_scheme, METH_VARARGS, NULL},
                                         {0}};

/* The result is borrowed from the module. */
static PyTypeObject *add_type(PyObject *module, PyType_Spec *spec, PyTypeObject *base) {
    PyTypeObject *type = (PyTypeObject *)PyType_FromSpecWithBases(spec, (PyObject *)base);
    const bool added = type != NULL && PyModule_AddType(module, type) == 0;
    Py_XDECREF((PyObject *)type);
    return added ? type : NULL;
}

static bool add_constants(PyObject *module) {
    return PyModule_AddStringConstant(module, "VERSION", wattle_version()) == 0 &&
           PyModule_AddIntConstant(module, "MAX_KEYFILE_SIZE", WATTLE_MAX_KEYFILE_SIZE) == 0;
}

static bool fill(PyObject *module) {
    PyMethodDef *const tables[] = {key_functions, keyfile_functions, store_functions,
                                   batch_functions};
    for (size_t i = 0; i < sizeof tables / sizeof(PyMethodDef *); i++) {
        if (PyModule_AddFunctions(module, tables[i]) != 0) {
            return false;
        }
    }
    key_type = add_type(module, &key_spec, NULL);
    Py_XINCREF((PyObject *)key_type);
    return key_type != NULL && add_type(module, &public_spec, key_type) != NULL &&
           add_type(module, &private_spec, key_type) != NULL &&
           add_type(module, &pool_spec, NULL) != NULL && add_constants(module);
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {.m_base = PyModuleDef_HEAD_INIT,
                                     .m_name = "wattle._core",
                                     .m_size = -1,
                                     .m_methods = scheme_functions};
    /* The system's configuration is for the system's libcrypto, and may name its modules. */
    if (HAS_OWN_LIBCRYPTO) {
        (void)OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT, NULL);
    }
    hybrid_register();
    PyObject *module = errors_begin() ? PyModule_Create(&definition) : NULL;
    if (module != NULL && !fill(module)) {
        Py_CLEAR(module);
    }
    return module;
}
