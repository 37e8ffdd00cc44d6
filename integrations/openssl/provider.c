/* The module's entry point. */
#include "algorithms.h"
#include "offers.h"
#include "operations.h"
#include "report.h"

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/opensslv.h>

static void teardown(void *context) {
    provider *self = context;
    OPENSSL_free(self->offers);
    algorithms_end(self);
    report_end(self);
    OSSL_LIB_CTX_free(self->library);
    OPENSSL_free(self);
}

static const OSSL_PARAM *gettable_params(void *context) {
    static const OSSL_PARAM known[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
                                       OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
                                       OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
                                       OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
                                       OSSL_PARAM_END};
    (void)context;
    return known;
}

static bool give_text(OSSL_PARAM params[], const char *name, const char *text) {
    OSSL_PARAM *asked = OSSL_PARAM_locate(params, name);
    return asked == NULL || OSSL_PARAM_set_utf8_ptr(asked, text);
}

static int get_params(void *context, OSSL_PARAM params[]) {
    (void)context;
    OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);
    return give_text(params, OSSL_PROV_PARAM_NAME, "Wattle") &&
           give_text(params, OSSL_PROV_PARAM_VERSION, WATTLE_VERSION) &&
           give_text(params, OSSL_PROV_PARAM_BUILDINFO, "for OpenSSL " OPENSSL_VERSION_STR) &&
           (status == NULL || OSSL_PARAM_set_int(status, 1));
}

static const OSSL_ALGORITHM *query_operation(void *context, int operation, int *no_cache) {
    *no_cache = 0;
    return offers_for(((provider *)context)->offers, operation);
}

static const OSSL_ITEM *get_reason_strings(void *context) {
    return ((provider *)context)->reasons;
}

static bool find_core_calls(provider *self, const OSSL_DISPATCH *core) {
    for (; core->function_id != 0; core++) {
        switch (core->function_id) {
        case OSSL_FUNC_CORE_GET_PARAMS:
            self->get_params = OSSL_FUNC_core_get_params(core);
            break;
        case OSSL_FUNC_CORE_NEW_ERROR:
            self->new_error = OSSL_FUNC_core_new_error(core);
            break;
        case OSSL_FUNC_CORE_SET_ERROR_DEBUG:
            self->set_error_debug = OSSL_FUNC_core_set_error_debug(core);
            break;
        case OSSL_FUNC_CORE_VSET_ERROR:
            self->vset_error = OSSL_FUNC_core_vset_error(core);
            break;
        case OSSL_FUNC_CORE_OBJ_CREATE:
            self->obj_create = OSSL_FUNC_core_obj_create(core);
            break;
        case OSSL_FUNC_CORE_OBJ_ADD_SIGID:
            self->obj_add_sigid = OSSL_FUNC_core_obj_add_sigid(core);
            break;
        default:
            break;
        }
    }
    return self->get_params != NULL && self->new_error != NULL && self->set_error_debug != NULL &&
           self->vset_error != NULL && self->obj_create != NULL && self->obj_add_sigid != NULL;
}

/* A module for another major version would bring a second libcrypto into the process. */
static bool check_version(const provider *self) {
    char *version = NULL;
    OSSL_PARAM query[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_CORE_VERSION, &version, 0),
                          OSSL_PARAM_END};
    return (self->get_params(self->handle, query) && version != NULL &&
            strtol(version, NULL, 10) == OPENSSL_VERSION_MAJOR) ||
           fail(self, WATTLE_ERR_ARGUMENT,
                "this wattle module was built for OpenSSL %d, and the program has %s",
                OPENSSL_VERSION_MAJOR, version != NULL ? version : "another");
}

static bool begin(provider *self, const OSSL_DISPATCH *core) {
    if (!find_core_calls(self, core) || !check_version(self) || !report_begin(self) ||
        !algorithms_begin(self)) {
        return false;
    }
    self->offers = offers_make(self);
    self->library = OSSL_LIB_CTX_new_child(self->handle, core);
    return self->offers != NULL && self->library != NULL;
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
                                                              const OSSL_DISPATCH *in,
                                                              const OSSL_DISPATCH **out,
                                                              void **provctx) {
    static const OSSL_DISPATCH calls[] = {
        CALL(OSSL_FUNC_PROVIDER_TEARDOWN, teardown),
        CALL(OSSL_FUNC_PROVIDER_GETTABLE_PARAMS, gettable_params),
        CALL(OSSL_FUNC_PROVIDER_GET_PARAMS, get_params),
        CALL(OSSL_FUNC_PROVIDER_QUERY_OPERATION, query_operation),
        CALL(OSSL_FUNC_PROVIDER_GET_REASON_STRINGS, get_reason_strings),
        CALL(OSSL_FUNC_PROVIDER_GET_CAPABILITIES, tls_capabilities),
        NO_MORE_CALLS};
    provider *self = OPENSSL_zalloc(sizeof *self);
    if (self == NULL) {
        return 0;
    }
    self->handle = handle;
    self->log = -1;
    if (!begin(self, in)) {
        /* OpenSSL would go on without a provider that its configuration names, and say nothing. */
        ERR_print_errors_fp(stderr);
        teardown(self);
        return 0;
    }
    *out = calls;
    *provctx = self;
    return 1;
}
