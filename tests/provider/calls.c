/* calls MODULE: what only a program of one's own can ask of the provider, through EVP. */
#include "store/scratch.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <openssl/store.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, TURNS = 6, MOST_OUTPUT = 20000, LEAVES = 32 };

static const char *module;
static OSSL_LIB_CTX *library;
static const uint8_t message[] = "a message in several pieces";

static int begin(void **state) {
    FILE *config = enter_scratch(state) == 0 ? fopen("openssl.cnf", "w") : NULL;
    if (config == NULL) {
        return 1;
    }
    (void)fprintf(config,
                  "openssl_conf = init\n[init]\nproviders = both\nalg_section = evp\n"
                  "[evp]\ndefault_properties = ?provider=wattle\n"
                  "[both]\ndefault = stock\nwattle = ours\n[stock]\nactivate = 1\n"
                  "[ours]\nmodule = \"%s\"\nactivate = 1\nlog = log\n",
                  module);
    library = OSSL_LIB_CTX_new();
    return fclose(config) != 0 || OSSL_LIB_CTX_load_config(library, "openssl.cnf") != 1 ||
           OSSL_PROVIDER_available(library, "wattle") != 1;
}

static int end(void **state) {
    OSSL_LIB_CTX_free(library);
    return leave_scratch(state);
}

static size_t logged(const char *work) {
    static char text[1 << 16];
    text[read_whole((uint8_t *)text, sizeof text - 1, "log")] = '\0';
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, work)) != NULL; at++) {
        count++;
    }
    return count;
}

/* Empties the queue, in which some error's reason or detail must have these words. */
static void assert_error(const char *words) {
    bool found = false;
    const char *detail = NULL;
    for (unsigned long error; (error = ERR_get_error_all(NULL, NULL, NULL, &detail, NULL)) != 0;) {
        const char *reason = ERR_reason_error_string(error);
        found |= strstr(detail, words) != NULL || (reason != NULL && strstr(reason, words) != NULL);
    }
    if (!found) {
        fail_msg("no error says '%s'", words);
    }
}

static EVP_PKEY *generate(const char *name) {
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(library, name, NULL);
    assert_int_equal(EVP_PKEY_keygen_init(context), 1);
    assert_int_equal(EVP_PKEY_generate(context, &key), 1);
    assert_string_equal(OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(key)), "wattle");
    EVP_PKEY_CTX_free(context);
    return key;
}

static EVP_PKEY *new_stateful_key(void) {
    create_key("key", SMALL_SCHEME);
    OSSL_STORE_CTX *store =
        OSSL_STORE_open_ex("wattle:key", library, NULL, NULL, NULL, NULL, NULL, NULL);
    OSSL_STORE_INFO *info = OSSL_STORE_load(store);
    assert_non_null(info);
    EVP_PKEY *key = OSSL_STORE_INFO_get1_PKEY(info);
    OSSL_STORE_INFO_free(info);
    OSSL_STORE_close(store);
    return key;
}

typedef struct signature {
    size_t len;
    uint8_t bytes[MOST_OUTPUT];
} signature;

/* These three do not assert, so that threads and child processes can use them. */
static EVP_MD_CTX *start(EVP_PKEY *key, bool signing) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    if ((signing ? EVP_DigestSignInit_ex : EVP_DigestVerifyInit_ex)(context, NULL, NULL, library,
                                                                    NULL, key, NULL) != 1) {
        EVP_MD_CTX_free(context);
        return NULL;
    }
    return context;
}

static bool verifies(EVP_PKEY *key, const signature *made) {
    EVP_MD_CTX *context = start(key, false);
    const bool ok = context != NULL &&
                    EVP_DigestVerify(context, made->bytes, made->len, message, sizeof message) == 1;
    EVP_MD_CTX_free(context);
    return ok;
}

static bool signs(signature *made, EVP_PKEY *key) {
    EVP_MD_CTX *context = start(key, true);
    made->len = sizeof made->bytes;
    const bool ok = context != NULL &&
                    EVP_DigestSign(context, made->bytes, &made->len, message, sizeof message) == 1;
    EVP_MD_CTX_free(context);
    return ok && verifies(key, made);
}

/* After HSS's count of levels comes the leaf, here below 256. */
static uint8_t leaf_of(const signature *made) {
    return made->bytes[7];
}

static void asking_for_the_size_takes_no_leaf(void **state) {
    (void)state;
    EVP_PKEY *key = new_stateful_key();
    EVP_MD_CTX *context = start(key, true);
    signature made = {0};
    assert_int_equal(EVP_DigestSign(context, NULL, &made.len, message, sizeof message), 1);
    assert_int_equal(made.len, EVP_PKEY_get_size(key));
    made.len--;
    assert_int_equal(EVP_DigestSign(context, made.bytes, &made.len, message, sizeof message), 0);
    assert_error(wattle_status_message(WATTLE_ERR_BUFFER));
    EVP_MD_CTX_free(context);

    context = start(key, true);
    assert_int_equal(EVP_DigestSignUpdate(context, message, sizeof message), 1);
    assert_int_equal(EVP_DigestSignFinal(context, NULL, &made.len), 1);
    EVP_MD_CTX_free(context);
    assert_int_equal(remaining("key"), LEAVES);
    assert_true(signs(&made, key));
    assert_int_equal(leaf_of(&made), 0);
    EVP_PKEY_free(key);
}

static void duplicates_never_repeat_a_leaf(void **state) {
    (void)state;
    EVP_PKEY *key = new_stateful_key();
    EVP_MD_CTX *both[] = {start(key, true), EVP_MD_CTX_new()};
    signature made;
    assert_int_equal(EVP_DigestSignUpdate(both[0], message, sizeof message), 1);
    assert_int_equal(EVP_MD_CTX_copy_ex(both[1], both[0]), 1);
    for (size_t i = 0; i < 2; i++) {
        made.len = sizeof made.bytes;
        assert_int_equal(EVP_DigestSignFinal(both[i], made.bytes, &made.len), 1);
        assert_true(verifies(key, &made));
        assert_int_equal(leaf_of(&made), i);
        EVP_MD_CTX_free(both[i]);
    }
    EVP_PKEY *copy = EVP_PKEY_dup(key);
    for (size_t i = 2; i < 6; i++) {
        assert_true(signs(&made, i % 2 == 0 ? key : copy));
        assert_int_equal(leaf_of(&made), i);
    }
    assert_int_equal(EVP_PKEY_get_raw_private_key(key, made.bytes, &made.len), 0);
    EVP_PKEY_free(copy);
    EVP_PKEY_free(key);
}

typedef struct worker {
    EVP_PKEY *key;
    size_t made;
    uint32_t leaves; /* as bits, if the key has any */
} worker;

static void *work(void *argument) {
    worker *self = argument;
    signature made;
    for (; self->made < TURNS && signs(&made, self->key); self->made++) {
        self->leaves |= 1U << leaf_of(&made) % LEAVES;
    }
    return NULL;
}

static int sign_in_threads(EVP_PKEY *key) {
    pthread_t threads[THREADS];
    worker workers[THREADS];
    uint32_t leaves = 0;
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.key = key};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(workers[i].made, TURNS);
        leaves |= workers[i].leaves;
    }
    EVP_PKEY_free(key);
    return __builtin_popcount(leaves);
}

static void threads_prepare_a_key_once(void **state) {
    (void)state;
    (void)sign_in_threads(generate("ML-DSA-65"));
    assert_int_equal(logged("sign ML-DSA-65"), THREADS * TURNS);
    assert_int_equal(logged("prepare"), 1);
}

static void threads_never_repeat_a_leaf(void **state) {
    (void)state;
    assert_int_equal(sign_in_threads(new_stateful_key()), THREADS * TURNS);
}

static void a_forked_worker_never_repeats_a_leaf(void **state) {
    (void)state;
    EVP_PKEY *key = new_stateful_key();
    signature made;
    assert_true(signs(&made, key));
    const pid_t child = fork();
    if (child == 0) {
        _exit(signs(&made, key) ? leaf_of(&made) : 0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) > 0);
    assert_true(signs(&made, key));
    assert_true(leaf_of(&made) > 0 && leaf_of(&made) != WEXITSTATUS(status));
    EVP_PKEY_free(key);
}

static void a_message_may_come_in_pieces(void **state) {
    static const char *const names[] = {"ML-DSA-44", "Falcon-512", "SLH-DSA-SHA2-128f", "HAETAE-2"};
    (void)state;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        EVP_PKEY *key = generate(names[i]);
        EVP_MD_CTX *signer = start(key, true);
        EVP_MD_CTX *verifier = start(key, false);
        EVP_MD_CTX *longer = EVP_MD_CTX_new();
        for (size_t at = 0; at < sizeof message; at++) {
            assert_int_equal(EVP_DigestSignUpdate(signer, message + at, 1), 1);
            assert_int_equal(EVP_DigestVerifyUpdate(verifier, message + at, 1), 1);
        }
        assert_int_equal(EVP_MD_CTX_copy_ex(longer, verifier), 1);
        assert_int_equal(EVP_DigestVerifyUpdate(longer, message, 1), 1);
        signature made = {.len = sizeof made.bytes};
        assert_int_equal(EVP_DigestSignFinal(signer, made.bytes, &made.len), 1);
        assert_true(verifies(key, &made));
        assert_int_equal(EVP_DigestVerifyFinal(verifier, made.bytes, made.len), 1);
        assert_int_equal(EVP_DigestVerifyFinal(longer, made.bytes, made.len), 0);
        ERR_clear_error();
        EVP_MD_CTX_free(longer);
        EVP_MD_CTX_free(verifier);
        EVP_MD_CTX_free(signer);
        EVP_PKEY_free(key);
    }
}

/* With the bytes from `at` on set to `fill`, as many as `count`. */
static void assert_spoilt(const char *name, size_t at, size_t count, int fill, const char *cause) {
    EVP_PKEY *key = generate(name);
    uint8_t bytes[MOST_OUTPUT];
    size_t len = sizeof bytes;
    assert_int_equal(EVP_PKEY_get_raw_public_key(key, bytes, &len), 1);
    assert_null(EVP_PKEY_new_raw_public_key_ex(library, name, NULL, bytes, len - 1));
    assert_error(wattle_status_message(WATTLE_ERR_KEY_LENGTH));
    memset(bytes + at, fill, count);
    assert_null(EVP_PKEY_new_raw_public_key_ex(library, name, NULL, bytes, len));
    assert_error(cause);
    EVP_PKEY_free(key);
}

static void a_malformed_key_is_named(void **state) {
    (void)state;
    assert_spoilt("ML-KEM-768", 0, 3, 0xff, "out of range");
    assert_spoilt("X25519MLKEM768", 0, 3, 0xff, "out of range");
    assert_spoilt("SecP256r1MLKEM768", 1, 64, 1, "point on its curve");
    assert_spoilt("SecP384r1MLKEM1024", 0, 1, 6, "point on its curve");
}

static void a_malformed_ciphertext_is_named(void **state) {
    enum { MLKEM = 1088, POINT = 32 };
    (void)state;
    EVP_PKEY *key = generate("X25519MLKEM768");
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(library, key, NULL);
    uint8_t ciphertext[MLKEM + POINT];
    uint8_t sent[64];
    uint8_t received[64];
    size_t len = sizeof ciphertext;
    size_t secret_len = sizeof sent;
    /* The later turns use the prepared key. */
    for (size_t turn = 0; turn < 3; turn++) {
        assert_int_equal(EVP_PKEY_encapsulate_init(context, NULL), 1);
        assert_int_equal(EVP_PKEY_encapsulate(context, ciphertext, &len, sent, &secret_len), 1);
        assert_int_equal(EVP_PKEY_decapsulate_init(context, NULL), 1);
        assert_int_equal(EVP_PKEY_decapsulate(context, received, &secret_len, ciphertext, len), 1);
        assert_memory_equal(sent, received, sizeof sent);
    }
    assert_int_equal(EVP_PKEY_decapsulate(context, received, &secret_len, ciphertext, len - 1), 0);
    assert_error("ciphertext of 1119 bytes");
    memset(ciphertext + MLKEM, 0, POINT);
    assert_int_equal(EVP_PKEY_decapsulate(context, received, &secret_len, ciphertext, len), 0);
    assert_error("small order");
    assert_true(all_zero(received, sizeof received));
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(key);
}

#define provider_test(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {provider_test(asking_for_the_size_takes_no_leaf),
                                       provider_test(duplicates_never_repeat_a_leaf),
                                       provider_test(threads_prepare_a_key_once),
                                       provider_test(threads_never_repeat_a_leaf),
                                       provider_test(a_forked_worker_never_repeats_a_leaf),
                                       provider_test(a_message_may_come_in_pieces),
                                       provider_test(a_malformed_key_is_named),
                                       provider_test(a_malformed_ciphertext_is_named)};
    module = argc == 2 ? argv[1] : "";
    return cmocka_run_group_tests(tests, NULL, NULL);
}
