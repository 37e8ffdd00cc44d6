/* Drivers for Ed25519 and secp256k1 ECDSA, from and to raw bytes like Wattle's own. */
#ifndef MEASURE_COMPARE_CLASSICAL_H
#define MEASURE_COMPARE_CLASSICAL_H

#include "measure/bench/driver.h"

extern const bench_driver compare_ed25519;
extern const bench_driver compare_secp256k1;

#endif
