/* usage: taint BACKEND [--leak]
 * With --leak, it branches on a freshly generated secret instead, which the tool must report. */
#include "taint.h"

#include "base/cpu.h"
#include "hash/keccak.h"
#include "schemes/message.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    const char *name;
    void (*run)(void);
} cases[64];
static size_t case_count;

void taint_register(const char *name, void (*run)(void)) {
    require(case_count < WT_COUNT(cases));
    cases[case_count].name = name;
    cases[case_count++].run = run;
}

void taint_require(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
        exit(2);
    }
}

void taint_on_each_variant(void (*run)(void)) {
    run();
    if (wattle_backend_current() == WATTLE_BACKEND_AVX512 && wt_cpu_has(WT_CPU_VBMI)) {
        wt_cpu_hide(WT_CPU_VBMI);
        run();
        wt_cpu_hide(0);
    }
}

bool taint_is_secret(const void *memory, size_t size) {
#if defined(WT_TAINT_VALGRIND)
    for (size_t i = 0; i < size; i++) {
        uint8_t marks = 0;
        if (VALGRIND_GET_VBITS((const uint8_t *)memory + i, &marks, 1) == 1 && marks != 0) {
            return true;
        }
    }
    return false;
#elif defined(WT_TAINT_MSAN)
    return __msan_test_shadow(memory, size) >= 0;
#else
    (void)memory;
    (void)size;
    return false;
#endif
}

int taint_random(void *state, uint8_t *output, size_t len) {
    (void)state;
    memset(output, 0x5a, len);
    return 0;
}

/* The secret passes through the back end's widest Keccak kernel first, so this also shows that the
 * tool follows it through vector code. */
static void leak(void) {
    static uint8_t memory[WT_KECCAK_MAX_LANES][WT_KECCAK_BYTES];
    uint8_t *states[WT_KECCAK_MAX_LANES];
    for (size_t i = 0; i < WT_KECCAK_MAX_LANES; i++) {
        states[i] = memory[i];
    }
    require_ok(wt_random_bytes(memory[0], 32, &(wt_randomness){0}));
    wt_keccak_current()->permute(states, wt_keccak_current()->lanes);
    if (memory[0][100] & 1) {
        puts("the planted leak says: odd");
    }
}

int main(int argc, char **argv) {
    wattle_backend backend = WATTLE_BACKEND_AUTO;
    require(argc == 2 || (argc == 3 && strcmp(argv[2], "--leak") == 0));
    require_ok(wattle_backend_find(&backend, argv[1]));
    require_ok(wattle_backend_select(backend));
    require(wt_keccak_current()->backend == backend);

    uint8_t marked = 0;
    wt_classify(&marked, sizeof marked);
    require(taint_is_secret(&marked, sizeof marked));

    if (argc == 3) {
        leak();
        return 0;
    }
    require(case_count > 0);
    for (size_t i = 0; i < case_count; i++) {
        cases[i].run();
        printf("taint, %s: %s\n", argv[1], cases[i].name);
    }
    return 0;
}
