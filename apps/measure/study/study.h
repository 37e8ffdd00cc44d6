/* The studies, and what they share: measuring as `wattle bench` does, and the published figures. */
#ifndef MEASURE_STUDY_STUDY_H
#define MEASURE_STUDY_STUDY_H

#include "measure/bench/suite.h"
#include "measure/compare/run.h"
#include "measure/study/report.h"

typedef struct study {
    const char *name;
    const char *title;
    const char *source; /* the work, and its machine */
    bool (*run)(study_report *report);
} study;

extern const study study_lattice_signatures, study_ledger, study_kyber, study_merkle, study_latency;

#define STUDY_COUNT(array) (sizeof(array) / sizeof *(array))

/* Tells a terminal what is measured next. */
void study_progress(const char *scheme, const char *step);

/* For the sets of these names, up to a NULL. */
typedef struct study_request {
    const char *const *schemes;
    uint32_t operations; /* bit i stands for operation i */
    bool parts;
} study_request;

/* A run's schemes (compare/run.h). With `parts`, their `times` have the kernels too. NULL after
 * reporting a failure. */
json_t *study_measure(study_report *report, const study_request *asked);

/* The figure that the study gives where a run has ours, at this path; or zero. */
#define study_published(scheme, ...) study_published_at(scheme, (const char *[]){__VA_ARGS__, NULL})
double study_published_at(const char *scheme, const char *const *path);

/* The Kyber designers' deterministic vectors: all of one set's file, on standard output. */
bool study_print_kyber_vectors(const char *scheme);

#endif
