/* Every family and hash stays within buffers of exactly the stated sizes. */
#include "support/fence.h"

enum { PUBLIC, SECRET, OUTPUT, INPUT, AREAS };

static uint8_t *areas[AREAS];
static bool at_end;

static uint8_t *buffer(size_t area, size_t len) {
    return at_end ? fenced_end(areas[area], len) : areas[area];
}

static void use_scheme(wattle_scheme scheme, const wattle_scheme_info *info) {
    uint64_t seed = scheme;
    const wattle_options options = {
        .flags = WATTLE_ALLOW_BROKEN, .random = seeded_random, .random_state = &seed};
    const size_t public_len = info->public_key_size;
    const size_t secret_len = info->secret_key_size;
    uint8_t *public_key = buffer(PUBLIC, public_len);
    uint8_t *secret_key = buffer(SECRET, secret_len);
    assert_ok(
        wattle_key_generate_raw(public_key, public_len, secret_key, secret_len, scheme, &options));
    if ((info->abilities & WATTLE_CAN_ENCAP) != 0) {
        const size_t len = info->ciphertext_size;
        uint8_t *ciphertext = buffer(OUTPUT, len);
        uint8_t *shared = buffer(INPUT, 32);
        uint8_t sent[32];
        assert_ok(wattle_encap_raw(ciphertext, len, shared, 32, scheme, public_key, public_len,
                                   &options));
        memcpy(sent, shared, 32);
        assert_ok(
            wattle_decap_raw(shared, 32, scheme, secret_key, secret_len, ciphertext, len, NULL));
        assert_memory_equal(shared, sent, 32);
        return;
    }
    const uint8_t *message = buffer(INPUT, 300);
    uint8_t *signature = buffer(OUTPUT, info->signature_size);
    size_t len = 0;
    assert_ok(wattle_sign_raw(signature, info->signature_size, &len, scheme, secret_key, secret_len,
                              message, 300, &options));
    signature = memmove(buffer(OUTPUT, len), signature, len);
    assert_ok(
        wattle_verify_raw(scheme, public_key, public_len, signature, len, message, 300, NULL));
}

static void lattice_schemes(void **state) {
    (void)state;
    wattle_scheme_info info;
    size_t count = 0;
    for (size_t i = 0; wattle_scheme_describe(&info, wattle_scheme_at(i)) == WATTLE_OK; i++) {
        if ((info.abilities & WATTLE_IS_STATEFUL) == 0 && strcmp(info.family, "SLH-DSA") != 0) {
            for (int side = 0; side < 2; side++, count++) {
                at_end = side == 1;
                use_scheme(wattle_scheme_at(i), &info);
            }
        }
    }
    assert_true(count >= 2 * 24);
}

/* Alone, and in lanes beside copies of itself. */
static void hashes(void **state) {
    (void)state;
    enum { COPIES = 9 };
    at_end = true;
    for (wattle_hash_id hash = WATTLE_SHA2_256; hash <= WATTLE_SHAKE_256; hash++) {
        const size_t size = wattle_hash_size(hash);
        for (size_t len = 0; len <= 1024; len += len < 340 ? 1 : 684) {
            wattle_bytes messages[COPIES];
            for (size_t i = 0; i < COPIES; i++) {
                messages[i] = (wattle_bytes){buffer(INPUT, len), len};
            }
            const size_t count = 2 + len % (COPIES - 1);
            assert_ok(wattle_hash(buffer(PUBLIC, size), size, hash, messages[0].data, len));
            assert_ok(wattle_hash_many(buffer(OUTPUT, count * size), size, hash, messages, count));
            assert_memory_equal(buffer(OUTPUT, size), buffer(PUBLIC, size), size);
        }
    }
}

int main(void) {
    uint64_t seed = 1;
    for (size_t i = 0; i < AREAS; i++) {
        areas[i] = fenced_area();
        seeded_fill(&seed, areas[i], FENCE_SIZE);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(lattice_schemes), cmocka_unit_test(hashes)};
    return run_on_each_variant(tests);
}
