/* Plain arithmetic and bit fields, for checking kernels against the standards' definitions. */
#ifndef TESTS_SUPPORT_MODEL_H
#define TESTS_SUPPORT_MODEL_H

#include <stddef.h>
#include <stdint.h>

/* In [0, modulus). */
int64_t model_mod(int64_t value, int64_t modulus);

/* root^(2 * BitRev(index) + 1): where the NTT's block `index` of 2^bits evaluates a polynomial. */
int64_t model_ntt_point(int64_t root, size_t index, unsigned bits, int64_t modulus);

/* The `index`th little-endian field of `bits` bits. */
uint32_t model_field(const uint8_t *bytes, size_t index, unsigned bits);
void model_set_field(uint8_t *bytes, size_t index, unsigned bits, uint32_t value);

/* Coefficient `index` of test pattern number `pattern`, within +-bound. The first 18 patterns hold
 * only the extremes, in runs of each power of two; later ones are random. */
int32_t model_pattern(uint64_t *seed, unsigned pattern, size_t index, int32_t bound);
enum { MODEL_PATTERNS = 30 };

#endif
