/* A run: one machine's results, checked and gathered by scheme. Everything that is shown or advised
 * is worked out from runs, whether they were measured now or saved earlier.
 *
 *   {label, cpu, backend, compiler, version, date, noisy, notes: [...],
 *    schemes: {NAME: {standing, level, kind, stateful, hash_based, signatures (of a stateful key),
 *                     FIGURES of size and memory,
 *                     times: {OPERATION: FIGURES}, portable: {OPERATION: FIGURES},
 *                     ledger: {LAYOUT: FIGURES}, cluster: FIGURES}}}
 *
 * Figures are positive numbers under the names that the saved results use; absent if unknown. */
#ifndef MEASURE_COMPARE_RUN_H
#define MEASURE_COMPARE_RUN_H

#include "ledger/chain/rules.h"

#include <jansson.h>
#include <stdbool.h>

enum { COMPARE_MOST_SCHEMES = 500, COMPARE_LAYOUT_COUNT = 2 };

extern const ledger_layout compare_layouts[COMPARE_LAYOUT_COUNT];

/* From what `bench --json`, `compare --json`, `ledger bench --json` or `./dev cluster --json`
 * wrote. NULL after reporting what is wrong, under the name `source`. */
json_t *compare_run_from(const json_t *document, const char *source);

/* Such a run has no figures but `cluster`, so no advice comes from it. */
bool compare_is_of_cluster(const json_t *run);

/* The block that says most of a scheme: the compact one, unless only the other was measured. */
const json_t *compare_block_of(const json_t *scheme, const char **layout);

/* The figure at a path of names; zero if it is absent. */
#define compare_figure(object, ...) compare_figure_at(object, (const char *[]){__VA_ARGS__, NULL})
double compare_figure_at(const json_t *object, const char *const *path);

/* "" if absent. */
const char *compare_text(const json_t *object, const char *name);

bool compare_text_is(const json_t *object, const char *name, const char *value);

#endif
