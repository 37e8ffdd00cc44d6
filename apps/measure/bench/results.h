/* What a run found. The measuring code fills this in, and the output code reads nothing else. */
#ifndef MEASURE_BENCH_RESULTS_H
#define MEASURE_BENCH_RESULTS_H

#include "measure/bench/clock.h"
#include "measure/bench/driver.h"

typedef struct bench_machine {
    char cpu[128];
    char system[160];
    char architecture[80];
    char date[24]; /* ISO 8601, UTC */
    long cores;
    const char *compiler;
    const char *build; /* CMake's build type */
    const char *backend;
} bench_machine;

typedef struct bench_row {
    bench_scheme scheme; /* all zero for a hash kernel */
    bool is_part;
    const char *operation; /* or the part's name */
    const char *measured;  /* the operation that the library ran: the plain one, if it had to */
    const bench_library *library;
    bench_summary ns;
    bool by_mean;       /* which of the mean and the median is quoted */
    size_t batch_size;  /* or zero */
    double ratio;       /* of a peer's quoted time to Wattle's, or zero */
    double least_ratio; /* on Wattle's row: that of the fastest peer, or zero */
    double hashing_ns;  /* Wattle's unavoidable hashing, or zero */
    bench_pool_costs pool;
} bench_row;

enum { BENCH_NOTE_SIZE = 256 };

typedef struct bench_results {
    bench_machine machine;
    const bench_library *peers;
    size_t peer_count;
    double cycles_per_ns; /* zero without a cycle counter */
    double timer_overhead_ns;
    bench_noise noise;
    bench_row *rows;
    size_t row_count;
    char (*notes)[BENCH_NOTE_SIZE];
    size_t note_count;
} bench_results;

bench_machine bench_describe_machine(void);

double bench_quoted_ns(const bench_row *row);

/* Signatures a second, when one core both fills the pool and signs; zero without a pool. */
double bench_sustainable_rate(const bench_row *row);

/* Wattle against the fastest peer of each operation from raw key bytes. */
typedef struct bench_standing {
    size_t operations; /* that some peer has */
    double mean_ratio; /* geometric */
    double least_ratio;
} bench_standing;

bench_standing bench_results_standing(const bench_results *results);

bool bench_results_add(bench_results *results, const bench_row *row);
__attribute__((format(printf, 2, 3))) bool bench_results_note(bench_results *results,
                                                              const char *format, ...);
void bench_results_free(bench_results *results);

#endif
