/* The log of what each leaf has signed. */
#include "host/store.h"
#include "store/scratch.h"

#include "base/bytes.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wattle/pool.h>

static wattle_log_entry entries[1000];
static size_t entry_count;
static uint8_t signature[10000];
static size_t signature_len;

static int keep(void *state, const wattle_log_entry *entry) {
    (void)state;
    entries[entry_count++] = *entry;
    return entry_count == WT_COUNT(entries);
}

static size_t read_log(const char *path) {
    entry_count = 0;
    assert_ok(wattle_file_store_read_log(path, keep, NULL, &reporting));
    return entry_count;
}

static const char *log_path(void) {
    static char path[300];
    (void)snprintf(path, sizeof path, "%s.log", record_path());
    return path;
}

static void sign_named(const wattle_key *key, const char *name, const void *message, size_t len) {
    assert_ok(wattle_sign(signature, sizeof signature, &signature_len, key, message, len,
                          &(wattle_options){.message_name = name}));
    assert_ok(wattle_verify(key, signature, signature_len, message, len, NULL));
}

static void assert_entry(size_t index, uint64_t leaf, const char *name, const void *message,
                         size_t len) {
    uint8_t digest[32];
    assert_ok(wattle_hash(digest, sizeof digest, WATTLE_SHA2_256, message, len));
    assert_int_equal(wattle_count_clamp(&entries[index].leaf), leaf);
    assert_string_equal(entries[index].name, name);
    assert_memory_equal(entries[index].sha256, digest, sizeof digest);
    assert_true(entries[index].time > 0);
}

static void every_way_of_signing_is_logged_for_all_shares(void **state) {
    (void)state;
    static uint8_t large[300000];
    seeded_fill(&(uint64_t){1}, large, sizeof large);
    create_key("k", SMALL_SCHEME);
    assert_int_equal(read_log("k"), 0);
    assert_ok(split("s", "k", 4));
    wattle_key *key = open_key("k");
    sign_named(key, "large", large, sizeof large);
    assert_int_equal(next_leaf("s"), 0);

    wattle_stream *stream = NULL;
    char name[] = "stream";
    assert_ok(wattle_sign_begin(&stream, key, &(wattle_options){.message_name = name}));
    name[0] = '\0';
    assert_ok(wattle_stream_update(stream, "a", 1));
    assert_ok(wattle_stream_update(stream, "b", 1));
    assert_ok(wattle_sign_finish(stream, signature, sizeof signature, &signature_len));
    wattle_stream_free(stream);

    /* The ring goes round, and ends with a leaf that has signed nothing. */
    wattle_pool *pool = NULL;
    assert_ok(wattle_pool_create(&pool, key, &(wattle_pool_options){.capacity = 2}));
    for (uint8_t i = 0; i < 5; i++) {
        assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
        assert_ok(wattle_pool_sign(signature, sizeof signature, &signature_len, pool, &i, 1,
                                   &(wattle_options){.message_name = "pool"}));
    }
    wattle_pool_free(pool);
    wattle_key_free(key);

    assert_int_equal(read_log("s"), 8);
    assert_entry(0, 4, "large", large, sizeof large);
    assert_entry(1, 0, "", "m", 1);
    assert_entry(2, 5, "stream", "ab", 2);
    for (uint8_t i = 0; i < 5; i++) {
        assert_entry(3U + i, 6U + i, "pool", &i, 1);
    }
    struct stat file;
    assert_int_equal(stat(log_path(), &file), 0);
    assert_int_equal(file.st_mode & 0077, 0);
    assert_int_equal(report_count, 0);
}

static void a_pools_thread_logs_without_waiting_for_a_fill(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    wattle_key *key = open_key("k");
    wattle_pool *pool = NULL;
    assert_ok(wattle_pool_create(&pool, key, &(wattle_pool_options){.capacity = 8}));
    assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
    assert_ok(wattle_pool_sign(signature, sizeof signature, &signature_len, pool, "m", 1, NULL));
    assert_ok(wattle_pool_start(pool, 0));
    alarm(60);
    while (read_log("k") == 0) {
        usleep(1000);
    }
    alarm(0);
    assert_int_equal(remaining("k"), 24);
    wattle_pool_free(pool);
    wattle_key_free(key);
    assert_int_equal(read_log("k"), 1);
}

static void a_long_name_keeps_its_end_in_whole_characters(void **state) {
    (void)state;
    char name[2001] = "";
    for (size_t i = 0; i < 2000; i++) {
        name[i] = "\xc3\xa9"[i % 2];
    }
    create_key("k", LARGER_SCHEME);
    wattle_key *key = open_key("k");
    /* More than the reader's window holds. */
    assert_ok(wattle_key_reserve(key, 150));
    for (size_t i = 0; i < 150; i++) {
        sign_named(key, name, NULL, 0);
    }
    wattle_key_free(key);
    assert_int_equal(read_log("k"), 150);
    for (size_t i = 0; i < 150; i++) {
        assert_entry(i, i, name + 2000 - 1022, "", 0);
    }
    assert_int_equal(report_count, 0);
}

static void damage_or_a_later_version_hides_no_other_entry(void **state) {
    (void)state;
    uint8_t file[1024];
    create_key("k", SMALL_SCHEME);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(next_leaf("k"), i);
    }
    const size_t len = read_whole(file, sizeof file, log_path());
    const size_t each = len / 3;
    for (size_t i = 0; i < len; i++) {
        file[i] ^= 0x40;
        write_whole(log_path(), file, len);
        file[i] ^= 0x40;
        assert_int_equal(read_log("k"), 2);
        assert_reported(WATTLE_ERR_LOG_DAMAGED, false);
        assert_int_equal(wattle_count_clamp(&entries[1].leaf), i < 2 * each ? 2 : 1);
    }
    /* A crash cut the last entry short. */
    write_whole(log_path(), file, len - 9);
    assert_int_equal(next_leaf("k"), 3);
    assert_int_equal(read_log("k"), 3);
    assert_reported(WATTLE_ERR_LOG_DAMAGED, false);
    assert_entry(2, 3, "", "m", 1);

    const wt_format later = {"wattle-leaf-log\n", 2};
    assert_int_equal(wt_envelope_close(file, &later, each - WT_ENVELOPE_OVERHEAD), each);
    write_whole(log_path(), file, len);
    assert_int_equal(read_log("k"), 2);
    assert_reported(WATTLE_ERR_LOG_VERSION, false);
}

static void a_log_that_cannot_be_written_is_reported_once(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    assert_int_equal(mkdir(log_path(), 0700), 0);
    wattle_key *key = open_key("k");
    sign_named(key, "first", "", 0);
    sign_named(key, "second", "", 0);
    wattle_key_free(key);
    assert_reported(WATTLE_ERR_LOG_NOT_SAVED, false);
    assert_int_equal(wattle_file_store_read_log("k", keep, NULL, NULL), WATTLE_ERR_LOG_READ);
}

/* As docs/formats/state.md lays it out. */
static void an_entry_has_the_documented_bytes(void **state) {
    (void)state;
    wattle_log_entry entry = {.leaf = wattle_count_of(0x0102), .time = 0x0304, .name = "fw"};
    memset(entry.sha256, 5, sizeof entry.sha256);
    uint8_t expected[130] = "wattle-leaf-log\n\0\0\0\1\0\0\0\x82";
    wt_store_be64(expected + 48, 0x0102);
    wt_store_be64(expected + 56, 0x0304);
    memset(expected + 64, 5, 32);
    memcpy(expected + 96, entry.name, 2);
    assert_ok(wattle_hash(expected + 98, 32, WATTLE_SHA3_256, expected, 98));
    uint8_t made[WT_LOG_MAX_ENTRY];
    assert_int_equal(wt_log_encode(made, &entry), sizeof expected);
    assert_memory_equal(made, expected, sizeof expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(every_way_of_signing_is_logged_for_all_shares),
                                       scratch_test(a_pools_thread_logs_without_waiting_for_a_fill),
                                       scratch_test(a_long_name_keeps_its_end_in_whole_characters),
                                       scratch_test(damage_or_a_later_version_hides_no_other_entry),
                                       scratch_test(a_log_that_cannot_be_written_is_reported_once),
                                       cmocka_unit_test(an_entry_has_the_documented_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
