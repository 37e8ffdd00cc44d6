/* Points, keys and signatures as bytes, against bit-by-bit models. */
#include "falcon/model.h"
#include "support/support.h"

#include "schemes/falcon/falcon.h"

#include <string.h>

static void points_take_every_candidate_below_5q(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned round = 0; round < 3000; round++) {
        uint8_t block[WT_KECCAK_BYTES];
        uint16_t expected[68];
        size_t count = 0;
        seeded_fill(&seed, block, sizeof block);
        for (size_t i = 0; i < 68; i++) {
            /* First every value in turn, then values around the limit, then any. */
            if (round < 2000) {
                set_bits(block, 16 * i, 16,
                         round < 1000 ? round * 68 + (unsigned)i : 5 * Q - 2 + block[2 * i] % 4U);
            }
            const unsigned candidate = get_bits(block, 16 * i, 16);
            if (candidate < 5 * Q) {
                expected[count++] = (uint16_t)(candidate % Q);
            }
        }
        wt_falcon_point point;
        const size_t have = MAX_N - 1 - round % 50;
        point.c[have - 1] = 0xabcd;
        assert_int_equal(wt_falcon_poly_current()->sample_point(&point, have, block), have + count);
        assert_int_equal(point.c[have - 1], 0xabcd);
        assert_true(memcmp(point.c + have, expected, 2 * count) == 0);
    }
}

static void public_keys_hold_values_below_q(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (unsigned logn = 9; logn <= 10; logn++) {
        const size_t n = (size_t)1 << logn;
        const wattle_scheme scheme = logn == 9 ? WATTLE_FALCON_512 : WATTLE_FALCON_1024;
        uint8_t *key = malloc(wt_falcon_public_size(logn));
        int16_t h[MAX_N];
        int16_t read[MAX_N];
        for (size_t i = 0; i < n; i++) {
            h[i] = (int16_t)(seeded_next(&seed) % Q);
        }
        wt_falcon_encode_public(key, h, logn);
        assert_true(wt_falcon_poly_current()->unpack_public(read, key + 1, logn));
        assert_memory_equal(read, h, 2 * n);
        for (size_t i = 0; i < n; i++) {
            assert_int_equal(get_bits(key + 1, 14 * i, 14), h[i]);
            set_bits(key + 1, 14 * i, 14, Q);
            assert_int_equal(wt_falcon_check_public(scheme, key), WATTLE_ERR_KEY_RANGE);
            set_bits(key + 1, 14 * i, 14, Q - 1);
            assert_ok(wt_falcon_check_public(scheme, key));
        }
        for (unsigned header = 0; header < 256; header++) {
            key[0] = (uint8_t)header;
            assert_int_equal(wt_falcon_check_public(scheme, key),
                             header == logn ? WATTLE_OK : WATTLE_ERR_KEY_PARAMETERS);
        }
        free(key);
    }
}

static void secret_keys_hold_no_most_negative_value(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (unsigned logn = 9; logn <= 10; logn++) {
        const size_t n = (size_t)1 << logn;
        const size_t size = wt_falcon_secret_size(logn);
        uint8_t *key = malloc(size);
        uint8_t again[MAX_SECRET];
        wt_falcon_secret secret;
        const int8_t *const polys[] = {secret.f, secret.g, secret.big_f};
        seeded_fill(&seed, key, size);
        key[0] = (uint8_t)(0x50 + logn);
        for (int pass = 0; pass < 2; pass++) {
            for (size_t i = 0, at = 8; i < 3 * n; i++) {
                const unsigned bits = i < 2 * n ? 15 - logn : 8;
                const unsigned lowest = 1U << (bits - 1);
                const unsigned field = get_bits(key, at, bits);
                if (pass == 0) {
                    set_bits(key, at, bits, field + (field == lowest));
                } else if (i % 7 == 0 || i % n == 0 || i % n == n - 1) {
                    set_bits(key, at, bits, lowest);
                    assert_int_equal(wt_falcon_decode_secret(&secret, key, logn),
                                     WATTLE_ERR_KEY_RANGE);
                    set_bits(key, at, bits, field);
                    assert_ok(wt_falcon_decode_secret(&secret, key, logn));
                    assert_true(polys[i / n][i % n] == (int)(field ^ lowest) - (int)lowest);
                }
                at += bits;
            }
        }
        wt_falcon_encode_secret(again, &secret, logn);
        assert_memory_equal(again, key, size);
        key[0] ^= 3;
        assert_int_equal(wt_falcon_decode_secret(&secret, key, logn), WATTLE_ERR_KEY_PARAMETERS);
        free(key);
    }
}

typedef struct sample {
    const wt_falcon_params *params;
    size_t n;
    int16_t s2[MAX_N];
    uint8_t bytes[2 * MAX_SIGNATURE];
    size_t len;
} sample;

/* By the model, so also what has no valid encoding. */
static void encode(sample *s) {
    memset(s->bytes, 0, sizeof s->bytes);
    s->bytes[0] = (uint8_t)(0x30 + s->params->logn);
    s->len = 41 + (model_compress(s->bytes + 41, s->s2, s->n) + 7) / 8;
    if (s->params->padded && s->len < s->params->signature_size) {
        s->len = s->params->signature_size;
    }
}

static void draw(sample *s, size_t set, uint64_t *seed, unsigned bound) {
    s->params = wt_falcon_params_at(set);
    s->n = (size_t)1 << s->params->logn;
    for (size_t i = 0; i < s->n; i++) {
        s->s2[i] = (int16_t)((int)(seeded_next(seed) % (2 * bound + 1)) - (int)bound);
    }
    encode(s);
}

/* From memory of the exact size, so that the sanitizer sees any read past it. */
static bool decodes(int16_t *s2, const sample *s) {
    uint8_t *exact = malloc(s->len + (s->len == 0));
    memcpy(exact, s->bytes, s->len);
    const bool accepted = wt_falcon_decode_signature_var(s2, s->params, exact, s->len);
    free(exact);
    return accepted;
}

static void assert_round_trip(sample *s, bool fits) {
    int16_t read[MAX_N];
    uint8_t written[MAX_SIGNATURE];
    encode(s);
    assert_int_equal(wt_falcon_s2_fits(s->params, s->s2), fits);
    assert_int_equal(decodes(read, s), fits);
    if (fits) {
        assert_memory_equal(read, s->s2, 2 * s->n);
        memset(written, 0xff, sizeof written);
        assert_int_equal(wt_falcon_encode_signature_var(written, s->params, s->bytes + 1, s->s2),
                         s->len);
        assert_memory_equal(written, s->bytes, s->len);
    }
}

static void signatures_of_every_length_round_trip(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (size_t set = 0; set < 4; set++) {
        sample s;
        draw(&s, set, &seed, 127);
        const size_t room = 8 * (s.params->signature_size - 41);
        for (size_t bits = 9 * s.n; bits <= room + 1; bits++) {
            if (bits % 3 == 0 || bits >= room) {
                assert_round_trip(&s, bits <= room);
            }
            int16_t *value = &s.s2[seeded_next(&seed) % s.n];
            *value = (int16_t)(*value + (*value < 0 ? -128 : 128));
        }
    }
}

/* In a constant s2 a decoder that starts out of step can stay so to the end. */
static void repetitive_signatures_round_trip(void **state) {
    (void)state;
    uint64_t seed = 5;
    sample s;
    draw(&s, 0, &seed, 0);
    for (int value = -383; value <= 383; value++) {
        for (size_t i = 0; i < s.n; i++) {
            s.s2[i] = (int16_t)value;
        }
        assert_round_trip(&s, true);
    }
}

static void coefficients_stop_at_2047(void **state) {
    (void)state;
    uint64_t seed = 6;
    const int16_t values[] = {2047, -2047, 2048, -2048, 4096, 32767};
    for (size_t round = 0; round < 480; round++) {
        sample s;
        draw(&s, round % 4, &seed, 130);
        const int16_t value = values[round / 4 % 6];
        s.s2[round < 24 ? 0 : round < 48 ? s.n - 1 : seeded_next(&seed) % s.n] = value;
        assert_round_trip(&s, abs(value) <= 2047);
    }
}

/* The bit where coefficient `index` begins. */
static size_t position_of(const sample *s, size_t index) {
    uint8_t scratch[2 * MAX_SIGNATURE] = {0};
    return 8 * 41 + model_compress(scratch, s->s2, index);
}

static void minus_zero_and_long_runs_are_refused(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (size_t round = 0; round < 200; round++) {
        sample s;
        int16_t read[MAX_N];
        draw(&s, round % 4, &seed, 130);
        const size_t index = round < 4 ? 0 : round < 8 ? s.n - 1 : seeded_next(&seed) % s.n;
        s.s2[index] = 0;
        assert_round_trip(&s, true);
        const size_t at = position_of(&s, index);
        set_bits(s.bytes, at, 1, 1);
        assert_false(decodes(read, &s));
        /* 256 more zeros: a value of 2^15, which is zero again in 16 bits less the sign. */
        set_bits(s.bytes, at, 1, 0);
        const size_t after = at / 8 + 1;
        if (at % 8 == 0) {
            memmove(s.bytes + after + 32, s.bytes + after, s.len - after);
            memset(s.bytes + after, 0, 32);
            s.len += s.params->padded ? 0 : 32;
            assert_false(decodes(read, &s));
        }
    }
}

static void nothing_may_follow_s2_but_the_padding(void **state) {
    (void)state;
    uint64_t seed = 8;
    for (size_t round = 0; round < 32; round++) {
        sample s;
        int16_t read[MAX_N];
        draw(&s, round % 4, &seed, 200);
        const size_t len = s.len;
        for (size_t bit = position_of(&s, s.n); bit < 8 * len; bit++) {
            set_bits(s.bytes, bit, 1, 1);
            assert_false(decodes(read, &s));
            set_bits(s.bytes, bit, 1, 0);
        }
        for (s.len = 0; s.len <= MAX_SIGNATURE + 1; s.len++) {
            assert_int_equal(decodes(read, &s), s.len == len);
        }
        s.len = len;
        for (unsigned header = 0; header < 256; header++) {
            s.bytes[0] = (uint8_t)header;
            assert_int_equal(decodes(read, &s), header == 0x30 + s.params->logn);
        }
    }
}

static void altered_signatures_decode_as_in_the_model(void **state) {
    (void)state;
    uint64_t seed = 9;
    unsigned accepted = 0;
    for (size_t round = 0; round < 2000; round++) {
        sample s;
        int16_t read[MAX_N];
        draw(&s, round % 4, &seed, 230);
        for (size_t flips = 0; flips <= round / 4 % 3; flips++) {
            s.bytes[41 + seeded_next(&seed) % (s.len - 41)] ^=
                (uint8_t)(1 << seeded_next(&seed) % 8);
        }
        const size_t bits = 8 * (s.len - 41);
        const size_t used = model_decompress(s.s2, s.bytes + 41, bits, s.n);
        bool valid = used > 0 && (s.params->padded || bits - used < 8);
        for (size_t bit = used; valid && bit < bits; bit++) {
            valid = get_bits(s.bytes + 41, bit, 1) == 0;
        }
        assert_int_equal(decodes(read, &s), valid);
        assert_true(!valid || memcmp(read, s.s2, 2 * s.n) == 0);
        accepted += valid;
    }
    assert_in_range(accepted, 200, 1950);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(points_take_every_candidate_below_5q),
                                       cmocka_unit_test(public_keys_hold_values_below_q),
                                       cmocka_unit_test(secret_keys_hold_no_most_negative_value),
                                       cmocka_unit_test(signatures_of_every_length_round_trip),
                                       cmocka_unit_test(repetitive_signatures_round_trip),
                                       cmocka_unit_test(coefficients_stop_at_2047),
                                       cmocka_unit_test(minus_zero_and_long_runs_are_refused),
                                       cmocka_unit_test(nothing_may_follow_s2_but_the_padding),
                                       cmocka_unit_test(altered_signatures_decode_as_in_the_model)};
    return run_on_each_backend(tests);
}
