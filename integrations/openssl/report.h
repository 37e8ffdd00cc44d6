/* Errors, on OpenSSL's queue, and the optional log of operations. */
#ifndef OPENSSL_WATTLE_REPORT_H
#define OPENSSL_WATTLE_REPORT_H

#include "instance.h"

/* The status is the error's reason, and the formatted text its detail. Gives false. */
#define fail(owner, status, ...)                                                                   \
    (report_error(owner, __FILE__, __LINE__, __func__, status, __VA_ARGS__), false)

/* Whether the status is WATTLE_OK; any other becomes an error that names the algorithm. */
#define check(algorithm, status) report_status(algorithm, __FILE__, __LINE__, __func__, status)

__attribute__((format(printf, 6, 7))) void report_error(const provider *owner, const char *file,
                                                        int line, const char *function,
                                                        hybrid_status status, const char *format,
                                                        ...);
bool report_status(const algorithm *of, const char *file, int line, const char *function,
                   hybrid_status status);

/* Zeroed memory for OPENSSL_free(), or NULL and an error. */
void *allocate(const provider *owner, size_t size);

/* Lists the reasons, and opens the log if the settings name one. */
bool report_begin(provider *owner);
void report_end(provider *owner);

/* For an operation that succeeded. */
void report_work(const algorithm *of, const char *operation);

#endif
