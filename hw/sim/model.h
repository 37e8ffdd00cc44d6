/* The Verilated engine behind an AXI4-Lite master and a DMA. There is one in a process. */
#ifndef SIM_MODEL_H
#define SIM_MODEL_H

#ifdef __cplusplus
extern "C" {
#endif

#include "../driver/engine.h"

/* Powers it up with random bits in every flip-flop and memory, and resets it. */
const wattle_engine_bus *model_start(void);

/* For one cycle. */
void model_reset(void);

void model_idle(uint64_t cycles);

/* With a nonzero seed, the master delays each of its signals at random. */
void model_set_jitter(uint64_t seed);

/* Returns `bresp`. */
unsigned model_write_bytes(uint32_t offset, uint32_t value, unsigned strobes);

/* The DMA works in the background of every other call. It sends at most `sent` beats of the packet
 * and takes at most `taken` of the answer, until model_allow() lifts that. */
void model_send(const uint8_t *packet, size_t len, bool is_mu);
void model_allow(size_t sent, size_t taken);

/* Waits at most that many cycles for the answer's end. `len` is what has come so far. */
bool model_await_answer(uint8_t answer[WATTLE_ENGINE_SIGNATURE_SIZE], size_t *len, uint64_t cycles);

/* Each is the number of a clock edge. */
typedef struct model_times {
    uint64_t now;
    uint64_t commanded; /* that took the last command, or the last beat of a packet */
    uint64_t ready;     /* that last raised `irq` */
    uint64_t first_in;  /* that took the first beat of the last packet */
    uint64_t last_out;  /* that took the last beat of its answer */
} model_times;

const model_times *model_clock(void);

/* How many bytes are not zero in the memories whose path holds this name. */
size_t model_bytes_held(const char *name);

#ifdef __cplusplus
}
#endif

#endif
