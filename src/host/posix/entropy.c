#include "base/system.h"

#include <errno.h>
#include <unistd.h>
#if defined(__linux__) || defined(__APPLE__)
#include <sys/random.h>
#endif

/* Once the kernel's generator is ready, a request of this size is never cut short. */
enum { MOST_PER_CALL = 256 };

static bool fill(uint8_t *output, size_t len) {
#ifdef __linux__
    /* Where libc and the kernel allow, this is served without a system call. */
    ssize_t got = 0;
    do {
        got = getrandom(output, len, 0);
    } while (got < 0 && errno == EINTR);
    return got == (ssize_t)len;
#else
    return getentropy(output, len) == 0;
#endif
}

/* No buffering: randomness kept by the library would be repeated by a fork or a snapshot. */
bool wt_system_entropy(uint8_t *output, size_t len) {
    for (size_t at = 0; at < len; at += MOST_PER_CALL) {
        if (!fill(output + at, wt_min(len - at, MOST_PER_CALL))) {
            return false;
        }
    }
    return true;
}
