/* Each rounding here shows in the signatures, so none may change. */
#include "schemes/haetae/fixed.h"

enum { WORDS = 3, POINT = 76, NEWTON_STEPS = 6 };

static const wt_haetae_fixed down = {{0}};
static const wt_haetae_fixed nearest = {{0, 0, 1U << (POINT - 1 - 64)}};
/* The same as rounding off 48 bits, and then 28 more. */
static const wt_haetae_fixed nearest_twice = {{0, 1U << (47 - 32), 1U << (POINT - 1 - 64)}};
static const wt_haetae_fixed three_halves = {{0, 0, 3U << (POINT - 1 - 64)}};

static wt_haetae_fixed multiply(wt_haetae_fixed a, wt_haetae_fixed b, wt_haetae_fixed rounding) {
    uint32_t product[2 * WORDS] = {rounding.words[0], rounding.words[1], rounding.words[2]};
    for (size_t i = 0; i < WORDS; i++) {
        uint64_t carry = 0;
        for (size_t j = 0; j < WORDS; j++) {
            carry += (uint64_t)a.words[i] * b.words[j] + product[i + j];
            product[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        product[i + WORDS] = (uint32_t)carry;
    }
    wt_haetae_fixed result;
    for (size_t i = 0; i < WORDS; i++) {
        result.words[i] = product[i + 2] >> (POINT - 64) | product[i + 3] << (96 - POINT);
    }
    return result;
}

static wt_haetae_fixed subtract(wt_haetae_fixed a, wt_haetae_fixed b) {
    uint64_t borrow = 0;
    for (size_t i = 0; i < WORDS; i++) {
        const uint64_t difference = (uint64_t)a.words[i] - b.words[i] - borrow;
        a.words[i] = (uint32_t)difference;
        borrow = difference >> 63;
    }
    return a;
}

wt_haetae_fixed wt_haetae_scale_factor(uint64_t low, uint64_t high, uint32_t radius,
                                       const wt_haetae_tangent *start) {
    const uint64_t lower = (low + 1) >> 1;
    const uint64_t upper = (lower >> 32) + (high << 3);
    const wt_haetae_fixed half = {{(uint32_t)lower, (uint32_t)upper, (uint32_t)(upper >> 32)}};
    wt_haetae_fixed root = subtract(start->constant, multiply(half, start->slope, nearest_twice));
    for (unsigned step = 0; step < NEWTON_STEPS; step++) {
        const wt_haetae_fixed near_half = multiply(half, multiply(root, root, down), nearest_twice);
        root = multiply(root, subtract(three_halves, near_half), nearest_twice);
    }
    return multiply(root, (wt_haetae_fixed){{0, radius << 31, radius >> 1}}, nearest);
}
