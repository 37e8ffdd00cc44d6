#include "measure/bench/ticks.h"

/* The fences keep the timed code from overlapping the reading. */
uint64_t bench_ticks(void) {
    uint32_t low = 0;
    uint32_t high = 0;
    __asm__ volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
    return (uint64_t)high << 32 | low;
}

bool bench_ticks_are_cycles(void) {
    return true;
}
