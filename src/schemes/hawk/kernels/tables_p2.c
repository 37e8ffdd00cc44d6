#define PRIME WT_HAWK_P2
#define ROOT 211808905
#include "schemes/hawk/kernels/prime_table.h"

const wt_hawk_prime wt_hawk_p2 = PRIME_INITIALISER;
