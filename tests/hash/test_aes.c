/* Each AES kernel of this machine against libcrypto. */
#include "support/support.h"

#include "base/bytes.h"
#include "base/cpu.h"
#include "hash/aes.h"

#include <openssl/evp.h>

enum { MOST_GROUPS = 11, LONGEST = MOST_GROUPS * WT_AES_GROUP };

static void assert_like_libcrypto(const wt_aes_kernels *kernels) {
    /* Around each carry between the counter's bytes. */
    static const uint32_t firsts[] = {0, 31, 0xfd, 0xfffb, 0xffffff, UINT32_MAX - 4 * MOST_GROUPS};
    uint64_t seed = 1;
    for (size_t round = 0; round < WT_COUNT(firsts) * (MOST_GROUPS + 1); round++) {
        const size_t groups = round / WT_COUNT(firsts);
        const uint32_t first = firsts[round % WT_COUNT(firsts)];
        const uint32_t nonce = (uint32_t)seeded_next(&seed);
        uint8_t key[32];
        seeded_fill(&seed, key, sizeof key);

        uint8_t counter[WT_AES_BLOCK] = {0};
        wt_store_le(counter, nonce, 4);
        wt_store_be32(counter + 12, first);
        uint8_t expected[LONGEST + WT_AES_BLOCK] = {0};
        int written = 0;
        EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
        assert_true(EVP_EncryptInit(cipher, EVP_aes_256_ctr(), key, counter) &&
                    EVP_EncryptUpdate(cipher, expected + 1, &written, expected + 1,
                                      (int)groups * WT_AES_GROUP));
        EVP_CIPHER_CTX_free(cipher);

        uint8_t found[sizeof expected] = {0};
        wt_aes_key expanded;
        kernels->expand(&expanded, key);
        kernels->stream(found + 1, groups, &expanded, nonce, first);
        assert_memory_equal(found, expected, sizeof expected);
    }
}

static void the_back_ends_kernel(void **state) {
    (void)state;
    const wt_aes_kernels *expected = &wt_aes_portable;
    if (wattle_backend_current() != WATTLE_BACKEND_PORTABLE && wt_cpu_has(WT_CPU_AES)) {
        expected = WT_X86_KERNEL(wt_cpu_has(WT_CPU_VAES) ? &wt_aes_vaes : &wt_aes_aesni);
        /* A processor with VAES would otherwise never run it. */
        assert_like_libcrypto(WT_X86_KERNEL(&wt_aes_aesni));
    }
    assert_ptr_equal(wt_aes_current(), expected);
    assert_like_libcrypto(expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_back_ends_kernel)};
    return run_on_each_backend(tests);
}
