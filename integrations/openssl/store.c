/* The URI wattle:PATH, which names a stateful key's file, or any other key file that `wattle` has
 * written. */
#include "algorithms.h"
#include "encrypted/encrypted.h"
#include "hybrid/schemes.h"
#include "operations.h"
#include "report.h"

#include <errno.h>
#include <openssl/store.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <wattle/encoding.h>
#include <wattle/file_store.h>

#define PREFIX "wattle:"

typedef struct loader {
    const provider *owner;
    char *path;
    int expected; /* OSSL_STORE_INFO_..., or zero for anything */
    bool done;
} loader;

/* What the file store's callbacks work with. An opened key takes it over, as they go on reporting
 * while it signs; by then it has no more use for `ask`. */
typedef struct opening {
    const provider *owner;
    OSSL_PASSPHRASE_CALLBACK *ask;
    void *ask_argument;
    bool explained, unsealed;
    char path[];
} opening;

static bool explain(opening *self, const char *reason) {
    self->explained = true;
    return fail(self->owner, WATTLE_ERR_KEYFILE_ENCRYPTED, "%s: %s", self->path, reason);
}

static bool decrypt(encrypted_job *job, opening *self, wattle_bytes der, bool is_pkcs8) {
    char phrase[MAX_PASSPHRASE_SIZE];
    size_t len = 0;
    *job = (encrypted_job){.library = self->owner->library};
    const bool ok =
        (encrypted_check(job, der) || explain(self, job->reason)) &&
        ((self->ask != NULL && self->ask(phrase, sizeof phrase, &len, NULL, self->ask_argument)) ||
         explain(self, "no passphrase was given")) &&
        ((is_pkcs8 ? encrypted_decrypt_key : encrypted_decrypt)(job, der,
                                                                (wattle_bytes){phrase, len}) ||
         explain(self, job->reason));
    wattle_wipe(phrase, sizeof phrase);
    return ok;
}

static wattle_status unseal(void *state, uint8_t *output, size_t output_size, size_t *output_len,
                            const uint8_t *input, size_t input_len) {
    opening *self = state;
    encrypted_job job;
    wattle_status status = WATTLE_ERR_KEYFILE_ENCRYPTED;
    if (decrypt(&job, self, (wattle_bytes){input, input_len}, false)) {
        self->unsealed = true;
        status = job.result_len <= output_size ? WATTLE_OK : WATTLE_ERR_STATE_DAMAGED;
    }
    if (status == WATTLE_OK) {
        memcpy(output, job.result, job.result_len);
        *output_len = job.result_len;
    }
    encrypted_end(&job);
    return status;
}

/* OpenSSL has no way to pass on a warning, and the user must hear of an old copy of a key, or
 * of a gap in its log. */
static void report_event(void *state, const wattle_file_store_event *event) {
    const opening *self = state;
    if (!event->failed) {
        (void)fprintf(stderr, "wattle: warning: %s\n",
                      event->what == WATTLE_ERR_STORE_BEHIND
                          ? "this is a restored or copied key file; skipping the leaves "
                            "that the record shows as used or given away"
                          : wattle_status_message(event->what));
    } else if (event->what == WATTLE_ERR_RECORD_MISSING) {
        (void)fail(self->owner, event->what, "%s: see 'wattle key adopt --help'", self->path);
    } else {
        (void)fail(self->owner, event->what, "%s%s%s", event->path,
                   event->system_error != 0 ? ": " : "",
                   event->system_error != 0 ? strerror(event->system_error) : "");
    }
}

static bool check_opening(const opening *self, wattle_status status) {
    /* One wrong passphrase in 256 gets as far as the secret's checksum. */
    const bool garbled = self->unsealed &&
                         (status == WATTLE_ERR_STATE_DAMAGED || status == WATTLE_ERR_STATE_VERSION);
    return status == WATTLE_OK ||
           (!self->explained && fail(self->owner, status, "%s%s", self->path,
                                     garbled ? ": or else the passphrase is wrong" : ""));
}

/* A one-level LMS key signs in HSS's form, the only one that certificates and CMS know. */
static key *open_stateful(opening *self, bool public_only) {
    const wattle_file_store_options options = {
        .state = self, .unseal = unseal, .report = report_event};
    wattle_file_store_info info;
    if (!check_opening(self, wattle_file_store_describe(&info, self->path, &options))) {
        return NULL;
    }
    const algorithm *of = algorithm_for(self->owner, info.scheme, WATTLE_HASH_NONE);
    if (of == NULL) {
        return NULL;
    }
    const wattle_state_options form = {.scheme = of->scheme == WATTLE_HSS ? WATTLE_HSS : 0};
    wattle_key *plain = NULL;
    const wattle_status status = public_only
                                     ? wattle_key_import(&plain, of->scheme, WATTLE_KEY_PUBLIC,
                                                         info.public_key, info.public_key_len)
                                     : wattle_file_store_open(&plain, self->path, &options, &form);
    key *opened = check_opening(self, status) ? key_adopt(of, plain, WATTLE_FORM_PUBLIC) : NULL;
    if (opened != NULL && !public_only) {
        opened->store_state = self;
    }
    return opened;
}

static bool read_file(key_bytes *file, const opening *self) {
    /* One more than the library takes, so that it sees when there is too much. */
    enum { SIZE = WATTLE_MAX_KEYFILE_SIZE + 1 };
    file->data = allocate(self->owner, SIZE);
    if (file->data == NULL) {
        return false;
    }
    FILE *in = fopen(self->path, "rbe");
    if (in != NULL) {
        setbuf(in, NULL); /* a buffer would keep a copy of the secret */
        file->len = fread(file->data, 1, SIZE, in);
    }
    const bool ok = (in != NULL && !ferror(in)) ||
                    fail(self->owner, WATTLE_ERR_STORE_READ, "%s: %s", self->path, strerror(errno));
    if (in != NULL) {
        fclose(in);
    }
    return ok;
}

/* Replaces an encrypted file, DER or PEM, by what it holds. */
static bool decrypt_file(key_bytes *file, opening *self) {
    key_bytes der = {.data = allocate(self->owner, file->len)};
    wattle_pem_block block;
    const bool is_pem = der.data != NULL &&
                        wattle_pem_find(&block, (const char *)file->data, file->len) == WATTLE_OK &&
                        wattle_base64_decode(der.data, file->len, &der.len, block.base64,
                                             block.base64_len) == WATTLE_OK;
    const key_bytes *sealed = is_pem ? &der : file;
    encrypted_job job;
    const bool ok = decrypt(&job, self, (wattle_bytes){sealed->data, sealed->len}, true);
    key_bytes_free(&der);
    key_bytes_free(file);
    *file = (key_bytes){job.result, job.result_len};
    return ok;
}

static key *open_key(opening *self, bool public_only) {
    key_bytes file = {0};
    wattle_key *plain = NULL;
    wattle_keyfile_info info;
    bool ok = read_file(&file, self);
    hybrid_use_library(self->owner->library);
    wattle_status status = wattle_keyfile_read(&plain, &info, file.data, ok ? file.len : 0);
    if (status == WATTLE_ERR_KEYFILE_ENCRYPTED) {
        ok = decrypt_file(&file, self);
        status = wattle_keyfile_read(&plain, &info, file.data, file.len);
    }
    key_bytes_free(&file);
    if (status == WATTLE_ERR_STATEFUL && info.format == 0) {
        return open_stateful(self, public_only);
    }
    ok =
        ok && (status == WATTLE_OK || fail(self->owner, status, "%s: %s", self->path, info.detail));
    const algorithm *of =
        ok ? algorithm_for(self->owner, info.scheme, wattle_key_prehash(plain)) : NULL;
    if (of == NULL) {
        wattle_key_free(plain);
        return NULL;
    }
    return key_adopt(of, plain, info.form);
}

static int load(void *context, OSSL_CALLBACK *callback, void *argument,
                OSSL_PASSPHRASE_CALLBACK *ask, void *ask_argument) {
    loader *from = context;
    from->done = true;
    const size_t path_size = strlen(from->path) + 1;
    opening *self = allocate(from->owner, sizeof *self + path_size);
    if (self == NULL) {
        return 0;
    }
    self->owner = from->owner;
    self->ask = ask;
    self->ask_argument = ask_argument;
    memcpy(self->path, from->path, path_size);
    key *opened = open_key(self, from->expected == OSSL_STORE_INFO_PUBKEY);
    self->ask = NULL;
    if (opened == NULL || opened->store_state != self) {
        OPENSSL_free(self);
    }
    const int result = opened != NULL && key_announce(opened, callback, argument);
    key_free(opened);
    return result;
}

static int close_store(void *context) {
    loader *self = context;
    OPENSSL_free(self->path);
    OPENSSL_free(self);
    return 1;
}

/* The path is taken as it stands, with no percent escapes. */
static void *open_store(void *owner, const char *uri) {
    if (strncasecmp(uri, PREFIX, strlen(PREFIX)) != 0 || uri[strlen(PREFIX)] == '\0') {
        (void)fail(owner, WATTLE_ERR_ARGUMENT, "expected " PREFIX "PATH");
        return NULL;
    }
    loader *self = allocate(owner, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    *self = (loader){.owner = owner, .path = OPENSSL_strdup(uri + strlen(PREFIX))};
    if (self->path == NULL) {
        close_store(self);
        return NULL;
    }
    return self;
}

static int set_params(void *context, const OSSL_PARAM params[]) {
    loader *self = context;
    const OSSL_PARAM *expected = OSSL_PARAM_locate_const(params, OSSL_STORE_PARAM_EXPECT);
    return expected == NULL || OSSL_PARAM_get_int(expected, &self->expected);
}

static const OSSL_PARAM *settable_params(void *owner) {
    static const OSSL_PARAM known[] = {OSSL_PARAM_int(OSSL_STORE_PARAM_EXPECT, NULL),
                                       OSSL_PARAM_END};
    (void)owner;
    return known;
}

static int is_at_end(void *context) {
    const loader *self = context;
    return self->done || (self->expected != 0 && self->expected != OSSL_STORE_INFO_PKEY &&
                          self->expected != OSSL_STORE_INFO_PUBKEY);
}

const OSSL_DISPATCH store_calls[] = {CALL(OSSL_FUNC_STORE_OPEN, open_store),
                                     CALL(OSSL_FUNC_STORE_SET_CTX_PARAMS, set_params),
                                     CALL(OSSL_FUNC_STORE_SETTABLE_CTX_PARAMS, settable_params),
                                     CALL(OSSL_FUNC_STORE_LOAD, load),
                                     CALL(OSSL_FUNC_STORE_EOF, is_at_end),
                                     CALL(OSSL_FUNC_STORE_CLOSE, close_store),
                                     CALL(OSSL_FUNC_STORE_EXPORT_OBJECT, keymgmt_export_reference),
                                     NO_MORE_CALLS};
