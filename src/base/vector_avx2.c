#include "base/table.h"
#include "base/vector.h"

/* Bit j, if set, is listed after the set bits below it. */
#define POSITION(m, j)                                                                             \
    ((uint64_t)(((m) >> (j)&1) * (j)) << 8 * __builtin_popcount((m) & ((1 << (j)) - 1)))
#define POSITIONS(m)                                                                               \
    POSITION(m, 1) | POSITION(m, 2) | POSITION(m, 3) | POSITION(m, 4) | POSITION(m, 5) |           \
        POSITION(m, 6) | POSITION(m, 7),

WT_ALIGNED const uint64_t wt_set_bit_positions[256] = {WT_TABLE256(POSITIONS)};
