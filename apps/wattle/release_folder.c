/* Naming and finding the files of a release. */
#include "wattle/release_folder.h"

#include "kit/file.h"
#include "kit/input.h"
#include "kit/report.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Without links, and ending in a slash. After a failure errno tells why. */
static bool resolve_folder(char resolved[PATH_MAX], const char *path) {
    if (realpath(path, resolved) == NULL) {
        return false;
    }
    const size_t len = strlen(resolved);
    if (len + 2 > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    if (resolved[len - 1] != '/') {
        memcpy(resolved + len, "/", 2);
    }
    return true;
}

static bool is_within(const release_folder *folder, const char *resolved) {
    return strncmp(resolved, folder->root, strlen(folder->root)) == 0;
}

bool release_folder_holds(const release_folder *folder, const char *path) {
    char resolved[PATH_MAX];
    if (!resolve_folder(resolved, path)) {
        return false;
    }
    errno = 0;
    return is_within(folder, resolved);
}

bool release_folder_open(release_folder *folder, const char *manifest_path,
                         const char *signature_path) {
    *folder = (release_folder){0};
    if (is_stdin(manifest_path) || names_a_descriptor(manifest_path) ||
        strcmp(manifest_path, "/dev/stdout") == 0) {
        return app_fail("--manifest takes a file, since its names start from that file's folder");
    }
    char parent[PATH_MAX];
    path_folder(parent, manifest_path);
    if (!resolve_folder(folder->root, parent)) {
        return app_fail("%s: cannot open the manifest's folder: %s", parent, strerror(errno));
    }
    (void)snprintf(folder->typed, PATH_MAX, "%.*s", (int)folder_len(manifest_path), manifest_path);
    folder->own_count += stat(manifest_path, &folder->own[folder->own_count]) == 0;
    folder->own_count += stat(signature_path, &folder->own[folder->own_count]) == 0;
    return true;
}

bool release_folder_name(char name[PATH_MAX], const release_folder *folder, const char *path) {
    if (is_stdin(path) || *path == '\0') {
        return app_fail("a manifest lists files by name, and '%s' names none", path);
    }
    /* A link within the folder keeps its own name, which is the one that customers will use. */
    char parent[PATH_MAX];
    char resolved[PATH_MAX];
    const char *last = path + folder_len(path);
    path_folder(parent, path);
    if (!resolve_folder(resolved, parent)) {
        return app_fail("%s: cannot open its folder: %s", path, strerror(errno));
    }
    const bool is_name = *last != '\0' && strcmp(last, ".") != 0 && strcmp(last, "..") != 0;
    if (is_name && is_within(folder, resolved)) {
        return path_join(name, resolved + strlen(folder->root), last);
    }
    if (!resolve_folder(resolved, path) || !is_within(folder, resolved)) {
        return app_fail("%s is outside the manifest's folder, %s; put the manifest in a folder "
                        "that holds all its files",
                        path, folder->root);
    }
    const char *rest = resolved + strlen(folder->root);
    (void)snprintf(name, PATH_MAX, "%.*s", (int)strlen(rest) - (*rest != '\0'), rest);
    return true;
}

typedef struct search {
    manifest *found;
    const release_folder *folder;
    char path[PATH_MAX]; /* the root, and then the name that is being visited */
    const char *name;    /* within `path` */
} search;

typedef struct ancestor {
    struct stat file;
    const struct ancestor *parent;
} ancestor;

/* A manifest is published, and a passphrase's digest would let anybody guess at it. */
static bool is_passed_over(const search *walk, const struct stat *file) {
    const release_folder *folder = walk->folder;
    for (size_t i = 0; i < folder->own_count; i++) {
        if (same_file(&folder->own[i], file)) {
            return true;
        }
    }
    const char *role = input_is_cache(walk->path) ? "the key's cache" : input_role_of(file);
    if (role != NULL && folder->tells_of_inputs) {
        app_warn("%s%s is %s, so it is left out; do not publish it", folder->typed, walk->name,
                 role);
    }
    return role != NULL;
}

static bool may_enter(const search *walk, const ancestor *self) {
    for (const ancestor *above = self->parent; above != NULL; above = above->parent) {
        if (same_file(&above->file, &self->file)) {
            return false;
        }
    }
    return S_ISDIR(self->file.st_mode) && release_folder_holds(walk->folder, walk->path);
}

static int is_child(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* PATH_MAX bounds the depth. */
static bool visit(search *walk, const ancestor *parent) {
    ancestor self = {.parent = parent};
    const bool exists = stat(walk->path, &self.file) == 0;
    if (!exists || !may_enter(walk, &self)) {
        return (exists && is_passed_over(walk, &self.file)) ||
               manifest_add(walk->found, walk->name);
    }
    struct dirent **children = NULL;
    const int count = scandir(walk->path, &children, is_child, alphasort);
    bool ok = count >= 0 || app_fail("%s%s: cannot list the folder: %s", walk->folder->typed,
                                     walk->name, strerror(errno));
    const size_t len = strlen(walk->path);
    const char *slash = *walk->name != '\0' ? "/" : "";
    for (int i = 0; i < count; i++) {
        ok = ok &&
             ((size_t)snprintf(walk->path + len, PATH_MAX - len, "%s%s", slash,
                               children[i]->d_name) < PATH_MAX - len ||
              app_fail("%.60s...: %s", walk->path, strerror(ENAMETOOLONG))) &&
             visit(walk, &self);
        free(children[i]);
    }
    free((void *)children);
    return ok;
}

bool release_folder_search(manifest *found, const release_folder *folder, const char *name) {
    search walk = {.found = found, .folder = folder};
    walk.name = walk.path + strlen(folder->root);
    return path_join(walk.path, folder->root, name) && visit(&walk, NULL);
}

void release_folder_explain(const release_folder *folder, const hashed_file *file) {
    static const char *const causes[] = {
        [FILE_MISSING] = "missing",
        [FILE_OUTSIDE] = "a symbolic link leads outside the manifest's folder",
        [FILE_IRREGULAR] = "not a regular file, but a pipe, a device, a folder or a loop of links"};
    if (file->state == FILE_UNREADABLE) {
        app_error("%s%s: cannot read: %s", folder->typed, file->name, strerror(file->error));
    } else {
        app_error("%s%s: %s", folder->typed, file->name, causes[file->state]);
    }
}
