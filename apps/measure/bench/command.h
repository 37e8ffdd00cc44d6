#ifndef MEASURE_BENCH_COMMAND_H
#define MEASURE_BENCH_COMMAND_H

#include <stdbool.h>

/* All of main(). A program that links libcrypto leaves --against to one that does not. */
int bench_main(int argc, char **argv, bool links_libcrypto);

#endif
