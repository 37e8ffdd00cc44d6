#include "merkle/merkle.h"
#define wt_merkle_claim wt_merkle_signature
