/* The release that these headers belong to, and the one that is linked. */
#ifndef WATTLE_VERSION_H
#define WATTLE_VERSION_H

#include <wattle/export.h>

#define WATTLE_VERSION "0.2.0"

WATTLE_API const char *wattle_version(void);

#endif
