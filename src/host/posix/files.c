#include "host/files.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static int outcome(int result) {
    return result == 0 ? 0 : errno;
}

bool wt_path_is_absolute(const char *path) {
    return *path == '/';
}

bool wt_path_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

void wt_file_remove(const char *path) {
    (void)unlink(path);
}

/* The XDG Base Directory Specification has relative paths ignored. */
static bool try_base(char path[WT_PATH_SIZE], const char *base, const char *below,
                     const char *name) {
    return base && wt_path_is_absolute(base) && wt_path_join(path, base, below, name) == 0;
}

bool wt_path_for_state(char path[WT_PATH_SIZE], const char *name) {
    if (try_base(path, getenv("XDG_STATE_HOME"), "/", name) ||
        try_base(path, getenv("HOME"), "/.local/state/", name)) {
        return true;
    }
    /* Services often run without HOME. */
    struct passwd account;
    struct passwd *found = NULL;
    char strings[WT_PATH_SIZE];
    return getpwuid_r(geteuid(), &account, strings, sizeof strings, &found) == 0 && found &&
           try_base(path, account.pw_dir, "/.local/state/", name);
}

int wt_path_resolve(char resolved[WT_PATH_SIZE], const char *path) {
    if (strlen(path) >= WT_PATH_SIZE) {
        return ENAMETOOLONG;
    }
    const char *name = "";
    char *real = realpath(path, NULL);
    if (!real && errno == ENOENT && *wt_path_name(path)) {
        char directory[WT_PATH_SIZE];
        wt_path_directory(directory, path);
        name = wt_path_name(path);
        real = realpath(*directory ? directory : ".", NULL);
    }
    if (!real) {
        return errno;
    }
    const int error = wt_path_join(resolved, real, *name && real[1] ? "/" : "", name);
    free(real);
    return error;
}

/* A failed sync is never retried: the kernel may have dropped the pages, and would report success.
 */
static int sync_to_disk(int fd) {
#ifdef F_FULLFSYNC
    /* On macOS, fsync() stops at the drive's cache. */
    if (fcntl(fd, F_FULLFSYNC) == 0) {
        return 0;
    }
    if (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL) {
        return errno;
    }
#endif
    return outcome(fsync(fd));
}

static int sync_directory_of(const char *path) {
    char directory[WT_PATH_SIZE];
    wt_path_directory(directory, path);
    const int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) {
        return errno;
    }
    const int error = sync_to_disk(fd);
    (void)close(fd);
    return error;
}

int wt_make_directories(const char *path) {
    char prefix[WT_PATH_SIZE];
    int error = wt_path_join(prefix, path, "/", "");
    for (size_t i = 1; !error && prefix[i]; i++) {
        if (prefix[i] != '/') {
            continue;
        }
        prefix[i] = '\0';
        struct stat status;
        if (stat(prefix, &status) != 0) {
            error = mkdir(prefix, 0700) == 0 || errno == EEXIST ? sync_directory_of(prefix) : errno;
        }
        prefix[i] = '/';
    }
    return error;
}

void wt_file_close(wt_file fd) {
    if (fd >= 0) {
        /* Closing alone would leave the lock with a child that another thread has just forked. */
        (void)flock(fd, LOCK_UN);
        (void)close(fd);
    }
}

static int open_regular(int *fd, struct stat *status, const char *path, int flags) {
    /* O_NONBLOCK keeps a named pipe from hanging the call, and means nothing for a regular file. */
    *fd = open(path, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY, 0600);
    if (*fd < 0) {
        return errno;
    }
    int error = outcome(fstat(*fd, status));
    if (!error && !S_ISREG(status->st_mode)) {
        error = S_ISDIR(status->st_mode) ? EISDIR : EINVAL;
    }
    if (error) {
        (void)close(*fd);
        *fd = -1;
    }
    return error;
}

static wt_file_status status_of(const struct stat *status) {
    return (wt_file_status){.size = (uint64_t)status->st_size,
                            .frozen = (status->st_mode & 0222) == 0,
                            .rights = {status->st_uid, status->st_gid, status->st_mode}};
}

int wt_file_open(wt_file *fd, wt_file_status *status, const char *path) {
    struct stat opened = {0};
    const int error = open_regular(fd, &opened, path, O_RDONLY);
    *status = status_of(&opened);
    return error;
}

int wt_file_count_names(uint64_t *names, wt_file fd) {
    struct stat status = {0};
    const int error = outcome(fstat(fd, &status));
    *names = status.st_nlink;
    return error;
}

static int wait_for_lock(int fd) {
    int error = EINTR;
    while (error == EINTR) {
        error = outcome(flock(fd, LOCK_EX));
    }
    return error;
}

static int open_locked(int *fd, wt_file_status *status, const char *path, int flags) {
    for (;;) {
        struct stat opened = {0};
        struct stat named = {0};
        int error = open_regular(fd, &opened, path, flags | O_RDWR);
        error = error ? error : wait_for_lock(*fd);
        error = error ? error : outcome(lstat(path, &named));
        if (!error && named.st_dev == opened.st_dev && named.st_ino == opened.st_ino) {
            *status = status_of(&named);
            return 0;
        }
        wt_file_close(*fd);
        *fd = -1;
        if (error) {
            return error;
        }
    }
}

int wt_file_lock(wt_file *fd, wt_file_status *status, const char *path, bool create) {
    return open_locked(fd, status, path, create ? O_CREAT : 0);
}

int wt_file_read_at(wt_file fd, void *bytes, size_t len, uint64_t offset) {
    for (size_t done = 0; done < len;) {
        const ssize_t got = pread(fd, (uint8_t *)bytes + done, len - done, (off_t)(offset + done));
        if (got > 0) {
            done += (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            return got == 0 ? EIO : errno;
        }
    }
    return 0;
}

static int write_at(int fd, const void *bytes, size_t len, uint64_t offset) {
    for (size_t done = 0; done < len;) {
        const ssize_t put =
            pwrite(fd, (const uint8_t *)bytes + done, len - done, (off_t)(offset + done));
        if (put > 0) {
            done += (size_t)put;
        } else if (put == 0 || errno != EINTR) {
            return put == 0 ? ENOSPC : errno;
        }
    }
    return 0;
}

static int create_draft(wt_file_draft *draft, const wt_file_status *like) {
    wt_file_status status;
    const int error = open_locked(&draft->fd, &status, draft->path, O_CREAT | O_EXCL);
    draft->pending = true;
    if (error || !like) {
        return error;
    }
    /* The group's rights must not pass to another group. */
    const bool same_group = fchown(draft->fd, like->rights.owner, like->rights.group) == 0 ||
                            fchown(draft->fd, (uid_t)-1, like->rights.group) == 0;
    (void)fchmod(draft->fd, like->rights.mode & (same_group ? 0666U : 0600U));
    return 0;
}

int wt_file_draft_write(wt_file_draft *draft, const uint8_t *bytes, size_t len,
                        const wt_file_status *like) {
    int error = draft->fd < 0 ? create_draft(draft, like) : 0;
    error = error ? error : write_at(draft->fd, bytes, len, 0);
    return error || draft->unsynced ? error : sync_to_disk(draft->fd);
}

static int take_free_name(const wt_file_draft *draft) {
    if (link(draft->path, draft->target) == 0) {
        return outcome(unlink(draft->path));
    }
    /* These two are one number on Linux only. */
    const bool unsupported = errno == ENOTSUP;
    if (!unsupported && errno != EOPNOTSUPP && errno != EPERM && errno != ENOSYS) {
        return errno;
    }
    /* A file system without hard links, such as FAT: claim the name, then replace the claim. */
    const int fd = open(draft->target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0) {
        return errno;
    }
    (void)close(fd);
    return outcome(rename(draft->path, draft->target));
}

int wt_file_draft_commit(wt_file_draft *draft, bool replace) {
    const int error = replace ? outcome(rename(draft->path, draft->target)) : take_free_name(draft);
    if (error) {
        return error;
    }
    draft->pending = false;
    return draft->unsynced ? 0 : sync_directory_of(draft->target);
}
