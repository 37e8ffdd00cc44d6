#include "wattle/named_files.h"

#include "kit/file.h"
#include "kit/input.h"
#include "kit/report.h"
#include "wattle/earlier_output.h"

#include <stdlib.h>
#include <string.h>

typedef struct sorted_paths {
    const char **paths;
    size_t count;
} sorted_paths;

typedef bool drop_fn(const request *asked, const char *path, size_t depth);

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* How many times ".sig" can be taken off the path, each time leaving another of the paths. */
static size_t signature_depth(const sorted_paths *all, const char *path) {
    char stem[PATH_MAX];
    const char *wanted = stem;
    size_t depth = 0;
    if (snprintf(stem, sizeof stem, "%s", path) >= PATH_MAX) {
        return 0;
    }
    for (; has_ending(stem, ".sig"); depth++) {
        *strrchr(stem, '.') = '\0';
        if (is_stdin(stem) || bsearch((const void *)&wanted, (const void *)all->paths, all->count,
                                      sizeof wanted, compare_paths) == NULL) {
            break;
        }
    }
    return depth;
}

static bool choose(request *asked, drop_fn *drops) {
    const size_t count = asked->argument_count;
    sorted_paths all = {calloc(count, sizeof *all.paths), count};
    if (all.paths == NULL) {
        return app_fail("out of memory");
    }
    memcpy((void *)all.paths, (const void *)asked->arguments, count * sizeof *all.paths);
    qsort((void *)all.paths, count, sizeof *all.paths, compare_paths);
    bool ok = true;
    asked->argument_count = 0;
    for (size_t i = 0; ok && i < count; i++) {
        const char *path = asked->arguments[i];
        if (!drops(asked, path, signature_depth(&all, path))) {
            asked->arguments[asked->argument_count++] = path;
            ok = input_declare(path, "the data");
        }
    }
    free((void *)all.paths);
    return ok;
}

/* Without --force, only a signature is replaced in any case. With it, other data under such a name
 * must stay an input, so that nothing replaces it. */
static bool is_earlier_signature(const request *asked, const char *path, size_t depth) {
    struct stat file;
    return depth > 0 &&
           (asked->value[OPT_FORCE] == NULL || output_type_is_at(&earlier_signature, path) ||
            (stat(path, &file) == 0 && file.st_size == 0));
}

/* FILE.sig.sig is the signature of nothing that is checked, so it stays, and needs one itself. */
static bool is_checked_signature(const request *asked, const char *path, size_t depth) {
    (void)asked;
    (void)path;
    return depth % 2 == 1;
}

bool named_files_for_signing(request *asked) {
    return choose(asked, is_earlier_signature);
}

bool named_files_for_verifying(request *asked) {
    return choose(asked, is_checked_signature);
}
