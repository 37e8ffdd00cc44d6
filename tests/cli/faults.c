/* Preloaded into the program under test: the file operation number $FAULT_AT finds the disk full.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool fails_now(void) {
    static long count;
    const char *at = getenv("FAULT_AT");
    if (at == NULL || ++count != strtol(at, NULL, 10)) {
        return false;
    }
    (void)fputs("fault injected\n", stderr);
    errno = ENOSPC;
    return true;
}

ssize_t write(int fd, const void *buf, size_t n) {
    ssize_t (*real)(int, const void *, size_t) = NULL;
    *(void **)&real = dlsym(RTLD_NEXT, "write");
    return fd > STDERR_FILENO && fails_now() ? -1 : real(fd, buf, n);
}

int fsync(int fd) {
    int (*real)(int) = NULL;
    *(void **)&real = dlsym(RTLD_NEXT, "fsync");
    return fails_now() ? -1 : real(fd);
}

int rename(const char *old, const char *new) {
    int (*real)(const char *, const char *) = NULL;
    *(void **)&real = dlsym(RTLD_NEXT, "rename");
    return fails_now() ? -1 : real(old, new);
}
