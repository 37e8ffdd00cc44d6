/* Hawk for <wattle/parts.h>. */
#include "schemes/hawk/hawk.h"
#include "bench/bench.h"
#include "hash/sponge.h"

enum { NTT, INVERSE_NTT, FFT, INVERSE_FFT, NORM, BINOMIAL, BITS, GAUSSIAN, ENCODE, DECODE, PARTS };

static const char *part_name(wattle_scheme scheme, size_t index) {
    static const char *const names[PARTS] = {
        [NTT] = "NTT",
        [INVERSE_NTT] = "inverse NTT",
        [FFT] = "fixed-point FFT",
        [INVERSE_FFT] = "inverse fixed-point FFT",
        [NORM] = "norm modulo one prime",
        [BINOMIAL] = "sampling f and g",
        [BITS] = "product modulo 2",
        [GAUSSIAN] = "Gaussian sampling",
        [ENCODE] = "encode s1",
        [DECODE] = "decode s1",
    };
    (void)scheme;
    return index < PARTS ? names[index] : NULL;
}

static void part_run(wattle_scheme scheme, size_t index, size_t repeats) {
    const wt_hawk_params *params = wt_hawk_params_of(scheme);
    const wt_hawk_kernels *kernels = wt_hawk_current();
    const unsigned logn = params->logn;
    const size_t n = wt_hawk_degree(params);
    /* The arithmetic costs the same on zeros. The code's time depends on its values. */
    WT_ALIGNED int32_t zeros[WT_HAWK_MAX_N] = {0};
    WT_ALIGNED uint8_t streams[WT_HAWK_STREAMS * 5 * WT_HAWK_MAX_N] = {0};
    WT_ALIGNED int8_t samples[2 * WT_HAWK_MAX_N];
    WT_ALIGNED int32_t s1[WT_HAWK_MAX_N];
    uint8_t code[2 * WT_HAWK_MAX_N];
    wt_sponge_hash(streams, n, WT_SHAKE128, NULL, 0);
    for (size_t i = 0; i < n; i++) {
        s1[i] = (streams[i] - 128) * (1 << params->s1.low_bits) >> 5;
    }
    wt_hawk_encode_var(code, sizeof code, s1, n, params->s1);
    for (size_t i = 0; i < repeats; i++) {
        switch (index) {
        case NTT:
            kernels->ntt(zeros, zeros, &wt_hawk_p1, logn);
            break;
        case INVERSE_NTT:
            kernels->inverse_ntt(zeros, 1, logn);
            break;
        case FFT:
            kernels->fft(zeros, zeros, 1, logn);
            break;
        case INVERSE_FFT:
            kernels->inverse_fft(zeros, logn);
            break;
        case NORM:
            kernels->norm((wt_hawk_form){zeros, zeros}, zeros, zeros, &wt_hawk_p1, logn);
            break;
        case BINOMIAL:
            kernels->binomial(samples, streams, logn);
            break;
        case BITS:
            kernels->add_bit_product(code, streams, streams + n / 8, logn);
            break;
        case GAUSSIAN:
            kernels->gaussian(samples, streams, streams, params->gaussian, logn);
            break;
        case ENCODE:
            wt_hawk_encode_var(code, sizeof code, s1, n, params->s1);
            break;
        default:
            wt_hawk_decode_var(s1, n, code, sizeof code, params->s1);
        }
    }
}

/* For one attempt, and a message that fits the first block of M. */
static bool run_hashing(wattle_scheme scheme, const char *operation, size_t repeats) {
    const wt_hawk_params *params = wt_hawk_params_of(scheme);
    const size_t n = wt_hawk_degree(params);
    const size_t input = WT_HAWK_DIGEST + params->seed_size + 4;
    const size_t key = wt_blocks_to_absorb_var(params->public_key_size);
    const size_t fg = WT_HAWK_STREAMS * wt_blocks_to_squeeze_var(n * n / 1024);
    const size_t h = wt_blocks_to_squeeze_var(n / 4);
    const size_t salt = wt_blocks_to_absorb_var(input + params->seed_size);
    const size_t stream = wt_blocks_to_absorb_var(input + 41) - 1 + wt_blocks_to_squeeze_var(5 * n);
    const size_t signing = 1 + salt + h + WT_HAWK_STREAMS * stream;
    const wt_hash_floor floors[] = {
        {"sign", {1 + stream, fg + signing}, 0},     {"verify", {key + 1 + h, key + 1 + h}, 0},
        {"sign-prepared", {1 + stream, signing}, 0}, {"verify-prepared", {1 + h, 1 + h}, 0},
        {"verify-batch", {0, key + 1 + h}, 0},
    };
    return wt_run_hash_floor_var(floors, WT_COUNT(floors), operation, repeats);
}

const wt_bench wt_hawk_bench = {&wt_hawk_family, part_name, part_run, run_hashing};
