/* Reading the OSSL_PARAM that a caller sets. A wrong type is an error that names the parameter. */
#ifndef OPENSSL_WATTLE_PARAMETERS_H
#define OPENSSL_WATTLE_PARAMETERS_H

#include "report.h"

#include <string.h>

#define FOR_EACH_PARAM(param, params)                                                              \
    for (const OSSL_PARAM *(param) = (params); (param) != NULL && (param)->key != NULL; (param)++)

static inline bool param_is(const OSSL_PARAM *param, const char *name) {
    return strcmp(param->key, name) == 0;
}

static inline bool param_bytes(wattle_bytes *bytes, const algorithm *of, const OSSL_PARAM *param) {
    *bytes = (wattle_bytes){param->data, param->data_size};
    return (param->data_type == OSSL_PARAM_OCTET_STRING &&
            (bytes->data != NULL || bytes->len == 0)) ||
           fail(of->owner, WATTLE_ERR_ARGUMENT, "%s must be an octet string", param->key);
}

static inline bool param_flag(bool *flag, const algorithm *of, const OSSL_PARAM *param) {
    int number = 0;
    if (!OSSL_PARAM_get_int(param, &number)) {
        return fail(of->owner, WATTLE_ERR_ARGUMENT, "%s must be a number", param->key);
    }
    *flag = number != 0;
    return true;
}

/* A short string of bytes that a caller has set: a context, a seed, or randomness for a test. */
typedef struct short_bytes {
    size_t len;
    uint8_t data[WATTLE_MAX_CONTEXT_SIZE];
} short_bytes;

static inline bool param_short_bytes(short_bytes *copy, const algorithm *of,
                                     const OSSL_PARAM *param) {
    wattle_bytes bytes;
    if (!param_bytes(&bytes, of, param)) {
        return false;
    }
    if (bytes.len > sizeof copy->data) {
        return fail(of->owner, WATTLE_ERR_ARGUMENT, "%s has %zu bytes; the limit is %zu",
                    param->key, bytes.len, sizeof copy->data);
    }
    copy->len = bytes.len;
    if (bytes.len > 0) {
        memcpy(copy->data, bytes.data, bytes.len);
    }
    return true;
}

/* Randomness for a test, and whether the caller has set any. */
typedef struct test_entropy {
    bool is_set;
    short_bytes bytes;
} test_entropy;

static inline int give_test_entropy(void *state, uint8_t *output, size_t output_len) {
    const short_bytes *bytes = state;
    if (output_len != bytes->len) {
        return 1;
    }
    memcpy(output, bytes->data, output_len);
    return 0;
}

static inline void use_test_entropy(wattle_options *options, test_entropy *entropy) {
    if (entropy->is_set) {
        options->random = give_test_entropy;
        options->random_state = &entropy->bytes;
    }
}

/* check() for an operation that was given those options. */
static inline bool check_with_entropy(const algorithm *of, const test_entropy *entropy,
                                      hybrid_status status) {
    return status == WATTLE_ERR_RANDOM && entropy->is_set
               ? fail(of->owner, WATTLE_ERR_ARGUMENT, "%s does not take %zu bytes of test entropy",
                      of->info.name, entropy->bytes.len)
               : check(of, status);
}

#endif
