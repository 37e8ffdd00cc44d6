#include "schemes/hypertree.h"

enum { LAST_BYTE = sizeof(wattle_count) - 1 };

void wt_hypertree_plan(wt_hypertree *key, const wt_hypertree_calls *calls, wattle_scheme scheme) {
    *key = (wt_hypertree){.calls = calls, .scheme = scheme};
    calls->plan(key);
    for (unsigned level = key->depth - 1; level > 0; level--) {
        key->levels[level - 1].below = key->levels[level].below + key->levels[level].height;
    }
}

uint32_t wt_index_bits(const wattle_count *index, unsigned lowest, unsigned count) {
    uint64_t window = 0;
    for (unsigned i = 0; 8 * i < lowest % 8 + count; i++) {
        window |= (uint64_t)index->bytes[LAST_BYTE - lowest / 8 - i] << (8 * i);
    }
    return (uint32_t)(window >> (lowest % 8) & ((UINT64_C(1) << count) - 1));
}

void wt_index_append(wattle_count *index, uint32_t bits, unsigned count) {
    uint64_t carry = bits;
    for (size_t i = sizeof index->bytes; i-- > 0; carry >>= 8) {
        carry |= (uint64_t)index->bytes[i] << count;
        index->bytes[i] = (uint8_t)carry;
    }
}

wattle_count wt_index_floor(const wattle_count *index, unsigned bits) {
    wattle_count floor = *index;
    uint8_t *split = &floor.bytes[LAST_BYTE - bits / 8];
    *split &= (uint8_t)(0xffU << (bits % 8));
    wt_fill(split + 1, 0, bits / 8);
    return floor;
}

wattle_count wt_index_power(unsigned bits) {
    wattle_count power = {{0}};
    power.bytes[LAST_BYTE - bits / 8] = (uint8_t)(1U << (bits % 8));
    return power;
}
