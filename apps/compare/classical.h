/* Drivers for Ed25519 and secp256k1 ECDSA, from and to raw bytes like Wattle's own. */
#ifndef COMPARE_CLASSICAL_H
#define COMPARE_CLASSICAL_H

#include "bench/driver.h"

extern const bench_driver compare_ed25519;
extern const bench_driver compare_secp256k1;

#endif
