/* Whole files that change atomically and durably. Calls return zero or an errno value. */
#ifndef WT_HOST_FILES_H
#define WT_HOST_FILES_H

#include "base/compiler.h"

#include <sys/stat.h>

enum { WT_PATH_SIZE = 4096 };

/* Joins three pieces; ENAMETOOLONG if they do not fit. */
int wt_path_join(char path[WT_PATH_SIZE], const char *a, const char *b, const char *c);

/* Public bytes as part of a file name: 2 * len digits and a terminator. */
void wt_hex(char *text, const uint8_t *bytes, size_t len);

/* What follows the last slash. */
const char *wt_path_name(const char *path);

/* An absolute path without symbolic links. The file need not exist, but its directory must. */
int wt_path_resolve(char resolved[WT_PATH_SIZE], const char *path);

/* Makes an absolute path's missing directories, private and durable. */
int wt_make_directories(const char *path);

/* Opens a regular file, and no link to one: EISDIR, ELOOP or EINVAL for anything else. A new file
 * is private. *fd is -1 after a failure. */
int wt_file_open(int *fd, struct stat *status, const char *path, int flags);

/* wt_file_open() for writing, then waits for the file's lock. The file locked is the one that
 * `path` names when this returns, even if it was replaced meanwhile. Each call opens the file anew,
 * so threads and forked children exclude each other as processes do. */
int wt_file_lock(int *fd, struct stat *status, const char *path, int flags);

/* Unlocks and closes; -1 is allowed. */
void wt_file_close(int fd);

/* EIO if the file ends first. */
int wt_file_read_at(int fd, void *bytes, size_t len, uint64_t offset);
int wt_file_write_at(int fd, const void *bytes, size_t len, uint64_t offset);

/* The next contents of a file, under a temporary name beside it. Start with {.fd = -1}. */
typedef struct wt_file_draft {
    int fd;
    bool pending;
    bool unsynced; /* for a file that may be lost */
    const char *target;
    char path[WT_PATH_SIZE];
} wt_file_draft;

/* Chooses the temporary name, from the target's name and `tag`, and removes what a crash left under
 * it. The caller makes sure that no one else is drafting with the same two. `target` is absolute,
 * and must outlive the draft. */
int wt_file_draft_begin(wt_file_draft *draft, const char *target, const uint8_t *tag,
                        size_t tag_len);

/* Writes and syncs the contents; a second call overwrites as many bytes. The file gets the owner
 * and mode of `like`, as far as this process may set them, or is private if that is NULL. */
int wt_file_draft_write(wt_file_draft *draft, const uint8_t *bytes, size_t len,
                        const struct stat *like);

/* Gives the draft the target's name and syncs the directory. Without `replace`, EEXIST if the name
 * is taken. After a failure the target holds its old contents or the new ones. */
int wt_file_draft_commit(wt_file_draft *draft, bool replace);

/* Removes a draft that was not committed. Until now, the new file was locked. */
void wt_file_draft_end(wt_file_draft *draft);

#endif
