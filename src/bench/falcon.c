#include "schemes/falcon/falcon.h"
#include "bench/bench.h"

enum { POINT, UNPACK, DECOMPRESS, NTT, MULTIPLY, INVERSE_NTT, NORM, COMPRESS, DIVIDE, PARTS };

static const char *part_name(wattle_scheme scheme, size_t index) {
    static const char *const names[PARTS] = {
        [POINT] = "hash to point",
        [UNPACK] = "unpack public key",
        [DECOMPRESS] = "decompress signature",
        [NTT] = "NTT",
        [MULTIPLY] = "pointwise product",
        [INVERSE_NTT] = "inverse NTT",
        [NORM] = "squared norm",
        [COMPRESS] = "compress signature",
        [DIVIDE] = "division modulo q",
    };
    (void)scheme;
    return index < PARTS ? names[index] : NULL;
}

/* Sums of four uniform values, with the spread of a real s2: the decoder's time depends on it. */
static void make_s2(int16_t *s2, wt_sponge *sponge, unsigned logn) {
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        uint8_t bytes[4];
        wt_sponge_squeeze(sponge, bytes, sizeof bytes);
        s2[i] = (int16_t)((bytes[0] + bytes[1] - bytes[2] - bytes[3]) * 9 >> 3);
    }
}

static void part_run(wattle_scheme scheme, size_t index, size_t repeats) {
    const wt_falcon_params *params = wt_falcon_params_of(scheme);
    const wt_falcon_poly_kernels *kernels = wt_falcon_poly_current();
    const unsigned logn = params->logn;
    /* Zeros stay within every bound however often a kernel runs, and cost the same as any data. */
    const uint8_t zeros[2 * WT_FALCON_MAX_N] = {0};
    const int8_t small[WT_FALCON_MAX_N] = {0};
    wt_falcon_point point = {{0}};
    wt_falcon_poly p = {{0}};
    wt_falcon_poly s2 = {{0}};
    WT_ALIGNED wt_sponge sponge;
    uint8_t signature[WT_FALCON_MAX_SIGNATURE];
    size_t len = 0;
    if (index == DECOMPRESS || index == COMPRESS) {
        wt_sponge_begin(&sponge, WT_SHAKE128);
        do {
            make_s2(s2.c, &sponge, logn);
        } while (!wt_falcon_s2_fits(params, s2.c));
        len = wt_falcon_encode_signature_var(signature, params, zeros, s2.c);
    }
    for (size_t i = 0; i < repeats; i++) {
        switch (index) {
        case POINT:
            wt_falcon_point_begin(&sponge, (const uint8_t *)point.c);
            wt_falcon_point_finish(point.c, &sponge, logn);
            break;
        case UNPACK:
            (void)kernels->unpack_public(p.c, zeros, logn);
            break;
        case DECOMPRESS:
            (void)wt_falcon_decode_signature_var(p.c, params, signature, len);
            break;
        case NTT:
            kernels->ntt(p.c, logn);
            break;
        case MULTIPLY:
            kernels->multiply(p.c, p.c, s2.c, logn);
            break;
        case INVERSE_NTT:
            kernels->inverse_ntt(p.c, logn);
            break;
        case NORM:
            (void)kernels->squared_norm(point.c, p.c, s2.c, logn);
            break;
        case COMPRESS:
            (void)wt_falcon_encode_signature_var(signature, params, zeros, s2.c);
            break;
        default:
            wt_falcon_public_poly(p.c, small, small, logn);
        }
    }
}

/* For a message that fits the salt's block. A point takes 8n / 512 blocks at least, and about
 * three times in five one more. Signing is left out: its time is not in hashing. */
static bool run_hashing(wattle_scheme scheme, const char *operation, size_t repeats) {
    const size_t blocks = (size_t)8 << (wt_falcon_params_of(scheme)->logn - 9);
    const wt_hash_floor floors[] = {
        {"verify", {blocks, blocks}, 0},
        {"verify-prepared", {blocks, blocks}, 0},
        {"verify-batch", {0, blocks}, 60},
    };
    return wt_run_hash_floor_var(floors, WT_COUNT(floors), operation, repeats);
}

const wt_bench wt_falcon_bench = {&wt_falcon_family, part_name, part_run, run_hashing};
