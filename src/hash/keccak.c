#include "hash/keccak.h"

#include "base/cpu.h"

/* FIPS 202, Algorithms 5 and 6. A test derives them again from the shift register. */
const uint64_t wt_keccak_constants[24] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};

const wt_keccak_kernels *wt_keccak_current(void) {
    const wattle_backend backend = wt_backend();
    return WT_PICK(backend, &wt_keccak_portable, &wt_keccak_avx2,
                   wt_cpu_has(WT_CPU_FULL_WIDTH) ? &wt_keccak_full_width : &wt_keccak_avx512,
                   wt_cpu_has(WT_CPU_SHA3) ? &wt_keccak_armsha3 : &wt_keccak_neon);
}
