#include "base/system.h"

#include <sys/random.h>
#include <unistd.h>

/* No buffering: randomness kept in the process would be repeated by a fork or a snapshot. */
bool wt_system_entropy(uint8_t *output, size_t len) {
    enum { MOST_PER_CALL = 256 };
    for (size_t at = 0; at < len; at += MOST_PER_CALL) {
        if (getentropy(output + at, wt_min(len - at, MOST_PER_CALL)) != 0) {
            return false;
        }
    }
    return true;
}
