#include "base/cpu.h"
#include "hash/kernels/sha2_constants.h"
#include "hash/sha2.h"

static const wt_sha2_kernels *current_kernels(void) {
    const wattle_backend backend = wt_backend();
    if (WT_IS_VECTOR(backend) && wt_cpu_has(WT_CPU_SHA)) {
        return WT_PICK(backend, &wt_sha256_portable, &wt_sha256_shani_avx2, &wt_sha256_shani_avx512,
                       &wt_sha256_armsha2);
    }
    return WT_KERNELS_FOR(wt_sha256, backend);
}

/* FIPS 180-4, section 5.3.2. */
static const uint32_t initial_224[8] = {0xc1059ed8, 0x367cd507, 0x3070dd17, 0xf70e5939,
                                        0xffc00b31, 0x68581511, 0x64f98fa7, 0xbefa4fa4};

const wt_sha2_kind wt_sha224 = {current_kernels, initial_224, 64, 28};
const wt_sha2_kind wt_sha256 = {current_kernels, wt_sha256_initial, 64, 32};
