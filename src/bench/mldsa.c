/* ML-DSA for <wattle/parts.h>. */
#include "schemes/mldsa/mldsa.h"
#include "bench/bench.h"

enum { NTT, INVERSE_NTT, DOT, SPARSE, UNIFORM, BOUNDED, DECOMPOSE, USE_HINT, PACK, UNPACK, PARTS };

static const char *part_name(wattle_scheme scheme, size_t index) {
    static const char *const names[PARTS] = {
        [NTT] = "NTT",
        [INVERSE_NTT] = "inverse NTT",
        [DOT] = "matrix row times vector",
        [SPARSE] = "challenge times secret",
        [UNIFORM] = "uniform sampling, 5 blocks",
        [BOUNDED] = "secret sampling, 1 block",
        [DECOMPOSE] = "decompose and pack",
        [USE_HINT] = "use hints and pack",
        [PACK] = "pack z",
        [UNPACK] = "unpack z",
    };
    (void)scheme;
    return index < PARTS ? names[index] : NULL;
}

static void part_run(wattle_scheme scheme, size_t index, size_t repeats) {
    const wt_mldsa_params *params = wt_mldsa_params_of(scheme);
    const wt_mldsa_kernels *kernels = wt_mldsa_current();
    /* Zeros stay within every bound however often a kernel runs, and cost the same as any data. */
    wt_mldsa_poly polys[2 * WT_MLDSA_MAX_L] = {0};
    wt_mldsa_poly p = {0};
    wt_mldsa_small s;
    wt_fill(&s, (uint8_t)(0x11 * params->eta), sizeof s);
    const wt_mldsa_hint hint = {0};
    WT_ALIGNED uint8_t bytes[32 * 20];
    wt_sponge_hash(bytes, sizeof bytes, WT_SHAKE128, NULL, 0);
    wt_mldsa_challenge c = {.tau = params->tau};
    for (size_t i = 0; i < c.tau; i++) {
        c.offsets[i] = (uint16_t)(1 + 2 * bytes[i]);
    }
    for (size_t i = 0; i < repeats; i++) {
        switch (index) {
        case NTT:
            kernels->ntt(&p);
            break;
        case INVERSE_NTT:
            kernels->inverse_ntt(&p);
            break;
        case DOT:
            kernels->dot(&p, polys, polys + params->l, params->l);
            break;
        case SPARSE:
            kernels->add_product(&p, &s, &c, params->eta, 1);
            break;
        case UNIFORM:
            for (size_t block = 0, have = 0; block < 5; block++) {
                have = kernels->sample_uniform(&p, have, bytes + 64 * block);
            }
            break;
        case BOUNDED:
            (params->eta == 2 ? kernels->sample_eta2 : kernels->sample_eta4)(&p, 0, bytes);
            break;
        case DECOMPOSE:
            kernels->decompose(bytes, &p, params->w1_bits);
            break;
        case USE_HINT:
            kernels->use_hint(bytes, &p, &hint, params->w1_bits);
            break;
        case PACK:
            kernels->pack(bytes, &p, params->z_bits);
            break;
        default:
            kernels->unpack(&p, bytes, params->z_bits);
        }
    }
}

/* For a message that fits the first block of mu. */
static bool run_hashing(wattle_scheme scheme, const char *operation, size_t repeats) {
    const wt_mldsa_params *params = wt_mldsa_params_of(scheme);
    /* The attempts that a signature is expected to take, in hundredths (Table 1). */
    const size_t percent = params->k == 4 ? 425 : params->k == 6 ? 510 : 385;
    const size_t entry = WT_MLDSA_ENTRY_BLOCKS;
    const size_t matrix = (size_t)params->k * params->l * entry;
    const size_t s = (size_t)(params->k + params->l) * (params->eta == 2 ? 1 : 2);
    const size_t tr = wt_blocks_to_absorb_var(wt_mldsa_t1_offset(params->k));
    const size_t mask = wt_blocks_to_squeeze_var((size_t)32 * params->z_bits);
    const size_t commitment =
        wt_blocks_to_absorb_var(WT_MLDSA_HASH + params->k * wt_mldsa_w1_size(params));
    const size_t signing_chain = 2 + mask + commitment + 1;
    const size_t attempts = percent * (params->l * mask + commitment + 1);
    const wt_hash_work verifying = wt_mldsa_verify_hashing(params);
    const wt_hash_floor floors[] = {
        {"keygen", {1 + entry + tr, 1 + matrix + s + tr}, 0},
        {"sign", {signing_chain, 2 + matrix + tr}, attempts},
        {"verify", verifying, 0},
        {"sign-prepared", {signing_chain, 2}, attempts},
        {"sign-online", {2 + commitment, 1}, percent * (commitment + 1)},
        {"verify-prepared", {1 + commitment, 2 + commitment}, 0},
        {"verify-batch", {0, verifying.total}, 0},
    };
    return wt_run_hash_floor_var(floors, WT_COUNT(floors), operation, repeats);
}

const wt_bench wt_mldsa_bench = {&wt_mldsa_family, part_name, part_run, run_hashing};
