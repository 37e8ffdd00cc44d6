/* Every release must read the stateful files of format version 1. Never make state/ again.
 *
 * Each folder there is one key with trees of 32 leaves, after this history:
 *
 *   plain.key    signed with leaves 0 to 32, and then gave away 33 to 51
 *   bound.key    got 33 to 37
 *   sealed.key   got 38 to 41, and the passphrase "wattle" (../cli/test_stored.py uses it)
 *   old.key      is plain.key as it was at that point
 *   share.key    got 42 to 45 from a share of 42 to 51, and made note.sig with the first
 *   rival.key    got 42 to 53 on another machine, by two splits from a copy of old.key
 *
 * `record` is the first machine's, and `cache` and `cache1` are those of share.key. */
#include "keyfile/state.h"
#include "store/scratch.h"

#include "base/bytes.h"
#include "host/files.h"

#include <stdio.h>
#include <string.h>

#define NOTE "a note"
#define BINDING "wattle-etcd 1 http://127.0.0.1:2379"

typedef struct family {
    const char *folder;
    const char *scheme;
    const char *record_name;
    uint32_t (*leaf_of)(const uint8_t *signature);
    /* Where a signature has all that vouches for its lowest tree. */
    size_t upper_at, upper_len;
} family;

enum { HSS_UPPER_LEN = 4 + 780 + 48, XMSSMT_LAYER = 1344, LARGEST_SIGNATURE = 5403 };

static uint32_t hss_leaf(const uint8_t *signature) {
    return 32 * wt_load_be32(signature + 4) + wt_load_be32(signature + HSS_UPPER_LEN);
}

static uint32_t xmssmt_leaf(const uint8_t *signature) {
    return wt_load_be32(signature) >> 8;
}

static const family hss = {.folder = "hss",
                           .scheme = "HSS-SHA256_192-H5-W8/H5-W8",
                           .record_name =
                               "ec66b64c0fd694bd7df6aba2d550248e68b6a5c2e6950b1c29067e98e26c9fa4",
                           .leaf_of = hss_leaf,
                           .upper_len = HSS_UPPER_LEN};
static const family xmssmt = {
    .folder = "xmssmt",
    .scheme = "XMSSMT-SHA2_20/4_192",
    .record_name = "6e039a54f95396a5b3f3e8eeb3715f56cf893e4aa6bbce297e7344a2ca2518e8",
    .leaf_of = xmssmt_leaf,
    .upper_at = 3 + 24 + XMSSMT_LAYER,
    .upper_len = (size_t)3 * XMSSMT_LAYER};

static const family *current;
static unsigned notices, builds;

static void count_notice(void *state, wattle_status what) {
    (void)state, (void)what;
    notices++;
}

static int count_build(void *state, uint64_t done, uint64_t total) {
    (void)state, (void)total;
    builds += done == 0;
    return 0;
}

static const wattle_state_options counting = {.notice = count_notice, .progress = count_build};

static const char *sample(const char *name) {
    static char path[WT_PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s/tests/formats/state/%s/%s", PROJECT_ROOT, current->folder,
                   name);
    return path;
}

/* A machine with the record, and with the cache for a key file called "k". */
static int unpack(void **state) {
    notices = builds = 0;
    char records[WT_PATH_SIZE];
    char path[WT_PATH_SIZE];
    if (enter_scratch(state) != 0 || !wt_path_for_state(records, "wattle/records") ||
        wt_make_directories(records) != 0 ||
        wt_path_join(path, records, "/", current->record_name) != 0) {
        return 1;
    }
    copy_file(path, sample("record"));
    copy_file("k.cache", sample("cache"));
    copy_file("k.cache1", sample("cache1"));
    return 0;
}

static wattle_file_store_info describe(const char *name) {
    wattle_file_store_info info;
    copy_file("k", sample(name));
    assert_ok(wattle_file_store_describe(&info, "k", NULL));
    return info;
}

static wattle_key *open_sample(const char *name) {
    wattle_key *key = NULL;
    copy_file("k", sample(name));
    assert_ok(wattle_file_store_open(&key, "k", &reporting, &counting));
    return key;
}

static void assert_signs_at(const wattle_key *key, uint32_t leaf) {
    uint8_t stored[LARGEST_SIGNATURE + 1];
    uint8_t made[LARGEST_SIGNATURE];
    const size_t stored_len = read_whole(stored, sizeof stored, sample("note.sig"));
    size_t len = 0;
    assert_ok(wattle_sign(made, sizeof made, &len, key, NOTE, sizeof NOTE, NULL));
    assert_int_equal(current->leaf_of(made), leaf);
    assert_ok(wattle_verify(key, made, len, NOTE, sizeof NOTE, NULL));
    assert_ok(wattle_verify(key, stored, stored_len, NOTE, sizeof NOTE, NULL));
    if (leaf / 32 == current->leaf_of(stored) / 32) {
        assert_memory_equal(made + current->upper_at, stored + current->upper_at,
                            current->upper_len);
    }
}

static void each_key_file_is_read_whole(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint32_t generation;
        uint64_t first, next, end; /* an end of zero is the whole key's */
    } files[] = {{"plain.key", 0, 0, 52, 0},   {"old.key", 0, 0, 52, 0},
                 {"bound.key", 1, 33, 38, 38}, {"sealed.key", 1, 38, 38, 42},
                 {"share.key", 2, 42, 43, 46}, {"rival.key", 2, 42, 52, 54}};
    wattle_scheme scheme = 0;
    wattle_count leaves;
    assert_ok(wattle_scheme_find(&scheme, current->scheme));
    assert_ok(wattle_scheme_leaves(&leaves, scheme));
    for (size_t i = 0; i < WT_COUNT(files); i++) {
        const wattle_file_store_info info = describe(files[i].name);
        assert_int_equal(info.scheme, scheme);
        assert_int_equal(info.generation, files[i].generation);
        assert_int_equal(wattle_count_clamp(&info.first), files[i].first);
        assert_int_equal(wattle_count_clamp(&info.next), files[i].next);
        assert_int_equal(wattle_count_clamp(&info.end),
                         files[i].end != 0 ? files[i].end : wattle_count_clamp(&leaves));
        assert_int_equal(info.sealed != 0, strcmp(files[i].name, "sealed.key") == 0);
        assert_int_equal(info.binding_len != 0, strcmp(files[i].name, "bound.key") == 0);

        uint8_t stored[WT_SHARE_MAX_FILE];
        uint8_t again[WT_SHARE_MAX_FILE];
        wt_share share;
        const size_t len = read_whole(stored, sizeof stored, "k");
        assert_ok(wt_share_decode(&share, stored, len));
        assert_int_equal(wt_share_encode(again, &share), len);
        assert_memory_equal(again, stored, len);
    }
}

/* The cache has part of the tree that begins at leaf 64. */
static void the_key_goes_on_into_its_next_tree_from_the_cache(void **state) {
    (void)state;
    wattle_key *key = open_sample("plain.key");
    assert_ok(wattle_key_reserve(key, 13));
    for (uint32_t leaf = 52; leaf <= 64; leaf++) {
        assert_signs_at(key, leaf);
    }
    wattle_key_free(key);
    assert_int_equal(notices + builds + report_count, 0);
}

static void the_share_is_not_barred_by_its_parents_range(void **state) {
    (void)state;
    wattle_key *key = open_sample("share.key");
    assert_signs_at(key, 43);
    wattle_key_free(key);
    assert_int_equal(notices + builds + report_count, 0);
}

static void without_the_cache_the_upper_levels_sign_the_same_bytes(void **state) {
    (void)state;
    assert_int_equal(remove("k.cache") | remove("k.cache1"), 0);
    wattle_key *key = open_sample("share.key");
    assert_signs_at(key, 43);
    wattle_key_free(key);
    assert_int_equal(notices, 1);
    assert_int_equal(builds, 1);
}

static void assert_moved_on(const char *name, bool is_foreign) {
    wattle_key *key = open_sample(name);
    if (is_foreign) {
        assert_int_equal(wattle_key_reserve(key, 1), WATTLE_ERR_RECORD_MISSING);
        assert_reported(WATTLE_ERR_RECORD_MISSING, true);
        adopt("k");
    }
    assert_signs_at(key, 52);
    wattle_key_free(key);
    assert_reported(WATTLE_ERR_STORE_BEHIND, false);
    assert_int_equal(wattle_count_clamp(&last_report.leaves), 10);
}

static void the_record_bars_the_old_copy(void **state) {
    (void)state;
    assert_moved_on("old.key", false);
}

static void the_record_bars_the_rival(void **state) {
    (void)state;
    assert_moved_on("rival.key", true);
}

static wattle_status give_leaf_35(void *state, wattle_count *first, uint64_t count) {
    (void)state, (void)count;
    *first = wattle_count_of(35);
    return WATTLE_OK;
}

static wattle_status two_remain(void *state, wattle_count *count) {
    (void)state;
    *count = wattle_count_of(2);
    return WATTLE_OK;
}

static void the_bound_key_signs_only_through_a_counter(void **state) {
    (void)state;
    const wattle_store counter = {.reserve = give_leaf_35, .remaining = two_remain};
    const wattle_file_store_info info = describe("bound.key");
    assert_int_equal(info.binding_len, strlen(BINDING));
    assert_memory_equal(info.binding, BINDING, info.binding_len);
    assert_refused("k", WATTLE_ERR_STORE_BOUND);
    wattle_key *key = NULL;
    assert_ok(wattle_file_store_open_bound(&key, "k", info.id, &counter, NULL, &counting));
    assert_signs_at(key, 35);
    wattle_key_free(key);
    assert_int_equal(notices + builds, 0);
}

#define sample_test(test) cmocka_unit_test_setup_teardown(test, unpack, leave_scratch)

int main(void) {
    const struct CMUnitTest tests[] = {
        sample_test(each_key_file_is_read_whole),
        sample_test(the_key_goes_on_into_its_next_tree_from_the_cache),
        sample_test(the_share_is_not_barred_by_its_parents_range),
        sample_test(without_the_cache_the_upper_levels_sign_the_same_bytes),
        sample_test(the_record_bars_the_old_copy),
        sample_test(the_record_bars_the_rival),
        sample_test(the_bound_key_signs_only_through_a_counter),
    };
    current = &hss;
    const int failed = cmocka_run_group_tests_name("HSS", tests, NULL, NULL);
    current = &xmssmt;
    return failed + cmocka_run_group_tests_name("XMSS^MT", tests, NULL, NULL);
}
