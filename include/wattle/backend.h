/* Which instruction set does the work. The widest one that the CPU and the operating system
 * support is chosen at first use; all give the same bytes. */
#ifndef WATTLE_BACKEND_H
#define WATTLE_BACKEND_H

#include <wattle/status.h>

typedef enum wattle_backend {
    WATTLE_BACKEND_AUTO = 0,
    WATTLE_BACKEND_PORTABLE = 1,
    WATTLE_BACKEND_AVX2 = 2,
    WATTLE_BACKEND_AVX512 = 3,
    WATTLE_BACKEND_NEON = 4
} wattle_backend;

/* Never WATTLE_BACKEND_AUTO. */
WATTLE_API wattle_backend wattle_backend_current(void);

/* Nonzero if this build and this machine can run it. */
WATTLE_API int wattle_backend_available(wattle_backend backend);

/* Applies to the whole process, from any thread and at any time: keys and streams made earlier
 * stay valid. WATTLE_ERR_BACKEND if it is not available. */
WATTLE_CHECKED wattle_status wattle_backend_select(wattle_backend backend);

/* "auto", "portable", "avx2", "avx512" or "neon"; NULL past the last one. */
WATTLE_API const char *wattle_backend_name(wattle_backend backend);

/* The reverse of wattle_backend_name, in any letter case. */
WATTLE_CHECKED wattle_status wattle_backend_find(wattle_backend *backend, const char *name);

#endif
