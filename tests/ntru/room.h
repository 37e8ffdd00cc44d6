/* The solver's working memory, for tests that call below the public interface. */
#ifndef TESTS_NTRU_ROOM_H
#define TESTS_NTRU_ROOM_H

#include "ntru/solve.h"

static WT_ALIGNED uint8_t ntru_room[WT_NTRU_ROOM(WT_NTRU_MAX_LOGN)];

#endif
