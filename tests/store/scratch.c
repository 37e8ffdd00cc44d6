#include "store/scratch.h"

#include "base/bytes.h"

#include <dirent.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char scratch[64];
size_t report_count;
wattle_file_store_event last_report;

int enter_scratch(void **state) {
    (void)state;
    (void)snprintf(scratch, sizeof scratch, "/tmp/wattle-store-XXXXXX");
    if (!mkdtemp(scratch) || chdir(scratch) != 0) {
        return 1;
    }
    move_to_machine("state");
    report_count = 0;
    return 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the directories that a test made */
static int remove_tree(const char *path) {
    struct stat status;
    DIR *directory = lstat(path, &status) == 0 && S_ISDIR(status.st_mode) ? opendir(path) : NULL;
    if (directory) {
        for (const struct dirent *entry; (entry = readdir(directory));) {
            char inner[1024];
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
                snprintf(inner, sizeof inner, "%s/%s", path, entry->d_name) > 0) {
                (void)remove_tree(inner);
            }
        }
        (void)closedir(directory);
    }
    return remove(path);
}

int leave_scratch(void **state) {
    (void)state;
    return chdir("/") != 0 || remove_tree(scratch) != 0;
}

void move_to_machine(const char *name) {
    char path[128];
    (void)snprintf(path, sizeof path, "%s/%s", scratch, name);
    assert_int_equal(setenv("XDG_STATE_HOME", path, 1), 0);
}

const char *record_path(void) {
    static char path[256];
    glob_t found;
    (void)snprintf(path, sizeof path, "%s/wattle/records/*[0-9a-f]", getenv("XDG_STATE_HOME"));
    assert_int_equal(glob(path, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    (void)snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static void count_report(void *state, const wattle_file_store_event *event) {
    static char path[4096];
    (void)state;
    (void)snprintf(path, sizeof path, "%s", event->path);
    last_report = *event;
    last_report.path = path;
    report_count++;
}

const wattle_file_store_options reporting = {.report = count_report};

void assert_reported(wattle_status what, bool failed) {
    assert_int_equal(report_count, 1);
    assert_int_equal(last_report.what, what);
    assert_int_equal(last_report.failed != 0, failed);
    report_count = 0;
}

void create_key(const char *path, const char *scheme_name) {
    wattle_scheme scheme = 0;
    wattle_key *key = NULL;
    assert_ok(wattle_scheme_find(&scheme, scheme_name));
    assert_ok(wattle_file_store_create(&key, scheme, path, &reporting, NULL));
    wattle_key_free(key);
}

wattle_key *open_key(const char *path) {
    wattle_key *key = NULL;
    assert_ok(wattle_file_store_open(&key, path, &reporting, NULL));
    return key;
}

wattle_status sign_with(uint32_t *leaf, const wattle_key *key) {
    uint8_t signature[10000] = {0};
    size_t len = 0;
    const wattle_status status = wattle_sign(signature, sizeof signature, &len, key, "m", 1, NULL);
    *leaf = wt_load_be32(signature);
    return status ? status : wattle_verify(key, signature, len, "m", 1, NULL);
}

wattle_status sign_with_file(uint32_t *leaf, const char *path) {
    wattle_key *key = NULL;
    wattle_status status = wattle_file_store_open(&key, path, &reporting, NULL);
    status = status ? status : sign_with(leaf, key);
    wattle_key_free(key);
    return status;
}

uint32_t next_leaf(const char *path) {
    uint32_t leaf = 0;
    assert_ok(sign_with_file(&leaf, path));
    return leaf;
}

void assert_refused(const char *path, wattle_status status) {
    uint32_t leaf = 0;
    assert_int_equal(sign_with_file(&leaf, path), status);
}

wattle_status split(const char *share_path, const char *path, uint64_t count) {
    const wattle_count leaves = wattle_count_of(count);
    return wattle_file_store_split(share_path, path, &leaves, &reporting);
}

void adopt(const char *path) {
    assert_ok(wattle_file_store_adopt(path, &reporting));
}

uint64_t remaining(const char *path) {
    wattle_file_store_info info;
    assert_ok(wattle_file_store_describe(&info, path, NULL));
    return wattle_count_clamp(&info.remaining);
}

size_t read_whole(uint8_t *bytes, size_t size, const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t len = fread(bytes, 1, size, file);
    assert_true(len < size);
    assert_int_equal(fclose(file), 0);
    return len;
}

void write_whole(const char *path, const uint8_t *bytes, size_t len) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, len, file), len);
    assert_int_equal(fclose(file), 0);
}

void copy_file(const char *target, const char *source) {
    uint8_t bytes[16384];
    write_whole(target, bytes, read_whole(bytes, sizeof bytes, source));
}
