/* The contents of key files, encrypted or not. */
#include "module.h"

#include "encrypted/encrypted.h"

#include <string.h>
#include <wattle/encoding.h>

typedef struct reading {
    wattle_scheme wanted;
    wattle_key *key;
    wattle_keyfile_info info;
    bool is_encrypted;
    encrypted_job job;
} reading;

/* `der` has room for the whole file. */
static wattle_status unwrap_pem(uint8_t *der, size_t *der_len, const view *file) {
    wattle_pem_block block = {0};
    wattle_status status = WATTLE_OK;
    for (size_t at = 0; status != WATTLE_ERR_KEYFILE_NO_KEY; at += block.end) {
        status = wattle_pem_find(&block, (const char *)file->data + at, file->len - at);
        if (status == WATTLE_OK && strcmp(block.label, "ENCRYPTED PRIVATE KEY") == 0) {
            return wattle_base64_decode(der, file->len, der_len, block.base64, block.base64_len);
        }
    }
    return WATTLE_ERR_KEYFILE_MALFORMED;
}

static wattle_status read_encrypted(reading *r, const view *file, const view *password) {
    wattle_bytes der = {file->data, file->len};
    uint8_t *unwrapped = NULL;
    wattle_status status = WATTLE_OK;
    if (r->info.format == WATTLE_FORMAT_PEM) {
        unwrapped = malloc(file->len);
        der.data = unwrapped;
        status = unwrapped != NULL ? unwrap_pem(unwrapped, &der.len, file) : WATTLE_ERR_MEMORY;
    }
    r->info.detail = status == WATTLE_OK ? r->job.reason : NULL;
    if (status == WATTLE_OK && !encrypted_check(&r->job, der)) {
        status = WATTLE_ERR_KEYFILE_MALFORMED;
    }
    if (status == WATTLE_OK) {
        status = encrypted_decrypt_key(&r->job, der, (wattle_bytes){password->data, password->len})
                     ? wattle_keyfile_read_as(&r->key, &r->info, r->wanted, r->job.result,
                                              r->job.result_len)
                     : WATTLE_ERR_KEYFILE_ENCRYPTED;
    }
    encrypted_end(&r->job);
    free(unwrapped);
    return status;
}

static wattle_status read_any(reading *r, const view *file, const view *password) {
    const wattle_status status =
        wattle_keyfile_read_as(&r->key, &r->info, r->wanted, file->data, file->len);
    r->is_encrypted = status == WATTLE_ERR_KEYFILE_ENCRYPTED;
    if (r->is_encrypted && password->owner == NULL) {
        r->info.detail = "the key is encrypted, and no password was given";
        return status;
    }
    return r->is_encrypted ? read_encrypted(r, file, password) : status;
}

/* (key, whether it was encrypted), or None for the file of a stateful key. */
static PyObject *read_key(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *public_type = NULL;
    PyObject *private_type = NULL;
    PyObject *contents = NULL;
    PyObject *secret = NULL;
    const char *name = NULL;
    unsigned long long wanted = 0;
    view file = {0};
    view password = {0};
    if (!PyArg_ParseTuple(arguments, "OOsOOK", &public_type, &private_type, &name, &contents,
                          &secret, &wanted) ||
        !view_begin(&file, contents, "a key") || !view_optional(&password, secret, "password")) {
        view_end(&file);
        return NULL;
    }
    reading r = {.wanted = wanted};
    PyThreadState *thread = gil_release();
    const wattle_status status = read_any(&r, &file, &password);
    gil_take(thread);
    view_end(&password);
    view_end(&file);
    if (status == WATTLE_ERR_STATEFUL && r.info.format == 0) {
        return Py_NewRef(Py_None);
    }
    if (status == WATTLE_ERR_KEYFILE_OID) {
        return raise_error("UnsupportedAlgorithm", "%s: %s (OID %s)", name, r.info.detail,
                           r.info.oid);
    }
    if (status != WATTLE_OK) {
        return raise_status(status, name, r.info.detail);
    }
    PyObject *type = wattle_key_has(r.key, WATTLE_KEY_SECRET) ? private_type : public_type;
    return Py_BuildValue("NO", key_wrap(type, r.key), r.is_encrypted ? Py_True : Py_False);
}

static PyObject *write_plain(key_object *key, wattle_keyfile_form form,
                             wattle_keyfile_format format) {
    const size_t size = wattle_keyfile_write_size(key->key, form, format);
    uint8_t *start = NULL;
    size_t len = 0;
    PyObject *file = new_bytes(&start, size);
    if (file != NULL &&
        !key_check(key, wattle_keyfile_write(start, size, &len, key->key, form, format), NULL)) {
        Py_CLEAR(file);
    }
    return file;
}

static PyObject *write_encrypted(key_object *key, const view *password, bool as_pem) {
    PyObject *der = write_plain(key, WATTLE_FORM_SECRET, WATTLE_FORMAT_DER);
    if (der == NULL) {
        return NULL;
    }
    char *plain = PyBytes_AsString(der);
    const size_t len = (size_t)PyBytes_Size(der);
    encrypted_job job = {0};
    PyThreadState *thread = gil_release();
    const bool ok = encrypted_encrypt(&job, (wattle_bytes){plain, len},
                                      (wattle_bytes){password->data, password->len}, NULL, as_pem);
    gil_take(thread);
    wattle_wipe(plain, len);
    Py_DECREF(der);
    PyObject *file =
        ok ? PyBytes_FromStringAndSize((const char *)job.result, (Py_ssize_t)job.result_len)
           : raise_error("Error", "%s", job.reason);
    encrypted_end(&job);
    return file;
}

static PyObject *write_key(PyObject *Py_UNUSED(module), PyObject *arguments) {
    key_object *key = NULL;
    PyObject *secret = NULL;
    int is_private = 0;
    int as_pem = 0;
    view password;
    if (!PyArg_ParseTuple(arguments, "O!ppO", key_type, &key, &is_private, &as_pem, &secret) ||
        !view_optional(&password, secret, "password")) {
        return NULL;
    }
    PyObject *file = password.owner != NULL
                         ? write_encrypted(key, &password, as_pem)
                         : write_plain(key, is_private ? WATTLE_FORM_SECRET : WATTLE_FORM_PUBLIC,
                                       as_pem ? WATTLE_FORMAT_PEM : WATTLE_FORMAT_DER);
    view_end(&password);
    return file;
}

PyMethodDef keyfile_functions[] = {
    {"read_key", read_key, METH_VARARGS, NULL}, {"write_key", write_key, METH_VARARGS, NULL}, {0}};
