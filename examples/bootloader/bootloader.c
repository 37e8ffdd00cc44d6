/* Starts the image in flash only if its signature is valid. The build names the family in
 * BOOT_BEGIN, and public_key.h comes from `wattle key public --format c`. */
#include "board.h"
#include "public_key.h"

#include <stdio.h>
#include <wattle/boot.h>

enum { PAGE = 256 };

static wattle_status check_image(void) {
    const board_trailer *trailer = &board_image_trailer;
    const size_t len = trailer->image_len;
    const size_t signature_len = trailer->signature_len;
    /* Otherwise the signature of an empty file would start flash that nobody has checked. */
    if (len > BOARD_IMAGE_ROOM || !board_image_holds_entry(len) ||
        signature_len > BOARD_SIGNATURE_ROOM) {
        return WATTLE_ERR_SIGNATURE;
    }
    wattle_boot boot;
    wattle_status status = BOOT_BEGIN(&boot, public_key_scheme, public_key, sizeof public_key,
                                      trailer->signature, signature_len, NULL);
    /* A board with serial flash would read each page into a buffer here. */
    for (size_t at = 0; status == WATTLE_OK && at < len; at += PAGE) {
        status = wattle_boot_update(&boot, board_image + at, len - at < PAGE ? len - at : PAGE);
    }
    return status == WATTLE_OK ? wattle_boot_finish(&boot) : status;
}

int main(void) {
    if (check_image() != WATTLE_OK) {
        puts("bootloader: image refused");
        return 1;
    }
    puts("bootloader: image accepted");
    board_start_image();
}
