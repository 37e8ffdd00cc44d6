#include "kit/report.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

/* Two paths and their explanation. */
enum { MAX_MESSAGE_SIZE = 9000 };

/* Controls, line breaks, and the marks that reorder or hide what follows them. */
static bool steers_display(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || code == 0x61c || code == 0x200e ||
           code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x206f) || (code >= 0xfff9 && code <= 0xfffb);
}

/* The length of the first character if it is safe to show, or else zero. A byte outside well-formed
 * UTF-8 is not: a terminal may take it for a control of eight bits. */
static size_t safe_len(const unsigned char *text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const size_t len = 1U + (text[0] >= 0xc0) + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    uint32_t code = len == 1 ? text[0] : text[0] & (0xffU >> len);
    for (size_t i = 1; i < len; i++) {
        if ((text[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3fU);
    }
    const bool well_formed = code >= least[len] && code <= (len == 1 ? 0x7fU : 0x10ffffU) &&
                             (code < 0xd800 || code > 0xdfff);
    return well_formed && !steers_display(code) ? len : 0;
}

void app_print_escaped(FILE *stream, const char *text) {
    const unsigned char *rest = (const unsigned char *)text;
    while (*rest != '\0') {
        size_t plain = 0;
        while (safe_len(rest + plain) > 0) {
            plain += safe_len(rest + plain);
        }
        (void)fwrite(rest, 1, plain, stream);
        rest += plain;
        if (*rest != '\0') {
            (void)fprintf(stream, "\\x%02x", *rest++);
        }
    }
}

__attribute__((format(printf, 2, 0))) static void print_line(const char *prefix, const char *format,
                                                             va_list arguments) {
    char message[MAX_MESSAGE_SIZE];
    (void)vsnprintf(message, sizeof message, format, arguments);
    flockfile(stderr);
    (void)fputs(prefix, stderr);
    app_print_escaped(stderr, message);
    (void)fputc('\n', stderr);
    funlockfile(stderr);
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
