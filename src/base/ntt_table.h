/* The roots of unity that base/vector_ntt.h reads.
 *
 * Entry i of `root` is the standards' zeta number i, or its inverse. In an inverse table, entry 0
 * is the final scale and entry 1 includes it. `spread` repeats the roots of layers 2, 4 and 8 once
 * for each butterfly. The index of size 2 chooses the root or its quotient by the modulus. */
#ifndef WT_BASE_NTT_TABLE_H
#define WT_BASE_NTT_TABLE_H

#include "base/compiler.h"
#include "base/table.h"

#define WT_NTT_TABLE(words)                                                                        \
    struct {                                                                                       \
        WT_ALIGNED int32_t root[2][words];                                                         \
        int32_t spread[3][2][(words) / 2];                                                         \
    }

#endif
