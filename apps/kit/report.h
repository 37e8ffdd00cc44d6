/* Messages on standard error, and the exit status. A function that returns false has already said
 * why, so that its callers only pass the failure on. */
#ifndef KIT_REPORT_H
#define KIT_REPORT_H

#include <stdbool.h>
#include <stdio.h>
#include <wattle/status.h>

enum { APP_EXIT_OK = 0, APP_EXIT_INVALID = 1, APP_EXIT_ERROR = 2 };

#define APP_PRINTF __attribute__((format(printf, 1, 2)))

/* Each prints one line, after "wattle: ", from any thread. */
APP_PRINTF void app_error(const char *format, ...);
APP_PRINTF void app_warn(const char *format, ...);
APP_PRINTF void app_advise(const char *format, ...);

/* Only on a terminal, so that scripts stay silent. */
APP_PRINTF void app_note(const char *format, ...);

/* For `return app_fail(...)`. */
#define app_fail(...) (app_error(__VA_ARGS__), false)

/* True for WATTLE_OK; reports any other status. */
bool app_check(wattle_status status);

static inline int app_exit_status(bool ok) {
    return ok ? APP_EXIT_OK : APP_EXIT_ERROR;
}

/* Writes the bytes of control and bidirectional characters, and any that are not UTF-8, as \xNN,
 * so that a name cannot forge a line or steer the terminal. Every message passes through it. */
void app_print_escaped(FILE *stream, const char *text);

/* For the end of main: `status`, or APP_EXIT_ERROR if standard output was not written in full. */
int app_finish(int status);

#endif
