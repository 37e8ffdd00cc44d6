#define PRIME WT_HAWK_P1
#define ROOT 383167813
#include "schemes/hawk/kernels/prime_table.h"

const wt_hawk_prime wt_hawk_p1 = PRIME_INITIALISER;
