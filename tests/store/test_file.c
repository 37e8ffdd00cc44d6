/* One key file: its life, and what may be wrong with it. */
#include "keyfile/state.h"
#include "store/scratch.h"

#include "base/bytes.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static wattle_scheme small_scheme(void) {
    wattle_scheme scheme = 0;
    assert_ok(wattle_scheme_find(&scheme, SMALL_SCHEME));
    return scheme;
}

static void every_leaf_signs_once_and_then_none(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    for (uint32_t leaf = 0; leaf < 32; leaf++) {
        assert_int_equal(remaining("k"), 32 - leaf);
        assert_int_equal(next_leaf("k"), leaf);
    }
    assert_refused("k", WATTLE_ERR_EXHAUSTED);
    assert_refused("k", WATTLE_ERR_EXHAUSTED);
    assert_int_equal(remaining("k"), 0);
    assert_int_equal(report_count, 0);
}

static void reserving_is_all_or_nothing(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    wattle_key *key = open_key("k");
    assert_int_equal(wattle_key_reserve(key, 33), WATTLE_ERR_EXHAUSTED);
    assert_int_equal(remaining("k"), 32);
    assert_ok(wattle_key_reserve(key, 10));
    assert_int_equal(next_leaf("k"), 10);
    uint32_t leaf = 1;
    assert_ok(sign_with(&leaf, key));
    assert_int_equal(leaf, 0);
    wattle_count left;
    assert_ok(wattle_key_remaining(&left, key));
    assert_int_equal(wattle_count_clamp(&left), 9 + 21);
    wattle_key_free(key);
    assert_int_equal(next_leaf("k"), 11);
}

static int must_not_start(void *state, uint64_t done, uint64_t total) {
    (void)state, (void)done, (void)total;
    fail_msg("the long work began");
    return 1;
}

static void creating_checks_the_path_first_and_replaces_only_if_told(void **state) {
    (void)state;
    const wattle_state_options no_work = {.progress = must_not_start};
    wattle_key *key = NULL;
    create_key("k", SMALL_SCHEME);
    assert_int_equal(wattle_file_store_create(&key, small_scheme(), "k", &reporting, &no_work),
                     WATTLE_ERR_STORE_EXISTS);
    assert_reported(WATTLE_ERR_STORE_EXISTS, true);
    assert_int_not_equal(wattle_file_store_create(&key, small_scheme(), "no/k", NULL, &no_work), 0);

    wattle_key *earlier = open_key("k");
    const wattle_file_store_options replace = {.flags = WATTLE_FILE_STORE_REPLACE};
    assert_ok(wattle_file_store_create(&key, small_scheme(), "k", &replace, NULL));
    uint32_t leaf = 0;
    assert_int_equal(sign_with(&leaf, earlier), WATTLE_ERR_STORE_REPLACED);
    assert_ok(sign_with(&leaf, key));
    assert_int_equal(leaf, 0);
    wattle_key_free(earlier);
    wattle_key_free(key);
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    wattle_key *key = NULL;
    const wattle_file_store_options relative = {.record_directory = "records"};
    const wattle_file_store_options replace = {.flags = WATTLE_FILE_STORE_REPLACE};
    const wattle_file_store_options later = {.reserved = {&key}};
    create_key("k", SMALL_SCHEME);
    assert_int_equal(wattle_file_store_open(&key, NULL, NULL, NULL), WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_file_store_open(&key, "k", &relative, NULL), WATTLE_ERR_ARGUMENT);
    assert_int_equal(wattle_file_store_open(&key, "k", &replace, NULL), WATTLE_ERR_OPTION);
    assert_int_equal(wattle_file_store_open(&key, "k", &later, NULL), WATTLE_ERR_OPTION);
    assert_int_equal(split("s", "k", 0), WATTLE_ERR_ARGUMENT);
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_refused("pipe", WATTLE_ERR_STORE_READ);
    assert_refused(".", WATTLE_ERR_STORE_READ);
    assert_refused("absent", WATTLE_ERR_STORE_READ);
    assert_int_equal(last_report.system_error, ENOENT);
    assert_int_not_equal(wattle_file_store_create(&key, WATTLE_ML_DSA_44, "m", NULL, NULL), 0);
    assert_int_not_equal(access("m", F_OK), 0);
}

static void any_changed_or_missing_byte_is_found(void **state) {
    (void)state;
    uint8_t file[1024];
    wt_share share;
    create_key("k", SMALL_SCHEME);
    const size_t len = read_whole(file, sizeof file, "k");
    for (size_t i = 0; i < len; i++) {
        const wattle_status expected = i < 16 ? WATTLE_ERR_STORE_FOREIGN : WATTLE_ERR_STATE_DAMAGED;
        file[i] ^= 0x10;
        assert_int_equal(wt_share_decode(&share, file, len), expected);
        file[i] ^= 0x10;
        assert_int_equal(wt_share_decode(&share, file, i), expected);
    }
    write_whole("k", file, len - 1);
    assert_refused("k", WATTLE_ERR_STATE_DAMAGED);
    assert_reported(WATTLE_ERR_STATE_DAMAGED, true);

    const wt_format later = {"wattle-statekey\n", 2};
    write_whole("k", file, wt_envelope_close(file, &later, len - WT_ENVELOPE_OVERHEAD));
    assert_refused("k", WATTLE_ERR_STATE_VERSION);
}

static void a_header_that_contradicts_the_secret_is_refused(void **state) {
    (void)state;
    uint8_t file[WT_SHARE_MAX_FILE];
    wt_share share;
    create_key("k", SMALL_SCHEME);
    assert_ok(wt_share_decode(&share, file, read_whole(file, sizeof file, "k")));
    share.public_key[30] ^= 1;
    write_whole("k", file, wt_share_encode(file, &share));
    assert_refused("k", WATTLE_ERR_KEY_PAIR);

    share.public_key[30] ^= 1;
    share.next = wattle_count_of(32);
    share.end = wattle_count_of(64);
    write_whole("k", file, wt_share_encode(file, &share));
    assert_refused("k", WATTLE_ERR_STORE_RANGE);
}

static void the_generation_says_how_many_ancestors_follow(void **state) {
    (void)state;
    enum { GENERATION_AT = 48 };
    const wt_format format = {"wattle-statekey\n", 1};
    uint8_t file[WT_SHARE_MAX_FILE];
    wt_share share;
    create_key("k", SMALL_SCHEME);
    const size_t root_len = read_whole(file, sizeof file, "k");
    for (uint32_t generation = 0; generation <= 18; generation++) {
        for (size_t ids = 0; ids <= 18; ids++) {
            const size_t len = root_len + 16 * ids;
            wt_store_be32(file + GENERATION_AT, generation);
            assert_int_equal(wt_envelope_close(file, &format, len - WT_ENVELOPE_OVERHEAD), len);
            assert_int_equal(wt_share_decode(&share, file, len),
                             ids == wt_min(generation, 16) ? WATTLE_OK : WATTLE_ERR_STATE_DAMAGED);
        }
    }
}

static void the_last_generation_signs_but_has_no_child(void **state) {
    (void)state;
    uint8_t file[WT_SHARE_MAX_FILE];
    wt_share share;
    create_key("k", SMALL_SCHEME);
    assert_ok(wt_share_decode(&share, file, read_whole(file, sizeof file, "k")));
    share.generation = UINT32_MAX - 2;
    write_whole("k", file, wt_share_encode(file, &share));
    adopt("k");
    assert_ok(split("last", "k", 4));
    assert_int_equal(split("s", "last", 1), WATTLE_ERR_STATE_DAMAGED);
    assert_int_equal(next_leaf("last"), 0);
    share.generation = UINT32_MAX;
    assert_int_equal(wt_share_decode(&share, file, wt_share_encode(file, &share)),
                     WATTLE_ERR_STATE_DAMAGED);
}

static void a_symbolic_link_advances_its_target(void **state) {
    (void)state;
    struct stat status;
    assert_int_equal(mkdir("vault", 0700), 0);
    create_key("vault/k", SMALL_SCHEME);
    assert_int_equal(symlink("vault/k", "link"), 0);
    assert_int_equal(next_leaf("link"), 0);
    assert_int_equal(next_leaf("vault/k"), 1);
    assert_int_equal(next_leaf("link"), 2);
    assert_int_equal(lstat("link", &status), 0);
    assert_true(S_ISLNK(status.st_mode));
    assert_int_equal(report_count, 0);
}

static void a_hard_link_stops_signing_until_it_is_removed(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    assert_int_equal(link("k", "other"), 0);
    assert_refused("k", WATTLE_ERR_STORE_LINKED);
    assert_refused("other", WATTLE_ERR_STORE_LINKED);
    assert_int_equal(split("s", "k", 1), WATTLE_ERR_STORE_LINKED);
    assert_int_equal(unlink("other"), 0);
    assert_int_equal(next_leaf("k"), 0);
}

static void the_mode_is_kept_and_read_only_freezes_the_key(void **state) {
    (void)state;
    struct stat status;
    create_key("k", SMALL_SCHEME);
    assert_int_equal(stat("k", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_int_equal(chmod("k", 0400), 0);
    assert_refused("k", WATTLE_ERR_STORE_READ_ONLY);
    assert_int_equal(remaining("k"), 32);
    assert_int_equal(chmod("k", 0660), 0);
    assert_int_equal(next_leaf("k"), 0);
    assert_int_equal(stat("k", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0660);
}

static void a_write_cut_short_costs_no_leaf(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    const struct rlimit tight = {100, usual.rlim_max};
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    uint32_t leaf = 0;
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &tight), 0);
    const wattle_status signing = sign_with_file(&leaf, "k");
    const wattle_status splitting = split("s", "k", 4);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(signing, WATTLE_ERR_STORE_WRITE);
    assert_int_equal(splitting, WATTLE_ERR_STORE_WRITE);
    assert_int_equal(last_report.system_error, EFBIG);
    assert_int_equal(next_leaf("k"), 0);
}

/* A stand-in for a cipher, and like some it cannot tell a wrong passphrase. */
static wattle_status mask(void *state, uint8_t *output, size_t output_size, size_t *output_len,
                          const uint8_t *input, size_t input_len) {
    assert_true(input_len <= output_size);
    for (size_t i = 0; i < input_len; i++) {
        output[i] = (uint8_t)(input[i] ^ *(const uint8_t *)state);
    }
    *output_len = input_len;
    return WATTLE_OK;
}

static void a_sealed_secret_is_needed_only_to_sign(void **state) {
    (void)state;
    uint8_t right = 0x5a;
    uint8_t wrong = 0x33;
    const wattle_file_store_options sealing = {.state = &right, .seal = mask};
    const wattle_file_store_options opening = {.state = &right, .unseal = mask};
    const wattle_file_store_options guessing = {.state = &wrong, .unseal = mask};
    wattle_key *key = NULL;
    uint32_t leaf = 0;
    create_key("k", SMALL_SCHEME);
    wattle_key *running = open_key("k");
    assert_ok(wattle_file_store_reseal("k", &sealing));
    assert_ok(sign_with(&leaf, running));
    wattle_key_free(running);

    assert_refused("k", WATTLE_ERR_KEYFILE_ENCRYPTED);
    assert_ok(split("s", "k", 4));
    assert_refused("s", WATTLE_ERR_KEYFILE_ENCRYPTED);
    assert_int_equal(remaining("k"), 27);
    assert_int_not_equal(wattle_file_store_open(&key, "k", &guessing, NULL), WATTLE_OK);
    assert_int_not_equal(wattle_file_store_reseal("k", &guessing), WATTLE_OK);

    assert_ok(wattle_file_store_open(&key, "s", &opening, NULL));
    assert_ok(sign_with(&leaf, key));
    assert_int_equal(leaf, 1);
    wattle_key_free(key);
    assert_ok(wattle_file_store_reseal("k", &opening));
    assert_int_equal(next_leaf("k"), 5);
}

static void count_notice(void *state, wattle_status what) {
    (void)what;
    ++*(unsigned *)state;
}

static void a_numbered_share_has_a_cache_of_its_own(void **state) {
    (void)state;
    create_key("k", "HSS-SHA256-H5-W2/H5-W2");
    assert_ok(split("k.1", "k", 100));
    unsigned notices = 0;
    const wattle_state_options counting = {.state = &notices, .notice = count_notice};
    for (size_t i = 0; i < 4; i++) {
        wattle_key *key = NULL;
        assert_ok(wattle_file_store_open(&key, i % 2 == 0 ? "k" : "k.1", NULL, &counting));
        assert_ok(wattle_key_reserve(key, 1));
        wattle_key_free(key);
    }
    assert_int_equal(notices, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_leaf_signs_once_and_then_none),
        scratch_test(reserving_is_all_or_nothing),
        scratch_test(creating_checks_the_path_first_and_replaces_only_if_told),
        scratch_test(bad_arguments_are_refused),
        scratch_test(any_changed_or_missing_byte_is_found),
        scratch_test(a_header_that_contradicts_the_secret_is_refused),
        scratch_test(the_generation_says_how_many_ancestors_follow),
        scratch_test(the_last_generation_signs_but_has_no_child),
        scratch_test(a_symbolic_link_advances_its_target),
        scratch_test(a_hard_link_stops_signing_until_it_is_removed),
        scratch_test(the_mode_is_kept_and_read_only_freezes_the_key),
        scratch_test(a_write_cut_short_costs_no_leaf),
        scratch_test(a_sealed_secret_is_needed_only_to_sign),
        scratch_test(a_numbered_share_has_a_cache_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
