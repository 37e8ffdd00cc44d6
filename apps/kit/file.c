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
