#include "keys/passphrase.h"

#include "kit/arguments.h"
#include "kit/input.h"
#include "kit/report.h"
#include "kit/unicode.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

static const char role[] = "the passphrase";

bool passphrase_has_source(const passphrase *phrase) {
    return phrase->file != NULL || phrase->variable != NULL || phrase->descriptor != NULL;
}

static bool parse_descriptor(int *fd, const passphrase *phrase) {
    char option[32];
    (void)snprintf(option, sizeof option, "%s-fd", phrase->option);
    uint64_t number = 0;
    const bool ok = app_parse_number(&number, option, phrase->descriptor, 0, INT_MAX);
    *fd = (int)number;
    return ok && (fcntl(*fd, F_GETFD) >= 0 || app_fail("%s: %d is not open", option, *fd));
}

bool passphrase_declare(const passphrase *phrase) {
    if ((phrase->file != NULL) + (phrase->variable != NULL) + (phrase->descriptor != NULL) > 1) {
        return app_fail("give only one of %s-file, -env and -fd", phrase->option);
    }
    int fd = -1;
    if (phrase->descriptor != NULL && !parse_descriptor(&fd, phrase)) {
        return false;
    }
    char by_number[32];
    (void)snprintf(by_number, sizeof by_number, "/dev/fd/%d", fd);
    return input_declare(fd >= 0 ? by_number : phrase->file, role);
}

static bool too_long(void) {
    return app_fail("the passphrase is longer than %d bytes", MAX_PASSPHRASE_LEN);
}

/* `text` is a line without its LF. */
static bool finish_line(buffer *text, const char *name) {
    text->len -= text->len > 0 && text->data[text->len - 1] == '\r';
    if (memchr(text->data, 0, text->len) != NULL) {
        return app_fail("%s: the passphrase holds a zero byte; save it as UTF-8 text", name);
    }
    return text->len <= MAX_PASSPHRASE_LEN || too_long();
}

/* Byte by byte, so that the next line stays for its own reader. */
static bool read_line(buffer *text, int fd, const char *name) {
    static const char utf8_mark[] = "\xef\xbb\xbf";
    if (!buffer_make(text, MAX_PASSPHRASE_LEN + 2)) {
        return false;
    }
    for (text->len = 0; text->len < text->size;) {
        size_t got = 0;
        if (!input_read(text->data + text->len, 1, &got, fd, name)) {
            return false;
        }
        if (got == 0 || text->data[text->len] == '\n') {
            break;
        }
        if (++text->len == 3 && memcmp(text->data, utf8_mark, 3) == 0) {
            text->len = 0;
        }
    }
    return finish_line(text, name);
}

static int terminal = -1;
static struct termios terminal_settings;

static void restore_terminal(int signal_number) {
    tcsetattr(terminal, TCSAFLUSH, &terminal_settings);
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

static bool ask(buffer *text, const char *question, const char *key_name) {
    static const int interrupts[] = {SIGINT, SIGTERM, SIGQUIT};
    enum { INTERRUPTS = sizeof interrupts / sizeof *interrupts };
    struct sigaction earlier[INTERRUPTS];
    for (size_t i = 0; i < INTERRUPTS; i++) {
        sigaction(interrupts[i], &(struct sigaction){.sa_handler = restore_terminal}, &earlier[i]);
    }
    struct termios silent = terminal_settings;
    silent.c_lflag = (silent.c_lflag & ~(tcflag_t)ECHO) | ECHONL;
    tcsetattr(terminal, TCSANOW, &silent);
    FILE *screen = fdopen(dup(terminal), "w");
    if (screen != NULL) {
        (void)fprintf(screen, "%s for ", question);
        app_print_escaped(screen, key_name);
        (void)fputs(": ", screen);
        (void)fclose(screen);
    }
    const bool ok = read_line(text, terminal, "the terminal");
    tcsetattr(terminal, TCSANOW, &terminal_settings);
    for (size_t i = 0; i < INTERRUPTS; i++) {
        sigaction(interrupts[i], &earlier[i], NULL);
    }
    return ok;
}

static bool prompt(passphrase *phrase, const char *key_name, bool is_new) {
    if (terminal < 0) {
        terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
    }
    if (terminal < 0 || tcgetattr(terminal, &terminal_settings) != 0) {
        return app_fail(
            "%s: %s, and there is no terminal to ask on; use %s-file, %s-env or %s-fd", key_name,
            is_new ? "a passphrase is needed" : "the key is encrypted with a passphrase",
            phrase->option, phrase->option, phrase->option);
    }
    if (!is_new) {
        return ask(&phrase->text, "Passphrase", key_name);
    }
    buffer again = {0};
    const bool ok =
        ask(&phrase->text, "New passphrase", key_name) &&
        ask(&again, "The same passphrase again", key_name) &&
        ((again.len == phrase->text.len && memcmp(again.data, phrase->text.data, again.len) == 0) ||
         app_fail("the two passphrases differ"));
    buffer_free(&again);
    return ok;
}

/* Unlike a pipe, a file can be read whole, and so in any encoding that an editor gives it. */
static bool read_file(buffer *text, const char *path) {
    buffer contents;
    if (!input_read_small(&contents, path, "the passphrase file")) {
        return false;
    }
    const unicode_outcome outcome = unicode_to_utf8(text, contents.data, contents.len, NULL);
    buffer_free(&contents);
    if (outcome != UNICODE_DONE) {
        return outcome == UNICODE_DAMAGED &&
               app_fail("%s: the passphrase is damaged UTF-16; save it as UTF-8 text", path);
    }
    const uint8_t *end = memchr(text->data, '\n', text->len);
    text->len = end != NULL ? (size_t)(end - text->data) : text->len;
    return finish_line(text, path);
}

static bool read_source(passphrase *phrase) {
    if (phrase->variable != NULL) {
        const char *value = getenv(phrase->variable);
        if (value == NULL) {
            return app_fail("%s-env: the variable %s is not set", phrase->option, phrase->variable);
        }
        return strlen(value) <= MAX_PASSPHRASE_LEN
                   ? buffer_copy(&phrase->text, value, strlen(value))
                   : too_long();
    }
    int fd = -1;
    if (phrase->descriptor != NULL) {
        return parse_descriptor(&fd, phrase) &&
               read_line(&phrase->text, fd, "the passphrase's descriptor");
    }
    struct stat file;
    if (!is_stdin(phrase->file) && stat(phrase->file, &file) == 0 && S_ISREG(file.st_mode)) {
        return read_file(&phrase->text, phrase->file);
    }
    fd = input_open(phrase->file, "the passphrase file");
    if (fd < 0) {
        return false;
    }
    const bool ok = read_line(&phrase->text, fd, input_name(phrase->file));
    close(fd);
    return ok;
}

bool passphrase_get(passphrase *phrase, const char *key_name, bool is_new) {
    if (phrase->text.data != NULL) {
        return true;
    }
    if (!(passphrase_has_source(phrase) ? read_source(phrase) : prompt(phrase, key_name, is_new))) {
        return false;
    }
    return !is_new || phrase->text.len > 0 ||
           app_fail("the new passphrase is empty, and would protect nothing");
}
