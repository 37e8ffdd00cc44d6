/* The image that the bootloader starts. */
#include <stdio.h>

int main(void) {
    puts("firmware: running");
    return 0;
}
