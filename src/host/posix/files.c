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
#ifdef __linux__
#include <sys/xattr.h>
#endif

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
    return (wt_file_status){
        .size = (uint64_t)status->st_size,
        .frozen = (status->st_mode & 0222) == 0,
        .rights = {.owner = status->st_uid, .group = status->st_gid, .mode = status->st_mode}};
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

#ifdef __linux__
static const char acl_name[] = "system.posix_acl_access";

static bool is_without_acl(void) {
    return errno == ENODATA || errno == ENOTSUP;
}

static void read_acl(wt_file_rights *rights, int fd) {
    const ssize_t len = fgetxattr(fd, acl_name, rights->acl, sizeof rights->acl);
    rights->acl_len = len >= 0 ? (size_t)len : is_without_acl() ? 0 : SIZE_MAX;
}

/* A list that the new file has inherited from its directory goes too. */
static bool copy_acl(int fd, const wt_file_rights *rights) {
    if (rights->acl_len == 0) {
        return fremovexattr(fd, acl_name) == 0 || is_without_acl();
    }
    return rights->acl_len <= sizeof rights->acl &&
           fsetxattr(fd, acl_name, rights->acl, rights->acl_len, 0) == 0;
}
#else
static void read_acl(wt_file_rights *rights, int fd) {
    (void)fd;
    rights->acl_len = 0;
}

static bool copy_acl(int fd, const wt_file_rights *rights) {
    (void)fd, (void)rights;
    return true;
}
#endif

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
            read_acl(&status->rights, *fd);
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

int wt_file_read_part(void *bytes, size_t size, size_t *len, const char *path, uint64_t offset) {
    wt_file fd = WT_NO_FILE;
    wt_file_status status;
    int error = wt_file_open(&fd, &status, path);
    const uint64_t rest = status.size > offset ? status.size - offset : 0;
    *len = rest < size ? (size_t)rest : size;
    error = error ? error : wt_file_read_at(fd, bytes, *len, offset);
    wt_file_close(fd);
    return error;
}

/* Under a lock, since O_APPEND is not atomic over NFS. */
int wt_file_append(const char *path, const void *bytes, size_t len, bool sync) {
    int fd = -1;
    struct stat status = {0};
    int error = open_regular(&fd, &status, path, O_WRONLY | O_CREAT);
    error = error ? error : wait_for_lock(fd);
    error = error ? error : outcome(fstat(fd, &status));
    error = error ? error : write_at(fd, bytes, len, (uint64_t)status.st_size);
    error = error || !sync ? error : sync_to_disk(fd);
    wt_file_close(fd);
    return error;
}

static int create_temp_file(wt_temp_file *temp, const wt_file_status *like) {
    wt_file_status status;
    const int error = open_locked(&temp->fd, &status, temp->path, O_CREAT | O_EXCL);
    temp->pending = true;
    if (error || !like) {
        return error;
    }
    /* Rights must not pass to another group, nor from those on a list to the whole group. */
    const bool same_group = fchown(temp->fd, like->rights.owner, like->rights.group) == 0 ||
                            fchown(temp->fd, (uid_t)-1, like->rights.group) == 0;
    const bool same_access = same_group && copy_acl(temp->fd, &like->rights);
    (void)fchmod(temp->fd, like->rights.mode & (same_access ? 0666U : 0600U));
    return 0;
}

int wt_temp_file_write(wt_temp_file *temp, const uint8_t *bytes, size_t len,
                       const wt_file_status *like) {
    int error = temp->fd < 0 ? create_temp_file(temp, like) : 0;
    error = error ? error : write_at(temp->fd, bytes, len, 0);
    return error || temp->unsynced ? error : sync_to_disk(temp->fd);
}

static int take_free_name(const wt_temp_file *temp) {
    if (link(temp->path, temp->target) == 0) {
        return outcome(unlink(temp->path));
    }
    /* These two are one number on Linux only. */
    const bool unsupported = errno == ENOTSUP;
    if (!unsupported && errno != EOPNOTSUPP && errno != EPERM && errno != ENOSYS) {
        return errno;
    }
    /* A file system without hard links, such as FAT: take the name with an empty file,
     * then replace that. */
    const int fd = open(temp->target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0) {
        return errno;
    }
    (void)close(fd);
    return outcome(rename(temp->path, temp->target));
}

int wt_temp_file_commit(wt_temp_file *temp, bool replace) {
    const int error = replace ? outcome(rename(temp->path, temp->target)) : take_free_name(temp);
    if (error) {
        return error;
    }
    temp->pending = false;
    return temp->unsynced ? 0 : sync_directory_of(temp->target);
}
