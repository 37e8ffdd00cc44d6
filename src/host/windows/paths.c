#include "host/windows/native.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

static const wchar_t long_prefix[] = L"\\\\?\\";
static const wchar_t long_share_prefix[] = L"\\\\?\\UNC\\";
enum { LONG_PREFIX = WT_COUNT(long_prefix) - 1, SHARE_PREFIX = WT_COUNT(long_share_prefix) - 1 };

int wt_last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_INVALID_NAME:
        return EINVAL;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    default:
        return EIO;
    }
}

bool wt_try_again(int error, ULONGLONG *deadline) {
    enum { PATIENCE_MS = 2000 };
    const ULONGLONG now = GetTickCount64();
    *deadline = *deadline != 0 ? *deadline : now + PATIENCE_MS;
    if ((error != EBUSY && error != EACCES) || now >= *deadline) {
        return false;
    }
    Sleep(1);
    return true;
}

int wt_native_path_of(wt_native_path *native, const char *path) {
    wchar_t given[WT_PATH_SIZE];
    wchar_t *full = &native->text[SHARE_PREFIX]; /* behind the longest prefix */
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, WT_PATH_SIZE) == 0) {
        return wt_last_error();
    }
    const DWORD len = GetFullPathNameW(given, WT_PATH_SIZE, full, NULL);
    if (len == 0 || len >= WT_PATH_SIZE) {
        return len == 0 ? wt_last_error() : ENAMETOOLONG;
    }
    const bool remote = full[0] == L'\\' && full[1] == L'\\';
    if (remote && full[2] == L'.' && full[3] == L'\\') {
        return EINVAL; /* a device */
    }
    const bool prefixed = wcsncmp(full, long_prefix, LONG_PREFIX) == 0;
    const size_t kept = prefixed ? 0 : remote ? SHARE_PREFIX : LONG_PREFIX;
    const size_t dropped = remote && !prefixed ? 2 : 0;
    wmemcpy(native->text, long_share_prefix, kept);
    wmemmove(native->text + kept, full + dropped, len + 1 - dropped);
    return 0;
}

/* To UTF-8 with slashes. */
static int path_from(char path[WT_PATH_SIZE], const wchar_t *native) {
    size_t at = 0;
    if (wcsncmp(native, long_share_prefix, SHARE_PREFIX) == 0) {
        path[at++] = '/';
        native += SHARE_PREFIX - 1;
    } else if (wcsncmp(native, long_prefix, LONG_PREFIX) == 0 && native[LONG_PREFIX] != 0 &&
               native[LONG_PREFIX + 1] == L':') {
        native += LONG_PREFIX;
    }
    if (WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, native, -1, path + at,
                            (int)(WT_PATH_SIZE - at), NULL, NULL) == 0) {
        return wt_last_error();
    }
    for (char *slash = path; (slash = strchr(slash, '\\')) != NULL;) {
        *slash = '/';
    }
    return 0;
}

static bool is_slash(char c) {
    return c == '/' || c == '\\';
}

bool wt_path_is_absolute(const char *path) {
    return path[0] != '\0' &&
           (path[1] == ':' ? is_slash(path[2]) : is_slash(path[0]) && is_slash(path[1]));
}

bool wt_path_exists(const char *path) {
    wt_native_path native;
    return wt_native_path_of(&native, path) == 0 &&
           GetFileAttributesW(native.text) != INVALID_FILE_ATTRIBUTES;
}

bool wt_path_for_state(char path[WT_PATH_SIZE], const char *name) {
    wchar_t native[WT_PATH_SIZE];
    char base[WT_PATH_SIZE];
    const DWORD len = GetEnvironmentVariableW(L"LOCALAPPDATA", native, WT_PATH_SIZE);
    return len > 0 && len < WT_PATH_SIZE && path_from(base, native) == 0 &&
           wt_path_is_absolute(base) && wt_path_join(path, base, "/", name) == 0;
}

/* Also gives each name its own case and its long form, so that a file has one lock. */
static int resolve_existing(char resolved[WT_PATH_SIZE], const char *path) {
    wt_native_path native;
    int error = wt_native_path_of(&native, path);
    if (error) {
        return error;
    }
    HANDLE file = INVALID_HANDLE_VALUE;
    ULONGLONG deadline = 0;
    do {
        file = CreateFileW(native.text, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                           NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
        error = file == INVALID_HANDLE_VALUE ? wt_last_error() : 0;
    } while (wt_try_again(error, &deadline));
    if (error) {
        return error;
    }
    const DWORD len = GetFinalPathNameByHandleW(file, native.text, WT_PATH_SIZE, 0);
    error = len == 0 ? wt_last_error() : len >= WT_PATH_SIZE ? ENAMETOOLONG : 0;
    (void)CloseHandle(file);
    return error ? error : path_from(resolved, native.text);
}

/* Absolute, with slashes, and with its links as they are. */
static int complete(char full[WT_PATH_SIZE], const char *path) {
    wt_native_path native;
    const int error = wt_native_path_of(&native, path);
    return error ? error : path_from(full, native.text);
}

int wt_path_resolve(char resolved[WT_PATH_SIZE], const char *path) {
    char full[WT_PATH_SIZE];
    char directory[WT_PATH_SIZE];
    char real[WT_PATH_SIZE];
    int error = complete(full, path);
    if (error) {
        return error;
    }
    error = resolve_existing(resolved, full);
    if (error != ENOENT || !*wt_path_name(full)) {
        return error;
    }
    wt_path_directory(directory, full);
    error = resolve_existing(real, directory);
    return error ? error
                 : wt_path_join(resolved, real, *wt_path_name(real) ? "/" : "", wt_path_name(full));
}

int wt_access_begin(wt_access *access, const wt_file_status *like) {
    access->attributes =
        (SECURITY_ATTRIBUTES){sizeof access->attributes, access->rights.descriptor, FALSE};
    if (like != NULL && like->rights.known) {
        access->rights = like->rights;
        return 0;
    }
    union {
        TOKEN_USER token;
        uint8_t room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } user;
    HANDLE token = NULL;
    DWORD len = 0;
    /* A service may be acting for a client. */
    if (!OpenThreadToken(GetCurrentThread(), TOKEN_QUERY, TRUE, &token) &&
        (GetLastError() != ERROR_NO_TOKEN ||
         !OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))) {
        return wt_last_error();
    }
    ACL *list = (void *)access->list;
    SECURITY_DESCRIPTOR private;
    DWORD size = sizeof access->rights.descriptor;
    const bool made =
        GetTokenInformation(token, TokenUser, &user, sizeof user, &len) &&
        InitializeAcl(list, sizeof access->list, ACL_REVISION) &&
        AddAccessAllowedAce(list, ACL_REVISION, FILE_ALL_ACCESS, user.token.User.Sid) &&
        InitializeSecurityDescriptor(&private, SECURITY_DESCRIPTOR_REVISION) &&
        SetSecurityDescriptorDacl(&private, TRUE, list, FALSE) &&
        SetSecurityDescriptorControl(&private, SE_DACL_PROTECTED, SE_DACL_PROTECTED) &&
        MakeSelfRelativeSD(&private, access->rights.descriptor, &size);
    const int error = made ? 0 : wt_last_error();
    (void)CloseHandle(token);
    return error;
}

static int make_directory(const char *path, wt_access *access) {
    wt_native_path native;
    int error = wt_native_path_of(&native, path);
    if (!error && !CreateDirectoryW(native.text, &access->attributes)) {
        error = wt_last_error();
    }
    return error == EEXIST ? 0 : error;
}

/* A drive or a share cannot be made, so only the last failure counts. */
int wt_make_directories(const char *path) {
    char prefix[WT_PATH_SIZE];
    wt_access access;
    int error = wt_path_exists(path) ? EEXIST : complete(prefix, path);
    error = error ? error : wt_access_begin(&access, NULL);
    if (error) {
        return error == EEXIST ? 0 : error;
    }
    for (char *slash = prefix + 2; (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        (void)make_directory(prefix, &access);
        *slash = '/';
    }
    return make_directory(prefix, &access);
}
