/* Shared by the two drivers of liboqs. The layout of its structs changes between releases, so they
 * are only passed along. Zero is success. */
#ifndef MEASURE_BENCH_LIBOQS_H
#define MEASURE_BENCH_LIBOQS_H

#include "measure/bench/peer.h"

typedef int bench_liboqs_verify_fn(const void *, const uint8_t *, size_t, const uint8_t *, size_t,
                                   const uint8_t *);

typedef struct functions {
    void (*OQS_init)(void);
    const char *(*OQS_version)(void);

    int (*OQS_KEM_alg_count)(void);
    const char *(*OQS_KEM_alg_identifier)(size_t);
    void *(*OQS_KEM_new)(const char *);
    void (*OQS_KEM_free)(void *);
    int (*OQS_KEM_keypair)(const void *, uint8_t *, uint8_t *);
    int (*OQS_KEM_encaps)(const void *, uint8_t *, uint8_t *, const uint8_t *);
    int (*OQS_KEM_decaps)(const void *, uint8_t *, const uint8_t *, const uint8_t *);

    int (*OQS_SIG_alg_count)(void);
    const char *(*OQS_SIG_alg_identifier)(size_t);
    void *(*OQS_SIG_new)(const char *);
    void (*OQS_SIG_free)(void *);
    int (*OQS_SIG_keypair)(const void *, uint8_t *, uint8_t *);
    int (*OQS_SIG_sign)(const void *, uint8_t *, size_t *, const uint8_t *, size_t,
                        const uint8_t *);
    bench_liboqs_verify_fn *OQS_SIG_verify;

    int (*OQS_SIG_STFL_alg_count)(void);
    const char *(*OQS_SIG_STFL_alg_identifier)(size_t);
    void *(*OQS_SIG_STFL_new)(const char *);
    void (*OQS_SIG_STFL_free)(void *);
    bench_liboqs_verify_fn *OQS_SIG_STFL_verify;

    int (*OQS_SIG_STFL_keygen_and_sign_supported)(void);
    void *(*OQS_SIG_STFL_SECRET_KEY_new)(const char *);
    void (*OQS_SIG_STFL_SECRET_KEY_free)(void *);
    void (*OQS_SIG_STFL_SECRET_KEY_SET_store_cb)(void *, int (*)(uint8_t *, size_t, void *),
                                                 void *);
    int (*OQS_SIG_STFL_keypair)(const void *, uint8_t *, void *);
    int (*OQS_SIG_STFL_sign)(const void *, uint8_t *, size_t *, const uint8_t *, size_t, void *);
    int (*OQS_SIG_STFL_sigs_remaining)(const void *, unsigned long long *, const void *);
} functions;

/* Its name for the scheme, from one of its lists; NULL if that has none. */
const char *bench_liboqs_name(wattle_scheme scheme, int count, const char *(*name_at)(size_t));

/* NULL for a release without stateful schemes. */
const bench_driver *bench_liboqs_stateful(functions *f, void *handle);

#endif
