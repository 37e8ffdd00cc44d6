/* The folder that holds a manifest: naming, finding and hashing the files within it. Symbolic links
 * are followed as long as they stay inside. */
#ifndef WATTLE_RELEASE_FOLDER_H
#define WATTLE_RELEASE_FOLDER_H

#include "wattle/manifest.h"

#include <limits.h>
#include <sys/stat.h>

typedef struct release_folder {
    char root[PATH_MAX];  /* without links, and ending in a slash */
    char typed[PATH_MAX]; /* as the user wrote it, to put before a name: "dist/", or empty */
    struct stat own[2];   /* the manifest and its signature, where they exist */
    size_t own_count;
    bool tells_of_inputs; /* says so when a search passes over a key or a passphrase */
} release_folder;

bool release_folder_open(release_folder *folder, const char *manifest_path,
                         const char *signature_path);

/* What a manifest calls the path, which need not exist. The folder itself has an empty name. */
bool release_folder_name(char name[PATH_MAX], const release_folder *folder, const char *path);

/* Whether the path, once its links are followed, is within the folder. False with errno zero if it
 * is elsewhere. It says nothing. */
bool release_folder_holds(const release_folder *folder, const char *path);

/* Adds that name or, if it is a folder, all below it. Passes over the manifest, its signature and
 * the command's other inputs. What is no regular file is added too, and fails when it is hashed. */
bool release_folder_search(manifest *found, const release_folder *folder, const char *name);

typedef enum file_state {
    FILE_HASHED,
    FILE_MISSING,
    FILE_OUTSIDE,
    FILE_IRREGULAR,
    FILE_UNREADABLE
} file_state;

typedef struct hashed_file {
    const char *name; /* set by the caller */
    file_state state;
    int error; /* errno, with FILE_UNREADABLE */
    uint8_t digest[WATTLE_MAX_DIGEST_SIZE];
} hashed_file;

/* On all cores. It says nothing of the files, and fails only for want of memory. */
bool release_folder_hash(hashed_file *files, size_t count, const release_folder *folder,
                         wattle_hash_id hash);

/* Tells the user why a file was not hashed. */
void release_folder_explain(const release_folder *folder, const hashed_file *file);

#endif
