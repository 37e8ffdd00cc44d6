/* What host/files.h does alike on every system. */
#include "host/files.h"

#include "hash/sponge.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

int wt_path_join(char path[WT_PATH_SIZE], const char *a, const char *b, const char *c) {
    const int len = snprintf(path, WT_PATH_SIZE, "%s%s%s", a, b, c);
    return len >= 0 && len < WT_PATH_SIZE ? 0 : ENAMETOOLONG;
}

const char *wt_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void wt_path_directory(char directory[WT_PATH_SIZE], const char *path) {
    const size_t len = (size_t)(wt_path_name(path) - path);
    memcpy(directory, path, len);
    directory[len] = '\0';
}

int wt_file_draft_begin(wt_file_draft *draft, const char *target, const uint8_t *tag,
                        size_t tag_len) {
    const char *name = wt_path_name(target);
    uint8_t digest[8];
    wt_sponge sponge;
    wt_sponge_begin(&sponge, WT_SHAKE256);
    wt_sponge_absorb(&sponge, tag, tag_len);
    wt_sponge_absorb(&sponge, name, strlen(name));
    wt_sponge_squeeze(&sponge, digest, sizeof digest);

    char hex[2 * sizeof digest + 1];
    char directory[WT_PATH_SIZE];
    char temporary[sizeof hex + 16];
    wt_hex(hex, digest, sizeof digest);
    (void)snprintf(temporary, sizeof temporary, ".wattle-%s.tmp", hex);
    wt_path_directory(directory, target);
    draft->target = target;
    const int error = wt_path_join(draft->path, directory, temporary, "");
    if (!error) {
        wt_file_remove(draft->path);
    }
    return error;
}

void wt_file_draft_end(wt_file_draft *draft) {
    if (draft->pending) {
        wt_file_remove(draft->path);
    }
    wt_file_close(draft->fd);
    draft->fd = WT_NO_FILE;
    draft->pending = false;
}

void wt_hex(char *text, const uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < len; i++) {
        (void)snprintf(text + 2 * i, 3, "%02x", bytes[i]);
    }
}
