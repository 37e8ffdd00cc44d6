#include "base/secret.h"

#include "base/bytes.h"

#include <wattle/key.h>

/* C11 leaves this to the compiler, and masks and reductions throughout the library rely on it. */
/* cppcheck-suppress shiftNegativeLHS */
_Static_assert(((int)~1U >> 1) == -1, "signed shifts must extend the sign");

uint32_t wt_differ(const void *a, const void *b, size_t len) {
    const uint8_t *left = a;
    const uint8_t *right = b;
    /* Several sums, so that none waits for the one before it. */
    uint64_t sums[4] = {0};
    size_t at = 0;
    for (; !WT_FOR_SIZE && at + sizeof sums <= len; at += sizeof sums) {
        WT_UNROLL
        for (size_t i = 0; i < WT_COUNT(sums); i++) {
            sums[i] |= wt_load_le(left + at + 8 * i, 8) ^ wt_load_le(right + at + 8 * i, 8);
        }
    }
    uint64_t difference = sums[0] | sums[1] | sums[2] | sums[3];
    for (; at + 8 <= len; at += 8) {
        difference |= wt_load_le(left + at, 8) ^ wt_load_le(right + at, 8);
    }
    for (; at < len; at++) {
        difference |= (uint64_t)(left[at] ^ right[at]);
    }
    const uint32_t folded = wt_opaque((uint32_t)(difference | difference >> 32));
    return wt_opaque(0U - ((folded | (0U - folded)) >> 31));
}

void wt_copy_if(uint8_t *target, const uint8_t *source, size_t len, uint32_t mask) {
    const uint8_t take = (uint8_t)wt_opaque(mask);
    for (size_t i = 0; i < len; i++) {
        target[i] ^= (uint8_t)(take & (target[i] ^ source[i]));
    }
}

WT_NOINLINE void wt_wipe_stack(void) {
    uint8_t below[WT_WIPED_STACK];
    wt_wipe_in_pieces(below, sizeof below);
}

void wattle_wipe(void *memory, size_t memory_size) {
    if (memory != NULL) {
        wt_wipe(memory, memory_size);
    }
}
