/* The FFT's roots of unity, worked out by the compiler. */
#include "base/table.h"
#include "schemes/hawk/kernels/poly.h"

/* The angle of entry i, less a right angle, in 1024ths of pi. Entry 0 is not used. */
#define SPACED(i) ((i) + (1 << (31 - __builtin_clz((i) | 1))))
#define BIT(k, bit) (((k) >> (bit)&1) << (9 - (bit)))
#define REVERSED(k)                                                                                \
    (BIT(k, 0) | BIT(k, 1) | BIT(k, 2) | BIT(k, 3) | BIT(k, 4) | BIT(k, 5) | BIT(k, 6) |           \
     BIT(k, 7) | BIT(k, 8) | BIT(k, 9))
#define NAME_INDEX(i) LOW_INDEX_##i = SPACED((i) + !(i)), HIGH_INDEX_##i = SPACED((i) + 256),
#define NAME_ANGLE(i)                                                                              \
    LOW_##i = REVERSED(LOW_INDEX_##i) - 512, HIGH_##i = REVERSED(HIGH_INDEX_##i) - 512,
enum { WT_TABLE256(NAME_INDEX) WT_TABLE256(NAME_ANGLE) };

/* Taylor's series in Horner's form, to within 2^-48 for up to a right angle. With k = 1 it gives
 * the cosine, and with k = 2 the sine over the angle. */
#define STEP (3.14159265358979323846 / 1024)
#define TERM(a, k, rest) (1 - (a) * (a) * (STEP * STEP / ((k) * ((k) + 1))) * (rest))
#define THREE(a, k, rest) TERM(a, k, TERM(a, (k) + 2, TERM(a, (k) + 4, rest)))
#define SERIES(a, k) THREE(a, k, THREE(a, (k) + 6, THREE(a, (k) + 12, TERM(a, (k) + 18, 1))))
#define FIXED(x) (int32_t)(0x1p31 * (x) + 0.5)

#define SINE(a) FIXED(SERIES(a, 1)),
#define COSINE(a) ((a) < 0 ? 1 : -1) * FIXED(((a) < 0 ? -(a) : (a)) * STEP * SERIES(a, 2)),
#define LOW_SINE(i) SINE(LOW_##i)
#define HIGH_SINE(i) SINE(HIGH_##i)
#define LOW_COSINE(i) COSINE(LOW_##i)
#define HIGH_COSINE(i) COSINE(HIGH_##i)

WT_ALIGNED const int32_t wt_hawk_circle[2][WT_HAWK_MAX_N / 2] = {
    {WT_TABLE256(LOW_COSINE) WT_TABLE256(HIGH_COSINE)},
    {WT_TABLE256(LOW_SINE) WT_TABLE256(HIGH_SINE)}};
