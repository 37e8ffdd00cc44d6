#include "kit/staging.h"

#include "kit/file.h"
#include "kit/report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool staging_failed(const output *out) {
    return app_fail("%s: cannot write: %s", out->name, strerror(errno));
}

static const int interrupt_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
enum { INTERRUPT_COUNT = sizeof interrupt_signals / sizeof *interrupt_signals };

bool staging_is_interrupted(void) {
    sigset_t pending;
    bool found = false;
    for (size_t i = 0; i < INTERRUPT_COUNT && sigpending(&pending) == 0; i++) {
        struct sigaction action;
        found |= sigismember(&pending, interrupt_signals[i]) == 1 &&
                 sigaction(interrupt_signals[i], NULL, &action) == 0 &&
                 action.sa_handler != SIG_IGN;
    }
    return found;
}

void staging_defer_interrupts(sigset_t *earlier, const output *outputs, size_t count) {
    sigset_t interrupts;
    sigemptyset(&interrupts);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; outputs[i].kind == OUTPUT_FILE && k < INTERRUPT_COUNT; k++) {
            sigaddset(&interrupts, interrupt_signals[k]);
        }
    }
    pthread_sigmask(SIG_BLOCK, &interrupts, earlier);
}

static bool send_contents(int fd, const output *out) {
    if (out->send != NULL) {
        return out->send(out->source, fd, out);
    }
    if (out->next_piece == NULL) {
        return write_all(fd, out->contents->data, out->contents->len) || staging_failed(out);
    }
    bool ok = true;
    for (buffer piece = {.len = 1}; ok && piece.len > 0;) {
        ok = (!staging_is_interrupted() || app_fail("%s: interrupted", out->name)) &&
             out->next_piece(out->source, &piece) &&
             (write_all(fd, piece.data, piece.len) || staging_failed(out));
    }
    return ok;
}

bool staging_send(int fd, const output *out, bool syncs) {
    const bool written =
        send_contents(fd, out) && (!syncs || sync_to_disk(fd) || staging_failed(out));
    return (close(fd) == 0 || !written || staging_failed(out)) && written;
}

bool staging_write(char temporary[PATH_MAX], const output *out, bool syncs) {
    const int fd = path_join(temporary, out->folder, ".wattle-XXXXXX") ? mkstemp(temporary) : -1;
    if (fd < 0) {
        temporary[0] = '\0';
        return staging_failed(out);
    }
    /* Where either is not allowed the file stays ours and 0600, which is the safe side. */
    if (out->keeps_owner && fchown(fd, out->earlier.st_uid, out->earlier.st_gid) != 0) {
        errno = 0;
    }
    (void)fchmod(fd, out->mode);
    return staging_send(fd, out, syncs);
}

bool staging_place(char temporary[PATH_MAX], const output *out) {
    /* Unlike a rename, a link cannot replace a file that has appeared since the plan. */
    if (!out->exists && link(temporary, out->path) == 0) {
        (void)unlink(temporary);
    } else if ((!out->exists && errno == EEXIST) || rename(temporary, out->path) != 0) {
        return false;
    }
    temporary[0] = '\0';
    return true;
}

/* A folder that may be written but not listed cannot be opened, and so not synced. */
bool staging_sync_folder(const output *out) {
    const int fd = open(out->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) {
        return errno == EACCES || staging_failed(out);
    }
    const bool synced = sync_to_disk(fd) || staging_failed(out);
    close(fd);
    return synced;
}
