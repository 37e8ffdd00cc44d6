/* The Verilated engine behind an AXI4-Lite master. There is one in a process. */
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

void model_write_bytes(uint32_t offset, uint32_t value, unsigned strobes);

/* The cycles so far; that in which the last command was taken; that in which `irq` last rose. */
uint64_t model_now(void);
uint64_t model_commanded_at(void);
uint64_t model_ready_at(void);

/* How many bytes are not zero in the memories whose path holds this name. */
size_t model_bytes_held(const char *name);

#ifdef __cplusplus
}
#endif

#endif
