/* Finding how deep a call's stack goes, on a board where nothing else uses the RAM below it. */
#ifndef TESTS_BOARDS_PAINT_H
#define TESTS_BOARDS_PAINT_H

#include <stddef.h>
#include <stdint.h>

/* picolibc's end of the static data. NOLINTBEGIN(bugprone-reserved-identifier) */
extern uint8_t __heap_start[];
/* NOLINTEND(bugprone-reserved-identifier) */

enum { PAINT = 0xa7 };

static __attribute__((noinline)) uintptr_t paint(void) {
    const uintptr_t caller = (uintptr_t)__builtin_dwarf_cfa();
    for (volatile uint8_t *at = __heap_start; (uintptr_t)at < caller - 32; at++) {
        *at = PAINT;
    }
    return caller;
}

/* SIZE_MAX if the stack ran into the static data. */
static __attribute__((noinline)) size_t stack_of(void (*call)(void)) {
    const uintptr_t top = paint();
    call();
    const volatile uint8_t *at = __heap_start;
    while (*at == PAINT) {
        at++;
    }
    return at == __heap_start ? SIZE_MAX : top - (uintptr_t)at;
}

#endif
