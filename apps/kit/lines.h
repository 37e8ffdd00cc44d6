/* Input line by line, each as soon as it has arrived. A line is any bytes up to an LF, less that LF
 * and one CR before it. Bytes after the last LF are a last line. */
#ifndef KIT_LINES_H
#define KIT_LINES_H

#include "kit/buffer.h"

#include <wattle/hash.h>

enum { MAX_LINE_SIZE = 1 << 20 };

typedef struct line_reader {
    int fd;
    const char *name; /* for messages */
    uint64_t number;  /* of the latest line, from 1 */
    size_t limit;
    buffer held;
    size_t start; /* of what has not been given out */
    bool ended;
} line_reader;

/* Takes over the descriptor, which is -1 after a failure to open it. Close the reader in any case.
 */
bool lines_open(line_reader *reader, int fd, const char *name, size_t limit);
void lines_close(line_reader *reader);

typedef enum line_outcome { LINE_READ, LINE_END, LINE_FAILED } line_outcome;

/* The line stays valid until the next call. One past the limit fails as soon as that is known. */
line_outcome lines_next(wattle_bytes *line, line_reader *reader);

/* How many more whole lines have been read already, up to `most`. */
size_t lines_waiting(const line_reader *reader, size_t most);

#endif
