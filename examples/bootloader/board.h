/* The flash of the example boards. The build gives the addresses. */
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BOARD_IMAGE_ROOM = 1 << 20, BOARD_SIGNATURE_ROOM = 1 << 17 };

/* What an update writes beside the image. None of it can be trusted. */
typedef struct board_trailer {
    uint32_t image_len;
    uint32_t signature_len;
    uint8_t signature[BOARD_SIGNATURE_ROOM];
} board_trailer;

extern const uint8_t board_image[BOARD_IMAGE_ROOM];
extern const board_trailer board_image_trailer;

/* Whether an image of this length would begin to run within itself. */
bool board_image_holds_entry(size_t len);

_Noreturn void board_start_image(void);

#endif
