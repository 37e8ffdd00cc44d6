#include <wattle.h>

int main(void) {
    wattle_key *key = NULL;
    uint8_t signature[3309];
    size_t len = 0;
    const int failed = wattle_key_generate(&key, WATTLE_ML_DSA_65, NULL) ||
                       wattle_sign(signature, sizeof signature, &len, key, "hello", 5, NULL) ||
                       wattle_verify(key, signature, len, "hello", 5, NULL);
    wattle_key_free(key);
    return failed;
}
