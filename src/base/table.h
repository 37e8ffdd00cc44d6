/* Constant tables written as their definitions: WT_TABLE64(F) is F(0x00) F(0x01) ... F(0x3f). */
#ifndef WT_BASE_TABLE_H
#define WT_BASE_TABLE_H

#include "base/compiler.h"

/* clang-format off */
#ifdef WT_LINT
/* The entries differ only in their index, and a linter takes half a minute over all of them. */
#define WT_ROW(F, high) F(high##f)
#else
#define WT_ROW(F, high)                                                                            \
    F(high##0) F(high##1) F(high##2) F(high##3) F(high##4) F(high##5) F(high##6) F(high##7)        \
    F(high##8) F(high##9) F(high##a) F(high##b) F(high##c) F(high##d) F(high##e) F(high##f)
#endif
#define WT_ROWS(F, a, b, c, d) WT_ROW(F, a) WT_ROW(F, b) WT_ROW(F, c) WT_ROW(F, d)
#define WT_TABLE64(F) WT_ROWS(F, 0x0, 0x1, 0x2, 0x3)
#define WT_TABLE128(F) WT_TABLE64(F) WT_ROWS(F, 0x4, 0x5, 0x6, 0x7)
#define WT_TABLE256(F) WT_TABLE128(F) WT_ROWS(F, 0x8, 0x9, 0xa, 0xb) WT_ROWS(F, 0xc, 0xd, 0xe, 0xf)
/* clang-format on */

/* The roots of unity that base/vector_ntt.h reads.
 *
 * Entry i of `root` is the standards' zeta number i, or its inverse. In an inverse table, entry 0
 * is the final scale and entry 1 includes it. `spread` repeats the roots of layers 2, 4 and 8 once
 * for each butterfly. The index of size 2 chooses the root or its quotient by the modulus. */
#define WT_NTT_TABLE(words)                                                                        \
    struct {                                                                                       \
        WT_ALIGNED int32_t root[2][words];                                                         \
        int32_t spread[3][2][(words) / 2];                                                         \
    }

/* The inverse of zeta number i is minus the zeta in the mirrored place of the same layer. */
#define WT_NTT_MIRRORED(i) ((i) ^ ((1 << (31 - __builtin_clz((i) | 1))) - 1))

/* A table's initialiser, from the includer's WT_NTT_WORDS, WT_NTT_ROOT(i) and WT_NTT_QUOTIENT(i).
 * `all` and `half` are the macros of base/table.h for that many entries, and for half as many. */
#define WT_NTT_INITIALISER(all, half)                                                              \
    {                                                                                              \
        {{all(WT_NTT_R)}, {all(WT_NTT_Q)}}, {                                                      \
            {{half(WT_NTT_R2)}, {half(WT_NTT_Q2)}}, {{half(WT_NTT_R4)}, {half(WT_NTT_Q4)}}, {      \
                {half(WT_NTT_R8)}, {                                                               \
                    half(WT_NTT_Q8)                                                                \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }
#define WT_NTT_R(i) WT_NTT_ROOT(i),
#define WT_NTT_Q(i) WT_NTT_QUOTIENT(i),
#define WT_NTT_R2(j) WT_NTT_R((WT_NTT_WORDS / 2 + (j)) / 2)
#define WT_NTT_Q2(j) WT_NTT_Q((WT_NTT_WORDS / 2 + (j)) / 2)
#define WT_NTT_R4(j) WT_NTT_R((WT_NTT_WORDS / 2 + (j)) / 4)
#define WT_NTT_Q4(j) WT_NTT_Q((WT_NTT_WORDS / 2 + (j)) / 4)
#define WT_NTT_R8(j) WT_NTT_R((WT_NTT_WORDS / 2 + (j)) / 8)
#define WT_NTT_Q8(j) WT_NTT_Q((WT_NTT_WORDS / 2 + (j)) / 8)

#endif
