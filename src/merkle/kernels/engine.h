/* An engine hashes up to `lanes` jobs of one family at once. Between calls a value rests in memory
 * as bytes, so a job may change lanes or engines; inside a call it stays transposed. */
#ifndef WT_MERKLE_KERNELS_ENGINE_H
#define WT_MERKLE_KERNELS_ENGINE_H

#include "base/cpu.h"
#include "merkle/merkle.h"

/* Buffers grow with the widest engine of the build. WT_MERKLE_KERNEL_STACK bounds the stack that
 * one call of an engine takes in an optimised build. */
#ifdef WT_X86_KERNELS
enum { WT_MERKLE_LANES = 16, WT_MERKLE_KERNEL_STACK = 11776 };
#elif defined(WT_ARM_KERNELS)
enum { WT_MERKLE_LANES = 4, WT_MERKLE_KERNEL_STACK = 6144 };
#else
enum { WT_MERKLE_LANES = 1, WT_MERKLE_KERNEL_STACK = 2048 };
#endif

/* Room for an unfinished hash of every lane, which only an engine touches. */
typedef struct wt_merkle_carry {
    WT_ALIGNED uint8_t words[25 * 8 * WT_MERKLE_LANES];
} wt_merkle_carry;

/* The first `count` lanes hold jobs, and the spare ones pointers that are safe to use. An engine
 * reads all inputs before it writes an output. */
typedef struct wt_merkle_jobs {
    WT_ALIGNED uint32_t address[WT_ADDRESS_WORDS][WT_MERKLE_LANES];
    const void *keys[WT_MERKLE_LANES];
    const void *from[WT_MERKLE_LANES];
    const void *right[WT_MERKLE_LANES];
    uint8_t *to[WT_MERKLE_LANES];
    const wt_merkle_key *parameters; /* any one of the keys */
    bool mixed;                      /* whether any lane has had another key than that one */
    unsigned count;
    bool seeded;
    unsigned steps;
    unsigned values;
    /* LMS in more than one lane may join in slices: `values` now, of which `earlier` came before.
     * With `unfinished`, nothing is written but the carry. */
    wt_merkle_carry *carry;
    unsigned earlier;
    bool unfinished;
} wt_merkle_jobs;

typedef enum wt_merkle_operation {
    /* `steps` along a chain, from the value at `from`, or if `seeded` from the chain's secret and
       its step 0. */
    WT_MERKLE_WALK,
    /* The parent of `from` and `right`. */
    WT_MERKLE_PAIR,
    /* One hash over `values` values at `from`; not in XMSS. */
    WT_MERKLE_JOIN,
    WT_MERKLE_OPERATIONS
} wt_merkle_operation;

typedef struct wt_merkle_engine {
    unsigned lanes;
    void (*run[WT_MERKLE_OPERATIONS])(const wt_merkle_jobs *jobs);
    /* The bare compression or permutation in every lane; NULL with one lane. */
    void (*raw)(size_t repeats);
} wt_merkle_engine;

typedef enum wt_merkle_core { WT_CORE_SHA256, WT_CORE_SHA512, WT_CORE_KECCAK } wt_merkle_core;

/* The engines of one family on one hash function. All but `single` may be NULL. */
typedef struct wt_merkle_engines {
    wt_merkle_core core;
    const wt_merkle_engine *single;
    const wt_merkle_engine *vector; /* AVX2 or NEON */
    const wt_merkle_engine *avx512;
    const wt_merkle_engine *special; /* on the processor's own instructions for that hash */
} wt_merkle_engines;

WT_INLINE bool wt_merkle_has_special(const wt_merkle_engines *engines) {
    return engines->special != NULL &&
           wt_cpu_has(engines->core == WT_CORE_KECCAK ? WT_CPU_SHA3 : WT_CPU_SHA);
}

/* wt_merkle_table_sign() for n = 32 and a width of 4, the usual case. */
void wt_merkle_table_sign_avx2(uint8_t *signature, const uint8_t *table, const uint8_t *digest);

extern const wt_merkle_engine wt_lms_single, wt_lms_sha256_avx2, wt_lms_sha256_avx512,
    wt_lms_sha256_shani, wt_lms_keccak_avx2, wt_lms_keccak_avx512;
extern const wt_merkle_engine wt_xmss_single, wt_xmss_sha256_avx2, wt_xmss_sha256_avx512,
    wt_xmss_sha256_shani, wt_xmss_sha512_avx2, wt_xmss_sha512_avx512, wt_xmss_keccak_avx2,
    wt_xmss_keccak_avx512;
extern const wt_merkle_engine wt_slh_single, wt_slh_sha256_avx2, wt_slh_sha256_avx512,
    wt_slh_sha256_shani, wt_slh_sha512_avx2, wt_slh_sha512_avx512, wt_slh_keccak_avx2,
    wt_slh_keccak_avx512;
extern const wt_merkle_engine wt_lms_sha256_neon, wt_lms_sha256_armsha2, wt_lms_keccak_neon,
    wt_lms_keccak_armsha3, wt_xmss_sha256_neon, wt_xmss_sha256_armsha2, wt_xmss_keccak_neon,
    wt_xmss_keccak_armsha3, wt_slh_sha256_neon, wt_slh_sha256_armsha2, wt_slh_keccak_neon,
    wt_slh_keccak_armsha3;

#endif
