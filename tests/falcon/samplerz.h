/* SamplerZ as section 3.9.3 of Falcon's specification writes it, to check the shipped sampler
 * against, and the sources of random values that tests put under it. */
#ifndef TESTS_FALCON_SAMPLERZ_H
#define TESTS_FALCON_SAMPLERZ_H

#include "support/support.h"

#include "base/bytes.h"
#include "hash/sponge.h"
#include "schemes/falcon/kernels/signing.h"

#include <math.h>
#include <string.h>

#define SIGMA_MAX 1.8205
#define LONGEST_SQUARED (1.17 * 1.17 * WT_FALCON_Q)

/* Equation 2.13, with 2^64 queries and 128 or 256 bits of security. */
static inline double sigma_min_of(unsigned logn) {
    const long double over_epsilon = sqrtl(0x1p64L * (logn == 9 ? 128 : 256));
    return (double)(sqrtl(logl((4 << logn) * (1 + over_epsilon)) / 2) / acosl(-1));
}

static inline double sigma_of(unsigned logn) {
    return sigma_min_of(logn) * sqrt(LONGEST_SQUARED);
}

typedef struct uint72 {
    uint8_t high;
    uint64_t low;
} uint72;

/* Table 3.1: the sum of pdt[j] over j > i. */
static inline uint72 rcdt(size_t i) {
    /* pdt[j] = first * 10^18 + second. */
    static const uint64_t pdt[19][2] = {{1697, 680241746640300030},
                                        {1459, 943456642912959616},
                                        {928, 488355018011056515},
                                        {436, 693944817054414619},
                                        {151, 893140790369201013},
                                        {39, 71441848292237840},
                                        {7, 432604049020375675},
                                        {1, 45641569992574730},
                                        {0, 108788995549429682},
                                        {0, 8370422445201343},
                                        {0, 476288472308334},
                                        {0, 20042553305308},
                                        {0, 623729532807},
                                        {0, 14354889437},
                                        {0, 244322621},
                                        {0, 3075302},
                                        {0, 28626},
                                        {0, 197},
                                        {0, 1}};
    static uint72 sums[19];
    if (sums[0].high == 0) {
        for (size_t j = 18; j > 0; j--) {
            uint72 *sum = &sums[j - 1];
            *sum = sums[j];
            for (uint64_t k = 0; k <= pdt[j][0]; k++) {
                const uint64_t term = k == 0 ? pdt[j][1] : 1000000000000000000;
                sum->low += term;
                sum->high = (uint8_t)(sum->high + (sum->low < term));
            }
        }
    }
    return sums[i];
}

/* Algorithm 12. */
static inline int base_sampler(uint72 u) {
    int z0 = 0;
    for (; z0 < 18; z0++) {
        const uint72 tail = rcdt((size_t)z0);
        if (u.high > tail.high || (u.high == tail.high && u.low >= tail.low)) {
            break;
        }
    }
    return z0;
}

/* (a * b) >> 63, for a and b up to 2^63. */
static inline uint64_t product63(uint64_t a, uint64_t b) {
    const uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
    const uint64_t middle =
        (a >> 32) * (b & UINT32_MAX) + (a & UINT32_MAX) * (b >> 32) + (low >> 32);
    return ((a >> 32) * (b >> 32) << 1) + (middle >> 31);
}

/* Algorithm 13. */
static inline uint64_t approx_exp(double x, double ccs) {
    static const uint64_t c[13] = {0x00000004741183A3, 0x00000036548CFC06, 0x0000024FDCBF140A,
                                   0x0000171D939DE045, 0x0000D00CF58F6F84, 0x000680681CF796E3,
                                   0x002D82D8305B0FEA, 0x011111110E066FD0, 0x0555555555070F00,
                                   0x155555555581FF00, 0x400000000002B400, 0x7FFFFFFFFFFF4800,
                                   0x8000000000000000};
    uint64_t y = c[0];
    for (size_t i = 1; i <= 12; i++) {
        y = c[i] - product63((uint64_t)(x * 0x1p63), y);
    }
    return product63((uint64_t)(ccs * 0x1p63), y);
}

/* Algorithm 15, line 7, and Algorithm 14, lines 1 to 4: 2^64 times the chance of acceptance. */
static inline uint64_t acceptance(int z0, int z, double r, double sigma, double sigma_min) {
    const double x =
        (z - r) * (z - r) / (2 * sigma * sigma) - z0 * z0 / (2 * SIGMA_MAX * SIGMA_MAX);
    const int s = (int)(x / M_LN2);
    return (2 * approx_exp(fmax(x - s * M_LN2, 0), fmin(sigma_min / sigma, 1)) - 1) >>
           (s < 63 ? s : 63);
}

/* UniformBits. Each trial starts with `wide`, and then takes bytes. */
typedef struct uniform_bits {
    uint72 (*wide)(struct uniform_bits *);
    uint8_t (*byte)(struct uniform_bits *);
} uniform_bits;

/* Algorithm 15. */
static inline int sampler_z(uniform_bits *bits, double mu, double sigma, double sigma_min) {
    for (;;) {
        const int z0 = base_sampler(bits->wide(bits));
        const int b = bits->byte(bits) & 1;
        const int z = b + (2 * b - 1) * z0;
        const uint64_t chance = acceptance(z0, z, mu - floor(mu), sigma, sigma_min);
        int w = 0;
        for (int i = 56; w == 0 && i >= 0; i -= 8) {
            w = bits->byte(bits) - (int)(chance >> i & 0xff);
        }
        if (w < 0) {
            return z + (int)floor(mu);
        }
    }
}

/* The state of use_sampler_z(), which is a wt_falcon_substitute. */
typedef struct specified_sampler {
    uniform_bits *bits;
    double sigma_min;
} specified_sampler;

static inline void use_sampler_z(void *state, double pair[2], const double *width) {
    const specified_sampler *with = state;
    for (size_t i = 0; i < 2; i++) {
        pair[i] -= sampler_z(with->bits, pair[i], sqrt(*width / 2), with->sigma_min);
    }
}

/* RFC 8439, section 2.3. `input` is the key, then the counter and the nonce. */
static inline void chacha20_block(uint32_t output[16], const uint32_t input[12]) {
    uint32_t start[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    memcpy(start + 4, input, 12 * sizeof *input);
    memcpy(output, start, sizeof start);
    for (unsigned quarter = 0; quarter < 80; quarter++) {
        const unsigned slant = quarter / 4 % 2;
        uint32_t *word[4];
        for (unsigned row = 0; row < 4; row++) {
            word[row] = output + 4 * row + (quarter + row * slant) % 4;
        }
        for (unsigned step = 0; step < 4; step++) {
            static const unsigned turns[4] = {16, 12, 8, 7};
            uint32_t *sum = word[step % 2 * 2];
            uint32_t *turned = word[3 - step % 2 * 2];
            *sum += *word[step % 2 * 2 + 1];
            *turned ^= *sum;
            *turned = *turned << turns[step] | *turned >> (32 - turns[step]);
        }
    }
    for (size_t i = 0; i < 16; i++) {
        output[i] += start[i];
    }
}

/* The random values of one trial, and where kernels/sampler_z.h finds them. */
typedef struct trial {
    uint72 base;
    unsigned sign;
    uint64_t bernoulli;
} trial;

static inline trial get_trial(const wt_falcon_bits *bits, size_t index) {
    const size_t k = index / 8;
    const size_t i = index % 8;
    const uint32_t half = bits->rows[28 + k / 2][i] >> (k % 2 * 16);
    const uint64_t low = (uint64_t)half << 62 | (uint64_t)(bits->rows[4 * k][i] >> 1) << 31 |
                         bits->rows[4 * k + 1][i] >> 1;
    const uint64_t flipped = (uint64_t)bits->rows[4 * k + 2][i] << 32 | bits->rows[4 * k + 3][i];
    return (trial){{(uint8_t)(half >> 2), low}, half >> 10 & 1, flipped ^ 0x8000000080000000};
}

/* Leaves the bits that no trial uses as they are. */
static inline void set_trial(wt_falcon_bits *bits, size_t index, trial t) {
    const size_t k = index / 8;
    const size_t i = index % 8;
    const uint32_t half = t.sign << 10 | (uint32_t)t.base.high << 2 | (uint32_t)(t.base.low >> 62);
    uint32_t *shared = &bits->rows[28 + k / 2][i];
    *shared = (*shared & ~(0x7ffU << (k % 2 * 16))) | half << (k % 2 * 16);
    bits->rows[4 * k][i] = (bits->rows[4 * k][i] & 1) | (uint32_t)(t.base.low >> 31) << 1;
    bits->rows[4 * k + 1][i] = (bits->rows[4 * k + 1][i] & 1) | (uint32_t)t.base.low << 1;
    bits->rows[4 * k + 2][i] = (uint32_t)(t.bernoulli >> 32) ^ 0x80000000;
    bits->rows[4 * k + 3][i] = (uint32_t)t.bernoulli ^ 0x80000000;
}

/* Gives SamplerZ the random values that the shipped sampler takes from the same seed. */
typedef struct shipped_bits {
    wt_falcon_bits batch;
    uniform_bits source;
    uint32_t input[12];
    size_t trials;
    trial current;
    unsigned bytes_taken;
} shipped_bits;

static inline shipped_bits *shipped_bits_of(uniform_bits *source) {
    return (shipped_bits *)((char *)source - offsetof(shipped_bits, source));
}

static inline uint72 shipped_wide(uniform_bits *source) {
    shipped_bits *bits = shipped_bits_of(source);
    for (size_t block = 0; bits->trials % WT_FALCON_BATCH == 0 && block < 16; block++) {
        uint32_t words[16];
        chacha20_block(words, bits->input);
        bits->input[9] += ++bits->input[8] == 0;
        for (size_t w = 0; w < 16; w++) {
            bits->batch.rows[block / 8 * 16 + w][block % 8] = words[w];
        }
    }
    bits->current = get_trial(&bits->batch, bits->trials++ % WT_FALCON_BATCH);
    bits->bytes_taken = 0;
    return bits->current.base;
}

static inline uint8_t shipped_byte(uniform_bits *source) {
    shipped_bits *bits = shipped_bits_of(source);
    const unsigned place = bits->bytes_taken++;
    return (uint8_t)(place == 0 ? bits->current.sign : bits->current.bernoulli >> (64 - 8 * place));
}

static inline void shipped_bits_begin(shipped_bits *bits, const uint8_t *seed, size_t seed_len) {
    uint8_t key[32];
    *bits = (shipped_bits){.source = {shipped_wide, shipped_byte}};
    wt_sponge_hash(key, sizeof key, WT_SHAKE256, seed, seed_len);
    for (size_t i = 0; i < 8; i++) {
        bits->input[i] = (uint32_t)wt_load_le(key + 4 * i, 4);
    }
}

#endif
