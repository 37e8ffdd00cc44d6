/* Pins an expanded key and an attempt bit for bit, before any rounding, so that a compiler, an
 * option or a processor that changes one floating-point result fails here. Whoever changes these
 * digests on purpose must raise WT_FALCON_SAMPLER_VERSION. */
#include "ntru/room.h"
#include "signing_kernels.h"

#include "base/bytes.h"
#include "hash/sponge.h"
#include "schemes/falcon/falcon.h"

#include <string.h>

static int8_t secrets[2][4][WT_FALCON_MAX_N];
static const uint8_t seed[WT_FALCON_KEYGEN_SEED_BYTES] = {0};

static void absorb_doubles(wt_sponge *sponge, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        uint8_t bytes[8];
        memcpy(&bits, values + i, sizeof bits);
        wt_store_le(bytes, bits, sizeof bytes);
        wt_sponge_absorb(sponge, bytes, sizeof bytes);
    }
}

static void results_have_the_known_digest(void **state) {
    (void)state;
    static WT_ALIGNED double expanded[WT_FALCON_EXPANDED(10)];
    static WT_ALIGNED double work[WT_FALCON_SAMPLING_WORK(10)];
    uint16_t point[WT_FALCON_MAX_N];
    int16_t s2[WT_FALCON_MAX_N];
    uint64_t points = 1;
    wt_falcon_sampler sampler;
    wt_sponge sponge;
    wt_falcon_sampler_begin(&sampler, seed, sizeof seed);
    wt_sponge_begin(&sponge, WT_SHAKE128);
    for (unsigned logn = 9; logn <= 10; logn++) {
        int8_t(*p)[WT_FALCON_MAX_N] = secrets[logn - 9];
        for (size_t i = 0; i < WT_FALCON_MAX_N; i++) {
            point[i] = (uint16_t)(seeded_next(&points) % WT_FALCON_Q);
        }
        assert_int_equal(
            kernels->expand(expanded, &(wt_falcon_basis){logn, p[0], p[1], p[2], p[3]}),
            WT_FALCON_SOUND);
        assert_true(kernels->attempt(s2, work, &sampler, logn, expanded, point,
                                     wt_falcon_norm_bound(logn)));
        absorb_doubles(&sponge, expanded, WT_FALCON_SLOPES_END(logn));
        absorb_doubles(&sponge, work, WT_FALCON_SAMPLING_WORK(logn));
        absorb_doubles(&sponge, sampler.limits, WT_FALCON_QUEUE);
    }
    uint8_t digest[16];
    wt_sponge_squeeze(&sponge, digest, sizeof digest);
    assert_hex_equal(digest, sizeof digest, "bf8b3b030d5d780cc73e71a93cf041de");
}

int main(void) {
    for (unsigned logn = 9; logn <= 10; logn++) {
        int8_t(*p)[WT_FALCON_MAX_N] = secrets[logn - 9];
        wt_falcon_derive_basis(p[0], p[1], p[2], p[3], seed, logn, ntru_room);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(results_have_the_known_digest)};
    return run_on_each_kernel_table(tests);
}
