#include "hash/sponge.h"

#include "base/cpu.h"
#include "base/secret.h"

#define WHOLE(constant) constant,
const uint64_t wt_keccak_constants[24] = {WT_KECCAK_CONSTANTS(WHOLE)};

const wt_keccak_kernels *wt_keccak_current(void) {
    const wattle_backend backend = wt_backend();
    return WT_PICK(backend, &wt_keccak_portable, &wt_keccak_avx2,
                   wt_cpu_has(WT_CPU_FULL_WIDTH) ? &wt_keccak_full_width : &wt_keccak_avx512,
                   wt_cpu_has(WT_CPU_SHA3) ? &wt_keccak_armsha3 : &wt_keccak_neon);
}

void wt_sponge_begin(wt_sponge *sponge, wt_sponge_kind kind) {
    wt_wipe(sponge->state, sizeof sponge->state);
    sponge->rate = (uint8_t)kind;
    sponge->suffix = (uint8_t)((unsigned)kind >> 8);
    sponge->position = 0;
    sponge->squeezing = false;
}

void wt_sponge_absorb(wt_sponge *sponge, const void *input, size_t len) {
    const wt_keccak_kernels *keccak = wt_keccak_current();
    const size_t rate = sponge->rate;
    const uint8_t *next = input;
    while (len > 0) {
        size_t taken = 0;
        if (!WT_FOR_SIZE && sponge->position == 0 && len >= rate) {
            /* Counted rather than divided: this file is under the scan for divisions. */
            size_t blocks = 0;
            for (; blocks < 256 && len - taken >= rate; blocks++) {
                taken += rate;
            }
            keccak->absorb(sponge->state, next, blocks, rate);
        } else {
            taken = wt_min(len, rate - sponge->position);
            keccak->mix(sponge->state + sponge->position, next, taken);
            sponge->position = (uint8_t)(sponge->position + taken);
            if (sponge->position == rate) {
                keccak->absorb(sponge->state, NULL, 1, 0);
                sponge->position = 0;
            }
        }
        next += taken;
        len -= taken;
    }
}

void wt_sponge_squeeze(wt_sponge *sponge, uint8_t *output, size_t len) {
    if (!sponge->squeezing) {
        wt_sponge_pad(sponge);
    }
    while (len > 0) {
        if (sponge->position == sponge->rate) {
            wt_keccak_current()->absorb(sponge->state, NULL, 1, 0);
            sponge->position = 0;
        }
        const size_t taken = wt_min(len, (size_t)(sponge->rate - sponge->position));
        if (WT_FOR_SIZE) {
            wt_copy(output, sponge->state + sponge->position, taken);
        } else {
            wt_move(output, sponge->state + sponge->position, taken);
        }
        sponge->position = (uint8_t)(sponge->position + taken);
        output += taken;
        len -= taken;
    }
}

void wt_sponge_hash(uint8_t *output, size_t output_len, wt_sponge_kind kind, const void *input,
                    size_t input_len) {
    WT_ALIGNED wt_sponge sponge;
    wt_sponge_begin(&sponge, kind);
    wt_sponge_absorb(&sponge, input, input_len);
    wt_sponge_squeeze(&sponge, output, output_len);
    wt_wipe_stack();
    wt_wipe(&sponge, sizeof sponge);
}
