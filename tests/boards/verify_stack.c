/* Prints the stack that a verifier takes. Behind the signature in flash lie the scheme, the key's
 * length and the key. */
#include "../../examples/bootloader/board.h"
#include "paint.h"
#include "verify.h"

#include <stdio.h>
#include <string.h>

static signed_image in_flash;
static wattle_status verdict;

static void run(void) {
    verdict = verify(&in_flash);
}

int main(void) {
    const board_trailer *trailer = &board_image_trailer;
    const uint8_t *rest = trailer->signature + trailer->signature_len;
    uint32_t key_len = 0;
    memcpy(&in_flash.scheme, rest, 8);
    memcpy(&key_len, rest + 8, 4);
    in_flash.public_key = (wattle_bytes){rest + 12, key_len};
    in_flash.signature = (wattle_bytes){trailer->signature, trailer->signature_len};
    in_flash.image = (wattle_bytes){board_image, trailer->image_len};
    printf("%u\n", (unsigned)stack_of(run));
    return (int)verdict;
}
