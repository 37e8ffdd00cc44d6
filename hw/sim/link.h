/* The bus as a pair of pipes, between the emulated processor and the simulated engine. Both are
 * little-endian. A read is answered with four bytes. A packet follows its access, and is answered
 * with a length in four bytes and a signature's worth of bytes. */
#ifndef SIM_LINK_H
#define SIM_LINK_H

#include <stdint.h>

enum { LINK_READ, LINK_WRITE, LINK_EXCHANGE };

typedef struct link_access {
    uint32_t instructions; /* since the last access; each counts as a cycle */
    uint32_t kind;
    uint32_t offset; /* or a packet's length */
    uint32_t value;  /* or whether the packet is mu */
} link_access;

#endif
