/* For LD_PRELOAD: numbers the calls that change the disk, and spoils one of them.
 *
 *   FAULT_CALLS     the calls that count, such as "write sync"; by default all
 *   FAULT_AT        the one to spoil, from 1
 *   FAULT_KIND      "kill": the process dies before it, or halfway through a write. "full": it and
 *                   all later writes find no space. By default it alone finds no space.
 *   FAULT_LOG       a file that gets a line for each call: its name and the path
 *   FAULT_NO_LINKS  if set, link() fails as it does on FAT
 */
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

static long calls;

static bool is_kind(const char *kind) {
    const char *chosen = getenv("FAULT_KIND");
    return chosen && strcmp(chosen, kind) == 0;
}

static long chosen_call(void) {
    const char *number = getenv("FAULT_AT");
    return number ? strtol(number, NULL, 10) : -1;
}

static bool next_is_fatal(void) {
    return calls + 1 == chosen_call() && is_kind("kill");
}

/* True, with errno set, if this call must fail. */
static bool spoiled(const char *call, const char *path) {
    const char *counted = getenv("FAULT_CALLS");
    if (counted && !strstr(counted, call)) {
        return false;
    }
    const char *log = getenv("FAULT_LOG");
    const int fd = log ? open(log, O_WRONLY | O_APPEND | O_CREAT, 0600) : -1;
    if (fd >= 0) {
        (void)dprintf(fd, "%s %s\n", call, path);
        (void)close(fd);
    }
    if (next_is_fatal()) {
        (void)raise(SIGKILL);
    }
    if (++calls == chosen_call()) {
        (void)fputs("fault injected\n", stderr);
    }
    errno = ENOSPC;
    return calls == chosen_call() ||
           (is_kind("full") && calls > chosen_call() && strcmp(call, "write") == 0);
}

static bool spoiled_on(const char *call, int fd) {
    char name[64];
    char path[4096] = "";
    (void)snprintf(name, sizeof name, "/proc/self/fd/%d", fd);
    return readlink(name, path, sizeof path - 1) > 0 && *path == '/' && spoiled(call, path);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved */
ssize_t write(int fd, const void *bytes, size_t len) {
    if (next_is_fatal() && fd > STDERR_FILENO) {
        (void)REAL(write)(fd, bytes, len / 2);
    }
    return spoiled_on("write", fd) ? -1 : REAL(write)(fd, bytes, len);
}

ssize_t pwrite(int fd, const void *bytes, size_t len, off_t offset) {
    if (next_is_fatal()) {
        (void)REAL(pwrite)(fd, bytes, len / 2, offset);
    }
    return spoiled_on("write", fd) ? -1 : REAL(pwrite)(fd, bytes, len, offset);
}

ssize_t pwrite64(int fd, const void *bytes, size_t len, off64_t offset) {
    return pwrite(fd, bytes, len, (off_t)offset);
}

int fsync(int fd) {
    return spoiled_on("sync", fd) ? -1 : REAL(fsync)(fd);
}

int fdatasync(int fd) {
    return spoiled_on("sync", fd) ? -1 : REAL(fdatasync)(fd);
}

int syncfs(int fd) {
    return spoiled_on("sync", fd) ? -1 : REAL(syncfs)(fd);
}

int flock(int fd, int operation) {
    return operation == LOCK_EX && spoiled_on("lock", fd) ? -1 : REAL(flock)(fd, operation);
}

int rename(const char *from, const char *to) {
    return spoiled("rename", to) ? -1 : REAL(rename)(from, to);
}

int link(const char *from, const char *to) {
    if (getenv("FAULT_NO_LINKS")) {
        errno = EPERM;
        return -1;
    }
    return spoiled("link", to) ? -1 : REAL(link)(from, to);
}

int unlink(const char *path) {
    return spoiled("unlink", path) ? -1 : REAL(unlink)(path);
}

int mkdir(const char *path, mode_t mode) {
    return spoiled("mkdir", path) ? -1 : REAL(mkdir)(path, mode);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
