/* Outputs that are written all or none, with the way back if a step fails. */
#include "kit/file.h"
#include "kit/report.h"
#include "kit/staging.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct replacement {
    int device;               /* or -1 */
    char temporary[PATH_MAX]; /* the new contents; empty once gone */
    char backup[PATH_MAX];    /* a second name of the earlier file, or empty */
    bool in_place;
} replacement;

static bool open_device(replacement *step, const output *out) {
    if (out->kind == OUTPUT_FILE) {
        return true;
    }
    step->device = out->kind == OUTPUT_STDOUT
                       ? dup(STDOUT_FILENO)
                       : open(out->path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    return step->device >= 0 || staging_failed(out);
}

static bool stage(replacement *step, const output *out) {
    return out->kind != OUTPUT_FILE || staging_write(step->temporary, out, true);
}

static bool send_to_device(replacement *step, const output *out) {
    const int fd = step->device;
    step->device = -1;
    return fd < 0 || staging_send(fd, out, true);
}

static bool commit(replacement *step, const output *out) {
    if (out->kind != OUTPUT_FILE) {
        return true;
    }
    /* Without hard links (FAT) there is no way back once the rename is done. */
    if (out->exists &&
        (!path_join(step->backup, step->temporary, ".old") || link(out->path, step->backup) != 0)) {
        step->backup[0] = '\0';
    }
    step->in_place = staging_place(step->temporary, out) || staging_failed(out);
    return step->in_place && staging_sync_folder(out);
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

bool outputs_write(const output *outputs, size_t count) {
    replacement steps[MAX_OUTPUTS];
    for (size_t i = 0; i < count; i++) {
        steps[i] = (replacement){.device = -1};
    }
    /* Opening a named pipe waits for its reader, and must stay interruptible. */
    bool ok = for_each(open_device, steps, outputs, count);
    sigset_t earlier;
    staging_defer_interrupts(&earlier, outputs, count);
    ok = ok && for_each(stage, steps, outputs, count) &&
         for_each(send_to_device, steps, outputs, count) && for_each(commit, steps, outputs, count);
    for (size_t i = count; i-- > 0;) {
        if (!ok && steps[i].in_place) {
            undo(&steps[i], &outputs[i]);
        }
        clean_up(&steps[i]);
    }
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return ok;
}
