#include "kit/process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* The stand-in is opened the wrong way round, so that using the stream still fails. */
static bool occupy_closed_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) != fd) {
            return false;
        }
    }
    return true;
}

/* Linux ignores the limit where a program collects the cores, and gives that one what this lets. */
static void keep_memory_out_of_cores(void) {
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const int filter = open("/proc/self/coredump_filter", O_WRONLY | O_CLOEXEC);
    if (filter >= 0) {
        (void)dprintf(filter, "0");
        close(filter);
    }
}

bool app_start(int argc) {
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    keep_memory_out_of_cores();
    return argc > 0 && occupy_closed_streams();
}
