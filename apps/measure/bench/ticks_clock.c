#include "kit/clock.h"
#include "measure/bench/ticks.h"

uint64_t bench_ticks(void) {
    return app_now_ns();
}

bool bench_ticks_are_cycles(void) {
    return false;
}
