#include "schemes/haetae/haetae.h"
#include "schemes/haetae/kernels/poly.h"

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
    static WT_ALIGNED uint8_t room[WT_HAETAE_ROOM(1, WT_HAETAE_MAX_POLYS)];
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
    wt_haetae_hyperball_begin(&masks, &ball, room, (wt_haetae_lead){1, WT_HAETAE_MAX_POLYS});
    const size_t polys = masks.params->l + masks.params->k;
    for (size_t attempt = 0; attempt < 20; attempt++) {
        wt_haetae_hyperball_draw(&masks, &ball);
        for (size_t i = 0; i < polys; i++, seed[64]++) {
            uint8_t stream[52 * WT_SHAKE256_RATE];
            wt_sponge_hash(stream, sizeof stream, WT_SHAKE256, seed, sizeof seed);
            assert_none_among(sorted, count, stream, sizeof stream);
            assert_none_among(sorted, count, &ball.y[i], sizeof ball.y[i]);
        }
        /* y has taken the place of the other samples. */
        for (size_t i = polys / 2 + 1; i < polys; i++) {
            assert_none_among(sorted, count, ball.outputs[i].magnitudes, 8 * WT_HAETAE_N);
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

/* mu with its sponge, the challenge, the coded streams, and z1 with its transform. */
static void assert_message_gone(void) {
    const wt_haetae_params *params = wt_haetae_params_of(job.scheme);
    static wt_haetae_coded coded;
    uint8_t mu[WT_HAETAE_HASH];
    assert_sponge_gone(mu, WT_SHAKE256, (wattle_bytes){job.public_key, job.info.public_key_size},
                       (wattle_bytes){(const uint8_t *)"", 1}, 0);
    assert_false(on_stack(job.output, WT_HAETAE_BITMAP));
    assert_false(on_stack(job.output + wt_haetae_lengths_offset(params) + 2, 128));
    assert_true(wt_haetae_decode_var(&coded, job.output, params->signature_size, params));
    assert_end_gone(coded.high, (size_t)params->l * WT_HAETAE_N * sizeof coded.high[0]);
    wt_haetae_poly z1;
    wt_haetae_ring_current()->compose(&z1, coded.high, job.output + WT_HAETAE_LOW_OFFSET);
    wt_haetae_ring_current()->ntt(&z1);
    assert_end_gone(&z1, sizeof z1);
}

void haetae(void **state) {
    (void)state;
    const wattle_scheme schemes[] = {WATTLE_HAETAE_2, WATTLE_HAETAE_3, WATTLE_HAETAE_5};
    for (size_t set = 0; set < 3; set++) {
        wattle_key *keys[2];
        uint8_t seeds[64];
        begin(keys, schemes[set], 52 * KIB);
        assert_sponge_gone(seeds, WT_SHAKE256, (wattle_bytes){job.random, 32}, (wattle_bytes){0},
                           32);
        assert_small_polys_gone();
        assert_key_transforms_gone();
        for (size_t i = 0; i < 2; i++) {
            job.key = keys[i];
            run_secret(sign, 52 * KIB);
            assert_hyperball_gone();
            assert_small_polys_gone();
            assert_message_gone();
            run_secret(verify, (i == 0 ? 50 : 30) * KIB);
            assert_message_gone();
            wattle_key_free(keys[i]);
        }
    }
}
