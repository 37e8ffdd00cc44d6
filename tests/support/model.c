#include "support/model.h"

#include "support/support.h"

int64_t model_mod(int64_t value, int64_t modulus) {
    return (value % modulus + modulus) % modulus;
}

int64_t model_ntt_point(int64_t root, size_t index, unsigned bits, int64_t modulus) {
    size_t reversed = 0;
    for (unsigned bit = 0; bit < bits; bit++) {
        reversed = reversed << 1 | (index >> bit & 1);
    }
    int64_t power = 1;
    for (size_t i = 0; i < 2 * reversed + 1; i++) {
        power = power * root % modulus;
    }
    return power;
}

uint32_t model_field(const uint8_t *bytes, size_t index, unsigned bits) {
    uint32_t value = 0;
    for (size_t bit = 0, at = index * bits; bit < bits; bit++, at++) {
        value |= (uint32_t)(bytes[at / 8] >> at % 8 & 1) << bit;
    }
    return value;
}

void model_set_field(uint8_t *bytes, size_t index, unsigned bits, uint32_t value) {
    for (size_t bit = 0, at = index * bits; bit < bits; bit++, at++) {
        bytes[at / 8] = (uint8_t)((bytes[at / 8] & ~(1U << at % 8)) | (value >> bit & 1) << at % 8);
    }
}

int32_t model_pattern(uint64_t *seed, unsigned pattern, size_t index, int32_t bound) {
    if (pattern < 18) {
        return ((index >> pattern / 2 ^ pattern) & 1) != 0 ? -bound : bound;
    }
    const uint64_t random = seeded_next(seed);
    if (pattern % 2 == 0) {
        return (random & 1) != 0 ? -bound : bound;
    }
    return (int32_t)((int64_t)(random % (2 * (uint64_t)bound + 1)) - bound);
}
