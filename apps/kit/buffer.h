/* Bytes on the heap. Any of them may be secret, so all are wiped when freed. */
#ifndef KIT_BUFFER_H
#define KIT_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct buffer {
    uint8_t *data; /* NULL until it is made; one zeroed byte follows its size */
    size_t len;
    size_t size;
} buffer;

/* Zeroed, with `len` equal to `size`. */
bool buffer_make(buffer *made, size_t size);
bool buffer_copy(buffer *made, const void *bytes, size_t len);

/* A zeroed buffer is allowed. */
void buffer_free(buffer *freed);

#endif
