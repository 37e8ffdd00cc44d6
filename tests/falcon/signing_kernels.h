/* Runs a test on the signing kernels of each back end, and on the integer emulation. */
#ifndef TESTS_FALCON_SIGNING_KERNELS_H
#define TESTS_FALCON_SIGNING_KERNELS_H

#include "support/support.h"

#include "schemes/falcon/kernels/fpu.h"

static const wt_falcon_signing *kernels;

static inline bool is_emulated(void) {
    return kernels == &wt_falcon_signing_emulated;
}

/* Returns main's exit status. */
#define run_on_each_kernel_table(tests) run_group_on_each_kernel_table(tests, WT_COUNT(tests))

static inline int run_group_on_each_kernel_table(const struct CMUnitTest *tests, size_t count) {
    kernels = &wt_falcon_signing_emulated;
    print_message("kernels: emulated\n");
    int failed = _cmocka_run_group_tests("emulated", tests, count, NULL, NULL);
    for (wattle_backend b = WATTLE_BACKEND_PORTABLE; wattle_backend_name(b) != NULL; b++) {
        /* Back ends may share a table. */
        if (wattle_backend_available(b) && WT_FALCON_SIGNING_FOR(b) != kernels) {
            kernels = WT_FALCON_SIGNING_FOR(b);
            print_message("kernels: %s\n", wattle_backend_name(b));
            failed += wattle_backend_select(b) != WATTLE_OK ||
                      _cmocka_run_group_tests(wattle_backend_name(b), tests, count, NULL, NULL);
        }
    }
    return failed != 0;
}

#endif
