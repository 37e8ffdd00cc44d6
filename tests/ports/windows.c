/* What host/windows gives: entropy, threads, pools and the file store. It runs in an empty folder,
 * and starts itself again as `windows LOG` to be a rival signer. */
#include "host/files.h"
#include "support/stateful.h"

#include <errno.h>
#include <process.h>
#include <wattle/file_store.h>
#include <windows.h>

enum { LEAVES = 32, RIVALS = 3 };

static signed_note signature;
static wattle_file_store_event last_event;

static void remember(void *state, const wattle_file_store_event *event) {
    (void)state;
    last_event = *event;
}

static const wattle_file_store_options options = {.report = remember};

static void create(const char *path, const char *scheme) {
    wattle_key *key = NULL;
    assert_ok(wattle_file_store_create(&key, scheme_named(scheme), path, &options, NULL));
    wattle_key_free(key);
}

/* Loads the key, signs and verifies once, and lets go of it. */
static wattle_status sign_once(uint64_t *index, const char *path) {
    wattle_key *key = NULL;
    wattle_status status = wattle_file_store_open(&key, path, &options, NULL);
    status = status ? status : try_to_sign_note(&signature, key);
    if (status == WATTLE_OK) {
        assert_ok(wattle_verify(key, signature.bytes, signature.len, NOTE, sizeof NOTE, NULL));
        *index = index_of(&signature, key);
    }
    wattle_key_free(key);
    return status;
}

static void assert_signs_at(const char *path, uint64_t expected) {
    uint64_t index = UINT64_MAX;
    assert_ok(sign_once(&index, path));
    assert_int_equal(index, expected);
}

static void entropy_differs(void **state) {
    (void)state;
    static uint8_t public_keys[2][800];
    uint8_t secret_key[1632];
    for (size_t i = 0; i < 2; i++) {
        assert_ok(wattle_key_generate_raw(public_keys[i], 800, secret_key, sizeof secret_key,
                                          WATTLE_ML_KEM_512, NULL));
    }
    assert_memory_not_equal(public_keys[0], public_keys[1], 800);
}

static void a_key_reloaded_at_every_leaf_uses_each_once(void **state) {
    (void)state;
    const char *path = "cl\xc3\xa9 \xe9\x8d\xb5.key";
    uint64_t index = 0;
    create(path, "HSS-SHA256-H5-W2/H5-W2");
    assert_true(GetFileAttributesW(L"cl\u00e9 \u9375.key") != INVALID_FILE_ATTRIBUTES);
    for (uint64_t leaf = 0; leaf < LEAVES * LEAVES; leaf++) {
        assert_signs_at(path, leaf);
    }
    assert_int_equal(sign_once(&index, path), WATTLE_ERR_EXHAUSTED);
}

static void a_restored_copy_moves_past_spent_leaves(void **state) {
    (void)state;
    create("restored.key", "XMSSMT-SHA2_20/4_256");
    assert_true(CopyFileA("restored.key", "backup", TRUE));
    assert_signs_at("restored.key", 0);
    assert_signs_at(".\\RESTORED.KEY", 1);
    assert_true(CopyFileA("backup", "restored.key", FALSE));
    assert_signs_at("restored.key", 2);
    assert_int_equal(last_event.what, WATTLE_ERR_STORE_BEHIND);
}

static void refusals_name_their_cause_and_cost_no_leaf(void **state) {
    (void)state;
    wattle_key *key = NULL;
    uint64_t index = 0;
    const wattle_count four = wattle_count_of(4);
    create("one.key", "LMS-SHA256-H5-W4");
    assert_int_equal(
        wattle_file_store_create(&key, scheme_named("LMS-SHA256-H5-W4"), "one.key", &options, NULL),
        WATTLE_ERR_STORE_EXISTS);
    assert_int_equal(sign_once(&index, "missing.key"), WATTLE_ERR_STORE_READ);
    assert_int_equal(last_event.system_error, ENOENT);
    assert_true(CreateDirectoryA("folder", NULL));
    assert_int_equal(sign_once(&index, "folder"), WATTLE_ERR_STORE_READ);
    assert_int_equal(last_event.system_error, EISDIR);

    assert_true(SetFileAttributesA("one.key", FILE_ATTRIBUTE_READONLY));
    assert_int_equal(sign_once(&index, "one.key"), WATTLE_ERR_STORE_READ_ONLY);
    assert_true(SetFileAttributesA("one.key", FILE_ATTRIBUTE_NORMAL));
    assert_true(CreateHardLinkA("second.key", "one.key", NULL));
    assert_int_equal(sign_once(&index, "one.key"), WATTLE_ERR_STORE_LINKED);
    assert_true(DeleteFileA("second.key"));

    assert_ok(wattle_file_store_split("folder\\share.key", "one.key", &four, &options));
    assert_signs_at("folder/share.key", 0);
    assert_signs_at("one.key", 4);
}

static void a_held_lock_cannot_be_deleted(void **state) {
    (void)state;
    wt_file held = WT_NO_FILE;
    wt_file_status status;
    assert_int_equal(wt_file_lock(&held, &status, "guarded", true), 0);
    assert_false(DeleteFileA("guarded.lock"));
    wt_file_close(held);
    assert_true(DeleteFileA("guarded.lock"));
}

static int be_a_rival(const char *log) {
    FILE *file = fopen(log, "wb");
    assert_non_null(file);
    uint64_t index = 0;
    wattle_status status = WATTLE_OK;
    while ((status = sign_once(&index, "shared.key")) == WATTLE_OK) {
        assert_int_equal(fputc((int)index, file), index);
    }
    assert_int_equal(status, WATTLE_ERR_EXHAUSTED);
    return fclose(file);
}

static void processes_never_share_a_leaf(void **state) {
    (void)state;
    static const char *const logs[RIVALS] = {"first", "second", "third"};
    char own_path[MAX_PATH];
    intptr_t rivals[RIVALS];
    unsigned uses[256] = {0};
    const wattle_count count = wattle_count_of(WT_COUNT(uses));
    create("whole.key", "LMS-SHA256-H10-W1");
    assert_ok(wattle_file_store_split("shared.key", "whole.key", &count, &options));
    assert_true(GetModuleFileNameA(NULL, own_path, sizeof own_path));
    for (size_t i = 0; i < RIVALS; i++) {
        rivals[i] = _spawnl(_P_NOWAIT, own_path, "windows", logs[i], NULL);
    }
    size_t busy_rivals = 0;
    for (size_t i = 0; i < RIVALS; i++) {
        int exit_status = -1;
        assert_int_equal(_cwait(&exit_status, rivals[i], 0), rivals[i]);
        assert_int_equal(exit_status, 0);
        FILE *file = fopen(logs[i], "rb");
        for (int index; (index = fgetc(file)) != EOF;) {
            uses[index]++;
        }
        busy_rivals += ftell(file) > 0;
        assert_int_equal(fclose(file), 0);
    }
    for (size_t leaf = 0; leaf < WT_COUNT(uses); leaf++) {
        assert_int_equal(uses[leaf], 1);
    }
    printf("%u of the rivals signed\n", (unsigned)busy_rivals);
}

static void a_thread_fills_a_pool(void **state) {
    (void)state;
    wattle_key *key = seeded_key(WATTLE_ML_DSA_44, 1);
    wattle_pool *pool = NULL;
    wattle_pool_info info = {0};
    assert_ok(wattle_pool_create(&pool, key, NULL));
    assert_ok(wattle_pool_start(pool, 0));
    for (wattle_pool_describe(&info, pool); info.level < info.capacity; Sleep(1)) {
        wattle_pool_describe(&info, pool);
    }
    assert_ok(wattle_pool_sign(signature.bytes, sizeof signature.bytes, &signature.len, pool, NOTE,
                               sizeof NOTE, NULL));
    assert_ok(wattle_verify(key, signature.bytes, signature.len, NOTE, sizeof NOTE, NULL));
    wattle_pool_free(pool);
    wattle_key_free(key);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entropy_differs),
        cmocka_unit_test(a_key_reloaded_at_every_leaf_uses_each_once),
        cmocka_unit_test(a_restored_copy_moves_past_spent_leaves),
        cmocka_unit_test(refusals_name_their_cause_and_cost_no_leaf),
        cmocka_unit_test(a_held_lock_cannot_be_deleted),
        cmocka_unit_test(processes_never_share_a_leaf),
        cmocka_unit_test(a_thread_fills_a_pool)};
    return argc == 2 ? be_a_rival(argv[1]) : cmocka_run_group_tests(tests, NULL, NULL);
}
