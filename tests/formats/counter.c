/* A bound key's counter in etcd and its signer's record, after leaves 2 to 21 were bound and three
 * of them had signed. */
#include "keys/bound/formats.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>
#include <wattle/hash.h>

#define SAMPLES PROJECT_ROOT "/tests/formats/cluster/"

enum { VERSION_END = 20, CHECKSUM_SIZE = 32 };

static const uint8_t epoch[] = "\xa1\x6a\xef\x10\xa6\x27\xac\x32\x4c\x41\xf3\x83\x46\x5b\x46\xaf";

static void read_sample(uint8_t *bytes, size_t len, const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(bytes, 1, len, file), len);
    assert_int_equal(fgetc(file), EOF);
    assert_int_equal(fclose(file), 0);
}

static void raise_version(uint8_t *bytes, size_t len) {
    bytes[VERSION_END - 1]++;
    assert_ok(wattle_hash(bytes + len - CHECKSUM_SIZE, CHECKSUM_SIZE, WATTLE_SHA3_256, bytes,
                          len - CHECKSUM_SIZE));
}

static void counter_of_version_1(void **state) {
    (void)state;
    uint8_t stored[COUNTER_SIZE];
    uint8_t written[COUNTER_SIZE];
    counter value;
    read_sample(stored, sizeof stored, SAMPLES "counter");
    assert_int_equal(counter_decode(&value, stored, sizeof stored), STORED_INTACT);
    assert_int_equal(value.halt, HALT_NONE);
    assert_int_equal(value.written_after.cluster_id, 0xbb30d2d7ec67df1d);
    assert_int_equal(value.written_after.term, 2);
    assert_int_equal(value.written_after.index, 16);
    assert_memory_equal(value.epoch, epoch, EPOCH_SIZE);
    assert_int_equal(wattle_count_clamp(&value.first), 2);
    assert_int_equal(wattle_count_clamp(&value.base), 2);
    assert_int_equal(wattle_count_clamp(&value.next), 5);
    assert_int_equal(wattle_count_clamp(&value.end), 22);
    assert_true(counter_encode(written, &value));
    assert_memory_equal(written, stored, sizeof stored);
    raise_version(stored, sizeof stored);
    assert_int_equal(counter_decode(&value, stored, sizeof stored), STORED_NEWER);
}

static void record_of_version_1(void **state) {
    (void)state;
    uint8_t stored[SIGNER_RECORD_SIZE];
    uint8_t written[SIGNER_RECORD_SIZE];
    signer_record last;
    read_sample(stored, sizeof stored, SAMPLES "signer-record");
    assert_int_equal(signer_record_decode(&last, stored, sizeof stored), STORED_INTACT);
    assert_memory_equal(last.share_id,
                        "\xb0\x7d\xf4\xef\x2f\x54\x97\x5d\xb7\x75\x5d\x9e\xcd\x1e\x6c\xc1",
                        SHARE_ID_SIZE);
    assert_memory_equal(last.epoch, epoch, EPOCH_SIZE);
    assert_int_equal(wattle_count_clamp(&last.seen), 5);
    assert_true(signer_record_encode(written, &last));
    assert_memory_equal(written, stored, sizeof stored);
    raise_version(stored, sizeof stored);
    assert_int_equal(signer_record_decode(&last, stored, sizeof stored), STORED_NEWER);
}

static void binding_of_version_1(void **state) {
    (void)state;
    uint8_t stored[] = "wattle-etcd 1 http://127.0.0.1:2379";
    binding_text endpoints;
    binding_text written;
    assert_true(binding_decode(&endpoints, stored, sizeof stored - 1));
    assert_string_equal(endpoints.text, "http://127.0.0.1:2379");
    assert_true(binding_encode(&written, endpoints.text));
    assert_memory_equal(written.text, stored, sizeof stored);
    stored[strlen("wattle-etcd ")]++;
    assert_false(binding_decode(&endpoints, stored, sizeof stored - 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(counter_of_version_1),
                                       cmocka_unit_test(record_of_version_1),
                                       cmocka_unit_test(binding_of_version_1)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
