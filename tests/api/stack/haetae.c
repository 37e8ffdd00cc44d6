#include "schemes/haetae/hyperball.h"
#include "schemes/haetae/keying.h"
#include "schemes/haetae/secret.h"

#include "api/stack/painted.h"

#include <stdlib.h>

static int compare_words(const void *a, const void *b) {
    return memcmp(a, b, 8);
}

/* As on_stack(), for many words: `sorted` has the stack's, from every even address. */
static void assert_none_among(const uint64_t *sorted, size_t count, const void *words, size_t len) {
    for (size_t at = 0; at < len; at += 8) {
        assert_null(bsearch((const uint8_t *)words + at, sorted, count, 8, compare_words));
    }
}

/* The streams, Gaussian samples and masks of more attempts than the signature took. */
static void assert_hyperball_gone(void) {
    static uint64_t sorted[STACK / 2];
    static wt_haetae_hyperball ball;
    size_t count = 0;
    for (size_t at = 0; at + 8 <= STACK; at += 2) {
        memcpy(&sorted[count], stack + at, 8);
        count += memcmp(stack + at, stack + at + 1, 7) != 0;
    }
    qsort(sorted, count, 8, compare_words);

    uint8_t input[128];
    uint8_t seed[66] = {0};
    memcpy(input, job.secret_key + job.info.secret_key_size - 32, 32);
    memcpy(input + 32, job.random, 32);
    assert_false(on_stack(input, 64));
    job.public_key[job.info.public_key_size] = 0; /* the context's length */
    wt_sponge_hash(input + 64, 64, WT_SHAKE256, job.public_key, job.info.public_key_size + 1);
    assert_sponge_gone(seed, WT_SHAKE256, (wattle_bytes){input, sizeof input}, (wattle_bytes){0},
                       0);
    wt_haetae_run masks;
    wt_haetae_begin(&masks, job.scheme);
    memcpy(ball.seed, seed, sizeof ball.seed);
    wt_haetae_hyperball_begin(&masks, &ball);
    const size_t polys = masks.params->l + masks.params->k;
    for (size_t attempt = 0; attempt < 20; attempt++) {
        wt_haetae_poly y[WT_HAETAE_MAX_POLYS];
        wt_haetae_hyperball_draw(&masks, &ball, y);
        for (size_t i = 0; i < polys; i++, seed[64]++) {
            uint8_t stream[52 * WT_SHAKE256_RATE];
            wt_sponge_hash(stream, sizeof stream, WT_SHAKE256, seed, sizeof seed);
            assert_none_among(sorted, count, stream, sizeof stream);
            assert_none_among(sorted, count,
                              ball.outputs[seed[64] % (polys + WT_HAETAE_STREAMS)].magnitudes,
                              8 * WT_HAETAE_N);
            assert_none_among(sorted, count, &y[i], sizeof y[i]);
        }
    }
}

static void assert_small_polys_gone(void) {
    const wt_haetae_params *params = wt_haetae_params_of(job.scheme);
    wt_haetae_small s[WT_HAETAE_MAX_POLYS];
    assert_true(wt_haetae_unpack_secret(s, job.secret_key, params));
    for (size_t i = 0; i < wt_haetae_stored_polys(params); i++) {
        for (size_t at = 0; at + 32 <= STACK; at += 32) {
            assert_false(memcmp(stack + at, s[i].c + WT_HAETAE_N - 32, 32) == 0);
        }
    }
}

/* The transform of s1, and the spectrum of the last polynomial. */
static void assert_key_transforms_gone(void) {
    const wt_haetae_params *params = wt_haetae_params_of(job.scheme);
    const wt_haetae_keying_kernels *kernels = wt_haetae_keying_current();
    wt_haetae_small s[WT_HAETAE_MAX_POLYS];
    wt_haetae_poly p;
    wt_haetae_spectrum spectrum;
    int32_t peaks[WT_HAETAE_PEAKS];
    assert_true(wt_haetae_unpack_secret(s, job.secret_key, params));
    kernels->widen(&p, &s[0]);
    wt_haetae_ring_current()->ntt(&p);
    kernels->peaks(peaks, &spectrum, s, wt_haetae_stored_polys(params));
    assert_false(on_stack((const uint8_t *)p.c, 64) ||
                 on_stack((const uint8_t *)spectrum.real, 64));
}

void haetae(void **state) {
    (void)state;
    const wattle_scheme schemes[] = {WATTLE_HAETAE_2, WATTLE_HAETAE_3, WATTLE_HAETAE_5};
    for (size_t set = 0; set < 3; set++) {
        wattle_key *keys[2];
        uint8_t seeds[64];
        begin(keys, schemes[set], 48 * KIB);
        assert_sponge_gone(seeds, WT_SHAKE256, (wattle_bytes){job.random, 32}, (wattle_bytes){0},
                           32);
        assert_small_polys_gone();
        assert_key_transforms_gone();
        for (size_t i = 0; i < 2; i++) {
            job.key = keys[i];
            run_secret(sign, (i == 0 ? 112 : 88) * KIB);
            assert_hyperball_gone();
            assert_small_polys_gone();
            assert_in_range(run(verify), KIB, (i == 0 ? 48 : 32) * KIB);
            wattle_key_free(keys[i]);
        }
    }
}
