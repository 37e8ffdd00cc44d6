/* wattle-bench-peers, which wattle-bench runs for --against. It has no hybrid schemes, since their
 * libcrypto would stand in for parts of a peer's. */
#include "measure/bench/command.h"

int main(int argc, char **argv) {
    return bench_main(argc, argv, false);
}
