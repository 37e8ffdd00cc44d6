/* One self-erasing line on standard error, if that is a terminal and the work takes a while. */
#ifndef KIT_PROGRESS_H
#define KIT_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    const char *activity; /* "signing" */
    bool counts_bytes;
    bool on_terminal;
    bool shown;
    double started;
    double next_time;
} progress;

progress progress_begin(const char *activity, bool counts_bytes);

/* `total` is zero if it is not known. Threads may share a line; of several, one shows at a time. */
void progress_update(progress *line, uint64_t done, uint64_t total);
void progress_end(progress *line);

#endif
