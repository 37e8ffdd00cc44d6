#include "kit/file.h"

#include "kit/report.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

bool path_join(char path[PATH_MAX], const char *stem, const char *ending) {
    return snprintf(path, PATH_MAX, "%s%s", stem, ending) < PATH_MAX ||
           app_fail("%.60s...: %s", stem, strerror(ENAMETOOLONG));
}

bool has_ending(const char *path, const char *ending) {
    const size_t len = strlen(path);
    return len >= strlen(ending) && strcmp(path + len - strlen(ending), ending) == 0;
}

size_t folder_len(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? (size_t)(slash - path) + 1 : 0;
}

void path_folder(char folder[PATH_MAX], const char *path) {
    const size_t len = folder_len(path);
    (void)snprintf(folder, PATH_MAX, "%.*s", len > 0 ? (int)len : 2, len > 0 ? path : "./");
}

bool write_all(int fd, const uint8_t *bytes, size_t len) {
    for (size_t done = 0; done < len;) {
        const ssize_t written = write(fd, bytes + done, len - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno == EAGAIN) {
            (void)poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool sync_to_disk(int fd) {
#ifdef F_FULLFSYNC
    if (fcntl(fd, F_FULLFSYNC) == 0) {
        return true;
    }
    if (errno == EIO || errno == ENOSPC) {
        return false;
    }
#endif
    return fsync(fd) == 0 || errno == EINVAL || errno == ENOTSUP;
}

#ifdef __linux__
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <sys/vfs.h>

/* Before Linux 5.8, syncfs() keeps failed writes to itself. */
static bool syncfs_reports_failures(void) {
    struct utsname system;
    if (uname(&system) != 0) {
        return false;
    }
    char *rest = NULL;
    const long major = strtol(system.release, &rest, 10);
    return major > 5 || (major == 5 && *rest == '.' && strtol(rest + 1, NULL, 10) >= 8);
}

/* Others, such as FUSE, need not pass the call on. */
bool file_system_syncs_whole(int fd) {
    static const uint32_t local[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC,
                                     F2FS_SUPER_MAGIC, TMPFS_MAGIC,     OVERLAYFS_SUPER_MAGIC};
    struct statfs found;
    if (fstatfs(fd, &found) != 0) {
        return false;
    }
    bool is_local = false;
    for (size_t i = 0; i < sizeof local / sizeof *local; i++) {
        is_local |= (uint32_t)found.f_type == local[i];
    }
    return is_local && syncfs_reports_failures();
}

bool sync_file_system(int fd) {
    return syncfs(fd) == 0;
}

void start_write_back(int fd, uint64_t offset, size_t len) {
    (void)sync_file_range(fd, (off_t)offset, (off_t)len, SYNC_FILE_RANGE_WRITE);
}

void widen_pipe(int fd) {
    (void)fcntl(fd, F_SETPIPE_SZ, 1 << 20);
}
#else
void start_write_back(int fd, uint64_t offset, size_t len) {
    (void)fd;
    (void)offset;
    (void)len;
}

void widen_pipe(int fd) {
    (void)fd;
}

bool file_system_syncs_whole(int fd) {
    (void)fd;
    return false;
}

bool sync_file_system(int fd) {
    (void)fd;
    errno = ENOSYS;
    return false;
}
#endif
