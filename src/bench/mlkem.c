/* ML-KEM for <wattle/parts.h>. */
#include "schemes/mlkem/mlkem.h"
#include "bench/bench.h"

enum {
    NTT,
    INVERSE_NTT,
    DOT,
    UNIFORM,
    NOISE,
    ENCODE_U,
    DECODE_U,
    ENCODE_V,
    DECODE_V,
    ENCODE_M,
    DECODE_M,
    /* From here on they hash. */
    MATRIX,
    NOISE_ETA1,
    NOISE_ETA2,
    PKE_KEYGEN,
    PKE_ENCRYPT,
    PKE_DECRYPT,
    PARTS
};

static const char *part_name(wattle_scheme scheme, size_t index) {
    static const char *const names[PARTS] = {
        [NTT] = "NTT",
        [INVERSE_NTT] = "inverse NTT",
        [DOT] = "matrix row times vector",
        [UNIFORM] = "uniform sampling, 3 blocks",
        [NOISE] = "noise sampling",
        [ENCODE_U] = "compress u",
        [DECODE_U] = "decompress u",
        [ENCODE_V] = "compress v",
        [DECODE_V] = "decompress v",
        [ENCODE_M] = "compress to a message",
        [DECODE_M] = "decompress a message",
        [MATRIX] = "matrix expansion",
        [NOISE_ETA1] = "noise from a seed, eta1",
        [NOISE_ETA2] = "noise from a seed, eta2",
        [PKE_KEYGEN] = "K-PKE key generation",
        [PKE_ENCRYPT] = "K-PKE encryption",
        [PKE_DECRYPT] = "K-PKE decryption",
    };
    (void)scheme;
    return index < PARTS ? names[index] : NULL;
}

static WT_NOINLINE void run_kernel(const wt_mlkem_params *params, size_t index, size_t repeats) {
    const wt_mlkem_kernels *kernels = wt_mlkem_current();
    /* Zeros stay within every bound however often a kernel runs, and cost the same as any data. */
    wt_mlkem_poly row[WT_MLKEM_MAX_K] = {0};
    wt_mlkem_factor factors[WT_MLKEM_MAX_K] = {0};
    wt_mlkem_poly p = {0};
    WT_ALIGNED uint8_t bytes[WT_MLKEM_POLY_BYTES];
    wt_sponge_hash(bytes, sizeof bytes, WT_SHAKE128, NULL, 0);
    const bool is_vector = index == ENCODE_U || index == DECODE_U;
    const unsigned bits = is_vector ? params->du : index < ENCODE_M ? params->dv : 1;
    for (size_t i = 0; i < repeats * (is_vector ? params->k : 1); i++) {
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
        case ENCODE_U:
        case ENCODE_V:
        case ENCODE_M:
            kernels->encode(bytes, &p, bits);
            break;
        default:
            kernels->decode(&p, bytes, bits);
        }
    }
}

/* Zeros are a valid key, ciphertext and seed. */
typedef struct pke_data {
    uint8_t ek[WT_MLKEM_MAX_K * WT_MLKEM_POLY_BYTES + WT_MLKEM_SEED];
    uint8_t dk_pke[WT_MLKEM_MAX_K * WT_MLKEM_POLY_BYTES];
    uint8_t c[WT_MLKEM_MAX_CIPHERTEXT];
    uint8_t seed[WT_MLKEM_SEED];
} pke_data;

static void run_step(wt_mlkem_run *run, pke_data *data, size_t index) {
    const bool is_eta1 = index == NOISE_ETA1;
    wt_fan prf[2];
    switch (index) {
    case MATRIX:
        wt_mlkem_start_rows(run, data->seed, 0, run->params->k, false);
        for (unsigned i = 0; i < run->params->k; i++) {
            (void)wt_mlkem_wait_row(run, i);
        }
        break;
    case NOISE_ETA1:
    case NOISE_ETA2:
        wt_mlkem_start_prf(run, prf, data->seed, is_eta1, !is_eta1);
        wt_lanes_wait_fan(&run->lanes, &prf[!is_eta1]);
        run->kernels->sample_noise(&run->scratch.term, run->scratch.noise[0],
                                   is_eta1 ? run->params->eta1 : WT_MLKEM_ETA2);
        break;
    case PKE_KEYGEN:
        wt_mlkem_pke_keygen(run, data->ek, data->dk_pke, data->c, data->seed);
        break;
    case PKE_ENCRYPT:
        (void)wt_mlkem_pke_expand(run, data->ek);
        wt_mlkem_pke_encrypt(run, data->c, data->seed, data->seed, NULL);
        break;
    default:
        (void)wt_mlkem_decode_vector(run, run->t_room, data->dk_pke);
        wt_mlkem_pke_decrypt(run, data->seed, run->t_room, data->c);
    }
}

static WT_NOINLINE void run_steps(wattle_scheme scheme, size_t index, size_t repeats) {
    pke_data data = {0};
    wt_mlkem_run run;
    for (size_t i = 0; i < repeats; i++) {
        wt_mlkem_begin(&run, scheme);
        run_step(&run, &data, index);
    }
}

static void part_run(wattle_scheme scheme, size_t index, size_t repeats) {
    if (index < MATRIX) {
        run_kernel(wt_mlkem_params_of(scheme), index, repeats);
    } else {
        run_steps(scheme, index, repeats);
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
