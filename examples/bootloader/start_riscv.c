#include "board.h"

/* An image begins with its entry, which sets up its own stack. */
bool board_image_holds_entry(size_t len) {
    return len >= 4;
}

_Noreturn void board_start_image(void) {
    __asm__ volatile("jr %0" : : "r"(board_image) : "memory");
    __builtin_unreachable();
}
