#include "bench/clock.h"
#include "bench/ticks.h"

uint64_t bench_ticks(void) {
    return bench_now_ns();
}

bool bench_ticks_are_cycles(void) {
    return false;
}
