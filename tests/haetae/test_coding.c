/* The rANS code and the signature's frame: one encoding for each value, and no read past the end.
 */
#include "haetae/sets.h"

#include "schemes/haetae/haetae.h"

enum { COUNT = 200, EMPTY_LEN = 4 };

static const uint8_t empty_stream[EMPTY_LEN] = {0, 0, 0x80, 0};

/* A loop that sets `code`. */
#define EACH_CODE()                                                                                \
    EACH_SET()                                                                                     \
    for (const wt_rans_code *code = &params->z1.code; code != NULL;                                \
         code = code == &params->z1.code ? &params->hint.code : NULL)

/* From a copy of exactly this length, in either place of the pair. */
static bool decode(int16_t *values, size_t count, const wt_rans_code *code, const uint8_t *stream,
                   size_t len) {
    uint8_t *copy = malloc(len > 0 ? len : 1);
    assert_non_null(copy);
    memcpy(copy, stream, len);
    int16_t again[COUNT];
    int16_t zeros[COUNT] = {0};
    uint8_t beside[WT_RANS_MAX_LEN];
    const size_t beside_len = wt_rans_encode_var(beside, sizeof beside, code, zeros, count);
    const bool first = wt_rans_decode_var(&(wt_rans_part){code, copy, len, values, count},
                                          &(wt_rans_part){code, empty_stream, EMPTY_LEN, NULL, 0});
    const bool second = wt_rans_decode_var(&(wt_rans_part){code, beside, beside_len, zeros, count},
                                           &(wt_rans_part){code, copy, len, again, count});
    assert_int_equal(first, second);
    if (first) {
        assert_memory_equal(values, again, count * sizeof again[0]);
    }
    free(copy);
    return first;
}

/* The textbook encoder, which divides. */
static size_t model_encode(uint8_t *stream, const wt_rans_code *code, const int16_t *values) {
    uint8_t reversed[2 * COUNT + 4];
    size_t len = 0;
    uint32_t x = 1 << 23;
    for (size_t i = COUNT; i-- > 0;) {
        const int symbols = 2 * code->bound + 1;
        const int symbol = (values[i] - code->first + symbols) % symbols;
        const uint32_t frequency = code->frequencies[symbol];
        for (; x >= frequency << 21; x /= 256) {
            reversed[len++] = (uint8_t)x;
        }
        x = x / frequency * 1024 + x % frequency;
        for (int earlier = 0; earlier < symbol; earlier++) {
            x += code->frequencies[earlier];
        }
    }
    for (int shift = 24; shift >= 0; shift -= 8) {
        reversed[len++] = (uint8_t)(x >> shift);
    }
    for (size_t i = 0; i < len; i++) {
        stream[i] = reversed[len - 1 - i];
    }
    return len;
}

static void any_values(int16_t *values, size_t count, uint64_t *seed, int bound) {
    for (size_t i = 0; i < count; i++) {
        values[i] = (int16_t)((int)(seeded_next(seed) % (unsigned)(2 * bound + 1)) - bound);
    }
}

static void frequencies_fill_the_slots(void **state) {
    (void)state;
    EACH_CODE() {
        unsigned total = 0;
        for (int symbol = 0; symbol < WT_RANS_MAX_SYMBOLS; symbol++) {
            assert_int_equal(code->frequencies[symbol] > 0, symbol < wt_rans_symbols(code));
            total += code->frequencies[symbol];
        }
        assert_int_equal(total, 1 << WT_RANS_SLOT_BITS);
    }
}

static void round_trips_in_exactly_their_room(void **state) {
    (void)state;
    uint64_t seed = 1;
    EACH_CODE() {
        for (int round = 0; round < 200; round++) {
            int16_t values[COUNT];
            int16_t decoded[COUNT];
            uint8_t expected[2 * COUNT + 4];
            any_values(values, COUNT, &seed, round % (code->bound + 1));
            const size_t len = model_encode(expected, code, values);
            uint8_t *stream = test_malloc(len);
            assert_int_equal(wt_rans_encode_var(stream, len - 1, code, values, COUNT), 0);
            assert_int_equal(wt_rans_encode_var(stream, len, code, values, COUNT), len);
            assert_memory_equal(stream, expected, len);
            assert_true(decode(decoded, COUNT, code, stream, len));
            assert_memory_equal(decoded, values, sizeof values);
            values[round] = (int16_t)(round % 2 == 0 ? code->bound + 1 : -code->bound - 1);
            assert_int_equal(wt_rans_encode_var(expected, sizeof expected, code, values, COUNT), 0);
            test_free(stream);
        }
    }
}

static void streams_of_any_other_length_are_refused(void **state) {
    (void)state;
    uint64_t seed = 2;
    EACH_CODE() {
        int16_t values[COUNT];
        uint8_t stream[WT_RANS_MAX_LEN + 1] = {0};
        any_values(values, COUNT, &seed, code->bound);
        const size_t len = model_encode(stream, code, values);
        for (size_t tried = 0; tried <= sizeof stream; tried++) {
            assert_int_equal(decode(values, COUNT, code, stream, tried), tried == len);
        }
        assert_false(decode(values, COUNT - 1, code, stream, len));
    }
}

/* A first state outside [2^23, 2^31) would give a value a second encoding. */
static void states_out_of_range_are_refused(void **state) {
    (void)state;
    const wt_rans_code *code = &wt_haetae_params_at(0)->z1.code;
    int16_t value = 0;
    assert_true(decode(&value, 1, code, (const uint8_t[]){0, 0, 0, 2, 0}, 5));
    assert_int_equal(value, -6);
    /* The same, had the encoder written one byte too many. */
    assert_false(decode(&value, 1, code, (const uint8_t[]){0, 0, 2, 0, 0, 0}, 6));
    /* A value of frequency 3, had the encoder written one byte too few. */
    const wt_rans_code *hints = &wt_haetae_params_at(2)->hint.code;
    const uint32_t unshifted = (1U << 23) / 3 * 1024 + 562 + (1U << 23) % 3;
    const uint8_t too_high[] = {(uint8_t)unshifted, (uint8_t)(unshifted >> 8),
                                (uint8_t)(unshifted >> 16), (uint8_t)(unshifted >> 24)};
    assert_true(unshifted >> 31 == 1);
    assert_false(decode(&value, 1, hints, too_high, sizeof too_high));
}

static void altered_streams_are_refused_or_canonical(void **state) {
    (void)state;
    uint64_t seed = 3;
    size_t accepted = 0;
    EACH_CODE() {
        int16_t values[COUNT];
        uint8_t stream[2 * COUNT + 4];
        any_values(values, COUNT, &seed, code->bound);
        const size_t len = model_encode(stream, code, values);
        for (size_t bit = 0; bit < 8 * len; bit++) {
            uint8_t again[sizeof stream];
            stream[bit / 8] ^= (uint8_t)(1 << bit % 8);
            if (decode(values, COUNT, code, stream, len)) {
                assert_int_equal(model_encode(again, code, values), len);
                assert_memory_equal(again, stream, len);
                accepted++;
            }
            stream[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
    }
    assert_true(accepted > 0);
}

/* Each rare value costs about a byte more than a zero, so the lengths pass through every value. */
static void frames_fit_from_the_shortest_to_the_last_byte(void **state) {
    (void)state;
    EACH_SET() {
        const size_t size = params->signature_size;
        const size_t lengths = wt_haetae_lengths_offset(params);
        uint8_t *signature = test_calloc(1, size);
        wt_haetae_coded coded = {0};
        wt_haetae_coded decoded;
        size_t end = 0;
        /* So that the first length's byte does not run out before the room does. */
        for (size_t rare = 0; rare < 20; rare++) {
            coded.hint[rare] = params->hint.code.bound;
        }
        for (size_t rare = 0; rare < (size_t)params->l * N;
             coded.high[rare++] = params->z1.code.bound) {
            if (!wt_haetae_encode_var(signature, &coded, params)) {
                continue;
            }
            /* Where zeros alone are too short, the first to fit has the shortest length. */
            assert_true(end > 0 || rare == 0 || signature[lengths] == 0);
            end = lengths + 2 + params->z1.shortest + signature[lengths] + params->hint.shortest +
                  signature[lengths + 1];
            assert_true(wt_haetae_decode_var(&decoded, signature, size, params));
            assert_memory_equal(decoded.high, coded.high, params->l * N * sizeof coded.high[0]);
            for (size_t at = end; at < size; at++) {
                signature[at] = 1;
                assert_false(wt_haetae_decode_var(&decoded, signature, size, params));
                signature[at] = 0;
            }
        }
        assert_int_equal(end, size);
        signature[lengths] = signature[lengths + 1] = UINT8_MAX;
        assert_false(wt_haetae_decode_var(&decoded, signature, size, params));
        test_free(signature);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frequencies_fill_the_slots),
        cmocka_unit_test(round_trips_in_exactly_their_room),
        cmocka_unit_test(streams_of_any_other_length_are_refused),
        cmocka_unit_test(states_out_of_range_are_refused),
        cmocka_unit_test(altered_streams_are_refused_or_canonical),
        cmocka_unit_test(frames_fit_from_the_shortest_to_the_last_byte)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
