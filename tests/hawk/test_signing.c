/* The leave that a broken scheme needs, options, randomness and retries. */
#include "hawk/fixtures.h"

#include "base/bytes.h"
#include "schemes/hawk/hawk.h"

static void making_keys_and_signatures_needs_leave(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        key_pair pair = seeded_pair(set, 5);
        const wattle_scheme scheme = pair.params->scheme;
        const wattle_scheme_info info = scheme_info(scheme);
        assert_int_equal(info.standing, WATTLE_BROKEN);
        assert_true(info.abilities & WATTLE_IS_BROKEN);
        const wattle_options deterministic = {.flags = WATTLE_DETERMINISTIC};
        wattle_key *key = NULL;
        wattle_stream *stream = NULL;
        uint8_t signature[MAX_SIGNATURE];
        size_t len = 0;
        assert_int_equal(wattle_key_generate(&key, scheme, NULL), WATTLE_ERR_BROKEN);
        assert_ok(
            wattle_key_import(&key, scheme, WATTLE_KEY_SECRET, pair.secret_key, pair.secret_size));
        assert_int_equal(wattle_sign(signature, MAX_SIGNATURE, &len, key, "", 0, NULL),
                         WATTLE_ERR_BROKEN);
        assert_int_equal(wattle_sign_raw(signature, MAX_SIGNATURE, &len, scheme, pair.secret_key,
                                         pair.secret_size, "", 0, &deterministic),
                         WATTLE_ERR_BROKEN);
        assert_int_equal(wattle_sign_begin(&stream, key, NULL), WATTLE_ERR_BROKEN);
        assert_ok(sign_with(signature, &pair, "", 0));
        assert_ok(verify_with(&pair, signature, "", 0));
        assert_ok(wattle_verify(key, signature, info.signature_size, "", 0,
                                &(wattle_options){.flags = WATTLE_ALLOW_BROKEN}));
        assert_int_equal(wattle_key_generate_raw(pair.public_key, MAX_PUBLIC, pair.secret_key,
                                                 MAX_SECRET, scheme, NULL),
                         WATTLE_ERR_BROKEN);
        wattle_key_free(key);
    }
}

static void options_and_randomness(void **state) {
    (void)state;
    static const uint8_t zeros[24 + 40];
    wattle_key *key = seeded_key(WATTLE_HAWK_512, 6);
    uint8_t signatures[2][MAX_SIGNATURE];
    size_t len = 0;
    wattle_options options = {.flags = WATTLE_ALLOW_BROKEN, .context = "a", .context_len = 1};
    assert_int_equal(wattle_sign(signatures[0], MAX_SIGNATURE, &len, key, "", 0, &options),
                     WATTLE_ERR_OPTION);
    options = (wattle_options){.flags = WATTLE_ALLOW_BROKEN, .prehash = WATTLE_SHA2_256};
    assert_int_equal(wattle_sign(signatures[0], MAX_SIGNATURE, &len, key, "", 0, &options),
                     WATTLE_ERR_OPTION);
    /* The first draw fails, then the second, then neither. */
    const size_t supplies[] = {23, sizeof zeros - 1, sizeof zeros};
    for (size_t i = 0; i < 3; i++) {
        wattle_bytes random = {zeros, supplies[i]};
        options = (wattle_options){
            .flags = WATTLE_ALLOW_BROKEN, .random = fixed_random, .random_state = &random};
        assert_int_equal(wattle_sign(signatures[0], MAX_SIGNATURE, &len, key, "", 0, &options),
                         i < 2 ? WATTLE_ERR_RANDOM : WATTLE_OK);
    }
    for (uint32_t flags = 0; flags <= WATTLE_DETERMINISTIC; flags++) {
        options = (wattle_options){.flags = WATTLE_ALLOW_BROKEN | flags};
        assert_ok(wattle_sign(signatures[1], MAX_SIGNATURE, &len, key, "", 0, &options));
        assert_int_equal(memcmp(signatures[0], signatures[1], len) == 0, flags);
    }
    wattle_key_free(key);
}

static void hash_target(uint8_t *h, const key_pair *pair, const uint8_t *signature,
                        const uint8_t *message, size_t message_len) {
    uint8_t digest[WT_HAWK_DIGEST];
    wt_sponge sponge;
    wt_hawk_absorb_message(&sponge, &(wt_message){.body = message, .body_len = message_len});
    wt_hawk_finish_digest(digest, &sponge, pair->params,
                          pair->secret_key + wt_hawk_key_hash_offset(pair->params));
    wt_hawk_hash_target(h, pair->params, digest, signature);
}

static void decode_s1(int32_t *s1, const key_pair *pair, const uint8_t *signature) {
    const wt_hawk_params *params = pair->params;
    assert_true(wt_hawk_decode_var(s1, pair->n, signature + params->seed_size,
                                   params->signature_size - params->seed_size, params->s1));
}

/* The least bound under which a signature of the empty message verifies. */
static uint32_t norm_of(const key_pair *pair, const uint8_t *signature) {
    static int32_t expanded[WT_HAWK_MAX_EXPANDED];
    wt_hawk_params params = *pair->params;
    uint8_t h[MAX_N / 4];
    assert_true(wt_hawk_expand_public(expanded, &params, pair->public_key));
    hash_target(h, pair, signature, NULL, 0);
    uint32_t too_low = 0;
    for (uint32_t step = 1 << 14; step > 0; step /= 2) {
        int32_t s1[MAX_N];
        decode_s1(s1, pair, signature);
        params.most_point_norm = too_low + step;
        too_low += wt_hawk_is_close(&params, expanded, h, s1) ? 0 : step;
    }
    return too_low + 1;
}

/* A point exceeds the real bound once in millions of tries, so the bound is lowered until it is
 * met exactly. The verifier must find the same norm. */
static void a_long_point_is_drawn_again(void **state) {
    (void)state;
    const key_pair pair = seeded_pair(0, 1);
    const wt_key key = {.scheme = WATTLE_HAWK_512, .secret_key = pair.secret_key};
    wt_hawk_params params = *pair.params;
    uint8_t first[MAX_SIGNATURE];
    assert_ok(sign_with(first, &pair, "", 0));
    const uint32_t norm = norm_of(&pair, first);
    for (uint32_t less = 0; less < 2; less++) {
        params.most_point_norm = norm - less;
        uint8_t signature[MAX_SIGNATURE];
        wt_sponge message;
        wt_sponge_begin(&message, WT_SHAKE256);
        assert_ok(wt_hawk_sign_absorbed(signature, &params, &key, &message,
                                        &(wt_randomness){.deterministic = true}));
        assert_int_equal(memcmp(signature, first, params.signature_size) != 0, less);
        assert_ok(verify_with(&pair, signature, "", 0));
        assert_in_range(norm_of(&pair, signature), 1, norm - less);
    }
}

/* The real room is almost never too little, so it is cut to what this signature takes. */
static void a_signature_that_does_not_fit_is_made_again(void **state) {
    (void)state;
    const key_pair pair = seeded_pair(0, 1);
    const wt_key key = {.scheme = WATTLE_HAWK_512, .secret_key = pair.secret_key};
    wt_hawk_params params = *pair.params;
    uint8_t first[MAX_SIGNATURE];
    assert_ok(sign_with(first, &pair, "", 0));
    while (first[params.signature_size - 1] == 0) {
        params.signature_size--;
    }
    for (uint32_t less = 0; less < 2; less++, params.signature_size--) {
        uint8_t signature[MAX_SIGNATURE] = {0};
        wt_sponge message;
        wt_sponge_begin(&message, WT_SHAKE256);
        assert_ok(wt_hawk_sign_absorbed(signature, &params, &key, &message,
                                        &(wt_randomness){.deterministic = true}));
        assert_int_equal(memcmp(signature, first, params.seed_size) != 0, less);
        assert_ok(verify_with(&pair, signature, "", 0));
    }
}

/* For these messages w1 starts with two zeros, so a later coefficient chooses its sign. */
static void a_signature_that_starts_with_zeros(void **state) {
    (void)state;
    const key_pair pair = seeded_pair(0, 1);
    const uint32_t numbers[] = {36696, 108110, 171022, 192167};
    for (size_t i = 0; i < WT_COUNT(numbers); i++) {
        uint8_t message[4];
        uint8_t signature[MAX_SIGNATURE];
        uint8_t h[MAX_N / 4];
        int32_t s1[MAX_N];
        wt_store_le(message, numbers[i], sizeof message);
        assert_ok(sign_with(signature, &pair, message, sizeof message));
        hash_target(h, &pair, signature, message, sizeof message);
        decode_s1(s1, &pair, signature);
        assert_true(s1[0] == 0 && s1[1] == 0 && (h[pair.n / 8] & 3) == 0);
        assert_ok(verify_with(&pair, signature, message, sizeof message));
    }
}

/* With every bit of F and G inverted the key still signs, under the salts of the sound key. */
static void deterministic_signing_refuses_a_damaged_key(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        const key_pair sound = seeded_pair(set, 1);
        key_pair pair = sound;
        const size_t end = wt_hawk_key_hash_offset(pair.params);
        for (size_t at = pair.params->seed_size; at < end; at++) {
            pair.secret_key[at] ^= 0xff;
        }
        uint8_t signature[MAX_SIGNATURE];
        wt_sponge message;
        wt_sponge_begin(&message, WT_SHAKE256);
        assert_ok(wt_hawk_sign_absorbed(signature, pair.params,
                                        &(wt_key){.secret_key = pair.secret_key}, &message,
                                        &(wt_randomness){.deterministic = true}));
        assert_int_equal(sign_with(signature, &pair, "", 0), WATTLE_ERR_KEY_EQUATION);
        assert_true(all_zero(signature, pair.params->signature_size));
        pair = sound;
        pair.secret_key[end] ^= 1;
        assert_int_equal(sign_with(signature, &pair, "", 0), WATTLE_ERR_KEY_HASH);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(making_keys_and_signatures_needs_leave),
        cmocka_unit_test(options_and_randomness),
        cmocka_unit_test(a_long_point_is_drawn_again),
        cmocka_unit_test(deterministic_signing_refuses_a_damaged_key),
        cmocka_unit_test(a_signature_that_does_not_fit_is_made_again),
        cmocka_unit_test(a_signature_that_starts_with_zeros)};
    return run_on_each_backend(tests);
}
