/* A virtual machine that is restored or cloned. Plain files stand in for the hypervisor's devices.
 */
#include "pool/recover.h"

#include "host/platform.h"

#include <stdio.h>
#include <unistd.h>

static signed_note signature;

static void write_whole(const char *path, const uint8_t *bytes, size_t len) {
    (void)remove(path); /* an earlier one may still be mapped */
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, len, file), len);
    assert_int_equal(fclose(file), 0);
}

/* VMClock's page as Linux's vmclock-abi.h has it: magic, size, version, flags and generation. */
enum { FLAGS_AT = 24, GENERATION_AT = 104, PAGE = 4096 };
static const uint8_t vmclock[PAGE] = {'V',       'C', 'L', 'K', 0,
                                      PAGE >> 8, 0,   0,   1,   [FLAGS_AT + 1] = 1};

static const struct device {
    const char *path;
    long counter_at;
} devices[] = {{"vmclock", GENERATION_AT}, {"sysgenid", 0}};

static const struct device *device;

static void watch(const struct device *chosen) {
    device = chosen;
    write_whole(device->path, vmclock, sizeof vmclock);
    wt_watch_vm_devices(device == devices ? device->path : "absent",
                        device == devices ? "absent" : device->path);
}

static void restore(void) {
    static uint8_t generation = 100;
    FILE *file = fopen(device->path, "r+b");
    assert_non_null(file);
    assert_int_equal(fseek(file, device->counter_at, SEEK_SET), 0);
    assert_int_not_equal(fputc(++generation, file), EOF);
    assert_int_equal(fclose(file), 0);
}

static void a_restore_empties_a_pool_which_then_fills_again(void **state) {
    (void)state;
    for (size_t i = 0; i < 4; i++) {
        watch(&devices[i / 2]);
        memory_store store = {0};
        wattle_key *key = i % 2 ? new_key(&store, SMALL_HSS) : prepared_key(WATTLE_ML_DSA_44);
        const size_t capacity = i % 2 ? 4 : 128;
        wattle_pool *pool = strict_pool(key, (wattle_pool_options){.capacity = capacity});
        assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
        assert_true(pool_info(pool).protection & WATTLE_POOL_EMPTIED_ON_RESTORE);
        online_note(pool, key);
        restore();
        assert_int_equal(pool_info(pool).level, 0);
        assert_int_equal(pool_sign_note(&signature, pool), WATTLE_ERR_POOL_EMPTY);
        assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
        assert_int_equal(pool_info(pool).made, 2 * capacity);
        const signed_note *after = online_note(pool, key);
        assert_true(i % 2 == 0 || index_of(after, key) == capacity);
        wattle_pool_free(pool);
        discard_key(key, &store);
    }
}

static void a_restore_drops_held_leaves_and_ends_an_open_stream(void **state) {
    (void)state;
    watch(devices);
    memory_store store;
    wattle_key *key = new_key(&store, SMALL_HSS);
    wattle_stream *stream = NULL;
    assert_ok(wattle_key_reserve(key, 10));
    assert_ok(wattle_sign_begin(&stream, key, NULL));
    assert_int_equal(wattle_key_held(key), 9);
    restore();
    assert_int_equal(wattle_key_held(key), 0);
    assert_int_equal(
        wattle_sign_finish(stream, signature.bytes, sizeof signature.bytes, &signature.len),
        WATTLE_ERR_FORKED);
    sign_note_at(key, 10);
    wattle_stream_free(stream);
    discard_key(key, &store);
}

static int restoring_random(void *state, uint8_t *output, size_t len) {
    restore();
    return zero_random(state, output, len);
}

static void entries_made_across_a_restore_are_not_used(void **state) {
    (void)state;
    watch(devices);
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    wattle_pool *pool =
        strict_pool(key, (wattle_pool_options){.capacity = 128, .random = restoring_random});
    assert_ok(wattle_pool_fill(pool, WATTLE_POOL_ALL));
    assert_int_equal(pool_sign_note(&signature, pool), WATTLE_ERR_POOL_EMPTY);
    wattle_pool_free(pool);
    wattle_key_free(key);
}

static void a_device_without_a_counter_is_not_reported_as_protection(void **state) {
    (void)state;
    wattle_key *key = prepared_key(WATTLE_ML_DSA_44);
    wattle_pool *pool = strict_pool(key, (wattle_pool_options){.capacity = 8});
    static const size_t spoiled[] = {0, 5, 8, FLAGS_AT + 1, PAGE - 1};
    for (size_t i = 0; i < WT_COUNT(spoiled); i++) {
        uint8_t page[PAGE];
        memcpy(page, vmclock, PAGE);
        page[spoiled[i]] = 0;
        write_whole("vmclock", page, spoiled[i] == PAGE - 1 ? GENERATION_AT : PAGE);
        wt_watch_vm_devices("vmclock", "absent");
        assert_false(pool_info(pool).protection & WATTLE_POOL_EMPTIED_ON_RESTORE);
    }
    wattle_pool_free(pool);
    wattle_key_free(key);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restore_empties_a_pool_which_then_fills_again),
        cmocka_unit_test(a_restore_drops_held_leaves_and_ends_an_open_stream),
        cmocka_unit_test(entries_made_across_a_restore_are_not_used),
        cmocka_unit_test(a_device_without_a_counter_is_not_reported_as_protection)};
    char folder[] = "/tmp/wattle-restores-XXXXXX";
    if (mkdtemp(folder) == NULL || chdir(folder) != 0) {
        return 1;
    }
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures + (remove("vmclock") | remove("sysgenid") | remove(folder));
}
