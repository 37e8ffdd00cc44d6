/* wattle-bench, which `wattle bench` runs. */
#include "hybrid/schemes.h"
#include "measure/bench/command.h"

int main(int argc, char **argv) {
    hybrid_register();
    return bench_main(argc, argv, true);
}
