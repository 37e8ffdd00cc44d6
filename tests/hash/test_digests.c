/* Every hash against libcrypto: whole, in pieces and in lanes, and each SHA-2 kernel by itself. */
#include "base/cpu.h"
#include "hash/many.h"
#include "support/support.h"

#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 5000, LONGEST_OUTPUT = 400, MOST_MESSAGES = 70 };

static uint8_t text[LONGEST + 64];

static void assert_digest(const uint8_t *digest, size_t digest_len, wattle_hash_id hash,
                          const void *message, size_t message_len) {
    static EVP_MD *known[WATTLE_SHAKE_256 + 1];
    if (known[hash] == NULL) {
        known[hash] = EVP_MD_fetch(NULL, wattle_hash_name(hash), NULL);
    }
    uint8_t expected[LONGEST_OUTPUT];
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    assert_true(EVP_DigestInit_ex(context, known[hash], NULL));
    assert_true(EVP_DigestUpdate(context, message, message_len));
    if (hash >= WATTLE_SHAKE_128) {
        assert_true(EVP_DigestFinalXOF(context, expected, digest_len));
    } else {
        assert_int_equal(digest_len, EVP_MD_get_size(known[hash]));
        assert_true(EVP_DigestFinal_ex(context, expected, NULL));
    }
    EVP_MD_CTX_free(context);
    assert_memory_equal(digest, expected, digest_len);
}

static size_t some_digest_len(uint64_t *seed, wattle_hash_id hash) {
    return hash >= WATTLE_SHAKE_128 ? 1 + seeded_next(seed) % LONGEST_OUTPUT
                                    : wattle_hash_size(hash);
}

/* Every length up to two of the largest blocks, then in steps that fall on all sides of an edge. */
static size_t next_length(size_t len) {
    return len + (len < 2 * 168 + 2 ? 1 : 63);
}

static void whole_messages_of_every_length(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (wattle_hash_id hash = WATTLE_SHA2_256; hash <= WATTLE_SHAKE_256; hash++) {
        for (size_t len = 0; len <= LONGEST; len = next_length(len)) {
            /* Exact sizes, for the address sanitizer. */
            const size_t digest_len = some_digest_len(&seed, hash);
            uint8_t *digest = malloc(digest_len);
            uint8_t *message = len > 0 ? memcpy(malloc(len), text, len) : NULL;
            assert_ok(wattle_hash(digest, digest_len, hash, message, len));
            assert_digest(digest, digest_len, hash, text, len);
            free(message);
            free(digest);
        }
    }
}

/* A sponge takes its input in runs of 256 blocks. */
static void messages_of_several_runs(void **state) {
    (void)state;
    static uint8_t message[2 * 256 * WT_SHAKE128_RATE + 1];
    uint64_t seed = 5;
    seeded_fill(&seed, message, sizeof message);
    for (wattle_hash_id hash = WATTLE_SHA2_256; hash <= WATTLE_SHAKE_256; hash++) {
        uint8_t digest[WATTLE_MAX_DIGEST_SIZE];
        assert_ok(wattle_hash(digest, wattle_hash_size(hash), hash, message, sizeof message));
        assert_digest(digest, wattle_hash_size(hash), hash, message, sizeof message);
    }
}

static void pieces_and_forks(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (wattle_hash_id hash = WATTLE_SHA2_256; hash <= WATTLE_SHAKE_256; hash++) {
        for (size_t largest_piece = 2; largest_piece < LONGEST; largest_piece *= 3) {
            wattle_hasher hasher;
            assert_ok(wattle_hasher_begin(&hasher, hash));
            for (size_t done = 0; done < wt_min(LONGEST, 200 * largest_piece);) {
                const size_t len = wt_min(LONGEST - done, seeded_next(&seed) % largest_piece);
                assert_ok(wattle_hasher_update(&hasher, text + done, len));
                done += len;
                wattle_hasher fork = hasher;
                uint8_t digest[WATTLE_MAX_DIGEST_SIZE];
                assert_ok(wattle_hasher_finish(&fork, digest, wattle_hash_size(hash)));
                assert_digest(digest, wattle_hash_size(hash), hash, text, done);
            }
        }
    }
}

static void output_in_pieces(void **state) {
    (void)state;
    for (wattle_hash_id hash = WATTLE_SHAKE_128; hash <= WATTLE_SHAKE_256; hash++) {
        for (size_t first = 0; first < 200; first++) {
            uint8_t output[LONGEST_OUTPUT];
            wattle_hasher hasher;
            assert_ok(wattle_hasher_begin(&hasher, hash));
            assert_ok(wattle_hasher_update(&hasher, text, first));
            assert_ok(wattle_hasher_squeeze(&hasher, output, first));
            assert_ok(wattle_hasher_squeeze(&hasher, output + first, 136));
            assert_ok(wattle_hasher_finish(&hasher, output + first + 136, 264 - first));
            assert_digest(output, sizeof output, hash, text, first);
        }
    }
}

/* By `count`, the messages are of one length, all short, or of very different lengths. */
static void choose_messages(wattle_bytes *messages, size_t count, uint64_t *seed) {
    for (size_t i = 0; i < count; i++) {
        const size_t bound = count % 3 == 1 || seeded_next(seed) % 4 != 0 ? 300 : LONGEST;
        const size_t len = count % 3 == 0 ? 8 * count : seeded_next(seed) % bound;
        messages[i] = (wattle_bytes){len > 0 ? text + seeded_next(seed) % 64 : NULL, len};
    }
}

static void many_messages(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (wattle_hash_id hash = WATTLE_SHA2_256; hash <= WATTLE_SHAKE_256; hash++) {
        for (size_t count = 1; count <= MOST_MESSAGES; count += count < 20 ? 1 : 7) {
            wattle_bytes messages[MOST_MESSAGES];
            choose_messages(messages, count, &seed);
            const size_t digest_len = some_digest_len(&seed, hash);
            uint8_t *digests = malloc(count * digest_len);
            assert_ok(wattle_hash_many(digests, digest_len, hash, messages, count));
            for (size_t i = 0; i < count; i++) {
                assert_digest(digests + i * digest_len, digest_len, hash, messages[i].data,
                              messages[i].len);
            }
            free(digests);
        }
    }
}

/* Each hash has first had the `head` bytes before the shared input, so its message is in `text`. */
static void pairs_at_any_offsets(void **state) {
    (void)state;
    enum { SHARED_AT = 300 };
    uint64_t seed = 7;
    for (size_t round = 0; round < 400; round++) {
        const wattle_hash_id hash = round % 2 == 0 ? WATTLE_SHA2_256 : WATTLE_SHA2_512;
        const size_t heads[2] = {round / 2, seeded_next(&seed) % SHARED_AT};
        const size_t len = seeded_next(&seed) % 1500;
        wt_sha2 sha2[2];
        wt_sponge sponges[2];
        for (size_t i = 0; i < 2; i++) {
            wt_sha2_begin(&sha2[i], hash == WATTLE_SHA2_256 ? &wt_sha256 : &wt_sha512);
            wt_sha2_update(&sha2[i], text + SHARED_AT - heads[i], heads[i]);
            wt_sponge_begin(&sponges[i], WT_SHAKE256);
            wt_sponge_absorb(&sponges[i], text + SHARED_AT - heads[i], heads[i]);
        }
        wt_sha2_update_pair(&sha2[0], &sha2[1], text + SHARED_AT, len);
        wt_sponge_absorb_pair(&sponges[0], &sponges[1], text + SHARED_AT, len);
        for (size_t i = 0; i < 2; i++) {
            const uint8_t *message = text + SHARED_AT - heads[i];
            uint8_t digest[WATTLE_MAX_DIGEST_SIZE];
            wt_sha2_finish(&sha2[i], digest, wattle_hash_size(hash));
            assert_digest(digest, wattle_hash_size(hash), hash, message, heads[i] + len);
            wt_sponge_squeeze(&sponges[i], digest, sizeof digest);
            assert_digest(digest, sizeof digest, WATTLE_SHAKE_256, message, heads[i] + len);
        }
    }
}

static void check_kernels(wt_sha2_kind kind, wattle_hash_id hash) {
    uint8_t digests[MOST_MESSAGES * WATTLE_MAX_DIGEST_SIZE];
    for (size_t len = 0; len <= LONGEST; len = next_length(len)) {
        wt_sha2_hash(digests, kind.digest_size, &kind, text + len % 64, len);
        assert_digest(digests, kind.digest_size, hash, text + len % 64, len);
    }
    uint64_t seed = 4;
    for (size_t count = 1; count <= MOST_MESSAGES; count++) {
        wattle_bytes messages[MOST_MESSAGES];
        choose_messages(messages, count, &seed);
        wt_sha2_many(digests, kind.digest_size, &kind, messages, count);
        for (size_t i = 0; i < count; i++) {
            assert_digest(digests + i * kind.digest_size, kind.digest_size, hash, messages[i].data,
                          messages[i].len);
        }
    }
}

/* With the SHA instructions, the other tests never reach the plain vector kernels of SHA-256. */
static void each_kernel_of_the_back_end(void **state) {
    (void)state;
    const wattle_backend backend = wattle_backend_current();
    wt_cpu_hide(WT_CPU_SHA);
    const wt_sha2_kernels *plain = wt_sha256.kernels();
    check_kernels(wt_sha256, WATTLE_SHA2_256);
    wt_cpu_hide(0);
    assert_ptr_equal(plain, WT_X86_KERNELS_FOR(wt_sha256, backend));
    if (backend != WATTLE_BACKEND_PORTABLE && wt_cpu_has(WT_CPU_SHA)) {
        assert_ptr_equal(wt_sha256.kernels(),
                         WT_VECTOR_KERNEL(&wt_sha256_shani, &wt_sha256_armsha2));
        check_kernels(wt_sha256, WATTLE_SHA2_256);
    }
    assert_ptr_equal(wt_sha512.kernels(), WT_X86_KERNELS_FOR(wt_sha512, backend));
    assert_int_equal(wt_sha2_lanes_for(&wt_sha512)->lanes, WT_PICK(backend, 1, 4, 8, 1));
    check_kernels(wt_sha512, WATTLE_SHA2_512);
}

int main(void) {
    uint64_t seed = 0;
    seeded_fill(&seed, text, sizeof text);
    const struct CMUnitTest tests[] = {cmocka_unit_test(whole_messages_of_every_length),
                                       cmocka_unit_test(messages_of_several_runs),
                                       cmocka_unit_test(pieces_and_forks),
                                       cmocka_unit_test(output_in_pieces),
                                       cmocka_unit_test(many_messages),
                                       cmocka_unit_test(pairs_at_any_offsets),
                                       cmocka_unit_test(each_kernel_of_the_back_end)};
    return run_on_each_backend(tests);
}
