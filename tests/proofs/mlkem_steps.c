/* A program that tries the contracts of mlkem_contracts.h on every value. */
#include "mlkem_contracts.h"

#include <stdlib.h>

int main(void) {
    bool holds = true;
    for (int32_t a = INT16_MIN; a <= INT16_MAX; a++) {
        const int32_t reduced = reduce((int16_t)a);
        holds &= reduced >= 0 && reduced < Q && (a - reduced) % Q == 0;
        for (int32_t z = 0; z < Q; z++) {
            const int32_t product = multiply((int16_t)a, (int16_t)z, (int16_t)QUOTIENT(z));
            holds &= abs(product) <= MOST_PRODUCT(abs(a)) && (a * z - product) % Q == 0;
        }
    }
    for (int32_t a = -MOST_SUM; a <= MOST_SUM; a++) {
        const int32_t reduced = montgomery_reduce(a);
        holds &= abs(reduced) <= Q && (reduced * 65536 - a) % Q == 0;
    }
    return !holds;
}
