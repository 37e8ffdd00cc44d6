/* Random cases against the shared liboqs that $WATTLE_PEER names, for each scheme that both have,
 * and for $WATTLE_CASES cases or at most a minute each. Both sides get the same random bytes. Their
 * results must be equal wherever a standard fixes how those are used; otherwise each must accept
 * what the other made. The cases take turns on the back ends, with raw and with prepared keys. */
#include "support/support.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_KEY = 8192, MOST_SIGNATURE = 50000, MOST_MESSAGE = 700, MOST_SECONDS = 60 };

/* Zero is success. */
static struct {
    void (*init)(void);
    void (*randombytes_custom_algorithm)(void (*)(uint8_t *, size_t));
    struct catalogue {
        int (*count)(void);
        const char *(*name_at)(size_t);
        void *(*open)(const char *);
        void (*close)(void *);
        int (*keypair)(const void *, uint8_t *, uint8_t *);
    } kems, signers;
    int (*encaps)(const void *, uint8_t *, uint8_t *, const uint8_t *);
    int (*decaps)(const void *, uint8_t *, const uint8_t *, const uint8_t *);
    int (*sign)(const void *, uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *);
    int (*verify)(const void *, const uint8_t *, size_t, const uint8_t *, size_t, const uint8_t *);
} peer;

typedef struct trial {
    wattle_scheme_info info;
    wattle_scheme scheme;
    const void *theirs;
    bool same_bytes;
    uint64_t seed;
    uint8_t public_key[MOST_KEY];
    uint8_t secret_key[MOST_KEY];
    wattle_key *prepared; /* or NULL, for the raw calls */
} trial;

/* Each side reads this from its start, in pieces of its own choice. */
static uint8_t tape[512];
static size_t tape_read;

static void peer_random(uint8_t *output, size_t len) {
    assert_true(len <= sizeof tape - tape_read);
    memcpy(output, tape + tape_read, len);
    tape_read += len;
}

static const wattle_options *new_tape(trial *t) {
    static wattle_bytes ours;
    static const wattle_options options = {.random = fixed_random, .random_state = &ours};
    seeded_fill(&t->seed, tape, sizeof tape);
    ours = (wattle_bytes){tape, sizeof tape};
    tape_read = 0;
    return &options;
}

static void flip_a_bit(trial *t, uint8_t *bytes, size_t len) {
    bytes[seeded_next(&t->seed) % len] ^= (uint8_t)(1 << seeded_next(&t->seed) % 8);
}

/* Where they differ, the trial goes on with either side's keys in turn. */
static void make_keys(trial *t, const struct catalogue *kind, uint64_t number) {
    static trial other;
    const wattle_options *options = new_tape(t);
    trial *ours = number / 2 % 2 == 0 ? t : &other;
    trial *theirs = ours == t ? &other : t;
    assert_ok(wattle_key_generate_raw(ours->public_key, MOST_KEY, ours->secret_key, MOST_KEY,
                                      t->scheme, options));
    assert_int_equal(kind->keypair(t->theirs, theirs->public_key, theirs->secret_key), 0);
    if (t->same_bytes) {
        assert_memory_equal(t->public_key, other.public_key, t->info.public_key_size);
        assert_memory_equal(t->secret_key, other.secret_key, t->info.secret_key_size);
    }
    t->prepared = NULL;
    if (number % 2 == 0) {
        wattle_key *key = NULL;
        assert_ok(wattle_key_import(&key, t->scheme, WATTLE_KEY_SECRET, t->secret_key,
                                    t->info.secret_key_size));
        assert_ok(wattle_key_prepare(&t->prepared, key));
        wattle_key_free(key);
    }
}

static void try_kem(trial *t) {
    const size_t size = t->info.ciphertext_size;
    uint8_t ciphertexts[2][MOST_KEY];
    uint8_t secrets[2][32];
    const wattle_options *options = new_tape(t);
    assert_ok(t->prepared != NULL
                  ? wattle_encap(ciphertexts[0], size, secrets[0], 32, t->prepared, options)
                  : wattle_encap_raw(ciphertexts[0], size, secrets[0], 32, t->scheme, t->public_key,
                                     t->info.public_key_size, options));
    assert_int_equal(peer.encaps(t->theirs, ciphertexts[1], secrets[1], t->public_key), 0);
    assert_memory_equal(ciphertexts[0], ciphertexts[1], size);
    assert_memory_equal(secrets[0], secrets[1], 32);
    for (int altered = 0; altered < 2; altered++, flip_a_bit(t, ciphertexts[0], size)) {
        assert_ok(t->prepared != NULL
                      ? wattle_decap(secrets[0], 32, t->prepared, ciphertexts[0], size, NULL)
                      : wattle_decap_raw(secrets[0], 32, t->scheme, t->secret_key,
                                         t->info.secret_key_size, ciphertexts[0], size, NULL));
        assert_int_equal(memcmp(secrets[0], secrets[1], 32) != 0, altered);
        assert_int_equal(peer.decaps(t->theirs, secrets[1], ciphertexts[0], t->secret_key), 0);
        assert_memory_equal(secrets[0], secrets[1], 32);
    }
}

static void assert_verdicts(const trial *t, wattle_bytes signature, wattle_bytes message,
                            bool is_valid) {
    const wattle_status ours =
        t->prepared != NULL
            ? wattle_verify(t->prepared, signature.data, signature.len, message.data, message.len,
                            NULL)
            : wattle_verify_raw(t->scheme, t->public_key, t->info.public_key_size, signature.data,
                                signature.len, message.data, message.len, NULL);
    assert_int_equal(ours, is_valid ? WATTLE_OK : WATTLE_ERR_SIGNATURE);
    assert_int_equal(peer.verify(t->theirs, message.data, message.len, signature.data,
                                 signature.len, t->public_key) == 0,
                     is_valid);
}

static void try_signer(trial *t) {
    static uint8_t signatures[2][MOST_SIGNATURE];
    uint8_t message[MOST_MESSAGE];
    size_t lens[2] = {0};
    const size_t len = seeded_next(&t->seed) % sizeof message;
    seeded_fill(&t->seed, message, len);
    const wattle_options *options = new_tape(t);
    assert_ok(
        t->prepared != NULL
            ? wattle_sign(signatures[0], MOST_SIGNATURE, lens, t->prepared, message, len, options)
            : wattle_sign_raw(signatures[0], MOST_SIGNATURE, lens, t->scheme, t->secret_key,
                              t->info.secret_key_size, message, len, options));
    assert_int_equal(peer.sign(t->theirs, signatures[1], lens + 1, message, len, t->secret_key), 0);
    if (t->same_bytes) {
        assert_int_equal(lens[0], lens[1]);
        assert_memory_equal(signatures[0], signatures[1], lens[0]);
    }
    for (size_t i = 0; i < (t->same_bytes ? 1U : 2U); i++) {
        const wattle_bytes signature = {signatures[i], lens[i]};
        assert_verdicts(t, signature, (wattle_bytes){message, len}, true);
        flip_a_bit(t, signatures[i], lens[i]);
        assert_verdicts(t, signature, (wattle_bytes){message, len}, false);
    }
}

static void try_scheme(trial *t, const struct catalogue *kind) {
    const char *asked = getenv("WATTLE_CASES");
    const uint64_t most = asked != NULL ? strtoull(asked, NULL, 10) : 100000;
    const time_t start = time(NULL);
    t->info = scheme_info(t->scheme);
    t->same_bytes = kind == &peer.kems || t->info.standing == WATTLE_STANDARD;
    uint64_t number = 0;
    for (; number < most && time(NULL) - start < MOST_SECONDS; number++) {
        while (wattle_backend_select(WATTLE_BACKEND_PORTABLE + seeded_next(&t->seed) % 4) !=
               WATTLE_OK) {
        }
        make_keys(t, kind, number);
        (kind == &peer.kems ? try_kem : try_signer)(t);
        wattle_key_free(t->prepared);
    }
    assert_true(number > 0);
    print_message("%-20s %7llu cases with the same %s\n", t->info.name, (unsigned long long)number,
                  t->same_bytes ? "bytes" : "verdicts");
}

static void both_libraries_agree(void **state) {
    (void)state;
    static trial t = {.seed = 1};
    size_t tried = 0;
    for (size_t k = 0; k < 2; k++) {
        const struct catalogue *kind = k == 0 ? &peer.kems : &peer.signers;
        for (size_t i = 0; i < (size_t)kind->count(); i++) {
            void *theirs = kind->open(kind->name_at(i));
            t.theirs = theirs;
            if (theirs != NULL &&
                wattle_scheme_find_liboqs(&t.scheme, kind->name_at(i)) == WATTLE_OK) {
                try_scheme(&t, kind);
                tried++;
            }
            kind->close(theirs);
        }
    }
    assert_true(tried > 0);
}

static void find(void *function, void *library, const char *prefix, const char *name) {
    char symbol[64];
    (void)snprintf(symbol, sizeof symbol, "OQS_%s%s", prefix, name);
    const void *found = dlsym(library, symbol);
    if (found == NULL) {
        (void)fprintf(stderr, "WATTLE_PEER lacks %s, so it is no liboqs\n", symbol);
        exit(2);
    }
    memcpy(function, &found, sizeof found);
}

int main(void) {
    const char *path = getenv("WATTLE_PEER");
    void *library = path != NULL ? dlopen(path, RTLD_NOW) : NULL;
    if (library == NULL) {
        (void)fprintf(stderr, "%s\n", path != NULL ? dlerror() : "set WATTLE_PEER to a liboqs.so");
        return path != NULL ? 2 : 77;
    }
    for (size_t k = 0; k < 2; k++) {
        struct catalogue *kind = k == 0 ? &peer.kems : &peer.signers;
        const char *prefix = k == 0 ? "KEM_" : "SIG_";
        find(&kind->count, library, prefix, "alg_count");
        find(&kind->name_at, library, prefix, "alg_identifier");
        find(&kind->open, library, prefix, "new");
        find(&kind->close, library, prefix, "free");
        find(&kind->keypair, library, prefix, "keypair");
    }
    find(&peer.init, library, "", "init");
    find(&peer.randombytes_custom_algorithm, library, "", "randombytes_custom_algorithm");
    find(&peer.encaps, library, "KEM_", "encaps");
    find(&peer.decaps, library, "KEM_", "decaps");
    find(&peer.sign, library, "SIG_", "sign");
    find(&peer.verify, library, "SIG_", "verify");
    peer.init();
    peer.randombytes_custom_algorithm(peer_random);
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_libraries_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
