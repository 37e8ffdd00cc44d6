#include <wattle/version.h>

const char *wattle_version(void) {
    return WATTLE_VERSION;
}
