/* The kernels that an operation is made of, for benchmarks. The calls are stable; which parts exist
 * and what they are called follows the implementation and may change in any release. */
#ifndef WATTLE_PARTS_H
#define WATTLE_PARTS_H

#include <wattle/scheme.h>

/* The scheme's kernels on the current back end, from index 0; NULL past the last one. Scheme zero
 * has the hash kernels. */
WATTLE_API const char *wattle_part_name(wattle_scheme scheme, size_t index);

/* Runs a kernel `repeats` times on made-up data, for the caller to time. */
WATTLE_CHECKED wattle_status wattle_part_run(wattle_scheme scheme, size_t index, size_t repeats);

/* Runs, `repeats` times, only the hashing that no implementation of an operation can avoid, packed
 * into the current back end's lanes as tightly as its dependencies allow. `operation` is "keygen",
 * "sign", "verify", "encap", "decap", one of the last four with "-prepared", "verify-batch" or
 * "sign-online". Signing counts its expected number of attempts, so use some tens of repeats.
 * WATTLE_ERR_OPERATION if the scheme has no such figure. */
WATTLE_CHECKED wattle_status wattle_part_run_hashing(wattle_scheme scheme, const char *operation,
                                                     size_t repeats);

/* With zero, the whole process does without the processor's SHA-256 instructions, until this is
 * called again. Call it while no other thread uses the library. Returns nonzero if the current back
 * end uses them now. */
WATTLE_API int wattle_part_use_sha(int allowed);

#endif
