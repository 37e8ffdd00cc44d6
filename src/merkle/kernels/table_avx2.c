#include "base/vector.h"
#include "merkle/kernels/engine.h"

enum { N = 32, CHAIN = 16 * N, CHECKSUM_CHAINS = 3 };

void wt_merkle_table_sign_avx2(uint8_t *signature, const uint8_t *table, const uint8_t *digest) {
    for (size_t i = 0; i < N; i++) {
        wt_prefetch(table + 2 * i * CHAIN + (size_t)(digest[i] >> 4) * N, 1);
        wt_prefetch(table + (2 * i + 1) * CHAIN + (size_t)(digest[i] & 15) * N, 1);
    }
    size_t checksum = (size_t)2 * N * 15;
    for (size_t i = 0; i < N; i++, table += (size_t)2 * CHAIN, signature += (size_t)2 * N) {
        const size_t high = digest[i] >> 4;
        const size_t low = digest[i] & 15;
        checksum -= high + low;
        wt_vec_store(signature, wt_vec_load(table + high * N));
        wt_vec_store(signature + N, wt_vec_load(table + CHAIN + low * N));
    }
    for (size_t i = CHECKSUM_CHAINS; i-- > 0; checksum >>= 4) {
        wt_vec_store(signature + i * N, wt_vec_load(table + i * CHAIN + (checksum & 15) * N));
    }
}
