/* Keys of any signature scheme that are never stored. */
#ifndef MEASURE_LEDGER_THROWAWAY_H
#define MEASURE_LEDGER_THROWAWAY_H

#include <stdbool.h>
#include <wattle.h>

/* A stateful key counts its leaves in memory, and builds its trees on one thread. */
bool ledger_throwaway_key(wattle_key **key, wattle_scheme scheme);

/* How many signatures one can make. */
uint64_t ledger_throwaway_signatures(wattle_scheme scheme);

#endif
