/* Each gives a JSON array of rows, or NULL after saying why. Times are in microseconds. */
#ifndef MEASURE_HANDSHAKE_MEASURES_H
#define MEASURE_HANDSHAKE_MEASURES_H

#include "kit/json.h"
#include "measure/handshake/turns.h"

/* Full TLS 1.3 handshakes in memory, with and without the provider. */
json_t *measure_handshakes(const libraries *with, size_t rounds);

/* Single operations through EVP, beside the same call on the library. */
json_t *measure_calls(const libraries *with, size_t rounds);

/* Rounded to hundredths; null if either is zero. */
static inline json_t *json_of_quotient(double dividend, double divisor) {
    return dividend > 0 && divisor > 0
               ? json_real((double)(uint64_t)(100 * dividend / divisor + 0.5) / 100)
               : json_null();
}

#endif
