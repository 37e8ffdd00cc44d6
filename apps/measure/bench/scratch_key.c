#include "measure/bench/scratch_key.h"

#include "kit/report.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>

/* /tmp is often in memory, where a sync costs nothing. */
static const char *parent_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder != NULL && *folder != '\0' ? folder : "/var/tmp";
}

static bool make_folder(bench_scratch_key *scratch) {
    char *parent = realpath(parent_folder(), NULL);
    const bool made = parent != NULL &&
                      snprintf(scratch->folder, sizeof scratch->folder, "%s/wattle-bench-XXXXXX",
                               parent) < (int)sizeof scratch->folder &&
                      mkdtemp(scratch->folder) != NULL;
    const int error = errno;
    free(parent);
    if (!made) {
        scratch->folder[0] = '\0';
        return app_fail("cannot make a folder in %s: %s; set TMPDIR to another place",
                        parent_folder(), strerror(error));
    }
    (void)snprintf(scratch->path, sizeof scratch->path, "%s/bench.key", scratch->folder);
    (void)snprintf(scratch->records, sizeof scratch->records, "%s/records", scratch->folder);
    return true;
}

bool bench_scratch_key_ensure(bench_scratch_key *scratch, wattle_scheme scheme, uint64_t count) {
    if (scratch->leaves - scratch->reserved >= count) {
        return true;
    }
    bench_scratch_key_remove(scratch);
    if (!make_folder(scratch)) {
        return false;
    }
    wattle_count leaves;
    wattle_status status = wattle_scheme_leaves(&leaves, scheme);
    if (status == WATTLE_OK) {
        scratch->leaves = wattle_count_clamp(&leaves);
        status = wattle_file_store_create(
            &scratch->key, scheme, scratch->path,
            &(wattle_file_store_options){.record_directory = scratch->records}, NULL);
    }
    return status == WATTLE_OK || app_fail("%s: %s", scratch->path, wattle_status_message(status));
}

/* Nothing is signed, so the key keeps its leaves and no tree work is timed. */
bool bench_scratch_key_reserve(bench_scratch_key *scratch) {
    const wattle_status status = wattle_key_reserve(scratch->key, ++scratch->reserved);
    return status == WATTLE_OK || app_fail("%s: %s", scratch->path, wattle_status_message(status));
}

bool bench_scratch_key_is_stored(const bench_scratch_key *scratch) {
    const wattle_file_store_options options = {.record_directory = scratch->records};
    wattle_file_store_info info;
    return wattle_file_store_describe(&info, scratch->path, &options) == WATTLE_OK &&
           wattle_count_clamp(&info.next) == scratch->reserved;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

void bench_scratch_key_remove(bench_scratch_key *scratch) {
    enum { MOST_OPEN_FOLDERS = 4 };
    wattle_key_free(scratch->key);
    if (scratch->folder[0] != '\0' &&
        nftw(scratch->folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0) {
        app_warn("cannot remove %s: %s", scratch->folder, strerror(errno));
    }
    *scratch = (bench_scratch_key){0};
}
