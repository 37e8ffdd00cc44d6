/* Falcon's encodings and ring, written the slow and plain way, for tests and fuzz targets. */
#ifndef TESTS_FALCON_MODEL_H
#define TESTS_FALCON_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

enum { Q = 12289, MAX_N = 1024, MAX_PUBLIC = 1793, MAX_SECRET = 2305, MAX_SIGNATURE = 1462 };

static inline unsigned get_bits(const uint8_t *bytes, size_t at, unsigned count) {
    unsigned value = 0;
    for (size_t i = at; i < at + count; i++) {
        value = 2 * value + (bytes[i / 8] >> (7 - i % 8) & 1U);
    }
    return value;
}

static inline void set_bits(uint8_t *bytes, size_t at, unsigned count, unsigned value) {
    for (size_t i = at + count; i-- > at; value /= 2) {
        const unsigned bit = 0x80U >> i % 8;
        bytes[i / 8] = (uint8_t)(value % 2 ? bytes[i / 8] | bit : bytes[i / 8] & ~bit);
    }
}

/* Into zeroed bytes, with no limit on the values. Returns the number of bits. */
static inline size_t model_compress(uint8_t *bytes, const int16_t *s2, size_t n) {
    size_t at = 0;
    for (size_t i = 0; i < n; i++) {
        const unsigned magnitude = (unsigned)abs(s2[i]);
        set_bits(bytes, at, 8, (s2[i] < 0 ? 128U : 0) + magnitude % 128);
        at += 8 + magnitude / 128;
        set_bits(bytes, at++, 1, 1);
    }
    return at;
}

/* Returns the number of bits that n coefficients took, or zero if `bits` bits do not hold them. */
static inline size_t model_decompress(int16_t *s2, const uint8_t *bytes, size_t bits, size_t n) {
    size_t at = 0;
    for (size_t i = 0; i < n; i++) {
        if (at + 8 > bits) {
            return 0;
        }
        const bool negative = get_bits(bytes, at, 1) == 1;
        int magnitude = (int)get_bits(bytes, at + 1, 7);
        for (at += 8; at < bits && get_bits(bytes, at, 1) == 0; at++) {
            magnitude += 128;
        }
        if (at++ == bits || magnitude > 2047 || (negative && magnitude == 0)) {
            return 0;
        }
        s2[i] = (int16_t)(negative ? -magnitude : magnitude);
    }
    return at;
}

static inline int centred(int64_t value) {
    return (int)((value % Q + Q + Q / 2) % Q) - Q / 2;
}

/* Modulo x^n + 1 and q, centred. */
static inline void model_multiply(int16_t *product, const int16_t *a, const int16_t *b, size_t n) {
    for (size_t k = 0; k < n; k++) {
        int64_t sum = 0;
        for (size_t i = 0; i < n; i++) {
            sum += i <= k ? (int64_t)a[i] * b[k - i] : -(int64_t)a[i] * b[n + k - i];
        }
        product[k] = (int16_t)centred(sum);
    }
}

#endif
