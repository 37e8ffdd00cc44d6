#include "schemes/mldsa/hints.h"

#include "base/bytes.h"

/* Not the compiler's builtin, which may look up a table. */
static unsigned count_ones(uint64_t bits) {
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return (unsigned)(bits * UINT64_C(0x0101010101010101) >> 56);
}

uint32_t wt_mldsa_count_hints(const wt_mldsa_hint *hints, const wt_mldsa_params *params) {
    uint32_t count = 0;
    for (size_t i = 0; i < params->k; i++) {
        for (size_t at = 0; at < sizeof hints->bits; at += 8) {
            count += count_ones(wt_load_le(hints[i].bits + at, 8));
        }
    }
    return count;
}

void wt_mldsa_pack_hints_var(uint8_t *bytes, const wt_mldsa_hint *hints,
                             const wt_mldsa_params *params) {
    wt_fill(bytes, 0, params->omega);
    uint8_t count = 0;
    for (size_t i = 0; i < params->k; i++) {
        for (size_t at = 0; at < sizeof hints->bits; at += 8) {
            for (uint64_t bits = wt_load_le(hints[i].bits + at, 8); bits != 0; bits &= bits - 1) {
                bytes[count++] = (uint8_t)(8 * at + count_ones(~bits & (bits - 1)));
            }
        }
        bytes[params->omega + i] = count;
    }
}

bool wt_mldsa_unpack_hints_var(wt_mldsa_hint *hints, const uint8_t *bytes,
                               const wt_mldsa_params *params) {
    wt_fill(hints, 0, params->k * sizeof *hints);
    size_t at = 0;
    for (size_t i = 0; i < params->k; i++) {
        const size_t end = bytes[params->omega + i];
        if (end < at || end > params->omega) {
            return false;
        }
        for (int previous = -1; at < end; previous = bytes[at++]) {
            if (bytes[at] <= previous) {
                return false;
            }
            hints[i].bits[bytes[at] >> 3] |= (uint8_t)(1 << (bytes[at] & 7));
        }
    }
    uint8_t padding = 0;
    for (; at < params->omega; at++) {
        padding |= bytes[at];
    }
    return padding == 0;
}
