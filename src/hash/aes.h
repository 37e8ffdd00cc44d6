/* The key stream of AES-256 in counter mode (FIPS 197, SP 800-38A), as Kyber's 90s sets use it.
 * No kernel has a branch or an address that depends on the key. */
#ifndef WT_HASH_AES_H
#define WT_HASH_AES_H

#include "base/cpu.h"

enum {
    WT_AES_BLOCK = 16,
    WT_AES_GROUP = 4 * WT_AES_BLOCK, /* the unit of output */
    WT_AES_ROUNDS = 14
};

/* The round keys, in the form of the kernel that expanded them. The caller wipes them, and the
 * stack below. */
typedef union wt_aes_key {
    WT_ALIGNED uint8_t bytes[WT_AES_ROUNDS + 1][WT_AES_BLOCK];
    uint64_t planes[WT_AES_ROUNDS + 1][8];
} wt_aes_key;

typedef struct wt_aes_kernels {
    /* FIPS 197, Algorithm 2, from 32 bytes. */
    void (*expand)(wt_aes_key *expanded, const uint8_t *key);
    /* Encrypts 4 * groups blocks. Each is the nonce in 12 little-endian bytes, then a counter in 4
     * big-endian ones. The counter starts at `first`, and must not wrap. */
    void (*stream)(uint8_t *output, size_t groups, const wt_aes_key *expanded, uint32_t nonce,
                   uint32_t first);
} wt_aes_kernels;

extern const wt_aes_kernels wt_aes_portable, wt_aes_aesni, wt_aes_vaes;

/* The vector back ends use the widest AES instructions that the processor has, if any. */
WT_INLINE const wt_aes_kernels *wt_aes_current(void) {
    if (wattle_backend_current() == WATTLE_BACKEND_PORTABLE || !wt_cpu_has(WT_CPU_AES)) {
        return &wt_aes_portable;
    }
    return WT_X86_KERNEL(wt_cpu_has(WT_CPU_VAES) ? &wt_aes_vaes : &wt_aes_aesni);
}

/* Both of those tables share it. */
void wt_aes_expand_aesni(wt_aes_key *expanded, const uint8_t *key);

#endif
