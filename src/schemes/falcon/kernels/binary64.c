#include "schemes/falcon/kernels/signing.h"

#include "base/secret.h"

enum { BIAS = 1023, SPARE_BITS = 10 };

/* digits / 2^62 * 2^(exponent - BIAS), with digits below 2^63. The lowest digit is sticky: it is
 * set if anything was dropped below it. */
typedef struct unrounded {
    uint64_t digits;
    int32_t exponent;
} unrounded;

WT_INLINE uint64_t mask_of(uint64_t bit) {
    return 0 - (uint64_t)wt_opaque((uint32_t)bit);
}

/* For values below 2^63. */
WT_INLINE uint64_t is_nonzero(uint64_t value) {
    return (0 - value) >> 63;
}

WT_INLINE uint64_t choose(uint64_t mask, uint64_t if_set, uint64_t if_clear) {
    return if_clear ^ (mask & (if_set ^ if_clear));
}

WT_INLINE int32_t exponent_of(uint64_t a) {
    return (int32_t)(a >> 52 & 0x7ff);
}

/* With the hidden bit, which zero lacks. */
WT_INLINE uint64_t significand_of(uint64_t a) {
    return (a & WT_BINARY64_FRACTION) | is_nonzero((uint64_t)exponent_of(a)) << 52;
}

/* Shifts left by `step` if the digits have room for it. */
#define RAISE(x, step)                                                                             \
    do {                                                                                           \
        const uint64_t room = mask_of(1 ^ is_nonzero((x).digits >> (63 - (step))));                \
        (x).digits = choose(room, (x).digits << (step), (x).digits);                               \
        (x).exponent -= (int32_t)(room & (step));                                                  \
    } while (0)

/* Shifts right by `step`, a power of two, if `distance` has that bit. */
#define LOWER(digits, distance, step)                                                              \
    do {                                                                                           \
        const uint64_t sticky = is_nonzero((digits) & (((uint64_t)1 << (step)) - 1));              \
        const uint64_t wanted = mask_of(is_nonzero((distance) & (step)));                          \
        (digits) = choose(wanted, (digits) >> (step) | sticky, digits);                            \
    } while (0)

/* The digits are zero or at least 2^61. */
WT_INLINE uint64_t round_and_pack(uint64_t sign, unrounded x) {
    RAISE(x, 1);
    const uint64_t below_half = ((uint64_t)1 << (SPARE_BITS - 1)) - 1;
    const uint64_t rounded = (x.digits + below_half + (x.digits >> SPARE_BITS & 1)) >> SPARE_BITS;
    /* The hidden bit, and a carry out of the rounding, add to the exponent. */
    const uint32_t field = (uint32_t)(x.exponent - 1);
    const uint64_t normal = mask_of(x.digits >> 62 & ~field >> 31);
    return sign | (normal & (((uint64_t)field << 52) + rounded));
}

WT_INLINE uint64_t normalize_and_pack(uint64_t sign, unrounded x) {
    RAISE(x, 32);
    RAISE(x, 16);
    RAISE(x, 8);
    RAISE(x, 4);
    RAISE(x, 2);
    return round_and_pack(sign, x);
}

uint64_t wt_binary64_from_int(int32_t value) {
    const uint64_t negative = mask_of((uint32_t)value >> 31);
    const uint64_t magnitude = ((uint64_t)(int64_t)value ^ negative) - negative;
    return normalize_and_pack(negative & WT_BINARY64_SIGN, (unrounded){magnitude, BIAS + 62});
}

uint64_t wt_binary64_add(uint64_t a, uint64_t b) {
    const uint64_t swap = mask_of(((a & ~WT_BINARY64_SIGN) - (b & ~WT_BINARY64_SIGN)) >> 63);
    const uint64_t large = choose(swap, b, a);
    const uint64_t small = choose(swap, a, b);

    uint64_t distance = (uint64_t)(exponent_of(large) - exponent_of(small));
    distance |= mask_of(is_nonzero(distance >> 6)) & 63;
    uint64_t addend = significand_of(small) << (SPARE_BITS - 1);
    LOWER(addend, distance, 32);
    LOWER(addend, distance, 16);
    LOWER(addend, distance, 8);
    LOWER(addend, distance, 4);
    LOWER(addend, distance, 2);
    LOWER(addend, distance, 1);

    const uint64_t subtract = mask_of((a ^ b) >> 63);
    const uint64_t sum =
        (significand_of(large) << (SPARE_BITS - 1)) + ((addend ^ subtract) - subtract);
    /* A zero sum is negative only if both terms are. */
    const uint64_t sign = large & (small | is_nonzero(sum) << 63) & WT_BINARY64_SIGN;
    return normalize_and_pack(sign, (unrounded){sum, exponent_of(large) + 1});
}

WT_INLINE uint64_t times(uint64_t a, uint64_t b) {
    return (uint64_t)(uint32_t)a * (uint32_t)b;
}

uint64_t wt_binary64_multiply(uint64_t a, uint64_t b) {
    const uint64_t x = significand_of(a);
    const uint64_t y = significand_of(b);
    /* The product is high * 2^64 + (middle mod 2^32) * 2^32 + (low mod 2^32), below 2^106. */
    const uint64_t low = times(x, y);
    const uint64_t middle = times(x >> 32, y) + times(x, y >> 32) + (low >> 32);
    const uint64_t high = times(x >> 32, y >> 32) + (middle >> 32);
    const uint64_t sticky = is_nonzero((middle & 0x7ff) | (uint32_t)low);
    const uint64_t digits = high << 21 | (uint32_t)middle >> 11 | sticky;
    return round_and_pack((a ^ b) & WT_BINARY64_SIGN,
                          (unrounded){digits, exponent_of(a) + exponent_of(b) - BIAS + 1});
}

uint64_t wt_binary64_invert(uint64_t a) {
    const uint64_t divisor = significand_of(a);
    uint64_t remainder = (uint64_t)1 << 52;
    uint64_t quotient = 0;
    for (unsigned i = 0; i < 63; i++) {
        const uint64_t fits = mask_of(~(remainder - divisor) >> 63);
        remainder = (remainder - (divisor & fits)) << 1;
        quotient = quotient << 1 | (fits & 1);
    }
    return round_and_pack(a & WT_BINARY64_SIGN,
                          (unrounded){quotient | is_nonzero(remainder), 2 * BIAS - exponent_of(a)});
}
