/* Many independent outputs. A sync costs far more than a small file does, so all are staged, then
 * synced together, then named, and then synced together again. */
#include "kit/file.h"
#include "kit/report.h"
#include "kit/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wattle/threads.h>

/* A whole file system's sync also waits for what others have written, so a few files do without. */
enum { FEWEST_SYNCED_WHOLE = 16, WAITING_THREADS = 16 };

typedef struct member {
    output *out;
    bool *good;
    bool syncs_alone;
    int earlier; /* the replaced file, held open; or -1 */
    char temporary[PATH_MAX];
} member;

typedef struct group {
    member *members;
    size_t count;
    int file_system; /* a folder on the one that is synced whole, or -1 */
    dev_t device;
} group;

static void choose_file_system(group *all) {
    all->file_system = -1;
    if (all->count < FEWEST_SYNCED_WHOLE) {
        return;
    }
    const output *first = all->members[0].out;
    const int fd = open(first->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0 && file_system_syncs_whole(fd)) {
        all->file_system = fd;
        all->device = first->earlier.st_dev;
    } else if (fd >= 0) {
        close(fd);
    }
}

static void stage(void *work, size_t index) {
    const group *all = work;
    member *one = &all->members[index];
    one->syncs_alone = all->file_system < 0 || one->out->earlier.st_dev != all->device;
    *one->good = staging_write(one->temporary, one->out, one->syncs_alone);
}

static void sync_whole(const group *all) {
    if (all->file_system < 0 || sync_file_system(all->file_system)) {
        return;
    }
    const int error = errno;
    for (member *one = all->members; one < all->members + all->count; one++) {
        errno = error;
        *one->good = *one->good && (one->syncs_alone || staging_failed(one->out));
    }
}

/* A file that has appeared since the plan, as when one name is given twice, is judged afresh. */
static bool place(member *one) {
    output *out = one->out;
    one->earlier = out->exists ? open(out->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (staging_place(one->temporary, out)) {
        return true;
    }
    if (errno != EEXIST) {
        return staging_failed(out);
    }
    output again;
    return output_plan_over(&again, out->name, out->flags | OUTPUT_IMPLIED, out->type) &&
           (staging_place(one->temporary, &again) || staging_failed(out));
}

/* Freeing a file's blocks can wait for the drive, and in a rename it does so with the folder
 * locked. Held open until now, the replaced files wait side by side. */
static void release(void *work, size_t index) {
    const member *one = &((const group *)work)->members[index];
    if (one->earlier >= 0) {
        close(one->earlier);
    }
    if (one->temporary[0] != '\0') {
        (void)unlink(one->temporary);
    }
}

static void sync_folders(const group *all) {
    const char *synced = "";
    for (member *one = all->members; one < all->members + all->count; one++) {
        if (*one->good && one->syncs_alone && strcmp(one->out->folder, synced) != 0) {
            *one->good = staging_sync_folder(one->out);
            synced = *one->good ? one->out->folder : "";
        }
    }
}

static void write_files(group *all) {
    choose_file_system(all);
    /* Syncs that wait at the same time share the drive's flushes. */
    const bool has_many_syncs = all->file_system < 0 && all->count >= FEWEST_SYNCED_WHOLE;
    wattle_parallel(has_many_syncs ? WAITING_THREADS : 1, stage, all, all->count);
    sync_whole(all);
    size_t replaced = 0;
    for (member *one = all->members; one < all->members + all->count; one++) {
        *one->good = *one->good && place(one);
        replaced += one->earlier >= 0;
    }
    sync_whole(all);
    sync_folders(all);
    wattle_parallel(replaced >= FEWEST_SYNCED_WHOLE ? WAITING_THREADS : 1, release, all,
                    all->count);
    if (all->file_system >= 0) {
        close(all->file_system);
    }
}

void outputs_write_each(output *outputs, bool *good, size_t count) {
    group all = {.members = count > 1 ? malloc(count * sizeof *all.members) : NULL};
    for (size_t i = 0; i < count; i++) {
        if (good[i] && outputs[i].kind == OUTPUT_FILE && all.members != NULL) {
            member *one = &all.members[all.count++];
            one->out = &outputs[i];
            one->good = &good[i];
            one->earlier = -1;
        } else {
            good[i] = good[i] && outputs_write(&outputs[i], 1);
        }
    }
    if (all.count > 0) {
        sigset_t earlier;
        staging_defer_interrupts(&earlier, all.members[0].out, 1);
        write_files(&all);
        pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    }
    free(all.members);
}
