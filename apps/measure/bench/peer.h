/* Loading another library at run time. Its headers are not needed: each driver declares the few
 * functions that it calls. */
#ifndef MEASURE_BENCH_PEER_H
#define MEASURE_BENCH_PEER_H

#include "measure/bench/driver.h"

/* Loads a liboqs, or the libcrypto of OpenSSL or AWS-LC. It stays loaded, since they leave handlers
 * to run at exit. */
bool bench_peer_load(bench_library *library, const char *path);
void bench_peer_free(bench_library *library);

/* For the drivers. */

typedef struct bench_symbol {
    const char *name;
    size_t offset;
} bench_symbol;

/* An entry for the function pointer `name` of the struct `functions`. */
#define BENCH_SYMBOL(name)                                                                         \
    { #name, offsetof(functions, name) }

/* Fills in the pointers that a list ending in {0} names. Gives the first missing name, or NULL. */
const char *bench_peer_bind(void *functions, void *handle, const bench_symbol *symbols);

/* Each sets the library's `functions` even if it fails. */
bool bench_liboqs_load(bench_library *library, void *handle);
bool bench_awslc_load(bench_library *library, void *handle);
bool bench_openssl_load(bench_library *library, void *handle);

#endif
