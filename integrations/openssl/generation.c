/* Generating keys, at random or from a seed. */
#include "operations.h"
#include "parameters.h"

#include <openssl/crypto.h>
#include <strings.h>

typedef struct generation {
    const algorithm *algorithm;
    bool wants_key; /* TLS also asks for an empty one, to hold the peer's share */
    bool has_seed;
    short_bytes seed;
} generation;

/* libssl names a group even where the algorithm is only one. */
static bool check_group(const algorithm *of, const OSSL_PARAM *param) {
    const char *group = NULL;
    return (OSSL_PARAM_get_utf8_string_ptr(param, &group) &&
            (group[0] == '\0' || strcasecmp(group, of->name) == 0 ||
             strcasecmp(group, of->compact_name) == 0)) ||
           fail(of->owner, WATTLE_ERR_OPTION, "%s has no groups to choose from", of->info.name);
}

static int set_params(void *context, const OSSL_PARAM params[]) {
    generation *self = context;
    bool ok = true;
    FOR_EACH_PARAM(param, params) {
        if (ok && param_is(param, "seed")) {
            ok = param_short_bytes(&self->seed, self->algorithm, param);
            self->has_seed = true;
        } else if (ok && param_is(param, OSSL_PKEY_PARAM_GROUP_NAME)) {
            ok = check_group(self->algorithm, param);
        }
    }
    return ok;
}

static const OSSL_PARAM *settable_params(void *context, void *owner) {
    /* "properties" chooses where OpenSSL's own code gets its hashes. It is taken so that programs
     * which set it keep working. */
    static const OSSL_PARAM known[] = {OSSL_PARAM_octet_string("seed", NULL, 0),
                                       OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, NULL, 0),
                                       OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_PROPERTIES, NULL, 0),
                                       OSSL_PARAM_END};
    (void)context;
    (void)owner;
    return known;
}

static void cleanup(void *context) {
    OPENSSL_clear_free(context, sizeof(generation));
}

void *generation_new(const algorithm *of, int selection, const OSSL_PARAM params[]) {
    generation *self = allocate(of->owner, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    self->algorithm = of;
    self->wants_key = selection & OSSL_KEYMGMT_SELECT_KEYPAIR;
    if (!set_params(self, params)) {
        cleanup(self);
        return NULL;
    }
    return self;
}

static void *generate(void *context, OSSL_CALLBACK *progress, void *argument) {
    generation *self = context;
    (void)progress;
    (void)argument;
    key *made = key_new(self->algorithm);
    if (made == NULL || !self->wants_key) {
        return made;
    }
    const bool ok = self->has_seed ? key_import(made, WATTLE_KEY_SEED,
                                                (wattle_bytes){self->seed.data, self->seed.len})
                                   : key_generate(made);
    if (!ok || !key_settle_seed(made, WATTLE_FORM_SEED)) {
        key_free(made);
        return NULL;
    }
    /* As in OpenSSL, a seed makes one key, and the next is random again. */
    self->has_seed = false;
    report_work(self->algorithm, "keygen");
    return made;
}

const OSSL_DISPATCH generation_calls[] = {
    CALL(OSSL_FUNC_KEYMGMT_GEN_SET_PARAMS, set_params),
    CALL(OSSL_FUNC_KEYMGMT_GEN_SETTABLE_PARAMS, settable_params),
    CALL(OSSL_FUNC_KEYMGMT_GEN, generate), CALL(OSSL_FUNC_KEYMGMT_GEN_CLEANUP, cleanup),
    NO_MORE_CALLS};
