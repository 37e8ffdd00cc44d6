/* ML-KEM for <wattle/parts.h>. */
#include "schemes/mlkem/mlkem.h"
#include "bench/bench.h"
#include "bench/floor.h"

enum { NTT, INVERSE_NTT, DOT, UNIFORM, NOISE, ENCODE, DECODE, PARTS };

static const char *part_name(wattle_scheme scheme, size_t index) {
    static const char *const names[PARTS] = {
        [NTT] = "NTT",
        [INVERSE_NTT] = "inverse NTT",
        [DOT] = "matrix row times vector",
        [UNIFORM] = "uniform sampling, 3 blocks",
        [NOISE] = "noise sampling",
        [ENCODE] = "compress and pack",
        [DECODE] = "unpack and decompress",
    };
    (void)scheme;
    return index < PARTS ? names[index] : NULL;
}

static void part_run(wattle_scheme scheme, size_t index, size_t repeats) {
    const wt_mlkem_params *params = wt_mlkem_params_of(scheme);
    const wt_mlkem_kernels *kernels = wt_mlkem_current();
    /* Zeros stay within every bound however often a kernel runs, and cost the same as any data. */
    wt_mlkem_poly row[WT_MLKEM_MAX_K] = {0};
    wt_mlkem_factor factors[WT_MLKEM_MAX_K] = {0};
    wt_mlkem_poly p = {0};
    WT_ALIGNED uint8_t bytes[WT_MLKEM_POLY_BYTES];
    wt_sponge_hash(bytes, sizeof bytes, WT_SHAKE128, NULL, 0);
    for (size_t i = 0; i < repeats; i++) {
        switch (index) {
        case NTT:
            kernels->ntt(&p);
            break;
        case INVERSE_NTT:
            kernels->inverse_ntt(&p);
            break;
        case DOT:
            kernels->dot(&p, row, factors, params->k);
            break;
        case UNIFORM:
            for (size_t block = 0, have = 0; block < 3; block++) {
                have = kernels->sample_uniform(&p, have, bytes + 64 * block);
            }
            break;
        case NOISE:
            kernels->sample_noise(&p, bytes, params->eta1);
            break;
        case ENCODE:
            kernels->encode(bytes, &p, params->du);
            break;
        default:
            kernels->decode(&p, bytes, params->du);
        }
    }
}

static bool run_hashing(wattle_scheme scheme, const char *operation, size_t repeats) {
    const wt_mlkem_params *params = wt_mlkem_params_of(scheme);
    if (params->variant == WT_MLKEM_ROUND3_90S) {
        return false;
    }
    const wt_hash_floor floors[] = {
        {"keygen", wt_mlkem_keygen_hashing(params), 0},
        {"encap", wt_mlkem_encap_hashing(params, false), 0},
        {"decap", wt_mlkem_decap_hashing(params, false), 0},
        {"encap-prepared", wt_mlkem_encap_hashing(params, true), 0},
        {"decap-prepared", wt_mlkem_decap_hashing(params, true), 0},
    };
    return wt_run_hash_floor_var(floors, WT_COUNT(floors), operation, repeats);
}

const wt_bench wt_mlkem_bench = {&wt_mlkem_family, part_name, part_run, run_hashing};
