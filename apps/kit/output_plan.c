/* Where an output goes, and whether it may. */
#include "kit/file.h"
#include "kit/input.h"
#include "kit/output.h"
#include "kit/report.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

static bool cannot_write(const output *planned, int error) {
    return app_fail("%s: cannot write: %s", planned->name, strerror(error));
}

/* Renaming over a link would replace the link; realpath() fails on one that leads to no file. */
static bool follow_links(output *planned) {
    for (int links = 0; links < MAX_LINKS; links++) {
        char target[PATH_MAX];
        const ssize_t len =
            names_a_descriptor(planned->path) ? -1 : readlink(planned->path, target, sizeof target);
        if (len <= 0) {
            return true;
        }
        const size_t kept = target[0] == '/' ? 0 : folder_len(planned->path);
        if (kept + (size_t)len >= PATH_MAX) {
            return cannot_write(planned, ENAMETOOLONG);
        }
        memcpy(planned->path + kept, target, (size_t)len);
        planned->path[kept + (size_t)len] = '\0';
    }
    return cannot_write(planned, ELOOP);
}

static bool spares_inputs(const output *planned, unsigned flags) {
    const bool keeps_data = S_ISREG(planned->earlier.st_mode) || S_ISBLK(planned->earlier.st_mode);
    const char *role = keeps_data ? input_role_of(&planned->earlier) : NULL;
    return role == NULL || ((flags & OUTPUT_IN_PLACE) && strcmp(role, "the key") == 0) ||
           app_fail("%s: this file is an input (%s), so no output may replace it", planned->name,
                    role);
}

bool output_type_is_at(const output_type *type, const char *path) {
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    struct stat file;
    const uint64_t size = fstat(fd, &file) == 0 ? (uint64_t)file.st_size : 0;
    buffer start = {0};
    const bool found =
        size > 0 &&
        buffer_make(&start, size < OUTPUT_START_SIZE ? (size_t)size : OUTPUT_START_SIZE) &&
        read(fd, start.data, start.len) == (ssize_t)start.len &&
        type->could_be(&start, size, type->context);
    buffer_free(&start);
    close(fd);
    return found;
}

/* Raw keys and seeds are random bytes, as signatures and secrets are. */
static bool is_named_as_key(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending != NULL && (strcasecmp(ending, ".key") == 0 || strcasecmp(ending, ".pub") == 0 ||
                              strcasecmp(ending, ".seed") == 0);
}

static bool may_replace(const output *planned, unsigned flags, const output_type *type) {
    if (flags & OUTPUT_FORCE) {
        return true;
    }
    if (planned->earlier.st_size > 0 && (type == NULL || is_named_as_key(planned->path))) {
        return app_fail("%s already exists; --force replaces it", planned->name);
    }
    if (planned->earlier.st_size > 0 && !output_type_is_at(type, planned->path)) {
        return app_fail("%s already exists, and does not look like %s; --force replaces it",
                        planned->name, type->name);
    }
    return access(planned->path, W_OK) == 0 ||
           app_fail("%s: cannot write: %s; --force replaces a read-only file", planned->name,
                    strerror(errno));
}

/* Reading the mask means changing it, which threads must not do side by side. */
static mode_t creation_mask;

static void read_creation_mask(void) {
    creation_mask = umask(0077);
    umask(creation_mask);
}

static bool plan_file(output *planned, unsigned flags, const output_type *type) {
    path_folder(planned->folder, planned->path);
    if (!input_spares_cache(planned->path, planned->name)) {
        return false;
    }
    if (access(planned->folder, W_OK | X_OK) != 0 ||
        (!planned->exists && stat(planned->folder, &planned->earlier) != 0)) {
        return app_fail("%s: cannot write in %s: %s", planned->name, planned->folder,
                        strerror(errno));
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, read_creation_mask);
    planned->mode = planned->exists ? planned->earlier.st_mode & 0666 : 0666 & ~creation_mask;
    planned->keeps_owner = planned->exists;
    if (flags & OUTPUT_SECRET) {
        planned->mode = 0600;
        /* Whoever put a file in the way must not be given the secret that replaces it. */
        planned->keeps_owner = planned->exists && input_role_of(&planned->earlier) != NULL;
    }
    return !planned->exists || (spares_inputs(planned, flags) && may_replace(planned, flags, type));
}

static bool plan_stdout(output *planned, unsigned flags) {
    *planned = (output){.kind = OUTPUT_STDOUT, .name = "standard output", .exists = true};
    if (fstat(STDOUT_FILENO, &planned->earlier) != 0) {
        return cannot_write(planned, errno);
    }
    if ((flags & OUTPUT_BINARY) && isatty(STDOUT_FILENO)) {
        return app_fail("the output is binary and standard output is a terminal; name a file, or "
                        "redirect it");
    }
    return spares_inputs(planned, 0);
}

bool output_plan(output *planned, const char *path, unsigned flags) {
    return output_plan_over(planned, path, flags, NULL);
}

bool output_plan_over(output *planned, const char *path, unsigned flags, const output_type *type) {
    if (is_dash(path) || strcmp(path, "/dev/stdout") == 0) {
        return plan_stdout(planned, flags);
    }
    if (*path == '\0') {
        return app_fail("the name of an output file is empty");
    }
    *planned = (output){.kind = OUTPUT_FILE, .flags = flags, .type = type};
    if (!path_join(planned->name, path, "") || !path_join(planned->path, path, "") ||
        !follow_links(planned)) {
        return false;
    }
    /* By the name as given, so that the system's rules for following links apply. */
    planned->exists = stat(path, &planned->earlier) == 0;
    if (!planned->exists) {
        return errno == ENOENT ? plan_file(planned, flags, type) : cannot_write(planned, errno);
    }
    if (S_ISDIR(planned->earlier.st_mode)) {
        return cannot_write(planned, EISDIR);
    }
    if (S_ISREG(planned->earlier.st_mode) && !names_a_descriptor(planned->path)) {
        return plan_file(planned, flags, type);
    }
    if (flags & OUTPUT_IMPLIED) {
        return app_fail("%s is a pipe or a device, not a regular file; it is written only when an "
                        "option gives its whole name",
                        planned->name);
    }
    if (S_ISBLK(planned->earlier.st_mode) && !(flags & OUTPUT_FORCE)) {
        return app_fail("%s is a disk; --force writes over its first bytes", planned->name);
    }
    planned->kind = OUTPUT_DEVICE;
    return spares_inputs(planned, 0);
}

bool outputs_differ(const output *a, const output *b) {
    const bool same_name =
        strcmp(a->path + folder_len(a->path), b->path + folder_len(b->path)) == 0;
    const bool same = same_file(&a->earlier, &b->earlier) && (a->exists || same_name);
    return !same || S_ISCHR(a->earlier.st_mode) ||
           app_fail("two outputs would go to %s; give each its own", b->name);
}
