/* The finest counter that this processor offers. */
#ifndef BENCH_TICKS_H
#define BENCH_TICKS_H

#include <stdbool.h>
#include <stdint.h>

uint64_t bench_ticks(void);

/* If not, they are nanoseconds. */
bool bench_ticks_are_cycles(void);

#endif
