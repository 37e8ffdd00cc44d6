/* One interface to Wattle and to the libraries that it is compared with. */
#ifndef MEASURE_BENCH_DRIVER_H
#define MEASURE_BENCH_DRIVER_H

#include "measure/bench/pooled.h"

enum { BENCH_MOST_BATCH = 64 };

typedef struct bench_session bench_session;

/* False for a failure, and for a signature found invalid. The caller reports it. */
typedef bool bench_call(bench_session *session, bench_case *c);

typedef struct bench_driver {
    size_t state_size;
    /* Optional. False if the library lacks the scheme. */
    bool (*open)(bench_session *session);
    /* Also after a failed opening. */
    void (*close)(bench_session *session);
    /* Optional and not timed, before each round. It prepares the first case's key for a
     * prepared operation, and gathers the cases of a batch. For stateful signing it supplies a key
     * with enough leaves, and writes its public key to the cases. */
    bool (*before)(bench_session *session, bench_operation operation, bench_case *cases,
                   size_t count);
    /* Optional and not timed, after each round: checks what the cases do not show. With a new
     * stateful key it signs the first case, for the caller to verify. */
    bool (*after)(bench_session *session, bench_operation operation, bench_case *cases);
    /* With BENCH_SIGN_ONLINE: what the rounds so far have cost beside their calls. */
    bench_pool_costs (*pool_costs)(const bench_session *session);
    /* NULL for an operation that the library lacks. A stateful BENCH_KEYGEN leaves its key in the
     * session, for BENCH_SIGN. */
    bench_call *calls[BENCH_OPERATION_COUNT];
} bench_driver;

typedef struct bench_library {
    char name[24]; /* "wattle", "liboqs", "aws-lc", "openssl"; "liboqs-2" for a second one */
    const char *version;
    const char *path;   /* as the user gave it; NULL for Wattle */
    const char *caveat; /* where its work differs from ours, or NULL */
    void *functions;    /* the drivers' own */
    const bench_driver *stateless;
    const bench_driver *stateful; /* or NULL */
} bench_library;

/* A library, set to one scheme. */
struct bench_session {
    const bench_driver *driver;
    const bench_scheme *scheme;
    const void *functions;
    void *state; /* state_size bytes, zero at first */
};

extern const bench_library bench_wattle;
extern const bench_driver bench_wattle_stateful;
bench_call bench_wattle_verify;

/* False, with nothing to close, if the library lacks the scheme. */
bool bench_session_open(bench_session *session, const bench_library *library,
                        const bench_scheme *scheme);
void bench_session_close(bench_session *session);
bool bench_session_before(bench_session *session, bench_operation operation, bench_case *cases,
                          size_t count);

#endif
