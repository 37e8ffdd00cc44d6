/* Windows cannot replace a file that is open. So opening reads a file whole and lets go of it, and
 * its lock is that of NAME.lock, an empty file that stays beside it. */
#include "base/secret.h"
#include "host/windows/native.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Past every file of the store. Of a longer one only so much can be read. */
    MOST_READ = 16 << 20,
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    /* Nobody can delete a lock that is held, and so make a second one under its name. */
    SHARE_LOCK = FILE_SHARE_READ | FILE_SHARE_WRITE
};

struct wt_windows_file {
    HANDLE handle; /* the lock, a temporary file, or NULL */
    bool is_lock;
    uint64_t names;
    size_t len;
    uint8_t *bytes;
};

static int open_handle(HANDLE *handle, const char *path, DWORD access, DWORD sharing,
                       DWORD disposition, const wt_file_status *like) {
    wt_native_path native;
    wt_access rights;
    *handle = NULL;
    int error = wt_native_path_of(&native, path);
    error = error ? error : wt_access_begin(&rights, like);
    if (error) {
        return error;
    }
    const DWORD kind = GetFileAttributesW(native.text);
    if (kind != INVALID_FILE_ATTRIBUTES && (kind & FILE_ATTRIBUTE_DIRECTORY) != 0) {
        return EISDIR;
    }
    if (kind != INVALID_FILE_ATTRIBUTES && (kind & FILE_ATTRIBUTE_READONLY) != 0 &&
        (access & GENERIC_WRITE) != 0) {
        return EACCES;
    }
    ULONGLONG deadline = 0;
    do {
        HANDLE opened =
            CreateFileW(native.text, access, sharing, &rights.attributes, disposition,
                        FILE_FLAG_OPEN_REPARSE_POINT |
                            (like != NULL && like->rights.encrypted ? FILE_ATTRIBUTE_ENCRYPTED : 0),
                        NULL);
        error = opened == INVALID_HANDLE_VALUE ? wt_last_error() : 0;
        *handle = error ? NULL : opened;
    } while (wt_try_again(error, &deadline));
    return error;
}

static int read_whole(wt_file fd, wt_file_status *status, HANDLE handle) {
    BY_HANDLE_FILE_INFORMATION about;
    FILE_ATTRIBUTE_TAG_INFO tag = {0};
    if (GetFileType(handle) != FILE_TYPE_DISK) {
        return EINVAL;
    }
    if (!GetFileInformationByHandle(handle, &about)) {
        return wt_last_error();
    }
    if (GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &tag, sizeof tag) &&
        (tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
        IsReparseTagNameSurrogate(tag.ReparseTag)) {
        return ELOOP;
    }
    DWORD len = 0;
    status->size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow;
    status->frozen = (about.dwFileAttributes & FILE_ATTRIBUTE_READONLY) != 0;
    status->rights.encrypted = (about.dwFileAttributes & FILE_ATTRIBUTE_ENCRYPTED) != 0;
    status->rights.known =
        GetKernelObjectSecurity(handle, DACL_SECURITY_INFORMATION, status->rights.descriptor,
                                sizeof status->rights.descriptor, &len);
    fd->names = about.nNumberOfLinks;
    fd->len = status->size < MOST_READ ? (size_t)status->size : MOST_READ;
    fd->bytes = malloc(fd->len + 1);
    if (fd->bytes == NULL) {
        return ENOMEM;
    }
    if (!ReadFile(handle, fd->bytes, (DWORD)fd->len, &len, NULL)) {
        return wt_last_error();
    }
    return len == fd->len ? 0 : EIO;
}

static int take_lock(wt_file fd, const char *path) {
    char lock_path[WT_PATH_SIZE];
    OVERLAPPED start = {0};
    wt_file_status like = {0};
    wt_file guarded = WT_NO_FILE;
    int error = wt_path_join(lock_path, path, ".lock", "");
    if (!error && !wt_path_exists(lock_path)) {
        /* Whoever may use the file may use its lock. */
        (void)wt_file_open(&guarded, &like, path);
        wt_file_close(guarded);
        like.rights.encrypted = false;
    }
    error = error
                ? error
                : open_handle(&fd->handle, lock_path, GENERIC_READ, SHARE_LOCK, OPEN_ALWAYS, &like);
    if (!error && !LockFileEx(fd->handle, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &start)) {
        error = wt_last_error();
    }
    fd->is_lock = !error;
    return error;
}

static int load(wt_file fd, wt_file_status *status, const char *path, DWORD access,
                DWORD disposition) {
    HANDLE handle = NULL;
    int error = open_handle(&handle, path, access, SHARE_ALL, disposition, NULL);
    if (!error) {
        error = read_whole(fd, status, handle);
        (void)CloseHandle(handle);
    }
    return error;
}

static int keep_unless(int error, wt_file *fd) {
    if (error) {
        wt_file_close(*fd);
        *fd = WT_NO_FILE;
    }
    return error;
}

int wt_file_open(wt_file *fd, wt_file_status *status, const char *path) {
    *status = (wt_file_status){0};
    *fd = calloc(1, sizeof **fd);
    return keep_unless(*fd ? load(*fd, status, path, GENERIC_READ, OPEN_EXISTING) : ENOMEM, fd);
}

int wt_file_lock(wt_file *fd, wt_file_status *status, const char *path, bool create) {
    *fd = calloc(1, sizeof **fd);
    int error = *fd ? take_lock(*fd, path) : ENOMEM;
    error = error ? error
                  : load(*fd, status, path, GENERIC_READ | GENERIC_WRITE,
                         create ? OPEN_ALWAYS : OPEN_EXISTING);
    return keep_unless(error, fd);
}

static void release_handle(wt_file fd) {
    OVERLAPPED start = {0};
    if (fd->is_lock) {
        (void)UnlockFileEx(fd->handle, 0, 1, 0, &start);
    }
    if (fd->handle != NULL) {
        (void)CloseHandle(fd->handle);
    }
    fd->handle = NULL;
}

void wt_file_close(wt_file fd) {
    if (fd == WT_NO_FILE) {
        return;
    }
    release_handle(fd);
    if (fd->bytes != NULL) {
        wt_wipe(fd->bytes, fd->len);
    }
    free(fd->bytes);
    free(fd);
}

int wt_file_read_at(wt_file fd, void *bytes, size_t len, uint64_t offset) {
    if (len == 0) {
        return 0;
    }
    if (offset > fd->len || len > fd->len - offset) {
        return EIO;
    }
    memcpy(bytes, fd->bytes + offset, len);
    return 0;
}

int wt_file_read_part(void *bytes, size_t size, size_t *len, const char *path, uint64_t offset) {
    HANDLE handle = NULL;
    OVERLAPPED start = {0};
    DWORD got = 0;
    start.Offset = (DWORD)offset;
    start.OffsetHigh = (DWORD)(offset >> 32);
    int error = open_handle(&handle, path, GENERIC_READ, SHARE_ALL, OPEN_EXISTING, NULL);
    if (!error) {
        if (!ReadFile(handle, bytes, (DWORD)size, &got, &start) &&
            GetLastError() != ERROR_HANDLE_EOF) {
            error = wt_last_error();
        }
        (void)CloseHandle(handle);
    }
    *len = got;
    return error;
}

/* With no right but to append, the system puts each write at the end. */
int wt_file_append(const char *path, const void *bytes, size_t len, bool sync) {
    HANDLE handle = NULL;
    DWORD written = 0;
    int error =
        open_handle(&handle, path, FILE_APPEND_DATA | SYNCHRONIZE, SHARE_ALL, OPEN_ALWAYS, NULL);
    if (error) {
        return error;
    }
    if ((len > 0 && !WriteFile(handle, bytes, (DWORD)len, &written, NULL)) ||
        (sync && !FlushFileBuffers(handle))) {
        error = wt_last_error();
    }
    (void)CloseHandle(handle);
    return error || written == len ? error : ENOSPC;
}

/* Counted when the file was opened. A temporary file is renamed and never linked, so it is no
 * second name.
 */
int wt_file_count_names(uint64_t *names, wt_file fd) {
    *names = fd->names;
    return 0;
}

void wt_file_remove(const char *path) {
    wt_native_path native;
    ULONGLONG deadline = 0;
    if (wt_native_path_of(&native, path) == 0) {
        while (!DeleteFileW(native.text) && wt_try_again(wt_last_error(), &deadline)) {
        }
    }
}

int wt_temp_file_write(wt_temp_file *temp, const uint8_t *bytes, size_t len,
                       const wt_file_status *like) {
    if (temp->fd == WT_NO_FILE) {
        temp->fd = calloc(1, sizeof *temp->fd);
        temp->pending = true;
        const int error = temp->fd ? open_handle(&temp->fd->handle, temp->path, GENERIC_WRITE,
                                                 SHARE_ALL, CREATE_NEW, like)
                                   : ENOMEM;
        if (error) {
            return keep_unless(error, &temp->fd);
        }
    }
    OVERLAPPED start = {0};
    DWORD written = 0;
    if (!WriteFile(temp->fd->handle, bytes, (DWORD)len, &written, &start) ||
        (!temp->unsynced && !FlushFileBuffers(temp->fd->handle))) {
        return wt_last_error();
    }
    return written == len ? 0 : ENOSPC;
}

/* A directory cannot be synced, but flushing the renamed file commits the journal that holds its
 * new name. */
static int sync_name(const char *path) {
    HANDLE handle = NULL;
    int error = open_handle(&handle, path, GENERIC_WRITE, SHARE_ALL, OPEN_EXISTING, NULL);
    if (!error) {
        error = FlushFileBuffers(handle) ? 0 : wt_last_error();
        (void)CloseHandle(handle);
    }
    return error;
}

int wt_temp_file_commit(wt_temp_file *temp, bool replace) {
    wt_native_path from;
    wt_native_path to;
    release_handle(temp->fd);
    int error = wt_native_path_of(&from, temp->path);
    error = error ? error : wt_native_path_of(&to, temp->target);
    if (error) {
        return error;
    }
    const DWORD how = MOVEFILE_WRITE_THROUGH | (replace ? MOVEFILE_REPLACE_EXISTING : 0);
    ULONGLONG deadline = 0;
    do {
        error = MoveFileExW(from.text, to.text, how) ? 0 : wt_last_error();
    } while (wt_try_again(error, &deadline));
    temp->pending = error != 0;
    return error || temp->unsynced ? error : sync_name(temp->target);
}
