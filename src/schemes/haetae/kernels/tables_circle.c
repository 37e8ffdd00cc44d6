#include "schemes/haetae/kernels/circle.h"

#include "base/table.h"

/* 2^16 * sin(pi * n / N) for |n| <= N / 2, rounded. The compiler sums the series. */
#define ANGLE(n) ((n) * (3.14159265358979323846 / WT_HAETAE_N))
#define TERM(n, power, rest) (1 - ANGLE(n) * ANGLE(n) / ((power) * ((power)-1)) * (rest))
#define SERIES(n)                                                                                  \
    (ANGLE(n) * TERM(n, 3, TERM(n, 5, TERM(n, 7, TERM(n, 9, TERM(n, 11, TERM(n, 13, 1)))))))
#define SINE(n) ((int32_t)(65536 * SERIES(n) + 65536.5) - 65536)

#define REAL(n) SINE(WT_HAETAE_N / 2 - (n)),
#define IMAGINARY(n) -SINE((n) <= WT_HAETAE_N / 2 ? (n) : WT_HAETAE_N - (n)),

#define REVERSED(g)                                                                                \
    (((g)&1) << 7 | ((g)&2) << 5 | ((g)&4) << 3 | ((g)&8) << 1 | ((g)&16) >> 1 | ((g)&32) >> 3 |   \
     ((g)&64) >> 5)
#define REVERSED_REAL(g) REAL(REVERSED(g))
#define REVERSED_IMAGINARY(g) IMAGINARY(REVERSED(g))

const wt_haetae_points wt_haetae_circle = {
    {{WT_TABLE256(REAL)}, {WT_TABLE256(IMAGINARY)}},
    {{WT_TABLE128(REVERSED_REAL)}, {WT_TABLE128(REVERSED_IMAGINARY)}}};
