#include "kit/spool.h"

#include "kit/file.h"
#include "kit/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *folder(void) {
    const char *chosen = getenv("TMPDIR");
    return chosen != NULL && *chosen != '\0' ? chosen : "/tmp";
}

static bool cannot_spool(void) {
    return app_fail("%s: cannot keep a copy of the input, which this scheme reads twice: %s; set "
                    "TMPDIR, name a regular file, or use --prehash",
                    folder(), strerror(errno));
}

int spool_open(void) {
    char path[PATH_MAX];
    if (!path_join(path, folder(), "/wattle-XXXXXX")) {
        return -1;
    }
    const int fd = mkstemp(path);
    if (fd >= 0 && unlink(path) == 0) {
        return fd;
    }
    cannot_spool();
    if (fd >= 0) {
        close(fd);
    }
    return -1;
}

bool spool_write(int fd, const uint8_t *bytes, size_t len) {
    return write_all(fd, bytes, len) || cannot_spool();
}
