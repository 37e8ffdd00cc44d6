#include "kit/input.h"

#include "kit/file.h"
#include "kit/report.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wattle.h>

typedef struct declared_input {
    dev_t device;
    ino_t inode;
    const char *role;
} declared_input;

/* Signing replaces a stateful key's file, and its old inode may go to any new one, so keys are
 * known by their names. */
typedef struct declared_key {
    const char *path;
    struct declared_key *next;
} declared_key;

static void *declared; /* a tree of tsearch(), since a release may have 100,000 files */
static declared_key *declared_keys;
static const char *stdin_role;

bool is_dash(const char *path) {
    return strcmp(path, "-") == 0;
}

bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

const char *input_name(const char *path) {
    return is_dash(path) ? "standard input" : path;
}

bool is_stdin(const char *path) {
    return is_dash(path) || strcmp(path, "/dev/stdin") == 0 || strcmp(path, "/dev/fd/0") == 0 ||
           strcmp(path, "/proc/self/fd/0") == 0;
}

bool names_a_descriptor(const char *path) {
    return strncmp(path, "/dev/fd/", 8) == 0 || strncmp(path, "/proc/self/fd/", 14) == 0;
}

static int compare_inputs(const void *first, const void *second) {
    const declared_input *a = first;
    const declared_input *b = second;
    if (a->inode != b->inode) {
        return a->inode < b->inode ? -1 : 1;
    }
    return (a->device > b->device) - (a->device < b->device);
}

static bool remember_key(const char *path) {
    declared_key *key = malloc(sizeof *key);
    if (key == NULL) {
        return app_fail("out of memory");
    }
    *key = (declared_key){path, declared_keys};
    declared_keys = key;
    return true;
}

/* A file keeps its first role. */
static bool remember_file(const struct stat *file, const char *role) {
    declared_input *input = malloc(sizeof *input);
    if (input == NULL) {
        return app_fail("out of memory");
    }
    *input = (declared_input){file->st_dev, file->st_ino, role};
    declared_input *const *kept = tsearch(input, &declared, compare_inputs);
    if (kept == NULL || *kept != input) {
        free(input);
    }
    return kept != NULL || app_fail("out of memory");
}

bool input_declare(const char *path, const char *role) {
    if (path == NULL) {
        return true;
    }
    if (is_stdin(path)) {
        if (stdin_role != NULL) {
            return app_fail("standard input cannot carry both %s and %s", stdin_role, role);
        }
        stdin_role = role;
    }
    struct stat file;
    if ((is_stdin(path) ? fstat(STDIN_FILENO, &file) : stat(path, &file)) != 0) {
        return true; /* opening it will tell */
    }
    return strcmp(role, "the key") == 0 && !is_stdin(path) ? remember_key(path)
                                                           : remember_file(&file, role);
}

const char *input_role_of(const struct stat *file) {
    for (const declared_key *key = declared_keys; key != NULL; key = key->next) {
        struct stat now;
        if (stat(key->path, &now) == 0 && same_file(&now, file)) {
            return "the key";
        }
    }
    const declared_input wanted = {file->st_dev, file->st_ino, NULL};
    declared_input *const *found = tfind(&wanted, &declared, compare_inputs);
    return found != NULL ? (*found)->role : NULL;
}

/* KEY.cache, KEY.cache1 and so on lie beside the file that the key's name leads to. */
static bool is_cache_of(const char *path, const char *key_path) {
    char key[PATH_MAX];
    if (strstr(path, ".cache") == NULL || realpath(key_path, key) == NULL) {
        return false;
    }
    const char *key_name = key + folder_len(key);
    const char *name = path + folder_len(path);
    if (strncmp(name, key_name, strlen(key_name)) != 0 ||
        strncmp(name + strlen(key_name), ".cache", strlen(".cache")) != 0) {
        return false;
    }
    const char *number = name + strlen(key_name) + strlen(".cache");
    char folders[2][PATH_MAX];
    struct stat found[2];
    path_folder(folders[0], key);
    path_folder(folders[1], path);
    return number[strspn(number, "0123456789")] == '\0' && stat(folders[0], &found[0]) == 0 &&
           stat(folders[1], &found[1]) == 0 && same_file(&found[0], &found[1]);
}

bool input_is_cache(const char *path) {
    bool found = false;
    for (const declared_key *key = declared_keys; key != NULL; key = key->next) {
        found |= is_cache_of(path, key->path);
    }
    return found;
}

bool input_spares_cache(const char *path, const char *name) {
    return !input_is_cache(path) ||
           app_fail("%s: this is where the key keeps its cache, so no output may go there", name);
}

bool input_check_implied(const char *path, const char *option) {
    struct stat file;
    /* Of a folder or a missing file, reading gives the better message. */
    return stat(path, &file) != 0 || S_ISREG(file.st_mode) || S_ISDIR(file.st_mode) ||
           app_fail(
               "%s is a pipe or a device, not a regular file; it is read only when %s names it",
               path, option);
}

int input_open(const char *path, const char *role) {
    const int fd = is_stdin(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0) {
        app_error("%s: cannot open %s: %s", input_name(path), role, strerror(errno));
    }
    return fd;
}

bool input_check(const char *path, const char *role) {
    struct stat file;
    int error = 0;
    if (is_stdin(path) ? fstat(STDIN_FILENO, &file) != 0
                       : stat(path, &file) != 0 || access(path, R_OK) != 0) {
        error = errno;
    } else if (S_ISDIR(file.st_mode)) {
        error = EISDIR;
    } else if (is_stdin(path) && (fcntl(STDIN_FILENO, F_GETFL) & O_ACCMODE) == O_WRONLY) {
        error = EBADF;
    }
    return error == 0 ||
           app_fail("%s: cannot open %s: %s", input_name(path), role, strerror(error));
}

bool input_read(uint8_t *bytes, size_t size, size_t *len, int fd, const char *name) {
    for (;;) {
        const ssize_t got = read(fd, bytes, size);
        if (got >= 0) {
            *len = (size_t)got;
            return true;
        }
        if (errno == EAGAIN) {
            /* The parent process left the pipe non-blocking. */
            (void)poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, -1);
        } else if (errno != EINTR) {
            return app_fail("%s: cannot read: %s", name, strerror(errno));
        }
    }
}

enum { MEBIBYTE = 1 << 20 };

/* Grows by copying, since realloc() would leave a secret behind. */
static bool double_size(buffer *contents) {
    buffer grown;
    if (!buffer_make(&grown, 2 * contents->size)) {
        return false;
    }
    memcpy(grown.data, contents->data, contents->len);
    grown.len = contents->len;
    buffer_free(contents);
    *contents = grown;
    return true;
}

static bool read_all(buffer *contents, int fd, const char *name, const char *role,
                     size_t mebibytes) {
    contents->len = 0;
    for (size_t got = 1; got > 0; contents->len += got) {
        if (contents->len > mebibytes * MEBIBYTE) {
            return app_fail("%s: larger than %zu MiB, the limit for %s", name, mebibytes, role);
        }
        if ((contents->len == contents->size && !double_size(contents)) ||
            !input_read(contents->data + contents->len, contents->size - contents->len, &got, fd,
                        name)) {
            return false;
        }
    }
    return true;
}

bool input_read_at_most(buffer *contents, const char *path, const char *role, size_t mebibytes) {
    *contents = (buffer){0};
    const int fd = input_open(path, role);
    if (fd < 0) {
        return false;
    }
    /* Doubling this ends just past the limit. */
    const size_t first_size = mebibytes * MEBIBYTE / 128 + 1;
    const bool ok = buffer_make(contents, first_size) &&
                    read_all(contents, fd, input_name(path), role, mebibytes);
    close(fd);
    if (!ok) {
        buffer_free(contents);
    }
    return ok;
}

bool input_read_small(buffer *contents, const char *path, const char *role) {
    return input_read_at_most(contents, path, role, WATTLE_MAX_KEYFILE_SIZE / MEBIBYTE);
}
