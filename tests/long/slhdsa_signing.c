/* Every signing record of SLH-DSA on every back end, the slow ones included. */
#include "slhdsa/records.h"

static void every_record(void **state) {
    (void)state;
    for_each_record("slh-dsa/siggen.txt", check_signing_record);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_record)};
    return run_on_each_backend(tests);
}
