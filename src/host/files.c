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

int wt_temp_file_begin(wt_temp_file *temp, const char *target, const uint8_t *tag, size_t tag_len) {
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
    temp->target = target;
    const int error = wt_path_join(temp->path, directory, temporary, "");
    if (!error) {
        wt_file_remove(temp->path);
    }
    return error;
}

void wt_temp_file_end(wt_temp_file *temp) {
    if (temp->pending) {
        wt_file_remove(temp->path);
    }
    wt_file_close(temp->fd);
    temp->fd = WT_NO_FILE;
    temp->pending = false;
}

void wt_hex(char *text, const uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < 2 * len; i++) {
        text[i] = "0123456789abcdef"[i % 2 == 0 ? bytes[i / 2] >> 4 : bytes[i / 2] & 15];
    }
    text[2 * len] = '\0';
}
