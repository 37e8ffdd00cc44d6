#ifndef TESTS_BOARDS_VERIFY_H
#define TESTS_BOARDS_VERIFY_H

#include <wattle/boot.h>

typedef struct claim {
    wattle_scheme scheme;
    wattle_bytes public_key, signature, image;
} claim;

/* With the family that the build chose, and the state on its own stack. */
wattle_status verify(const claim *made);

#endif
