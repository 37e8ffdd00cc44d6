#include "hash/aes.h"

#include "base/cpu.h"

const wt_aes_kernels *wt_aes_current(void) {
    if (wattle_backend_current() == WATTLE_BACKEND_PORTABLE || !wt_cpu_has(WT_CPU_AES)) {
        return &wt_aes_portable;
    }
    return WT_X86_KERNEL(wt_cpu_has(WT_CPU_VAES) ? &wt_aes_vaes : &wt_aes_aesni);
}
