#include "kit/sibling.h"

#include "kit/file.h"
#include "kit/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Where there is no /proc, the name that we were started by; a bare name leaves it to PATH. */
static void find_own_folder(char folder[PATH_MAX], const char *own_name) {
    if (realpath("/proc/self/exe", folder) != NULL ||
        (strchr(own_name, '/') != NULL && realpath(own_name, folder) != NULL)) {
        strrchr(folder, '/')[1] = '\0';
    } else {
        folder[0] = '\0';
    }
}

int sibling_run(const char *program, const char *own_name, char **arguments) {
    static char path[PATH_MAX];
    char folder[PATH_MAX];
    find_own_folder(folder, own_name);
    if (path_join(path, folder, program)) {
        arguments[0] = path;
        execvp(path, arguments);
        app_error("cannot run %s: %s; it belongs in the same folder as wattle", path,
                  strerror(errno));
    }
    return APP_EXIT_ERROR;
}
