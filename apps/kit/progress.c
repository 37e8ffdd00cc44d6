#include "kit/progress.h"
#include "kit/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LINE_WIDTH = 64, MIB_SHIFT = 20 };
static const double quiet_seconds = 0.5;
static const double seconds_between = 0.2;

static double seconds_now(void) {
    return (double)app_now_ns() / 1e9;
}

progress progress_begin(const char *activity, bool counts_bytes) {
    const double now = seconds_now();
    return (progress){.activity = activity,
                      .counts_bytes = counts_bytes,
                      .on_terminal = isatty(STDERR_FILENO) != 0,
                      .started = now,
                      .next_time = now + quiet_seconds};
}

/* The one that has the terminal, while threads work on several. It is guarded by stderr's lock. */
static const progress *showing;

static void show(progress *line, uint64_t done, uint64_t total, double now) {
    line->next_time = now + seconds_between;
    line->shown = true;
    showing = line;
    char text[LINE_WIDTH];
    if (line->counts_bytes) {
        (void)snprintf(text, sizeof text, "%s: %" PRIu64 " MiB", line->activity, done >> MIB_SHIFT);
    } else {
        (void)snprintf(text, sizeof text, "%s", line->activity);
    }
    if (done > 0 && done <= total) {
        const double share = (double)done / (double)total;
        const uint64_t left = (uint64_t)((now - line->started) * (1 - share) / share) + 1;
        (void)snprintf(text + strlen(text), sizeof text - strlen(text),
                       ", %d%%, %" PRIu64 ":%02d left", (int)(100 * share), left / 60,
                       (int)(left % 60));
    }
    (void)fprintf(stderr, "\r%-*s\r", LINE_WIDTH, text);
}

void progress_update(progress *line, uint64_t done, uint64_t total) {
    if (!line->on_terminal) {
        return;
    }
    const double now = seconds_now();
    flockfile(stderr);
    if (now >= line->next_time && (showing == NULL || showing == line)) {
        show(line, done, total, now);
    }
    funlockfile(stderr);
}

void progress_end(progress *line) {
    if (line->shown) {
        flockfile(stderr);
        (void)fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
        showing = showing == line ? NULL : showing;
        funlockfile(stderr);
    }
    line->shown = false;
}
