#include "kit/backend.h"

#include "kit/report.h"

#include <stdlib.h>
#include <string.h>
#include <wattle.h>

static void list_available(char *list, size_t list_size) {
    list[0] = '\0';
    for (wattle_backend b = WATTLE_BACKEND_PORTABLE; wattle_backend_name(b) != NULL; b++) {
        if (wattle_backend_available(b)) {
            const size_t used = strlen(list);
            (void)snprintf(list + used, list_size - used, "%s%s", used > 0 ? ", " : "",
                           wattle_backend_name(b));
        }
    }
}

bool app_select_backend(void) {
    const char *name = getenv("WATTLE_BACKEND");
    if (name == NULL || *name == '\0') {
        return true;
    }
    wattle_backend backend = WATTLE_BACKEND_AUTO;
    const bool known = wattle_backend_find(&backend, name) == WATTLE_OK;
    if (known && wattle_backend_select(backend) == WATTLE_OK) {
        return true;
    }
    char available[128];
    list_available(available, sizeof available);
    return app_fail("WATTLE_BACKEND=%s: %s; available here: %s", name,
                    known ? wattle_status_message(WATTLE_ERR_BACKEND) : "no such back end",
                    available);
}
