/* The bus as a pair of pipes, between the emulated processor and the simulated engine. Both are
 * little-endian. A read is answered with four bytes. */
#ifndef SIM_LINK_H
#define SIM_LINK_H

#include <stdint.h>

typedef struct link_access {
    uint32_t instructions; /* since the last access; each counts as a cycle */
    uint16_t writes;
    uint16_t offset;
    uint32_t value;
} link_access;

#endif
