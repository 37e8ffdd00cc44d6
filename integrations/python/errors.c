/* From the library's statuses to the exceptions of wattle/_errors.py. */
#include "module.h"

#include <stdarg.h>

static PyObject *errors;

bool errors_begin(void) {
    errors = PyImport_ImportModule("wattle._errors");
    return errors != NULL;
}

PyObject *raise_error(const char *name, const char *format, ...) {
    PyObject *type = PyObject_GetAttrString(errors, name);
    if (type != NULL) {
        va_list arguments;
        va_start(arguments, format);
        PyErr_FormatV(type, format, arguments);
        va_end(arguments);
        Py_DECREF(type);
    }
    return NULL;
}

static const char *class_of(wattle_status status) {
    switch (status) {
    case WATTLE_ERR_SIGNATURE:
        return "InvalidSignature";
    case WATTLE_ERR_SCHEME:
    case WATTLE_ERR_SCHEME_GENERIC:
    case WATTLE_ERR_OPERATION:
    case WATTLE_ERR_OPTION:
    case WATTLE_ERR_HASH:
    case WATTLE_ERR_BROKEN:
    case WATTLE_ERR_WEAK_HASH:
    case WATTLE_ERR_KEYFILE_OID:
    case WATTLE_ERR_STATEFUL:
        return "UnsupportedAlgorithm";
    case WATTLE_ERR_ARGUMENT:
    case WATTLE_ERR_CONTEXT_LENGTH:
    case WATTLE_ERR_MESSAGE_LENGTH:
    case WATTLE_ERR_MESSAGE_CHANGED:
    case WATTLE_ERR_CIPHERTEXT_LENGTH:
    case WATTLE_ERR_POOL_CAPACITY:
        return "InvalidArgument";
    case WATTLE_ERR_KEYFILE_ENCRYPTED:
        return "InvalidPassword";
    case WATTLE_ERR_EXHAUSTED:
        return "KeyExhausted";
    case WATTLE_ERR_RECORD_MISSING:
        return "KeyNotAdopted";
    case WATTLE_ERR_POOL_EMPTY:
        return "PoolEmpty";
    default:
        break;
    }
    /* The other statuses are numbered by subject. */
    if (status >= WATTLE_ERR_KEY_LENGTH && status < WATTLE_ERR_STATEFUL) {
        return "InvalidKey";
    }
    return status > WATTLE_ERR_STATEFUL && status != WATTLE_ERR_THREAD ? "StateError" : "Error";
}

static const char *advice_on(wattle_status status) {
    switch (status) {
    case WATTLE_ERR_BROKEN:
    case WATTLE_ERR_WEAK_HASH:
        return " (allow_broken=True)";
    case WATTLE_ERR_KEYFILE_AMBIGUOUS:
        return "; name it with scheme=";
    case WATTLE_ERR_RECORD_MISSING:
        return "; read help(wattle.StatefulKey.adopt)";
    case WATTLE_ERR_STATEFUL:
        return "; give generate() a path, and split() the key to share it";
    case WATTLE_ERR_STORE_BOUND:
        return "; use 'wattle sign'";
    default:
        return "";
    }
}

PyObject *raise_status(wattle_status status, const char *subject, const char *cause) {
    if (status == WATTLE_ERR_MEMORY) {
        return PyErr_NoMemory();
    }
    return raise_error(class_of(status), "%s: %s%s", subject,
                       cause != NULL ? cause : wattle_status_message(status), advice_on(status));
}

/* The library has one status for every option that it refuses. */
static const char *refused_option(const wattle_options *options, uint32_t abilities) {
    if (options->context_len > 0 && !(abilities & WATTLE_CAN_CONTEXT)) {
        return "the scheme takes no context";
    }
    if (options->prehash != WATTLE_HASH_NONE && !(abilities & WATTLE_CAN_PREHASH)) {
        return "the scheme has no pre-hash form";
    }
    if ((options->flags & WATTLE_MESSAGE_IS_MU) && !(abilities & WATTLE_CAN_MU)) {
        return "the scheme has no mu";
    }
    if ((options->flags & WATTLE_DETERMINISTIC) && !(abilities & WATTLE_CAN_DETERMINISTIC)) {
        return "the scheme has no deterministic signing";
    }
    if ((options->flags & WATTLE_MESSAGE_IS_DIGEST) && options->prehash == WATTLE_HASH_NONE) {
        return "prehashed needs the name of the hash in prehash";
    }
    return NULL;
}

PyObject *raise_for_scheme(wattle_status status, wattle_scheme scheme,
                           const wattle_options *options) {
    wattle_scheme_info info;
    if (wattle_scheme_describe(&info, scheme) != WATTLE_OK) {
        return raise_status(status, "wattle", NULL);
    }
    const bool is_option = status == WATTLE_ERR_OPTION && options != NULL;
    return raise_status(status, info.name,
                        is_option ? refused_option(options, info.abilities) : NULL);
}

bool warn_of_state(const char *subject, wattle_status what) {
    PyObject *type = PyObject_GetAttrString(errors, "StateWarning");
    const bool ok = type != NULL &&
                    PyErr_WarnFormat(type, 1, "%s: %s", subject, wattle_status_message(what)) == 0;
    Py_XDECREF(type);
    return ok;
}
