/* HAETAE for <wattle/parts.h>. */
#include "schemes/haetae/haetae.h"
#include "bench/bench.h"
#include "schemes/haetae/kernels/poly.h"

enum { NTT, INVERSE, DOT, UNIFORM, GAUSSIAN, SCALE, RESPOND, SPECTRUM, ENCODE, DECODE, PARTS };

enum { ENTRY_BLOCKS = 4, MAX_SIGNATURE = 2948 };

static const char *part_name(wattle_scheme scheme, size_t index) {
    static const char *const names[PARTS] = {
        [NTT] = "NTT",
        [INVERSE] = "inverse NTT",
        [DOT] = "matrix row times vector",
        [UNIFORM] = "uniform sampling, 4 blocks",
        [GAUSSIAN] = "Gaussian sampling, 32 tries",
        [SCALE] = "scale to the hyperball",
        [RESPOND] = "challenge times secret",
        [SPECTRUM] = "singular values of a key",
        [ENCODE] = "rANS encoding",
        [DECODE] = "rANS decoding",
    };
    (void)scheme;
    return index < PARTS ? names[index] : NULL;
}

/* Values as often as the code expects them, but for its rarest, so that they fit a signature. */
static void make_up_values(int16_t *values, size_t count, const wt_rans_code *code) {
    for (size_t i = 0; i < count; i++) {
        int slot = (int)(i * i * 410 + i * 631) & ((1 << WT_RANS_SLOT_BITS) - 1);
        int symbol = 0;
        while (slot >= code->frequencies[symbol]) {
            slot -= code->frequencies[symbol++];
        }
        values[i] = (int16_t)(code->frequencies[symbol] > 2 ? wt_rans_value_of(code, symbol) : 0);
    }
}

static WT_NOINLINE void run_coding(const wt_haetae_params *params, size_t index, size_t repeats) {
    wt_haetae_coded coded;
    uint8_t signature[MAX_SIGNATURE] = {0};
    make_up_values(coded.high, (size_t)params->l * WT_HAETAE_N, &params->z1.code);
    make_up_values(coded.hint, (size_t)params->k * WT_HAETAE_N, &params->hint.code);
    bool sound = wt_haetae_encode_var(signature, &coded, params);
    for (size_t i = 0; sound && i < repeats; i++) {
        sound = index == ENCODE
                    ? wt_haetae_encode_var(signature, &coded, params)
                    : wt_haetae_decode_var(&coded, signature, params->signature_size, params);
    }
}

static WT_NOINLINE void run_kernel(const wt_haetae_params *params, size_t index, size_t repeats) {
    const wt_haetae_ring_kernels *ring = wt_haetae_ring_current();
    const wt_haetae_signing_kernels *signing = wt_haetae_signing_current();
    /* Zeros stay within every bound however often a kernel runs, and cost the same as any data. */
    wt_haetae_poly vector[WT_HAETAE_MAX_L] = {0};
    wt_haetae_entry row[WT_HAETAE_MAX_L] = {0};
    wt_haetae_poly p = {0};
    wt_haetae_gaussians gaussians = {0};
    wt_haetae_squares squares = {0};
    wt_haetae_norms norms = {0};
    const wt_haetae_small s[WT_HAETAE_MAX_POLYS] = {0};
    const wt_haetae_shifts shifts = {0};
    wt_haetae_spectrum spectrum;
    int32_t peaks[WT_HAETAE_PEAKS];
    uint8_t bytes[WT_HAETAE_CANDIDATES * WT_HAETAE_CANDIDATE];
    wt_sponge_hash(bytes, sizeof bytes, WT_SHAKE128, NULL, 0);
    wt_haetae_terms terms = {.count = params->tau};
    wt_copy(terms.places, bytes, sizeof terms.places);
    for (size_t i = 0; i < repeats; i++) {
        switch (index) {
        case NTT:
            ring->ntt(&p);
            break;
        case INVERSE:
            ring->inverse_ntt(&p);
            break;
        case DOT:
            ring->dot(&p, row, vector, params->l);
            break;
        case UNIFORM:
            for (size_t block = 0, have = 0; block < ENTRY_BLOCKS; block++) {
                have = ring->sample_uniform(row, have, bytes + WT_SHAKE128_RATE * block);
            }
            break;
        case GAUSSIAN:
            signing->sample(gaussians.magnitudes, &squares, bytes, WT_HAETAE_CANDIDATES);
            break;
        case SCALE:
            signing->scale(&p, &gaussians, params->tangent.constant);
            break;
        case RESPOND:
            signing->respond(&p, &norms, &shifts, &terms, 1);
            break;
        default:
            wt_haetae_keying_current()->peaks(peaks, &spectrum, s, wt_haetae_stored_polys(params));
        }
    }
}

static void part_run(wattle_scheme scheme, size_t index, size_t repeats) {
    (index == ENCODE || index == DECODE ? run_coding : run_kernel)(wt_haetae_params_of(scheme),
                                                                   index, repeats);
}

/* For a message that fits the last block of the public key. A stream takes 51 blocks on average,
 * a signature five or six attempts, and a key about ten candidates. */
static bool run_hashing(wattle_scheme scheme, const char *operation, size_t repeats) {
    const wt_haetae_params *params = wt_haetae_params_of(scheme);
    const size_t stream = 51;
    const size_t attempts_percent = scheme == WATTLE_HAETAE_3 ? 500 : 600;
    const size_t candidates = 10;
    const size_t columns = wt_haetae_rounds_key(params) ? params->l : params->l - 1;
    const size_t matrix = params->k * columns * ENTRY_BLOCKS;
    const size_t mu = wt_blocks_to_absorb_var(wt_haetae_public_size(params));
    const size_t challenge =
        wt_blocks_to_absorb_var((size_t)params->k * WT_HAETAE_HIGH_BYTES + WT_HAETAE_HASH);
    const size_t attempts = attempts_percent * ((params->l + params->k) * stream + challenge);
    const size_t signing_chain = 1 + stream + challenge;
    const wt_hash_floor floors[] = {
        {"keygen", {1 + ENTRY_BLOCKS, 1 + matrix + candidates * wt_haetae_stored_polys(params)}, 0},
        {"sign", {mu + signing_chain, mu + 1 + matrix}, attempts},
        {"verify", {mu + 1, mu + matrix + challenge}, 0},
        {"sign-prepared", {1 + signing_chain, 2}, attempts},
        {"verify-prepared", {challenge, 1 + challenge}, 0},
        {"verify-batch", {0, mu + matrix + challenge}, 0},
    };
    return wt_run_hash_floor_var(floors, WT_COUNT(floors), operation, repeats);
}

const wt_bench wt_haetae_bench = {&wt_haetae_family, part_name, part_run, run_hashing};
