/* Noticing a fork, for whatever must not be used by both a parent and its child. host/ defines it;
 * a build without host/ has no processes and gets the constant of base/fork.c. */
#ifndef WT_BASE_FORK_H
#define WT_BASE_FORK_H

#include "base/compiler.h"

/* Never zero, the same throughout a process, and unlike any value that an ancestor saw before
 * forking it. Where the kernel can wipe a page on fork, only the first call makes system calls. */
uint64_t wt_process_epoch(void);

#endif
