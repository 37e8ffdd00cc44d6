#include "base/entropy.h"

#ifndef WT_HOSTED
bool wt_system_entropy(uint8_t *output, size_t len) {
    wt_fill(output, 0, len);
    return false;
}
#endif
