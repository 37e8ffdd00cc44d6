/* The finest counter that this processor offers. */
#ifndef MEASURE_BENCH_TICKS_H
#define MEASURE_BENCH_TICKS_H

#include <stdbool.h>
#include <stdint.h>

uint64_t bench_ticks(void);

/* If not, they are nanoseconds. */
bool bench_ticks_are_cycles(void);

#endif
