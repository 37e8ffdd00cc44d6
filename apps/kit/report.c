#include "kit/report.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

/* Two paths and their explanation. */
enum { MAX_MESSAGE_SIZE = 9000 };

void app_print_escaped(FILE *stream, const char *text) {
    while (*text != '\0') {
        size_t plain = 0;
        while ((unsigned char)text[plain] >= ' ' && text[plain] != 0x7f) {
            plain++;
        }
        (void)fwrite(text, 1, plain, stream);
        text += plain;
        if (*text != '\0') {
            (void)fprintf(stream, "\\x%02x", (unsigned char)*text++);
        }
    }
}

__attribute__((format(printf, 2, 0))) static void print_line(const char *prefix, const char *format,
                                                             va_list arguments) {
    char message[MAX_MESSAGE_SIZE];
    (void)vsnprintf(message, sizeof message, format, arguments);
    (void)fputs(prefix, stderr);
    app_print_escaped(stderr, message);
    (void)fputc('\n', stderr);
}

void app_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("wattle: ", format, arguments);
    va_end(arguments);
}

void app_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("wattle: warning: ", format, arguments);
    va_end(arguments);
}

void app_advise(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("wattle: note: ", format, arguments);
    va_end(arguments);
}

void app_note(const char *format, ...) {
    if (isatty(STDERR_FILENO)) {
        va_list arguments;
        va_start(arguments, format);
        print_line("wattle: ", format, arguments);
        va_end(arguments);
    }
}

bool app_check(wattle_status status) {
    return status == WATTLE_OK || app_fail("%s", wattle_status_message(status));
}

int app_finish(int status) {
    errno = 0;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        app_error("cannot write to standard output: %s", strerror(errno != 0 ? errno : EIO));
        return APP_EXIT_ERROR;
    }
    return status;
}
