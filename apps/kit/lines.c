#include "kit/lines.h"

#include "kit/input.h"
#include "kit/report.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* Short lines then stay at the front of the buffer, and in the cache. */
enum { PIECE_SIZE = 64 * 1024 };

bool lines_open(line_reader *reader, int fd, const char *name, size_t limit) {
    *reader = (line_reader){.fd = fd, .name = name, .limit = limit};
    const bool ok = fd >= 0 && buffer_make(&reader->held, limit + strlen("\r\n"));
    reader->held.len = 0;
    return ok;
}

void lines_close(line_reader *reader) {
    if (reader->fd >= 0) {
        close(reader->fd);
    }
    buffer_free(&reader->held);
}

/* The offset of the first LF from `from`, or the length of what is held. */
static size_t find_end(const line_reader *reader, size_t from) {
    const buffer *held = &reader->held;
    const uint8_t *end = memchr(held->data + from, '\n', held->len - from);
    return end != NULL ? (size_t)(end - held->data) : held->len;
}

static bool read_more(line_reader *reader) {
    buffer *held = &reader->held;
    if (reader->start > 0) {
        held->len -= reader->start;
        memmove(held->data, held->data + reader->start, held->len);
        reader->start = 0;
    }
    const size_t room = held->size - held->len;
    size_t got = 0;
    if (!input_read(held->data + held->len, room < PIECE_SIZE ? room : PIECE_SIZE, &got, reader->fd,
                    reader->name)) {
        return false;
    }
    held->len += got;
    reader->ended = got == 0;
    return true;
}

line_outcome lines_next(wattle_bytes *line, line_reader *reader) {
    const buffer *held = &reader->held;
    for (size_t searched = 0;;) {
        const size_t end = find_end(reader, reader->start + searched);
        const bool whole = end < held->len;
        searched = end - reader->start;
        /* Until the input ends, an LF may yet follow the CR. */
        const bool has_cr =
            searched > 0 && held->data[end - 1] == '\r' && (whole || !reader->ended);
        *line = (wattle_bytes){held->data + reader->start, searched - has_cr};
        if (line->len > reader->limit) {
            app_error("%s: line %" PRIu64 " is longer than %zu bytes, the limit for a line",
                      reader->name, reader->number + 1, reader->limit);
            return LINE_FAILED;
        }
        if (whole || (reader->ended && searched > 0)) {
            reader->start = end + whole;
            reader->number++;
            return LINE_READ;
        }
        if (reader->ended) {
            return LINE_END;
        }
        if (!read_more(reader)) {
            return LINE_FAILED;
        }
    }
}

size_t lines_waiting(const line_reader *reader, size_t most) {
    size_t count = 0;
    for (size_t at = reader->start; count < most && (at = find_end(reader, at)) < reader->held.len;
         at++) {
        count++;
    }
    return count;
}
