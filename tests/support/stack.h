/* Runs a job in a thread on a painted stack of the test's own, to learn how deep it goes and what
 * it leaves there. */
#ifndef TESTS_SUPPORT_STACK_H
#define TESTS_SUPPORT_STACK_H

#include "support/support.h"

enum { STACK = 512 * 1024, PAINT = 0xa5, KIB = 1024 };

extern uint8_t stack[STACK];

/* After a run: the job used the bytes from stack_low up to stack_top. */
extern const uint8_t *stack_low;
extern const uint8_t *stack_top;

/* False in an unoptimised or instrumented build, whose frames are far larger than users get. */
extern const bool frames_are_real;

typedef wattle_status stack_job(void);

/* Asserts that the job succeeds, and returns the bytes of stack that it used. The job first runs
 * once elsewhere, so that the dynamic linker does not save registers on the painted stack. */
size_t stack_run(stack_job *job);

/* The same, but only once, and in a thread that is given `size` bytes. Returns the bytes that the
 * whole thread used, which are more than `size` if it overflowed. */
size_t stack_run_in(size_t size, stack_job *job);

/* Whether the last run left any eight bytes of `bytes` from a multiple of eight, at any address. */
bool on_stack(const uint8_t *bytes, size_t len);

/* Also as SHA-256 and SHA-512 hold them, in big-endian words. At most 64 bytes. */
bool on_stack_in_any_order(const uint8_t *bytes, size_t len);

/* Also as lanes hold them: two of their 32-bit words, anywhere and in either byte order. */
bool on_stack_in_any_lanes(const uint8_t *bytes, size_t len);

/* Counts the bytes that differ after the job has run with each of two keys. That finds secrets in
 * any form, but public values too, so the two keys must share any that the job leaves. */
size_t bytes_left_of_key(stack_job *job, void (*choose_key)(uint8_t number));

#endif
