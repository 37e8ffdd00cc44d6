/* Between the library's paths and errors, and those of Windows. */
#ifndef WT_HOST_WINDOWS_NATIVE_H
#define WT_HOST_WINDOWS_NATIVE_H

#include "host/files.h"

#include <windows.h>

/* Absolute, and with the prefix that lifts the limit of 260 characters. */
typedef struct wt_native_path {
    wchar_t text[WT_PATH_SIZE + 8];
} wt_native_path;

int wt_native_path_of(wt_native_path *native, const char *path);

/* GetLastError() as an errno value, never zero. */
int wt_last_error(void);

/* A reader or a virus scanner holds a file for a moment, and one that is being replaced refuses
 * access. For such an error this pauses and returns true, for two seconds. Start at zero. */
bool wt_try_again(int error, ULONGLONG *deadline);

/* For creating a file or directory. It must stay in place while `attributes` is used. */
typedef struct wt_access {
    SECURITY_ATTRIBUTES attributes;
    wt_file_rights rights;
    uint32_t list[64];
} wt_access;

/* The rights of `like` where they are known, and otherwise for this user alone. */
int wt_access_begin(wt_access *access, const wt_file_status *like);

#endif
