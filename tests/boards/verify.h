#ifndef TESTS_BOARDS_VERIFY_H
#define TESTS_BOARDS_VERIFY_H

#include <wattle/boot.h>

typedef struct signed_image {
    wattle_scheme scheme;
    wattle_bytes public_key, signature, image;
} signed_image;

/* With the family that the build chose, and the state on its own stack. */
wattle_status verify(const signed_image *input);

#endif
