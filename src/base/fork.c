#include "base/fork.h"

#ifndef WT_HOSTED
uint64_t wt_process_epoch(void) {
    return 1;
}
#endif
