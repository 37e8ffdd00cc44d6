/* The kernels of the ring and of keys in AVX2. */
#include "schemes/haetae/kernels/ring_loops.h"

#include "base/vector_bits.h"
#include "base/vector_ntt.h"

/* ---- The ring ---- */

WT_INLINE wt_vec wt_ntt_add(wt_vec a, wt_vec b) {
    return _mm256_add_epi32(a, b);
}

WT_INLINE wt_vec wt_ntt_subtract(wt_vec a, wt_vec b) {
    return _mm256_sub_epi32(a, b);
}

WT_INLINE wt_vec wt_ntt_multiply(wt_vec a, wt_vec root, wt_vec quotient, unsigned layer) {
    const wt_vec odd_quotient = layer == 1 ? wt_vec_odd_words(quotient) : quotient;
    const wt_vec multiple = wt_vec_high_words(_mm256_mul_epi32(a, quotient),
                                              _mm256_mul_epi32(wt_vec_odd_words(a), odd_quotient));
    return _mm256_sub_epi32(_mm256_mullo_epi32(a, root),
                            _mm256_mullo_epi32(multiple, wt_vec_factor32(Q)));
}

/* Sums only reach 256q. */
WT_INLINE wt_vec wt_ntt_limit(wt_vec sum, unsigned layer) {
    (void)layer;
    return sum;
}

static void ntt(wt_haetae_poly *p) {
    wt_ntt_transform(p->c, p->c, &wt_haetae_forward, false);
}

static void inverse_ntt(wt_haetae_poly *p) {
    wt_ntt_transform(p->c, p->c, &wt_haetae_inverse, true);
}

WT_INLINE wt_vec load_halves(const void *memory) {
    return _mm256_cvtepu16_epi32(_mm_loadu_si128(memory));
}

/* Montgomery's reduction, which leaves the result in the high word. */
WT_INLINE wt_vec clear_low_word(wt_vec total) {
    const wt_vec multiple = _mm256_mul_epi32(total, wt_vec_factor32(Q_INVERSE));
    return _mm256_sub_epi64(total, _mm256_mul_epi32(multiple, wt_vec_factor32(Q)));
}

static void dot(wt_haetae_poly *sum, const wt_haetae_entry *row, const wt_haetae_poly *vector,
                unsigned count) {
    enum { AT_ONCE = 4 };
    for (size_t first = 0; first < WT_HAETAE_N; first += (size_t)AT_ONCE * WT_VEC_WORDS) {
        wt_vec totals[AT_ONCE][2] = {{{0}}};
        for (size_t j = 0; j < count; j++) {
            WT_UNROLL
            for (size_t i = 0; i < AT_ONCE; i++) {
                const wt_vec a = load_halves(row[j].c + first + i * WT_VEC_WORDS);
                const wt_vec b = wt_vec_load(vector[j].c + first + i * WT_VEC_WORDS);
                totals[i][0] += _mm256_mul_epi32(a, b);
                totals[i][1] += _mm256_mul_epi32(wt_vec_odd_words(a), wt_vec_odd_words(b));
            }
        }
        WT_UNROLL
        for (size_t i = 0; i < AT_ONCE; i++) {
            wt_vec_store(
                sum->c + first + i * WT_VEC_WORDS,
                wt_vec_high_words(clear_low_word(totals[i][0]), clear_low_word(totals[i][1])));
        }
    }
}

static size_t sample_uniform(void *output, size_t have, const uint8_t *block) {
    wt_haetae_entry *entry = output;
    for (size_t at = 0; at < WT_SHAKE128_RATE && have < WT_HAETAE_N; at += 16) {
        const wt_vec candidates = load_halves(block + at);
        const unsigned in_block = at + 16 <= WT_SHAKE128_RATE ? 0xff : 0x0f;
        const unsigned usable =
            in_block & wt_vec_signs32(_mm256_sub_epi32(candidates, wt_vec_splat32(Q)));
        const wt_vec kept = wt_vec_keep_words(candidates, usable);
        const __m128i halves =
            _mm_packus_epi32(_mm256_castsi256_si128(kept), _mm256_extracti128_si256(kept, 1));
        wt_copy(entry->c + have, &halves, sizeof halves);
        have += (size_t)__builtin_popcount(usable);
    }
    return have;
}

static int32_t unpack_public(wt_haetae_poly *b, const uint8_t *bytes, unsigned bits) {
    wt_vec largest = {0};
    for (size_t n = 0; n < WT_HAETAE_N; n += WT_VEC_WORDS, bytes += bits) {
        const wt_vec fields = bits == 16 ? load_halves(bytes) : wt_vec_unpack32(bytes, 15);
        wt_vec_store(b->c + n, fields);
        largest = _mm256_max_epi32(largest, fields);
    }
    largest = _mm256_max_epi32(largest, _mm256_permute4x64_epi64(largest, 0x4e));
    largest = _mm256_max_epi32(largest, _mm256_shuffle_epi32(largest, 0x4e));
    return _mm256_cvtsi256_si32(_mm256_max_epi32(largest, wt_vec_odd_words(largest)));
}

const wt_haetae_ring_kernels wt_haetae_ring_avx2 = {
    WATTLE_BACKEND_AVX2, ntt,          dot,     inverse_ntt, sample_uniform,
    unpack_public,       first_column, compose, use_hint};

/* ---- Keys ---- */

/* The FFT leaves its points in an order of its own, which the peaks do not depend on. */

typedef int32_t words __attribute__((vector_size(WT_VEC_BYTES)));

typedef struct point {
    words real;
    words imaginary;
} point;

WT_INLINE words load(const int32_t *memory) {
    return (words)wt_vec_load(memory);
}

WT_INLINE point load_point(const wt_haetae_spectrum *from, size_t n) {
    return (point){load(from->real + n), load(from->imaginary + n)};
}

/* a + b at `sum`, and a - b at `difference`. */
WT_INLINE void store_both(wt_haetae_spectrum *to, size_t sum, size_t difference, point a, point b) {
    wt_vec_store(to->real + sum, (wt_vec)(a.real + b.real));
    wt_vec_store(to->imaginary + sum, (wt_vec)(a.imaginary + b.imaginary));
    wt_vec_store(to->real + difference, (wt_vec)(a.real - b.real));
    wt_vec_store(to->imaginary + difference, (wt_vec)(a.imaginary - b.imaginary));
}

/* x * twiddle / 2^16, rounded. Split at bit 14, x gives two products that fit a word. */
WT_INLINE words multiply(words x, words twiddle) {
    return ((x >> 14) * twiddle + (((x & 0x3fff) * twiddle + (1 << 15)) >> 14)) >> 2;
}

WT_INLINE point twisted(const wt_haetae_small *s, size_t n) {
    const words c = (words)_mm256_cvtepi8_epi32(_mm_loadl_epi64((const void *)(s->c + n)));
    return (point){c * load(wt_haetae_circle.twist[0] + n),
                   c * load(wt_haetae_circle.twist[1] + n)};
}

/* The twist and two layers, whose twiddles are 1 and -i. */
WT_INLINE void first_layers(wt_haetae_spectrum *to, const wt_haetae_small *s) {
    const size_t quarter = WT_HAETAE_N / 4;
    for (size_t n = 0; n < quarter; n += WT_VEC_WORDS) {
        const point a = twisted(s, n);
        const point b = twisted(s, n + quarter);
        const point c = twisted(s, n + 2 * quarter);
        const point d = twisted(s, n + 3 * quarter);
        store_both(to, n, n + quarter, (point){a.real + c.real, a.imaginary + c.imaginary},
                   (point){b.real + d.real, b.imaginary + d.imaginary});
        store_both(to, n + 2 * quarter, n + 3 * quarter,
                   (point){a.real - c.real, a.imaginary - c.imaginary},
                   (point){b.imaginary - d.imaginary, d.real - b.real});
    }
}

/* For eight butterflies from number `first`, whose partners are 2^shift apart. */
WT_INLINE words twiddles(const int32_t *table, size_t first, unsigned shift) {
    if (shift >= 3) {
        return (words)wt_vec_splat32(table[first >> shift]);
    }
    const words loaded = load(table + (first >> shift));
    return shift == 0 ? loaded
                      : (words)_mm256_permutevar8x32_epi32((wt_vec)loaded,
                                                           (wt_vec)(WT_WORD_INDEX >> shift));
}

WT_INLINE void exchange(words *a, words *b, unsigned run) {
    wt_vec x = (wt_vec)*a;
    wt_vec y = (wt_vec)*b;
    wt_vec_exchange(&x, &y, run);
    *a = (words)x;
    *b = (words)y;
}

WT_INLINE void layer(wt_haetae_spectrum *data, unsigned shift) {
    const size_t apart = shift >= 3 ? (size_t)1 << shift : WT_VEC_WORDS;
    for (size_t first = 0; first < WT_HAETAE_N / 2; first += WT_VEC_WORDS) {
        const size_t n = first + (first & ~(apart - 1));
        point a = load_point(data, n);
        point b = load_point(data, n + apart);
        if (shift < 3) {
            exchange(&a.real, &b.real, 1U << shift);
            exchange(&a.imaginary, &b.imaginary, 1U << shift);
        }
        const words cosine = twiddles(wt_haetae_circle.twiddle[0], first, shift);
        const words sine = twiddles(wt_haetae_circle.twiddle[1], first, shift);
        store_both(data, n, n + apart, a,
                   (point){multiply(b.real, cosine) - multiply(b.imaginary, sine),
                           multiply(b.real, sine) + multiply(b.imaginary, cosine)});
    }
}

/* x^2 / 2^16, rounded. With x = 256h + l, that is h^2 + l * (x + 256h) / 2^16. */
WT_INLINE wt_words square(words signed_x) {
    const wt_words x = (wt_words)_mm256_min_epi32(_mm256_abs_epi32((wt_vec)signed_x),
                                                  wt_vec_splat32(AMPLITUDE_CAP));
    const wt_words low = x & 0xff;
    return (x >> 8) * (x >> 8) + ((low * (x + x - low) + (1U << 15)) >> 16);
}

WT_INLINE void insert(wt_vec *peaks, wt_vec sinking) {
    WT_UNROLL
    for (size_t i = 0; i < WT_HAETAE_PEAKS; i++) {
        const wt_vec lower = _mm256_min_epi32(sinking, peaks[i]);
        peaks[i] = _mm256_max_epi32(sinking, peaks[i]);
        sinking = lower;
    }
}

/* Each lane finds its own peaks, and then lanes are merged in pairs. */
WT_INLINE void largest_powers(int32_t *peaks, const int32_t *power) {
    wt_vec own[WT_HAETAE_PEAKS] = {{0}};
    for (size_t n = 0; n < WT_HAETAE_N; n += WT_VEC_WORDS) {
        insert(own, wt_vec_load(power + n));
    }
    for (unsigned apart = 1; apart < WT_VEC_WORDS; apart *= 2) {
        wt_vec others[WT_HAETAE_PEAKS];
        for (size_t i = 0; i < WT_HAETAE_PEAKS; i++) {
            others[i] = _mm256_permutevar8x32_epi32(own[i], (wt_vec)(WT_WORD_INDEX ^ apart));
        }
        for (size_t i = 0; i < WT_HAETAE_PEAKS; i++) {
            insert(own, others[i]);
        }
    }
    for (size_t i = 0; i < WT_HAETAE_PEAKS; i++) {
        peaks[i] = _mm256_cvtsi256_si32(own[i]);
    }
}

static void find_peaks(int32_t peaks[WT_HAETAE_PEAKS], wt_haetae_spectrum *scratch,
                       const wt_haetae_small *s, unsigned count) {
    wt_fill(scratch->power, 0, sizeof scratch->power);
    for (size_t i = 0; i < count; i++) {
        first_layers(scratch, &s[i]);
        WT_UNROLL
        for (unsigned done = 2; done < 8; done++) {
            layer(scratch, 7 - done);
        }
        for (size_t n = 0; n < WT_HAETAE_N; n += WT_VEC_WORDS) {
            const point x = load_point(scratch, n);
            const wt_words power =
                (wt_words)load(scratch->power + n) + square(x.real) + square(x.imaginary);
            wt_vec_store(scratch->power + n,
                         _mm256_min_epu32((wt_vec)power, wt_vec_splat32(WT_HAETAE_POWER_CAP)));
        }
    }
    largest_powers(peaks, scratch->power);
}

const wt_haetae_keying_kernels wt_haetae_keying_avx2 = {WATTLE_BACKEND_AVX2, widen, round_public,
                                                        find_peaks};
