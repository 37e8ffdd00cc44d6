#include "board.h"

/* An image begins with its vector table: the stack pointer, then the entry. */
bool board_image_holds_entry(size_t len) {
    uint32_t table[2];
    __builtin_memcpy(table, board_image, sizeof table);
    return len >= sizeof table && table[1] - (uintptr_t)board_image < len;
}

_Noreturn void board_start_image(void) {
    __asm__ volatile("ldr r0, =0xe000ed08\n" /* VTOR */
                     "str %0, [r0]\n"
                     "ldm %0, {r0, r1}\n"
                     "msr msp, r0\n"
                     "bx r1\n"
                     :
                     : "r"(board_image)
                     : "r0", "r1", "memory");
    __builtin_unreachable();
}
