/* Constant tables written as their definitions: WT_TABLE64(F) is F(0x00) F(0x01) ... F(0x3f). */
#ifndef WT_BASE_TABLE_H
#define WT_BASE_TABLE_H

/* clang-format off */
#define WT_ROW(F, high)                                                                            \
    F(high##0) F(high##1) F(high##2) F(high##3) F(high##4) F(high##5) F(high##6) F(high##7)        \
    F(high##8) F(high##9) F(high##a) F(high##b) F(high##c) F(high##d) F(high##e) F(high##f)
#define WT_ROWS(F, a, b, c, d) WT_ROW(F, a) WT_ROW(F, b) WT_ROW(F, c) WT_ROW(F, d)
#define WT_TABLE64(F) WT_ROWS(F, 0x0, 0x1, 0x2, 0x3)
#define WT_TABLE128(F) WT_TABLE64(F) WT_ROWS(F, 0x4, 0x5, 0x6, 0x7)
#define WT_TABLE256(F) WT_TABLE128(F) WT_ROWS(F, 0x8, 0x9, 0xa, 0xb) WT_ROWS(F, 0xc, 0xd, 0xe, 0xf)
/* clang-format on */

#endif
