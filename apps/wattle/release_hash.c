/* Hashing the files of a release. Each thread takes one file after another. It streams a large one,
 * and collects small ones until they fill the vector lanes. */
#include "wattle/release_folder.h"

#include "kit/progress.h"
#include "kit/report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wattle/threads.h>

/* A thread touches only as much of its BATCH * SMALL_SIZE bytes as its files need. */
enum { BATCH = 16, SMALL_SIZE = 1 << 20, PIECE_SIZE = 128 << 10, MOST_THREADS = 32 };

typedef struct hashing {
    hashed_file *files;
    size_t count;
    const release_folder *folder;
    wattle_hash_id hash;
    atomic_size_t next;
    atomic_uint_least64_t bytes_read;
    progress line;
} hashing;

typedef struct batch {
    hashed_file *files[BATCH];
    wattle_bytes contents[BATCH];
    size_t count;
    size_t used; /* of the thread's memory */
} batch;

static void note_errno(hashed_file *file) {
    file->error = errno;
    file->state = errno == ENOENT || errno == ENOTDIR ? FILE_MISSING
                  : errno == ELOOP                    ? FILE_IRREGULAR
                                                      : FILE_UNREADABLE;
}

/* Opening a pipe could wait for ever, and opening a device could set it off. */
static int open_within(hashed_file *file, const release_folder *folder) {
    char path[PATH_MAX];
    struct stat found;
    errno = ENAMETOOLONG;
    if (snprintf(path, sizeof path, "%s%s", folder->root, file->name) >= PATH_MAX ||
        stat(path, &found) != 0) {
        note_errno(file);
        return -1;
    }
    const bool is_held = release_folder_holds(folder, path);
    if ((!is_held && errno == 0) || (is_held && !S_ISREG(found.st_mode))) {
        file->state = is_held ? FILE_IRREGULAR : FILE_OUTSIDE;
        return -1;
    }
    const int fd = is_held ? open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) : -1;
    if (fd < 0) {
        note_errno(file);
    }
    return fd;
}

/* Less than `size` only at the end, or after a failure that is noted in `file`. */
static size_t fill(uint8_t *bytes, size_t size, int fd, hashed_file *file, hashing *all) {
    size_t len = 0;
    for (ssize_t got = 1; len < size && got != 0 && file->state == FILE_HASHED;) {
        got = read(fd, bytes + len, size - len);
        if (got >= 0) {
            len += (size_t)got;
        } else if (errno != EINTR) {
            note_errno(file);
        }
    }
    progress_update(&all->line, atomic_fetch_add(&all->bytes_read, len), 0);
    return len;
}

static void note_status(hashed_file *file, wattle_status status) {
    if (status != WATTLE_OK) {
        errno = EINVAL;
        note_errno(file);
    }
}

/* `bytes` has the first SMALL_SIZE. A failed update makes the finish fail. */
static void hash_large(hashed_file *file, uint8_t *bytes, int fd, hashing *all) {
    wattle_hasher hasher;
    wattle_status status = wattle_hasher_begin(&hasher, all->hash);
    for (size_t len = SMALL_SIZE; status == WATTLE_OK && len > 0;) {
        status = wattle_hasher_update(&hasher, bytes, len);
        len = fill(bytes, PIECE_SIZE, fd, file, all);
    }
    note_status(file, wattle_hasher_finish(&hasher, file->digest, wattle_hash_size(all->hash)));
}

static void hash_batch(batch *small, wattle_hash_id hash) {
    uint8_t digests[BATCH * WATTLE_MAX_DIGEST_SIZE];
    const size_t len = wattle_hash_size(hash);
    const wattle_status status =
        wattle_hash_many(digests, len, hash, small->contents, small->count);
    for (size_t i = 0; i < small->count; i++) {
        memcpy(small->files[i]->digest, digests + i * len, len);
        note_status(small->files[i], status);
    }
    small->count = small->used = 0;
}

static void hash_some(void *work, size_t thread) {
    (void)thread;
    hashing *all = work;
    uint8_t *memory = malloc((size_t)BATCH * SMALL_SIZE);
    batch small = {0};
    for (size_t i; memory != NULL && (i = atomic_fetch_add(&all->next, 1)) < all->count;) {
        hashed_file *file = &all->files[i];
        file->state = FILE_HASHED;
        const int fd = open_within(file, all->folder);
        if (fd < 0) {
            continue;
        }
        uint8_t *bytes = memory + small.used;
        const size_t len = fill(bytes, SMALL_SIZE, fd, file, all);
        if (len == SMALL_SIZE) {
            hash_large(file, bytes, fd, all);
        } else {
            small.files[small.count] = file;
            small.contents[small.count++] = (wattle_bytes){bytes, len};
            small.used += len;
        }
        close(fd);
        if (small.count == BATCH) {
            hash_batch(&small, all->hash);
        }
    }
    hash_batch(&small, all->hash);
    free(memory);
}

bool release_folder_hash(hashed_file *files, size_t count, const release_folder *folder,
                         wattle_hash_id hash) {
    hashing all = {.files = files,
                   .count = count,
                   .folder = folder,
                   .hash = hash,
                   .line = progress_begin("hashing", true)};
    const size_t most = count < MOST_THREADS ? count : MOST_THREADS;
    const size_t cores = most > 1 ? wattle_thread_count() : 1;
    wattle_parallel(0, hash_some, &all, cores < most ? cores : most);
    progress_end(&all.line);
    return atomic_load(&all.next) >= count || app_fail("out of memory");
}
