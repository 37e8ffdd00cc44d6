/* Randomness, streams and batches. */
#include "falcon/fixtures.h"

#include "api/key.h"
#include "schemes/falcon/falcon.h"

#include <sys/wait.h>
#include <unistd.h>

static const wattle_bytes text = {(const uint8_t *)"text", 4};

static bool same_salt(const signature *a, const signature *b) {
    return memcmp(a->bytes + 1, b->bytes + 1, 40) == 0;
}

static signature finish(wattle_stream *stream, wattle_bytes message) {
    signature made = {{0}, 0};
    feed_in_pieces(stream, message);
    assert_ok(wattle_sign_finish(stream, made.bytes, MAX_SIGNATURE, &made.len));
    return made;
}

static void every_way_of_signing_gives_the_same_bytes(void **state) {
    (void)state;
    /* With the salt, 96 bytes fill the first block. */
    const size_t lengths[] = {0, 1, 95, 96, 97, 1000};
    uint8_t body[1000];
    seeded_fill(&(uint64_t){1}, body, sizeof body);
    for (size_t set = 0; set < SETS; set++) {
        pair made;
        make_pair(&made, set, 1);
        for (size_t i = 0; i < 6; i++) {
            const wattle_bytes message = {body, lengths[i]};
            const signature expected = sign_seeded(made.prepared, message, i);
            uint64_t seed = i;
            const wattle_options options = {.random = seeded_random, .random_state = &seed};
            signature other = {{0}, 0};
            assert_ok(wattle_sign_raw(other.bytes, MAX_SIGNATURE, &other.len, made.scheme,
                                      made.secret_key, made.info.secret_key_size, body, message.len,
                                      &options));
            assert_true(same_signature(&other, &expected));
            wattle_stream *stream = NULL;
            seed = i;
            assert_ok(wattle_sign_begin(&stream, i % 2 ? made.key : made.prepared, &options));
            other = finish(stream, message);
            wattle_stream_free(stream);
            assert_true(same_signature(&other, &expected));
            assert_ok(verdict_of(made.scheme,
                                 (wattle_bytes){made.public_key, made.info.public_key_size},
                                 (wattle_bytes){expected.bytes, expected.len}, message));
        }
        free_pair(&made);
    }
}

static void the_salt_depends_on_randomness_key_and_form(void **state) {
    (void)state;
    wattle_key *keys[] = {seeded_key(sets[0], 1), seeded_key(sets[0], 2), seeded_key(sets[2], 1)};
    signature made[6];
    for (size_t i = 0; i < 4; i++) {
        made[i] = sign_seeded(keys[i % 3], text, i / 3);
    }
    for (size_t i = 4; i < 6; i++) {
        assert_ok(
            wattle_sign(made[i].bytes, MAX_SIGNATURE, &made[i].len, keys[0], "text", 4, NULL));
    }
    for (size_t i = 0; i < 6; i++) {
        for (size_t j = 0; j < i; j++) {
            assert_false(same_salt(&made[i], &made[j]));
        }
    }
    wattle_bytes too_few = {made[0].bytes, 47};
    const wattle_options failing = {.random = fixed_random, .random_state = &too_few};
    wattle_stream *stream = NULL;
    assert_int_equal(wattle_sign_begin(&stream, keys[0], &failing), WATTLE_ERR_RANDOM);
    assert_int_equal(
        wattle_sign(made[1].bytes, MAX_SIGNATURE, &made[1].len, keys[0], "", 0, &failing),
        WATTLE_ERR_RANDOM);
    for (size_t i = 0; i < 3; i++) {
        wattle_key_free(keys[i]);
    }
}

/* A damaged key is refused, or is another key and has other salts. */
static void a_damaged_key_never_shares_a_salt(void **state) {
    (void)state;
    pair made;
    make_pair(&made, 0, 1);
    const signature sound = sign_seeded(made.key, text, 7);
    const size_t size = made.info.secret_key_size;
    for (size_t at = 0; at < size; at += 16) {
        uint64_t seed = 7;
        const wattle_options options = {.random = seeded_random, .random_state = &seed};
        const wt_key key = {.scheme = made.scheme, .secret_key = made.secret_key};
        WT_ALIGNED wt_falcon_stream stream;
        signature other;
        made.secret_key[at] ^= 1;
        assert_int_not_equal(wattle_sign_raw(other.bytes, MAX_SIGNATURE, &other.len, made.scheme,
                                             made.secret_key, size, text.data, text.len, &options),
                             WATTLE_OK);
        seed = 7;
        assert_ok(wt_falcon_sign_begin(&stream, &key,
                                       &(wt_randomness){.source = seeded_random, .state = &seed}));
        assert_memory_not_equal(stream.bytes, sound.bytes + 1, WT_FALCON_SALT_BYTES);
        made.secret_key[at] ^= 1;
    }
    free_pair(&made);
}

/* The derivation of docs/formats/derivations.md, step by step. Returns the number of samples that
 * it took. */
static int assert_derivation(const pair *made, uint64_t seed) {
    uint8_t input[64 + 48 + 2];
    uint8_t derived[40 + 48 + 80];
    wt_sponge_hash(input, 64, WT_SHAKE256, made->secret_key, made->info.secret_key_size);
    seeded_fill(&(uint64_t){seed}, input + 64, 48);
    input[112] = (made->info.abilities & WATTLE_LENGTH_VARIES) == 0;
    input[113] = 2; /* the sampler's version */
    wt_sponge_hash(derived, 40 + 48, WT_SHAKE256, input, sizeof input);
    wt_sponge sponge;
    wt_falcon_point point;
    wt_falcon_point_begin(&sponge, derived);
    wt_sponge_absorb(&sponge, text.data, text.len);
    wt_falcon_point_finish(point.c, &sponge, made->logn);
    for (size_t i = 0; i < 80; i++) {
        derived[88 + i] = (uint8_t)(point.c[i / 2] >> i % 2 * 8);
    }
    wt_falcon_sampler sampler;
    wt_falcon_sampler_begin(&sampler, derived + 40, 48 + 80);
    const wt_falcon_prepared *prepared = made->prepared->view.prepared;
    uint8_t expected[2 * MAX_SIGNATURE];
    int samples = 0;
    size_t bits = 0;
    do {
        int16_t s2[MAX_N];
        wt_falcon_sample(s2, &sampler, made->logn, prepared->expanded, point.c);
        memset(expected, 0, sizeof expected);
        bits = model_compress(expected, s2, (size_t)1 << made->logn);
        samples++;
    } while (bits > 8 * (made->info.signature_size - 41));
    for (int i = 0; i < 2; i++) {
        const signature sig = sign_seeded(i == 0 ? made->key : made->prepared, text, seed);
        assert_memory_equal(sig.bytes + 1, derived, 40);
        assert_memory_equal(sig.bytes + 41, expected, sig.len - 41);
    }
    return samples;
}

static void salt_and_sample_are_derived_as_documented(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        pair made;
        make_pair(&made, set, 3);
        assert_int_equal(assert_derivation(&made, 0), 1);
        free_pair(&made);
    }
}

/* About one sample in a thousand is too long for Falcon-padded-1024, and this seed gives one. */
static void a_sample_that_does_not_fit_is_drawn_again(void **state) {
    (void)state;
    pair made;
    make_pair(&made, 3, 3);
    assert_int_equal(assert_derivation(&made, 1783), 2);
    free_pair(&made);
}

static void a_copied_stream_never_gives_a_second_sample(void **state) {
    (void)state;
    wattle_key *key = seeded_key(sets[0], 4);
    const size_t size = wattle_stream_memory_size(sets[0]);
    uint8_t *memory = test_malloc(size);
    uint8_t *saved = test_malloc(size + 64);
    wattle_stream *stream = NULL;
    assert_ok(wattle_sign_begin_in(&stream, memory, size, key, NULL));
    uint8_t *copy = saved + ((uintptr_t)memory - (uintptr_t)saved) % 64;
    memcpy(copy, memory, size);
    signature refused;
    void *moved = copy + ((uint8_t *)stream - memory);
    assert_int_equal(wattle_sign_finish(moved, refused.bytes, MAX_SIGNATURE, &refused.len),
                     WATTLE_ERR_STREAM);
    const signature first = finish(stream, text);
    assert_int_equal(wattle_sign_finish(stream, refused.bytes, MAX_SIGNATURE, &refused.len),
                     WATTLE_ERR_STREAM);

    /* Nothing can tell memory that was put back where it was. */
    memcpy(memory, copy, size);
    const signature restored = finish(stream, text);
    assert_true(same_signature(&restored, &first));
    test_free(memory);
    test_free(saved);
    wattle_key_free(key);
}

static void a_forked_stream_never_gives_a_second_sample(void **state) {
    (void)state;
    wattle_key *key = seeded_key(sets[0], 5);
    wattle_stream *stream = NULL;
    int ends[2];
    assert_ok(wattle_sign_begin(&stream, key, NULL));
    assert_int_equal(pipe(ends), 0);
    const pid_t child = fork();
    signature theirs = {{0}, 0};
    if (child == 0) {
        _exit(wattle_sign_finish(stream, theirs.bytes, MAX_SIGNATURE, &theirs.len) != WATTLE_OK ||
              write(ends[1], &theirs, sizeof theirs) != sizeof theirs);
    }
    int status = 1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_int_equal(read(ends[0], &theirs, sizeof theirs), sizeof theirs);
    const signature ours = finish(stream, (wattle_bytes){NULL, 0});
    assert_true(same_signature(&ours, &theirs));
    assert_int_equal(close(ends[0]) | close(ends[1]), 0);
    wattle_stream_free(stream);
    wattle_key_free(key);
}

enum { BATCH = 100, MAX_MESSAGE = 700 };

static void a_batch_has_one_verdict_for_each_signature(void **state) {
    (void)state;
    static signature signatures[BATCH];
    static uint8_t messages[BATCH][MAX_MESSAGE];
    static const uint8_t headless[MAX_PUBLIC];
    pair pairs[6];
    wattle_batch_item items[BATCH];
    wattle_status expected[BATCH];
    uint64_t seed = 6;
    for (size_t i = 0; i < 6; i++) {
        make_pair(&pairs[i], i < 3 ? 0 : i - 2, i);
    }
    for (size_t i = 0; i < BATCH; i++) {
        const pair *signer = &pairs[seeded_next(&seed) % 6];
        const wattle_bytes message = {messages[i], 1 + seeded_next(&seed) % MAX_MESSAGE};
        seeded_fill(&seed, messages[i], MAX_MESSAGE);
        signatures[i] = sign_seeded(signer->prepared, message, i);
        items[i] = (wattle_batch_item){.signature = signatures[i].bytes,
                                       .signature_len = signatures[i].len,
                                       .message = message.data,
                                       .message_len = message.len};
        const uint64_t fault = seeded_next(&seed) % 10;
        if (i % 3 == 0 && fault != 3) {
            items[i].key = signer->prepared;
        } else {
            items[i].scheme = signer->scheme;
            items[i].public_key = fault == 3 ? headless : signer->public_key;
            items[i].public_key_len = signer->info.public_key_size;
        }
        signatures[i].bytes[100] ^= fault == 0;
        messages[i][message.len - 1] ^= fault == 1;
        items[i].signature_len = fault == 2 ? i % 42 : signatures[i].len;
        expected[i] = fault < 3    ? WATTLE_ERR_SIGNATURE
                      : fault == 3 ? WATTLE_ERR_KEY_PARAMETERS
                                   : WATTLE_OK;
    }
    for (size_t count = 1; count <= BATCH; count += 1 + count / 3) {
        wattle_status verdicts[BATCH];
        const wattle_status overall = wattle_verify_batch(verdicts, items + BATCH - count, count);
        assert_memory_equal(verdicts, expected + BATCH - count, count * sizeof *verdicts);
        assert_int_equal(overall == WATTLE_OK, all_zero(verdicts, count * sizeof *verdicts));
    }
    for (size_t i = 0; i < 6; i++) {
        free_pair(&pairs[i]);
    }
}

/* It holds the sampler's seed, which with the signature would give away the key. */
static void finishing_wipes_the_stream(void **state) {
    (void)state;
    wattle_key *key = seeded_key(sets[0], 4);
    WT_ALIGNED wt_falcon_stream stream;
    signature made;
    assert_ok(wt_falcon_sign_begin(&stream, &key->view, &(wt_randomness){0}));
    assert_false(all_zero(&stream, sizeof stream));
    assert_ok(wt_falcon_sign_finish(&stream, made.bytes, &made.len, &key->view));
    assert_true(all_zero(&stream, sizeof stream));
    wattle_key_free(key);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_signing_gives_the_same_bytes),
        cmocka_unit_test(the_salt_depends_on_randomness_key_and_form),
        cmocka_unit_test(a_damaged_key_never_shares_a_salt),
        cmocka_unit_test(salt_and_sample_are_derived_as_documented),
        cmocka_unit_test(a_sample_that_does_not_fit_is_drawn_again),
        cmocka_unit_test(finishing_wipes_the_stream),
        cmocka_unit_test(a_copied_stream_never_gives_a_second_sample),
        cmocka_unit_test(a_forked_stream_never_gives_a_second_sample),
        cmocka_unit_test(a_batch_has_one_verdict_for_each_signature)};
    return run_on_each_backend(tests);
}
