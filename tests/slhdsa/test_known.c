/* The known answers that are quick enough for an emulated processor. */
#include "slhdsa/pinned.h"

static void one_set_for_each_hash(void **state) {
    (void)state;
    for (size_t i = 0; i < 3; i++) {
        wattle_key *key = counted_key(quick_sets[i], 0);
        assert_pinned(key, sets[(quick_sets[i] >> 8) - 1].digest);
        wattle_key_free(key);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_set_for_each_hash)};
    return run_on_each_backend(tests);
}
