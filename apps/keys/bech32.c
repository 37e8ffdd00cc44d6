#include "keys/bech32.h"

#include <ctype.h>
#include <string.h>

enum { CHECKSUM_DIGITS = 6, NO_DIGIT = 32 };

static const char alphabet[] = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";

/* All ones if two bytes are equal. */
static uint32_t if_equal(uint32_t a, uint32_t b) {
    return 0U - (((a ^ b) - 1) >> 31);
}

/* Of the alphabet's characters, only the letters have bit 6. */
static uint32_t capital_of(uint32_t c) {
    return c & ~(c >> 1 & 0x20);
}

static char digit_of(uint32_t value, bool capitals) {
    uint32_t c = 0;
    for (uint32_t i = 0; i < NO_DIGIT; i++) {
        c |= (uint8_t)alphabet[i] & if_equal(i, value);
    }
    return (char)(capitals ? capital_of(c) : c);
}

static uint32_t value_of(char digit) {
    const uint32_t c = capital_of((uint8_t)digit);
    uint32_t value = NO_DIGIT;
    for (uint32_t i = 0; i < NO_DIGIT; i++) {
        value ^= (NO_DIGIT ^ i) & if_equal(capital_of((uint8_t)alphabet[i]), c);
    }
    return value;
}

/* The checksum is the remainder of the digits, as a polynomial over GF(32). */
static uint32_t absorb(uint32_t remainder, uint32_t value) {
    static const uint32_t generator[] = {0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd,
                                         0x2a1462b3};
    uint32_t next = (remainder & 0x1ffffff) << 5 | (value & 31);
    for (unsigned bit = 0; bit < 5; bit++) {
        next ^= generator[bit] & (0U - (remainder >> (25 + bit) & 1));
    }
    return next;
}

static uint32_t absorb_prefix(const char *prefix) {
    uint32_t remainder = 1;
    for (const char *at = prefix; *at != '\0'; at++) {
        remainder = absorb(remainder, (uint32_t)tolower((uint8_t)*at) >> 5);
    }
    remainder = absorb(remainder, 0);
    for (const char *at = prefix; *at != '\0'; at++) {
        remainder = absorb(remainder, (uint32_t)tolower((uint8_t)*at));
    }
    return remainder;
}

size_t bech32_encode(char *text, const char *prefix, wattle_bytes bytes) {
    const uint8_t *data = bytes.data;
    const bool capitals = isupper((uint8_t)prefix[0]) != 0;
    uint32_t remainder = absorb_prefix(prefix);
    char *at = stpcpy(text, prefix);
    *at++ = '1';
    for (size_t bit = 0; bit < 8 * bytes.len; bit += 5) {
        const size_t i = bit / 8;
        const uint32_t window = (uint32_t)data[i] << 8 | (i + 1 < bytes.len ? data[i + 1] : 0U);
        const uint32_t value = window >> (11 - bit % 8) & 31;
        remainder = absorb(remainder, value);
        *at++ = digit_of(value, capitals);
    }
    for (size_t i = 0; i < CHECKSUM_DIGITS; i++) {
        remainder = absorb(remainder, i + 1 == CHECKSUM_DIGITS);
    }
    for (size_t i = CHECKSUM_DIGITS; i-- > 0;) {
        *at++ = digit_of(remainder >> 5 * i & 31, capitals);
    }
    return (size_t)(at - text);
}

bool bech32_decode(uint8_t *bytes, size_t len, const char *prefix, const char *digits) {
    const size_t count = BECH32_DIGITS(len);
    uint32_t remainder = absorb_prefix(prefix);
    uint32_t wrong = 0;
    uint32_t window = 0;
    unsigned bits = 0;
    for (size_t i = 0, done = 0; i < count; i++) {
        const uint32_t value = value_of(digits[i]);
        wrong |= value & NO_DIGIT;
        remainder = absorb(remainder, value);
        if (i < count - CHECKSUM_DIGITS) {
            window = window << 5 | (value & 31);
            bits += 5;
        }
        if (bits >= 8) {
            bits -= 8;
            bytes[done++] = (uint8_t)(window >> bits);
        }
    }
    return (wrong | (remainder ^ 1) | (window & ((1U << bits) - 1))) == 0;
}
