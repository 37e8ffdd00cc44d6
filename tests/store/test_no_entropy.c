/* The store on a system whose randomness fails. */
#include "store/scratch.h"

#include "base/system.h"

#include <unistd.h>

static unsigned calls, failing_call;

/* The linker takes this in place of the library's. */
bool wt_system_entropy(uint8_t *output, size_t len) {
    static uint64_t seed = 1;
    seeded_fill(&seed, output, len);
    return ++calls != failing_call;
}

/* The first draw is the file's id, and the second the seed. */
static void no_key_is_made(void **state) {
    (void)state;
    wattle_scheme scheme = 0;
    assert_ok(wattle_scheme_find(&scheme, SMALL_SCHEME));
    for (unsigned draw = 1; draw <= 2; draw++) {
        wattle_key *key = NULL;
        failing_call = calls + draw;
        assert_int_equal(wattle_file_store_create(&key, scheme, "k", NULL, NULL),
                         WATTLE_ERR_RANDOM);
        assert_int_not_equal(access("k", F_OK), 0);
    }
}

static void no_share_is_made_and_no_leaf_is_lost(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    failing_call = calls + 1;
    assert_int_equal(split("s", "k", 4), WATTLE_ERR_RANDOM);
    assert_int_not_equal(access("s", F_OK), 0);
    assert_int_equal(next_leaf("k"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(no_key_is_made),
                                       scratch_test(no_share_is_made_and_no_leaf_is_lost)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
