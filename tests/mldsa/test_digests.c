/* The published digests of whole runs. Those of 10,000 signatures take a minute on the portable
 * back end under a sanitizer, so sanitized builds stop at the runs of 100. */
#include "mldsa/accumulated.h"

#include <stdlib.h>

static size_t checked;

static void check_digest(record *r) {
    if (!record_is(r, "kind", "accumulated")) {
        return;
    }
    const size_t iterations = strtoul(record_text(r, "iterations"), NULL, 10);
    if (iterations > MOST_ITERATIONS) {
        print_message("left to the plain build: %zu iterations\n", iterations);
        return;
    }
    uint8_t digest[32];
    accumulate_mldsa(digest, record_scheme(r), iterations);
    assert_record_equal(r, "shake128", digest, sizeof digest);
    checked++;
}

static void accumulated(void **state) {
    (void)state;
    checked = 0;
    for_each_record("digests.txt", check_digest);
    assert_true(checked >= 3);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {cmocka_unit_test(accumulated)};
    return run_on_each_backend(tests);
}
