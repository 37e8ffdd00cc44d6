/* The C side of speed.py: the same calls on the same keys, in a loop. */
#include "../module.h"

enum { LARGEST_OUTPUT = 8192, SECRET_SIZE = 32 };

typedef struct job {
    const key_object *key;
    const uint8_t *message, *input; /* the input is a signature or a ciphertext */
    size_t message_len, input_len;
} job;

typedef wattle_status operation(const job *j, uint8_t *output);

static wattle_status generate(const job *j, uint8_t *Py_UNUSED(output)) {
    wattle_key *key = NULL;
    const wattle_status status = wattle_key_generate(&key, wattle_key_scheme(j->key->key), NULL);
    wattle_key_free(key);
    return status;
}

static wattle_status sign(const job *j, uint8_t *output) {
    size_t len = 0;
    const wattle_options options = {.flags = WATTLE_DETERMINISTIC};
    return wattle_sign(output, LARGEST_OUTPUT, &len, j->key->prepared, j->message, j->message_len,
                       &options);
}

static wattle_status verify(const job *j, uint8_t *Py_UNUSED(output)) {
    return wattle_verify(j->key->prepared, j->input, j->input_len, j->message, j->message_len,
                         NULL);
}

static wattle_status encapsulate(const job *j, uint8_t *output) {
    return wattle_encap(output + SECRET_SIZE, j->input_len, output, SECRET_SIZE, j->key->prepared,
                        NULL);
}

static wattle_status decapsulate(const job *j, uint8_t *output) {
    return wattle_decap(output, SECRET_SIZE, j->key->prepared, j->input, j->input_len, NULL);
}

WATTLE_API wattle_status bench_repeat(int which, int count, const key_object *key,
                                      const uint8_t *message_bytes, int message_len,
                                      const uint8_t *input, int input_len);

/* `which` follows OPERATIONS in speed.py. */
wattle_status bench_repeat(int which, int count, const key_object *key,
                           const uint8_t *message_bytes, int message_len, const uint8_t *input,
                           int input_len) {
    static operation *const operations[] = {generate, sign, verify, encapsulate, decapsulate};
    const job j = {key, message_bytes, input, (size_t)message_len, (size_t)input_len};
    uint8_t output[LARGEST_OUTPUT];
    wattle_status status = WATTLE_OK;
    for (int i = 0; i < count && status == WATTLE_OK; i++) {
        status = operations[which](&j, output);
    }
    return status;
}
