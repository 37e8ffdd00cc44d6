/* Copies, backups and shares, and the record that keeps them apart. */
#include "keyfile/state.h"
#include "store/scratch.h"

#include "base/bytes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void assert_skipped(uint64_t leaves) {
    assert_reported(WATTLE_ERR_STORE_BEHIND, false);
    assert_int_equal(wattle_count_clamp(&last_report.leaves), leaves);
}

static void assert_unknown(const char *path) {
    const wattle_count one = wattle_count_of(1);
    const uint64_t before = remaining(path);
    wattle_file_store_info info;
    assert_ok(wattle_file_store_describe(&info, path, NULL));
    assert_true(info.needs_adopting);
    assert_refused(path, WATTLE_ERR_RECORD_MISSING);
    assert_reported(WATTLE_ERR_RECORD_MISSING, true);
    assert_int_equal(wattle_file_store_split("new", path, &one, NULL), WATTLE_ERR_RECORD_MISSING);
    assert_int_equal(wattle_file_store_bind("new", path, &one, (const uint8_t *)"b", 1, NULL),
                     WATTLE_ERR_RECORD_MISSING);
    assert_int_equal(access("new", F_OK), -1);
    assert_int_equal(remaining(path), before);
}

static void a_file_restored_from_before_a_split_moves_past_the_share(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    copy_file("backup", "k");
    assert_int_equal(next_leaf("k"), 0);
    assert_ok(split("s", "k", 10));
    copy_file("k", "backup");
    assert_int_equal(remaining("k"), 21);
    assert_int_equal(next_leaf("k"), 11);
    assert_skipped(11);
    assert_int_equal(next_leaf("k"), 12);
    assert_int_equal(next_leaf("s"), 1);
    assert_int_equal(report_count, 0);
}

static void shares_and_their_parent_take_turns_on_one_machine(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    assert_ok(split("a", "k", 12));
    assert_ok(split("b", "k", 4));
    assert_ok(split("of-a", "a", 4));
    for (uint32_t i = 0; i < 4; i++) {
        assert_int_equal(next_leaf("k"), 16 + i);
        assert_int_equal(next_leaf("b"), 12 + i);
        assert_int_equal(next_leaf("a"), 4 + i);
        assert_int_equal(next_leaf("of-a"), i);
    }
    assert_refused("b", WATTLE_ERR_EXHAUSTED);
    assert_refused("of-a", WATTLE_ERR_EXHAUSTED);
    assert_int_equal(report_count, 0);
}

static void a_split_that_cannot_be_made_costs_nothing(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    assert_int_equal(split("s", "k", 33), WATTLE_ERR_EXHAUSTED);
    assert_int_equal(split("k", "k", 1), WATTLE_ERR_STORE_EXISTS);
    assert_int_equal(split("no/s", "k", 1), WATTLE_ERR_STORE_WRITE);
    assert_int_equal(remaining("k"), 32);
    assert_ok(split("s", "k", 32));
    assert_refused("k", WATTLE_ERR_EXHAUSTED);
    assert_int_equal(next_leaf("s"), 0);
}

static void a_share_teaches_its_machine_about_old_copies(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    copy_file("old", "k");
    assert_int_equal(next_leaf("k"), 0);
    assert_ok(split("s", "k", 10));
    move_to_machine("second");
    adopt("s");
    assert_int_equal(next_leaf("s"), 1);
    assert_unknown("old");
    adopt("old");
    assert_skipped(11);
    assert_int_equal(next_leaf("old"), 11);
}

static void a_rival_share_from_an_old_copy_is_barred(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    copy_file("old", "k");
    assert_ok(split("s", "k", 10));
    move_to_machine("second");
    adopt("old");
    assert_ok(split("rival", "old", 12));
    move_to_machine("state");
    assert_unknown("rival");
    adopt("rival");
    assert_int_equal(next_leaf("rival"), 10);
}

static void a_rival_of_a_later_generation_is_barred_too(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    copy_file("old", "k");
    assert_ok(split("s", "k", 10));
    move_to_machine("second");
    adopt("old");
    assert_ok(split("rival", "old", 12));
    assert_ok(split("of-rival", "rival", 12));
    report_count = 0;
    move_to_machine("state");
    adopt("of-rival");
    assert_int_equal(next_leaf("of-rival"), 10);
    assert_skipped(10);
}

/* Replaces "s" by its child, with all its leaves. */
static void pass_on(void) {
    assert_ok(split("child", "s", remaining("s")));
    assert_int_equal(rename("child", "s"), 0);
}

static void a_rival_is_barred_until_16_ancestors_no_longer_reach_back(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    copy_file("s", "k");
    assert_ok(split("first", "k", 10));
    move_to_machine("second");
    adopt("s");
    for (unsigned generation = 1; generation <= 18; generation++) {
        move_to_machine("second");
        pass_on();
        assert_int_equal(remaining("s"), 32);
        move_to_machine("state");
        assert_int_equal(remaining("s"), generation <= 1 + 16 ? 22 : 32);
    }
}

static void no_ancestor_bars_a_share_however_distant(void **state) {
    (void)state;
    create_key("s", SMALL_SCHEME);
    for (uint32_t leaf = 0; leaf < 20; leaf++) {
        pass_on();
        assert_int_equal(next_leaf("s"), leaf);
    }
    assert_int_equal(report_count, 0);
}

static void an_old_copy_of_a_spent_key_stays_spent_elsewhere(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    copy_file("old", "k");
    assert_ok(split("s", "k", 32));
    assert_refused("old", WATTLE_ERR_EXHAUSTED);
    assert_skipped(32);
    move_to_machine("second");
    assert_refused("old", WATTLE_ERR_EXHAUSTED);
}

static void an_open_key_outlives_the_loss_of_both_counts(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    copy_file("backup", "k");
    wattle_key *key = open_key("k");
    uint32_t leaf = 0;
    assert_ok(sign_with(&leaf, key));
    copy_file("k", "backup");
    assert_int_equal(unlink(record_path()), 0);
    assert_int_equal(sign_with(&leaf, key), WATTLE_ERR_RECORD_MISSING);
    adopt("k");
    assert_ok(sign_with(&leaf, key));
    assert_int_equal(leaf, 1);
    wattle_key_free(key);
}

static void without_a_record_nothing_is_signed_until_the_file_is_adopted(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    copy_file("old", "k");
    assert_int_equal(next_leaf("k"), 0);
    assert_int_equal(truncate(record_path(), 0), 0);
    assert_unknown("k");
    assert_int_equal(unlink(record_path()), 0);
    assert_unknown("k");
    assert_unknown("k");
    adopt("k");
    assert_int_equal(next_leaf("k"), 1);
    assert_int_equal(report_count, 0);
    assert_int_equal(next_leaf("old"), 2);
}

static void move_past(const char *path, uint64_t leaf) {
    const wattle_count count = wattle_count_of(leaf);
    wattle_key *key = open_key(path);
    assert_ok(wattle_key_move_past(key, &count));
    wattle_key_free(key);
}

static void moving_past_a_leaf_goes_only_forward_and_adopts_nothing(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    assert_ok(split("s", "k", 10));
    copy_file("old", "s");
    move_past("s", 10);
    move_past("k", 9);
    assert_int_equal(remaining("s") + remaining("k"), 32);
    move_past("s", 4);
    move_past("s", 2);
    assert_int_equal(next_leaf("old"), 5);
    assert_skipped(5);

    wattle_key *key = open_key("k");
    const wattle_count held = wattle_count_of(11);
    uint32_t leaf = 0;
    assert_ok(wattle_key_reserve(key, 4));
    assert_ok(wattle_key_move_past(key, &held));
    assert_ok(sign_with(&leaf, key));
    assert_int_equal(leaf, 14);
    wattle_key_free(key);

    move_to_machine("second");
    move_past("k", 20);
    assert_unknown("k");
    adopt("k");
    assert_int_equal(next_leaf("k"), 21);
}

static void a_record_out_of_order_is_a_refusal_that_costs_nothing(void **state) {
    (void)state;
    uint8_t file[1024];
    create_key("k", SMALL_SCHEME);
    assert_int_equal(next_leaf("k"), 0);
    const size_t len = read_whole(file, sizeof file, record_path());
    for (size_t i = 0; i < len; i += 7) {
        file[i] ^= 1;
        write_whole(record_path(), file, len);
        assert_refused("k", WATTLE_ERR_RECORD_DAMAGED);
        assert_reported(WATTLE_ERR_RECORD_DAMAGED, true);
        assert_string_equal(last_report.path, record_path());
        file[i] ^= 1;
    }
    wattle_file_store_info info;
    assert_ok(wattle_file_store_describe(&info, "k", &reporting));
    assert_reported(WATTLE_ERR_RECORD_DAMAGED, false);

    const wt_format later = {"wattle-leafbook\n", 3};
    write_whole(record_path(), file, wt_envelope_close(file, &later, len - WT_ENVELOPE_OVERHEAD));
    assert_refused("k", WATTLE_ERR_RECORD_VERSION);
    assert_int_equal(wattle_file_store_adopt("k", NULL), WATTLE_ERR_RECORD_VERSION);
    move_to_machine("k/not-a-directory");
    assert_refused("k", WATTLE_ERR_RECORD_ACCESS);
    move_to_machine("second");
    adopt("k");
    assert_int_equal(next_leaf("k"), 1);
}

static void a_full_record_refuses_more_ranges(void **state) {
    (void)state;
    create_key("k", SMALL_SCHEME);
    wt_record full = {.file = calloc(WT_RECORD_MAX_FILE, 1),
                      .count = WT_RECORD_MAX_RANGES,
                      .knows_generated = true};
    assert_int_equal(read_whole(full.file, 1000, record_path()), WT_RECORD_EMPTY_FILE);
    for (size_t i = 0; i < full.count; i++) {
        uint8_t *range =
            full.file + WT_ENVELOPE_HEAD + WT_RECORD_FIXED_SIZE + i * WT_RECORD_RANGE_SIZE;
        memset(range, 0, WT_RECORD_RANGE_SIZE);
        wt_store_be64(range + 24, 100 + i);
        wt_store_be64(range + 56, 101 + i);
    }
    write_whole(record_path(), full.file, wt_record_encode(&full));
    free(full.file);
    assert_refused("k", WATTLE_ERR_RECORD_FULL);
    assert_int_equal(remaining("k"), 32);
}

static void the_record_does_not_grow_with_signatures(void **state) {
    (void)state;
    uint8_t file[1024];
    create_key("k", SMALL_SCHEME);
    assert_ok(split("s", "k", 4));
    for (uint32_t i = 0; i < 4; i++) {
        assert_int_equal(next_leaf("s"), i);
        assert_int_equal(next_leaf("k"), 4 + i);
    }
    assert_int_equal(read_whole(file, sizeof file, record_path()),
                     WT_RECORD_EMPTY_FILE + WT_RECORD_RANGE_SIZE);
}

/* Signs and splits at random. With copies, all on one machine, no leaf may repeat; without them,
 * wherever the files travel, no leaf may be skipped either. */
static void wander(uint64_t seed, bool copies) {
    enum { LEAVES = 1024, MOST_FILES = 24 };
    bool used[LEAVES] = {false};
    char names[MOST_FILES + 1][16];
    for (unsigned i = 0; i <= MOST_FILES; i++) {
        (void)snprintf(names[i], sizeof names[i], "%u-%u", (unsigned)seed, i);
    }
    move_to_machine("state");
    create_key(names[0], LARGER_SCHEME);
    size_t files = 1;
    uint64_t signed_count = 0;
    for (unsigned step = 0; step < 150; step++) {
        const char *file = names[seeded_next(&seed) % files];
        const uint64_t action = seeded_next(&seed) % 8;
        uint32_t leaf = 0;
        wattle_status status = WATTLE_OK;
        move_to_machine(copies || seeded_next(&seed) % 2 ? "state" : "second");
        wattle_file_store_info info;
        assert_ok(wattle_file_store_describe(&info, file, NULL));
        if (info.needs_adopting) {
            assert_false(copies);
            adopt(file);
        }
        if (action == 0 && files < MOST_FILES) {
            status = split(names[files], file, 1 + remaining(file) / 3);
            files += status == WATTLE_OK;
        } else if (action == 1 && files < MOST_FILES && copies) {
            copy_file(names[files++], file);
        } else if ((status = sign_with_file(&leaf, file)) == WATTLE_OK) {
            assert_false(used[leaf]);
            used[leaf] = true;
            signed_count++;
        }
        assert_true(status == WATTLE_OK || status == WATTLE_ERR_EXHAUSTED);
    }
    assert_true(signed_count > 50 && files > 5);
    uint64_t left = 0;
    for (size_t i = 0; i < files; i++) {
        left += remaining(names[i]);
    }
    assert_true(copies || left + signed_count == LEAVES);
}

static void random_histories_repeat_no_leaf_and_lose_none(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        wander(seed, seed % 2 == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_restored_from_before_a_split_moves_past_the_share),
        scratch_test(shares_and_their_parent_take_turns_on_one_machine),
        scratch_test(a_split_that_cannot_be_made_costs_nothing),
        scratch_test(a_share_teaches_its_machine_about_old_copies),
        scratch_test(a_rival_share_from_an_old_copy_is_barred),
        scratch_test(a_rival_of_a_later_generation_is_barred_too),
        scratch_test(a_rival_is_barred_until_16_ancestors_no_longer_reach_back),
        scratch_test(no_ancestor_bars_a_share_however_distant),
        scratch_test(an_old_copy_of_a_spent_key_stays_spent_elsewhere),
        scratch_test(an_open_key_outlives_the_loss_of_both_counts),
        scratch_test(without_a_record_nothing_is_signed_until_the_file_is_adopted),
        scratch_test(moving_past_a_leaf_goes_only_forward_and_adopts_nothing),
        scratch_test(a_record_out_of_order_is_a_refusal_that_costs_nothing),
        scratch_test(a_full_record_refuses_more_ranges),
        scratch_test(the_record_does_not_grow_with_signatures),
        scratch_test(random_histories_repeat_no_leaf_and_lose_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
