/* A program that tries the contracts of mldsa_contracts.h on every value. CASE is an eighth of the
 * transforms' constants. The first root is unused, and the inverse's final factor takes its place.
 */
#include "mldsa_contracts.h"

static bool multiplies_within_bounds(int32_t constant, int32_t quotient) {
    int32_t least = 0;
    int32_t most = 0;
    for (int32_t high = INT16_MIN; high <= INT16_MAX; high++) {
        for (int32_t low = 0; low < 65536; low++) {
            const int32_t product = multiply(high * 65536 + low, constant, quotient);
            least = product < least ? product : least;
            most = product > most ? product : most;
        }
    }
    return least >= LEAST_PRODUCT && most <= MOST_PRODUCT;
}

int main(void) {
    bool holds = true;
    for (int32_t a = LEAST_LOOSE; a <= MOST_LOOSE; a++) {
        holds &= tighten(a) == (a + Q) % Q;
    }
    for (int i = 32 * CASE; holds && i < 32 * CASE + 32; i++) {
        holds = i == 0 ? multiplies_within_bounds(FINAL_SCALE, QUOTIENT(FINAL_SCALE))
                       : multiplies_within_bounds(zetas[i], quotients[i]);
    }
    return !holds;
}
