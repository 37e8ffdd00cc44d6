#include "keys/bound/record.h"

#include "kit/file.h"
#include "kit/output.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wattle/encoding.h>

/* The XDG Base Directory Specification has relative paths ignored. */
static bool try_base(record_file *file, const char *base, const char *below) {
    return base != NULL && *base == '/' &&
           snprintf(file->folder, sizeof file->folder, "%s%s/wattle/leases", base, below) <
               (int)sizeof file->folder;
}

/* Services often run without HOME. */
static bool try_account(record_file *file) {
    struct passwd account;
    struct passwd *found = NULL;
    char strings[PATH_MAX];
    return getpwuid_r(geteuid(), &account, strings, sizeof strings, &found) == 0 && found != NULL &&
           try_base(file, account.pw_dir, "/.local/state");
}

void record_locate(record_file *file, const wattle_file_store_info *share) {
    *file = (record_file){.highest = {.seen = share->first}};
    memcpy(file->highest.share_id, share->id, SHARE_ID_SIZE);
    const bool found = try_base(file, getenv("XDG_STATE_HOME"), "") ||
                       try_base(file, getenv("HOME"), "/.local/state") || try_account(file);
    if (wattle_hex_encode(file->name, sizeof file->name, share->id, SHARE_ID_SIZE) != WATTLE_OK ||
        !found) {
        file->folder[0] = '\0';
    }
}

static bool fail(record_file *file, const char *problem, const char *detail) {
    (void)snprintf(file->error, sizeof file->error, "the signer's record %s/%s %s%s",
                   *file->folder != '\0' ? file->folder : "$XDG_STATE_HOME/wattle/leases",
                   file->name, problem, detail);
    return false;
}

static bool fail_to_write(record_file *file) {
    return fail(file, "cannot be written: ", strerror(errno));
}

static void close_keeping_errno(int fd) {
    const int error = errno;
    if (fd >= 0) {
        (void)close(fd);
    }
    errno = error;
}

static int open_folder(const char *path) {
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* `stored` is zero if there is no record. */
static bool read_stored(signer_record *stored, record_file *file) {
    *stored = (signer_record){0};
    const int folder = open_folder(file->folder);
    const int fd = folder >= 0 ? openat(folder, file->name, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    /* Room for a later version to be told from damage. */
    uint8_t bytes[4096];
    const ssize_t len = fd >= 0 ? read(fd, bytes, sizeof bytes) : -1;
    close_keeping_errno(fd);
    close_keeping_errno(folder);
    if (len < 0) {
        return errno == ENOENT || fail(file, "cannot be read: ", strerror(errno));
    }
    const stored_verdict verdict = signer_record_decode(stored, bytes, (size_t)len);
    if (verdict == STORED_NEWER) {
        return fail(file, "is from a later release", "");
    }
    return (verdict == STORED_INTACT &&
            memcmp(stored->share_id, file->highest.share_id, SHARE_ID_SIZE) == 0) ||
           fail(file, "is damaged", "; delete it only if etcd has lost no data");
}

bool record_read(record_file *file) {
    signer_record stored;
    if (!read_stored(&stored, file)) {
        return false;
    }
    if (wattle_count_compare(&stored.seen, &file->highest.seen) > 0) {
        file->highest = stored;
    }
    return true;
}

/* A new folder lasts only once its parent is synced. */
static bool make_folder(const char *path) {
    if (mkdir(path, 0700) != 0) {
        return errno == EEXIST;
    }
    char above[PATH_MAX + 4];
    (void)snprintf(above, sizeof above, "%s/..", path);
    const int parent = open_folder(above);
    const bool ok = parent >= 0 && sync_to_disk(parent);
    close_keeping_errno(parent);
    return ok;
}

bool record_prepare(record_file *file) {
    char path[PATH_MAX] = "";
    for (size_t len = 1; len <= strlen(file->folder); len++) {
        path[len - 1] = file->folder[len - 1];
        const bool whole_name = file->folder[len] == '/' || file->folder[len] == '\0';
        if (whole_name && access(path, F_OK) != 0 && !make_folder(path)) {
            return fail_to_write(file);
        }
    }
    return access(file->folder, W_OK) == 0 || fail_to_write(file);
}

/* Over NFS a lock excludes other hosts only if it is on a regular file that is open for writing.
 * The record itself will not do, since it is replaced. */
static int lock_folder(const record_file *file) {
    char path[PATH_MAX + 8];
    (void)snprintf(path, sizeof path, "%s/.lock", file->folder);
    const int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    while (fd >= 0 && flock(fd, LOCK_EX) != 0) {
        if (errno != EINTR) {
            close_keeping_errno(fd);
            return -1;
        }
    }
    return fd;
}

static bool replace(record_file *file) {
    uint8_t bytes[SIGNER_RECORD_SIZE];
    char path[PATH_MAX + sizeof file->name];
    output out;
    (void)snprintf(path, sizeof path, "%s/%s", file->folder, file->name);
    bool ok = signer_record_encode(bytes, &file->highest) &&
              output_plan(&out, path, OUTPUT_SECRET | OUTPUT_IMPLIED | OUTPUT_FORCE);
    if (ok) {
        const buffer contents = {.data = bytes, .len = sizeof bytes};
        out.contents = &contents;
        ok = outputs_write(&out, 1);
    }
    return ok || fail(file, "cannot be written", "");
}

bool record_raise(record_file *file, const counter *leased) {
    if (wattle_count_compare(&leased->next, &file->highest.seen) > 0) {
        file->highest.seen = leased->next;
        memcpy(file->highest.epoch, leased->epoch, EPOCH_SIZE);
    }
    const int lock = lock_folder(file);
    /* Even if the record is further on, whoever wrote it may have died before the sync. */
    const bool ok = (lock >= 0 || fail_to_write(file)) && record_read(file) && replace(file);
    close_keeping_errno(lock);
    return ok;
}
