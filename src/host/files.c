#include "host/files.h"

#include "hash/sponge.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static int outcome(int result) {
    return result == 0 ? 0 : errno;
}

int wt_path_join(char path[WT_PATH_SIZE], const char *a, const char *b, const char *c) {
    const int len = snprintf(path, WT_PATH_SIZE, "%s%s%s", a, b, c);
    return len >= 0 && len < WT_PATH_SIZE ? 0 : ENAMETOOLONG;
}

const char *wt_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* With its final slash; empty for a bare name. `path` is shorter than WT_PATH_SIZE. */
static void directory_of(char directory[WT_PATH_SIZE], const char *path) {
    const size_t len = (size_t)(wt_path_name(path) - path);
    memcpy(directory, path, len);
    directory[len] = '\0';
}

int wt_path_resolve(char resolved[WT_PATH_SIZE], const char *path) {
    if (strlen(path) >= WT_PATH_SIZE) {
        return ENAMETOOLONG;
    }
    const char *name = "";
    char *real = realpath(path, NULL);
    if (!real && errno == ENOENT && *wt_path_name(path)) {
        char directory[WT_PATH_SIZE];
        directory_of(directory, path);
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
#endif
    return outcome(fsync(fd));
}

static int sync_directory_of(const char *path) {
    char directory[WT_PATH_SIZE];
    directory_of(directory, path);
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

void wt_file_close(int fd) {
    if (fd >= 0) {
        /* Closing alone would leave the lock with a child that another thread has just forked. */
        (void)flock(fd, LOCK_UN);
        (void)close(fd);
    }
}

int wt_file_open(int *fd, struct stat *status, const char *path, int flags) {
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

static int wait_for_lock(int fd) {
    int error = EINTR;
    while (error == EINTR) {
        error = outcome(flock(fd, LOCK_EX));
    }
    return error;
}

int wt_file_lock(int *fd, struct stat *status, const char *path, int flags) {
    for (;;) {
        struct stat opened = {0};
        int error = wt_file_open(fd, &opened, path, flags | O_RDWR);
        error = error ? error : wait_for_lock(*fd);
        error = error ? error : outcome(lstat(path, status));
        if (!error && status->st_dev == opened.st_dev && status->st_ino == opened.st_ino) {
            return 0;
        }
        wt_file_close(*fd);
        *fd = -1;
        if (error) {
            return error;
        }
    }
}

int wt_file_read_at(int fd, void *bytes, size_t len, uint64_t offset) {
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

int wt_file_write_at(int fd, const void *bytes, size_t len, uint64_t offset) {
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

int wt_file_draft_begin(wt_file_draft *draft, const char *target, const uint8_t *tag,
                        size_t tag_len) {
    const char *name = wt_path_name(target);
    uint8_t digest[8];
    wt_sponge sponge;
    wt_sponge_begin(&sponge, WT_SHAKE256);
    wt_sponge_absorb(&sponge, tag, tag_len);
    wt_sponge_absorb(&sponge, name, strlen(name));
    wt_sponge_squeeze(&sponge, digest, sizeof digest);

    char hex[2 * sizeof digest + 1];
    char directory[WT_PATH_SIZE];
    char temporary[sizeof hex + 16];
    wt_hex(hex, digest, sizeof digest);
    (void)snprintf(temporary, sizeof temporary, ".wattle-%s.tmp", hex);
    directory_of(directory, target);
    draft->target = target;
    const int error = wt_path_join(draft->path, directory, temporary, "");
    if (!error) {
        (void)unlink(draft->path);
    }
    return error;
}

static int create_draft(wt_file_draft *draft, const struct stat *like) {
    struct stat status = {0};
    const int error = wt_file_lock(&draft->fd, &status, draft->path, O_CREAT | O_EXCL);
    draft->pending = true;
    if (error || !like) {
        return error;
    }
    /* The group's rights must not pass to another group. */
    const bool same_group = fchown(draft->fd, like->st_uid, like->st_gid) == 0 ||
                            fchown(draft->fd, (uid_t)-1, like->st_gid) == 0;
    (void)fchmod(draft->fd, like->st_mode & (same_group ? 0666U : 0600U));
    return 0;
}

int wt_file_draft_write(wt_file_draft *draft, const uint8_t *bytes, size_t len,
                        const struct stat *like) {
    int error = draft->fd < 0 ? create_draft(draft, like) : 0;
    error = error ? error : wt_file_write_at(draft->fd, bytes, len, 0);
    return error || draft->unsynced ? error : sync_to_disk(draft->fd);
}

static int take_free_name(const wt_file_draft *draft) {
    if (link(draft->path, draft->target) == 0) {
        return outcome(unlink(draft->path));
    }
    if (errno != EPERM && errno != ENOTSUP && errno != ENOSYS) {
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

void wt_file_draft_end(wt_file_draft *draft) {
    if (draft->pending) {
        (void)unlink(draft->path);
    }
    wt_file_close(draft->fd);
    draft->fd = -1;
    draft->pending = false;
}

void wt_hex(char *text, const uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < len; i++) {
        (void)snprintf(text + 2 * i, 3, "%02x", bytes[i]);
    }
}
