/* Small steps that all who write files need. */
#ifndef KIT_FILE_H
#define KIT_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `stem` followed by `ending`. */
bool path_join(char path[PATH_MAX], const char *stem, const char *ending);

bool has_ending(const char *path, const char *ending);

/* How much of the path names its folder, with the last slash. */
size_t folder_len(const char *path);

/* That part, or "./". */
void path_folder(char folder[PATH_MAX], const char *path);

/* Without a sync. It reports nothing: after a failure errno tells why. */
bool write_all(int fd, const uint8_t *bytes, size_t len);

/* Two hints for long streams, which only Linux takes: to start writing these bytes of a file to its
 * disk, and to let a pipe hold a mebibyte. */
void start_write_back(int fd, uint64_t offset, size_t len);
void widen_pipe(int fd);

/* fsync(), and where that leaves data in the drive's cache (macOS), F_FULLFSYNC. What cannot be
 * synced, such as a pipe, counts as done. It reports nothing: after a failure errno tells why. */
bool sync_to_disk(int fd);

/* Whether sync_file_system() is as good here as a sync of each file and folder. */
bool file_system_syncs_whole(int fd);

/* Everything on the descriptor's file system, with any failure since it was opened. It reports
 * nothing: after a failure errno tells why. */
bool sync_file_system(int fd);

#endif
