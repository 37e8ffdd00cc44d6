/* The Golomb-Rice code against a writer that goes bit by bit. The encoder's buffer is painted, and
 * the decoder's has its exact size, so that a sanitizer sees any byte too many. */
#include "hawk/fixtures.h"

#include <stdlib.h>

enum { COUNT = 64, ROOM = 256 };

static const wt_hawk_code codes[] = {{5, 9}, {6, 10}, {9, 12}, {10, 14}};

/* Takes values out of range too. */
static size_t write_slowly(uint8_t bytes[ROOM], const int32_t *values, unsigned low_bits) {
    size_t at = (size_t)COUNT * (1 + low_bits);
    memset(bytes, 0, ROOM);
    for (size_t i = 0; i < COUNT; i++) {
        const int32_t size = values[i] < 0 ? -values[i] - 1 : values[i];
        if (values[i] < 0) {
            flip_bit(bytes, i);
        }
        for (unsigned k = 0; k < low_bits; k++) {
            if (size >> k & 1) {
                flip_bit(bytes, COUNT + i * low_bits + k);
            }
        }
        at += (size_t)(size >> low_bits);
        flip_bit(bytes, at++);
    }
    return at;
}

/* Both directions in `size` bytes, which succeed or fail together. */
static void check(const int32_t *values, wt_hawk_code code, size_t size, bool valid) {
    uint8_t expected[ROOM];
    const size_t bits = write_slowly(expected, values, code.low_bits);
    uint8_t written[ROOM + 8];
    memset(written, 0xff, sizeof written);
    assert_int_equal(wt_hawk_encode_var(written, size, values, COUNT, code), valid ? bits : 0);
    for (size_t i = 0; i < sizeof written; i++) {
        assert_int_equal(written[i], valid && i < size ? expected[i] : 0xff);
    }
    uint8_t *bytes = malloc(size + (size == 0));
    assert_non_null(bytes);
    memcpy(bytes, expected, size);
    int32_t decoded[COUNT];
    assert_int_equal(wt_hawk_decode_var(decoded, COUNT, bytes, size, code), valid ? bits : 0);
    assert_true(!valid || memcmp(decoded, values, sizeof decoded) == 0);
    free(bytes);
}

static void every_size_of_buffer(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < 64; round++) {
        const wt_hawk_code code = codes[round % 4];
        const int32_t limit = 1 << (code.bits - round / 4 % 5);
        int32_t values[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            values[i] = round < 4 ? -limit : seeded_between(&seed, -limit, limit - 1);
        }
        uint8_t bytes[ROOM];
        const size_t bits = write_slowly(bytes, values, code.low_bits);
        for (size_t size = 0; size <= ROOM; size++) {
            check(values, code, size, 8 * size >= bits);
        }
    }
}

static void the_ends_of_the_range(void **state) {
    (void)state;
    for (size_t round = 0; round < 4 * COUNT; round++) {
        const wt_hawk_code code = codes[round % 4];
        const int32_t limit = 1 << code.bits;
        const int32_t edges[] = {limit - 1, -limit, limit, -limit - 1, 9 * limit};
        for (size_t i = 0; i < 5; i++) {
            int32_t values[COUNT] = {0};
            values[round / 4] = edges[i];
            check(values, code, ROOM, i < 2);
        }
    }
}

static void padding(void **state) {
    (void)state;
    for (size_t set = 0; set < 32; set++) {
        uint8_t bytes[4] = {0};
        flip_bit(bytes, set);
        for (size_t first = 0; first <= 32; first++) {
            assert_int_equal(wt_hawk_is_padding_var(bytes, sizeof bytes, first), set < first);
        }
    }
}

/* Eight high parts are written as one field of up to 56 bits, and otherwise one by one. This gives
 * the last eight, or those before, every length from every bit of a byte, in tight buffers. */
static void long_runs_at_the_end_of_the_buffer(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (size_t round = 0; round < 4 * 8 * 2; round++) {
        const wt_hawk_code code = codes[round % 4];
        const int32_t step = 1 << code.low_bits;
        const int32_t longest = (1 << (code.bits - code.low_bits)) - 1;
        int32_t values[COUNT] = {(int32_t)(round / 4 % 8) * step};
        int32_t *eight = values + COUNT - (round < 4 * 8 ? 8 : 16);
        for (int32_t zeros = 0; zeros <= 8 * longest; zeros++) {
            uint8_t bytes[ROOM];
            const size_t size = (write_slowly(bytes, values, code.low_bits) + 7) / 8;
            for (size_t room = size - 1; room <= size + 8; room++) {
                check(values, code, room, room >= size);
            }
            int32_t *grown = eight + seeded_next(&seed) % 8;
            while (zeros < 8 * longest && *grown == longest * step) {
                grown = eight + seeded_next(&seed) % 8;
            }
            *grown += step;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_of_buffer), cmocka_unit_test(the_ends_of_the_range),
        cmocka_unit_test(padding), cmocka_unit_test(long_runs_at_the_end_of_the_buffer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
