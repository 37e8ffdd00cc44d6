/* The reader of sign --lines, against a plain splitting of the same bytes. The first byte is the
 * limit, which is also about how much one read takes. */
#include "fuzz.h"
#include "kit/lines.h"
#include <sys/mman.h>
#include <unistd.h>

static void compare(line_reader *reader, const uint8_t *at, const uint8_t *end) {
    wattle_bytes line;
    for (uint64_t number = 1; at < end; number++) {
        const uint8_t *lf = memchr(at, '\n', (size_t)(end - at));
        size_t len = (size_t)((lf != NULL ? lf : end) - at);
        len -= lf != NULL && len > 0 && lf[-1] == '\r';
        const line_outcome outcome = lines_next(&line, reader);
        if (len > reader->limit) {
            must(outcome == LINE_FAILED);
            return;
        }
        must(outcome == LINE_READ && reader->number == number);
        must(line.len == len && memcmp(line.data, at, len) == 0);
        at = lf != NULL ? lf + 1 : end;
        must(lines_waiting(reader, SIZE_MAX) <= (size_t)(end - at));
    }
    must(lines_next(&line, reader) == LINE_END);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    const int fd = memfd_create("lines", 0);
    must(pwrite(fd, data + 1, size - 1, 0) == (ssize_t)size - 1);
    FILE *messages = stderr;
    stderr = silence();
    line_reader reader;
    must(lines_open(&reader, fd, "input", data[0]));
    compare(&reader, data + 1, data + size);
    lines_close(&reader);
    stderr = messages;
    return 0;
}
