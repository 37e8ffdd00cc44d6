/* Looks for secrets in running times, in the manner of dudect: calls with one fixed secret and with
 * random ones are mixed at random, and Welch's test compares their times. Slow outliers are mostly
 * the system's, so the test is also made on the faster parts of the samples. */
#include "support/model.h"
#include "support/support.h"

#include "ntru/solve.h"
#include "schemes/falcon/kernels/fpu.h"
#include "schemes/mldsa/mldsa.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* By chance, |t| stays below 5. */
enum { LEAKS_FROM = 10, BATCH = 128, CROPS = 6, N = WT_MLDSA_N, Q = WT_MLDSA_Q, LOGN = 9 };

typedef union input {
    struct {
        uint8_t ciphertext[1568];
        bool is_altered;
    };
    struct {
        wt_mldsa_poly p, other;
        uint8_t packed[640];
    } mldsa;
    struct {
        double center[2], width, offset;
    } leaf;
    int8_t basis[4][1 << LOGN];
} input;

typedef struct subject {
    const char *name;
    void (*draw)(input *in, uint64_t *seed);
    void (*run)(input *in);
    size_t batches;
    /* Draws the other class, where that is not one fixed input. */
    void (*draw_other)(input *in, uint64_t *seed);
} subject;

typedef struct moments {
    double count, sum, squares;
} moments;

static uint64_t now(void) {
#ifdef __x86_64__
    __builtin_ia32_lfence();
    const uint64_t ticks = __builtin_ia32_rdtsc();
    __builtin_ia32_lfence();
    return ticks;
#else
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
#endif
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double welch(const moments classes[2]) {
    double means[2];
    double error = 0;
    for (size_t i = 0; i < 2; i++) {
        means[i] = classes[i].sum / classes[i].count;
        error += (classes[i].squares / classes[i].count - means[i] * means[i]) / classes[i].count;
    }
    return means[0] == means[1] ? 0 : fabs(means[0] - means[1]) / sqrt(error);
}

/* Both classes are made ahead in one array, and run at one address. */
static void time_batch(double *times, bool *is_random, const subject *s, const input *fixed,
                       uint64_t *seed) {
    static input batch[BATCH];
    static input current;
    for (size_t i = 0; i < BATCH; i++) {
        is_random[i] = seeded_next(seed) >> 20 & 1;
        current = *fixed;
        if (is_random[i] || s->draw_other != NULL) {
            (is_random[i] ? s->draw : s->draw_other)(&current, seed);
        }
        batch[i] = current;
    }
    for (size_t i = 0; i < BATCH; i++) {
        current = batch[i];
        const uint64_t start = now();
        s->run(&current);
        times[i] = (double)(now() - start);
    }
}

static double largest_t(const subject *s) {
    static input fixed;
    uint64_t seed = 1;
    s->draw(&fixed, &seed);
    moments classes[CROPS][2] = {0};
    for (size_t round = 0; round < s->batches; round++) {
        double times[BATCH];
        double sorted[BATCH];
        bool is_random[BATCH];
        time_batch(times, is_random, s, &fixed, &seed);
        memcpy(sorted, times, sizeof sorted);
        qsort(sorted, BATCH, sizeof *sorted, by_size);
        for (size_t i = 0; i < (size_t)BATCH * CROPS; i++) {
            /* From the batch's median, since the processor's clock drifts. */
            const double time = times[i / CROPS] - sorted[BATCH / 2];
            moments *m = &classes[i % CROPS][is_random[i / CROPS]];
            if (times[i / CROPS] <= sorted[BATCH - 1 - (BATCH / 2 >> i % CROPS)]) {
                *m = (moments){m->count + 1, m->sum + time, m->squares + time * time};
            }
        }
    }
    double largest = 0;
    for (size_t crop = 0; crop < CROPS; crop++) {
        largest = fmax(largest, welch(classes[crop]));
    }
    print_message("%-40s %8zu calls, |t| = %.1f\n", s->name, s->batches * BATCH, largest);
    return largest;
}

static void assert_no_leak(const subject *subjects, size_t count) {
    size_t leaks = 0;
    for (size_t i = 0; i < count; i++) {
        leaks += !(largest_t(&subjects[i]) < LEAKS_FROM);
    }
    assert_int_equal(leaks, 0);
}

/* Decapsulation: valid ciphertexts against altered ones. */

static wattle_key *kem_key;
static size_t ciphertext_size;
static volatile uint32_t sink;

static void draw_valid(input *in, uint64_t *seed) {
    uint8_t secret[32];
    assert_ok(wattle_encap(in->ciphertext, ciphertext_size, secret, sizeof secret, kem_key,
                           &(wattle_options){.random = seeded_random, .random_state = seed}));
    in->is_altered = false;
}

static void draw_altered(input *in, uint64_t *seed) {
    draw_valid(in, seed);
    in->ciphertext[seeded_next(seed) % ciphertext_size] ^= (uint8_t)(1 << seeded_next(seed) % 8);
    in->is_altered = true;
}

static void decapsulate(input *in) {
    uint8_t secret[32];
    sink = wattle_decap(secret, sizeof secret, kem_key, in->ciphertext, ciphertext_size, NULL);
}

/* As if the rejection key were copied only when it is needed. */
static void decapsulate_leakily(input *in) {
    decapsulate(in);
    for (size_t i = 0; in->is_altered && i < 32; i++) {
        sink = sink * 3 + 1;
    }
}

static void decapsulation(void **state) {
    (void)state;
    static const wattle_scheme sets[] = {WATTLE_ML_KEM_512, WATTLE_ML_KEM_768, WATTLE_ML_KEM_1024};
    for (size_t i = 0; i < WT_COUNT(sets); i++) {
        const wattle_scheme_info info = scheme_info(sets[i]);
        kem_key = seeded_key(sets[i], 1);
        ciphertext_size = info.ciphertext_size;
        assert_no_leak(&(subject){info.name, draw_altered, decapsulate, 2000, draw_valid}, 1);
        if (i == 0) {
            const subject planted = {"the same with a planted leak", draw_altered,
                                     decapsulate_leakily, 2000, draw_valid};
            assert_true(largest_t(&planted) >= LEAKS_FROM);
        }
        wattle_key_free(kem_key);
    }
}

/* ML-DSA's kernels. */

static const wt_mldsa_kernels *mldsa;
static wt_mldsa_challenge challenge;
static wt_mldsa_small small;
static wt_mldsa_hint hint;

/* Within the contract of each kernel below. */
static void draw_polynomials(input *in, uint64_t *seed) {
    for (size_t i = 0; i < N; i++) {
        const uint64_t bits = seeded_next(seed);
        in->mldsa.p.c[i] = (int32_t)((uint32_t)bits % (Q - 2 * WT_MLDSA_GAMMA2_6));
        in->mldsa.other.c[i] = (int32_t)((uint32_t)(bits >> 32) % WT_MLDSA_GAMMA2_6);
    }
    seeded_fill(seed, in->mldsa.packed, sizeof in->mldsa.packed);
}

static void ntt(input *in) {
    mldsa->ntt(&in->mldsa.p);
}

static void inverse_ntt(input *in) {
    mldsa->inverse_ntt(&in->mldsa.p);
}

static void dot(input *in) {
    mldsa->dot(&in->mldsa.p, &in->mldsa.p, &in->mldsa.other, 1);
}

static void packing(input *in) {
    mldsa->unpack(&in->mldsa.p, in->mldsa.packed, 20);
    mldsa->pack(in->mldsa.packed, &in->mldsa.p, 20);
}

static void power2round(input *in) {
    mldsa->power2round(&in->mldsa.p, &in->mldsa.other);
}

static void decompose(input *in) {
    mldsa->decompose(in->mldsa.packed, &in->mldsa.p, 6);
}

static void make_hint(input *in) {
    sink = mldsa->make_hint(&hint, &in->mldsa.other, &in->mldsa.p, in->mldsa.packed, 4);
}

static void add_product(input *in) {
    mldsa->unpack_small(&small, in->mldsa.packed, 2, false);
    sink = mldsa->add_product(&in->mldsa.other, &small, &challenge, 2, WT_MLDSA_GAMMA2_6 - 78);
}

/* A reduction that branches, on eight coefficients. */
static void leaky_ntt(input *in) {
    for (size_t i = 0; i < 8; i++) {
        if (in->mldsa.p.c[i] > Q / 2) {
            sink = 1;
        }
    }
    ntt(in);
}

static void mldsa_kernels(void **state) {
    (void)state;
    mldsa = wt_mldsa_current();
    for (challenge.tau = 0; challenge.tau < 39; challenge.tau++) {
        challenge.offsets[challenge.tau] = (uint16_t)(1 + 13 * challenge.tau);
    }
#define KERNEL(name)                                                                               \
    { "ML-DSA " #name, draw_polynomials, name, 2000, NULL }
    const subject subjects[] = {KERNEL(ntt),       KERNEL(inverse_ntt), KERNEL(dot),
                                KERNEL(packing),   KERNEL(power2round), KERNEL(decompose),
                                KERNEL(make_hint), KERNEL(add_product)};
    assert_no_leak(subjects, WT_COUNT(subjects));
    assert_true(largest_t(&(subject)KERNEL(leaky_ntt)) >= LEAKS_FROM);
}

/* Falcon's sampler, and the building of its tree, which has the division. */

enum { KEYS = 32 };

static const wt_falcon_signing *falcon;
static input keys[KEYS];
static wt_falcon_sampler sampler;
static WT_ALIGNED double expanded[WT_FALCON_EXPANDED(LOGN)];

static void draw_key(input *in, uint64_t *seed) {
    *in = keys[seeded_next(seed) % KEYS];
}

static void expand(input *in) {
    sink = falcon->expand(
        expanded, &(wt_falcon_basis){LOGN, in->basis[0], in->basis[1], in->basis[2], in->basis[3]});
}

static void draw_leaf(input *in, uint64_t *seed) {
    const size_t leaf = seeded_next(seed) % (1 << LOGN);
    in->leaf.center[0] = ldexp((double)(int32_t)seeded_next(seed), -21);
    in->leaf.center[1] = ldexp((double)(int32_t)seeded_next(seed), -21);
    in->leaf.width = expanded[((size_t)WT_FALCON_AT_WIDTHS << LOGN) + leaf];
    in->leaf.offset = expanded[((size_t)WT_FALCON_AT_OFFSETS << LOGN) + leaf];
}

static void sample(input *in) {
    falcon->sample_leaf(&sampler, in->leaf.center, &in->leaf.width, &in->leaf.offset);
}

static void falcon_trapdoor(void **state) {
    (void)state;
    static WT_ALIGNED uint8_t room[WT_NTRU_ROOM(LOGN)];
    uint8_t seed[WT_FALCON_KEYGEN_SEED_BYTES] = {0};
    for (input *key = keys; key < keys + KEYS; key++, seed[0]++) {
        wt_falcon_derive_basis(key->basis[0], key->basis[1], key->basis[2], key->basis[3], seed,
                               LOGN, room);
    }
    falcon = WT_FALCON_SIGNING_FOR(wattle_backend_current());
    wt_falcon_sampler_begin(&sampler, seed, sizeof seed);
    const subject subjects[] = {{"Falcon's tree and division", draw_key, expand, 500, NULL},
                                {"Falcon's sampler", draw_leaf, sample, 10000, NULL}};
    assert_no_leak(subjects, WT_COUNT(subjects));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(decapsulation),
                                       cmocka_unit_test(mldsa_kernels),
                                       cmocka_unit_test(falcon_trapdoor)};
    return run_on_each_variant(tests);
}
