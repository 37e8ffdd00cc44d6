/* Whole files that change atomically and durably, and logs that grow. Calls return zero or an errno
 * value. */
#ifndef WT_HOST_FILES_H
#define WT_HOST_FILES_H

#include "base/compiler.h"

#ifdef _WIN32
typedef struct wt_windows_file *wt_file;
#define WT_NO_FILE NULL
#define WT_STATE_HOME "%LOCALAPPDATA%"
typedef struct wt_file_rights {
    bool encrypted; /* by the file system */
    bool known;
    uint32_t descriptor[256];
} wt_file_rights;
#else
#include <sys/types.h>
typedef int wt_file;
#define WT_NO_FILE (-1)
#define WT_STATE_HOME "$XDG_STATE_HOME"
typedef struct wt_file_rights {
    uid_t owner;
    gid_t group;
    mode_t mode;
    /* Linux's access control list, of a locked file. With one, the mode's group bits are its mask.
     */
    size_t acl_len; /* more than fits if it could not be read */
    uint8_t acl[516];
} wt_file_rights;
#endif

typedef struct wt_file_status {
    uint64_t size;
    bool frozen; /* nobody has the right to write it */
    wt_file_rights rights;
} wt_file_status;

/* Paths are bytes, and UTF-8 on Windows. */
enum { WT_PATH_SIZE = 4096 };

/* Joins three pieces; ENAMETOOLONG if they do not fit. */
int wt_path_join(char path[WT_PATH_SIZE], const char *a, const char *b, const char *c);

/* Public bytes as part of a file name: 2 * len digits and a terminator. */
void wt_hex(char *text, const uint8_t *bytes, size_t len);

/* What follows the last slash. */
const char *wt_path_name(const char *path);

/* What precedes that, with its final slash; empty for a bare name. `path` fits WT_PATH_SIZE. */
void wt_path_directory(char directory[WT_PATH_SIZE], const char *path);

bool wt_path_is_absolute(const char *path);

/* A link that leads nowhere exists too. */
bool wt_path_exists(const char *path);

/* `name` in the user's directory for state. False if there is none. */
bool wt_path_for_state(char path[WT_PATH_SIZE], const char *name);

/* An absolute path with slashes and without symbolic links. The file need not exist, but its
 * directory must. */
int wt_path_resolve(char resolved[WT_PATH_SIZE], const char *path);

/* Makes an absolute path's missing directories, private and durable. */
int wt_make_directories(const char *path);

/* Opens a regular file to read, and no link to one: EISDIR, ELOOP or EINVAL for anything else. *fd
 * is WT_NO_FILE after a failure. */
int wt_file_open(wt_file *fd, wt_file_status *status, const char *path);

/* The same for a file that may be written, and then waits for its lock. The file locked is the one
 * that `path` names when this returns, even if it was replaced meanwhile. Each call opens the file
 * anew, so threads and forked children exclude each other as processes do. With `create`, a missing
 * file is made, empty and private. */
int wt_file_lock(wt_file *fd, wt_file_status *status, const char *path, bool create);

/* Unlocks and closes; WT_NO_FILE is allowed. */
void wt_file_close(wt_file fd);

/* EIO if the file ends first. */
int wt_file_read_at(wt_file fd, void *bytes, size_t len, uint64_t offset);

/* Reads `size` bytes of a regular file from `offset`, or fewer if the file ends first. */
int wt_file_read_part(void *bytes, size_t size, size_t *len, const char *path, uint64_t offset);

/* Adds to the end of a regular file, which is made, private, if it is missing. Writers that do so
 * at once do not mix their bytes. A failure may leave some of them in the file. */
int wt_file_append(const char *path, const void *bytes, size_t len, bool sync);

/* Its hard links, as of now. */
int wt_file_count_names(uint64_t *names, wt_file fd);

/* If it is there and may be removed. */
void wt_file_remove(const char *path);

/* The next contents of a file, under a temporary name beside it. Start with {.fd = WT_NO_FILE}. */
typedef struct wt_temp_file {
    wt_file fd;
    bool pending;
    bool unsynced; /* for a file that may be lost */
    const char *target;
    char path[WT_PATH_SIZE];
} wt_temp_file;

/* Chooses the temporary name, from the target's name and `tag`, and removes what a crash left under
 * it. The caller makes sure that no one else is using the same two. `target` is absolute,
 * and must outlive the temp. */
int wt_temp_file_begin(wt_temp_file *temp, const char *target, const uint8_t *tag, size_t tag_len);

/* Writes and syncs the contents; a second call overwrites as many bytes. The file gets the owner
 * and mode of `like`, as far as this process may set them, or is private if that is NULL. */
int wt_temp_file_write(wt_temp_file *temp, const uint8_t *bytes, size_t len,
                       const wt_file_status *like);

/* Gives the file the target's name and syncs the directory. Without `replace`, EEXIST if the name
 * is taken. After a failure the target holds its old contents or the new ones. */
int wt_temp_file_commit(wt_temp_file *temp, bool replace);

/* Removes a file that was not committed. Until now, the new file was locked. */
void wt_temp_file_end(wt_temp_file *temp);

#endif
