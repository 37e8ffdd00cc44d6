#include "base/table.h"
#include "schemes/falcon/kernels/field.h"

/* The first 256 roots get names. Bits 8 and 9 of k stand for the factors 7^2 and 7. */
#define BIT(k, bit, power) ((k) & (bit) ? PSI_##power : 1)
#define DIGIT(k, a, b, c, d)                                                                       \
    TIMES(TIMES(BIT(k, 1, a), BIT(k, 2, b)), TIMES(BIT(k, 4, c), BIT(k, 8, d)))
#define NAME(k)                                                                                    \
    ZETA_##k = TIMES(MONTGOMERY, TIMES(DIGIT(k, 512, 256, 128, 64), DIGIT((k) >> 4, 32, 16, 8, 4))),
enum { WT_TABLE256(NAME) };

#define FIRST(k) ENTRY(CENTRED(ZETA_##k)),
#define SECOND(k) ENTRY(CENTRED(PSI_2 *ZETA_##k)),
#define THIRD(k) ENTRY(CENTRED(PSI_1 *ZETA_##k)),
#define FOURTH(k) ENTRY(CENTRED(PSI_1 *PSI_2 *ZETA_##k)),
#define ALL WT_TABLE256(FIRST) WT_TABLE256(SECOND) WT_TABLE256(THIRD) WT_TABLE256(FOURTH)

WT_ALIGNED const int16_t wt_falcon_zetas[2][WT_FALCON_MAX_N] = {
#define ENTRY(root) root
    {ALL},
#undef ENTRY
#define ENTRY(root) QUOTIENT(root)
    {ALL}};
