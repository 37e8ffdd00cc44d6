/* Temporary file, sync, rename, sync of the folder; and the way back if a step fails. */
#include "kit/file.h"
#include "kit/output.h"
#include "kit/report.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct replacement {
    int device;               /* or -1 */
    char temporary[PATH_MAX]; /* the new contents; empty once gone */
    char backup[PATH_MAX];    /* a second name of the earlier file, or empty */
    bool in_place;
} replacement;

static bool cannot_write(const output *out) {
    return app_fail("%s: cannot write: %s", out->name, strerror(errno));
}

static const int interrupt_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
enum { INTERRUPT_COUNT = sizeof interrupt_signals / sizeof *interrupt_signals };

/* Whether a signal that was deferred is waiting to end the program. */
static bool is_interrupted(void) {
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

static bool send_contents(int fd, const output *out) {
    if (out->next_piece == NULL) {
        return write_all(fd, out->contents->data, out->contents->len) || cannot_write(out);
    }
    bool ok = true;
    for (buffer piece = {.len = 1}; ok && piece.len > 0;) {
        ok = (!is_interrupted() || app_fail("%s: interrupted", out->name)) &&
             out->next_piece(out->source, &piece) &&
             (write_all(fd, piece.data, piece.len) || cannot_write(out));
    }
    return ok;
}

static bool write_and_close(int fd, const output *out) {
    const bool written = send_contents(fd, out) && (sync_to_disk(fd) || cannot_write(out));
    return (close(fd) == 0 || !written || cannot_write(out)) && written;
}

static bool open_device(replacement *step, const output *out) {
    if (out->kind == OUTPUT_FILE) {
        return true;
    }
    step->device = out->kind == OUTPUT_STDOUT
                       ? dup(STDOUT_FILENO)
                       : open(out->path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    return step->device >= 0 || cannot_write(out);
}

static bool stage(replacement *step, const output *out) {
    if (out->kind != OUTPUT_FILE) {
        return true;
    }
    const int fd =
        path_join(step->temporary, out->folder, ".wattle-XXXXXX") ? mkstemp(step->temporary) : -1;
    if (fd < 0) {
        step->temporary[0] = '\0';
        return cannot_write(out);
    }
    /* Where either is not allowed the file stays ours and 0600, which is the safe side. */
    if (out->keeps_owner && fchown(fd, out->earlier.st_uid, out->earlier.st_gid) != 0) {
        errno = 0;
    }
    (void)fchmod(fd, out->mode);
    return write_and_close(fd, out);
}

static bool send_to_device(replacement *step, const output *out) {
    const int fd = step->device;
    step->device = -1;
    return fd < 0 || write_and_close(fd, out);
}

/* A folder that may be written but not listed cannot be opened, and so not synced. */
static bool sync_folder(const output *out) {
    const int fd = open(out->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) {
        return errno == EACCES || cannot_write(out);
    }
    const bool synced = sync_to_disk(fd) || cannot_write(out);
    close(fd);
    return synced;
}

static bool commit(replacement *step, const output *out) {
    if (out->kind != OUTPUT_FILE) {
        return true;
    }
    if (out->exists) {
        /* Without hard links (FAT) there is no way back once the rename is done. */
        if (!path_join(step->backup, step->temporary, ".old") ||
            link(out->path, step->backup) != 0) {
            step->backup[0] = '\0';
        }
    } else if (link(step->temporary, out->path) == 0) {
        /* Unlike a rename, this cannot replace a file that has appeared since the plan. */
        (void)unlink(step->temporary);
        step->in_place = true;
    } else if (errno == EEXIST) {
        return cannot_write(out);
    }
    if (!step->in_place && rename(step->temporary, out->path) != 0) {
        return cannot_write(out);
    }
    step->in_place = true;
    step->temporary[0] = '\0';
    return sync_folder(out);
}

static void undo(replacement *step, const output *out) {
    if (!out->exists) {
        (void)unlink(out->path);
    } else if (step->backup[0] == '\0') {
        app_error("%s: already replaced, and this file system cannot undo that", out->name);
    } else if (rename(step->backup, out->path) != 0) {
        app_error("%s: the earlier file is now %s", out->name, step->backup);
    }
    step->backup[0] = '\0';
}

static void clean_up(replacement *step) {
    if (step->device >= 0) {
        close(step->device);
    }
    if (step->temporary[0] != '\0') {
        (void)unlink(step->temporary);
    }
    if (step->backup[0] != '\0') {
        (void)unlink(step->backup);
    }
}

static bool for_each(bool (*action)(replacement *, const output *), replacement *steps,
                     const output *outputs, size_t count) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = action(&steps[i], &outputs[i]);
    }
    return ok;
}

/* So that Ctrl-C leaves neither a temporary file nor half a key pair. With no file to protect, a
 * stalled pipe can still be interrupted. */
static void defer_interrupts(sigset_t *earlier, const output *outputs, size_t count) {
    sigset_t interrupts;
    sigemptyset(&interrupts);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; outputs[i].kind == OUTPUT_FILE && k < INTERRUPT_COUNT; k++) {
            sigaddset(&interrupts, interrupt_signals[k]);
        }
    }
    sigprocmask(SIG_BLOCK, &interrupts, earlier);
}

bool outputs_write(const output *outputs, size_t count) {
    replacement steps[MAX_OUTPUTS];
    for (size_t i = 0; i < count; i++) {
        steps[i] = (replacement){.device = -1};
    }
    /* Opening a named pipe waits for its reader, and must stay interruptible. */
    bool ok = for_each(open_device, steps, outputs, count);
    sigset_t earlier;
    defer_interrupts(&earlier, outputs, count);
    ok = ok && for_each(stage, steps, outputs, count) &&
         for_each(send_to_device, steps, outputs, count) && for_each(commit, steps, outputs, count);
    for (size_t i = count; i-- > 0;) {
        if (!ok && steps[i].in_place) {
            undo(&steps[i], &outputs[i]);
        }
        clean_up(&steps[i]);
    }
    sigprocmask(SIG_SETMASK, &earlier, NULL);
    return ok;
}
