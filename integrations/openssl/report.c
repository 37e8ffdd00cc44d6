#include "report.h"

#include "settings.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/crypto.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void report_error(const provider *owner, const char *file, int line, const char *function,
                  hybrid_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    owner->new_error(owner->handle);
    owner->set_error_debug(owner->handle, file, line, function);
    owner->vset_error(owner->handle, status, format, arguments);
    va_end(arguments);
}

bool report_status(const algorithm *of, const char *file, int line, const char *function,
                   hybrid_status status) {
    if (status != WATTLE_OK) {
        report_error(of->owner, file, line, function, status, "%s", of->info.name);
    }
    return status == WATTLE_OK;
}

void *allocate(const provider *owner, size_t size) {
    void *memory = OPENSSL_zalloc(size);
    if (memory == NULL) {
        (void)fail(owner, WATTLE_ERR_MEMORY, "%zu bytes", size);
    }
    return memory;
}

static void list_reasons(provider *owner) {
    enum { SPAN = 256 }; /* of each of the two ranges of statuses */
    const hybrid_status firsts[] = {WATTLE_ERR_SIGNATURE, HYBRID_ERR_LIBCRYPTO};
    const char *unknown = hybrid_status_message(HYBRID_ERR_LIBCRYPTO - 1);
    size_t count = 0;
    for (size_t i = 0; i < COUNT(firsts) * SPAN && count < MAX_REASONS - 1; i++) {
        const hybrid_status status = firsts[i / SPAN] + (hybrid_status)(i % SPAN);
        const char *message = hybrid_status_message(status);
        if (message != unknown) {
            owner->reasons[count++] = (OSSL_ITEM){status, only_read(message)};
        }
    }
}

bool report_begin(provider *owner) {
    list_reasons(owner);
    const char *path = setting_text(owner, "log");
    if (path == NULL || path[0] == '\0') {
        return true;
    }
    owner->log = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, 0644);
    return owner->log >= 0 ||
           fail(owner, WATTLE_ERR_ARGUMENT, "cannot open the log %s: %s", path, strerror(errno));
}

void report_end(provider *owner) {
    if (owner->log >= 0) {
        close(owner->log);
    }
}

void report_work(const algorithm *of, const char *operation) {
    if (of->owner->log >= 0) {
        /* One write, so that lines of several threads and processes stay whole. A full disk is no
         * reason to fail a handshake. */
        char line[2 * WATTLE_MAX_NAME_SIZE];
        const int len =
            snprintf(line, sizeof line, "%ld %s %s\n", (long)getpid(), operation, of->info.name);
        const ssize_t written = write(of->owner->log, line, (size_t)len);
        (void)written;
    }
}
