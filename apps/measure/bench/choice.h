/* Turning the names that a user typed into schemes, operations and peers. */
#ifndef MEASURE_BENCH_CHOICE_H
#define MEASURE_BENCH_CHOICE_H

#include "measure/bench/suite.h"

/* Start with all zero. */
typedef struct bench_choice {
    wattle_scheme *schemes;
    size_t scheme_count;
    bool operations[BENCH_OPERATION_COUNT];
    bench_library peers[BENCH_MOST_PEERS];
    size_t peer_count;
    bool quick;
} bench_choice;

/* A family's name stands for its common sets. */
bool bench_choose_scheme(bench_choice *choice, const char *name);
bool bench_choose_operation(bench_choice *choice, const char *name);
bool bench_choose_peer(bench_choice *choice, const char *path);

/* Puts the choice in the request, which then points into it. Where nothing was chosen it takes the
 * registry's common sets (fewer, if quick), and all operations. Fails if that leaves nothing to
 * measure. */
bool bench_choice_apply(bench_request *request, bench_choice *choice);

void bench_choice_free(bench_choice *choice);

#endif
