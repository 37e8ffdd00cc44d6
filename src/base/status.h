#ifndef WT_BASE_STATUS_H
#define WT_BASE_STATUS_H

#include <wattle/status.h>

/* For statuses that are not the library's; NULL until a program adds an extension. */
extern const char *(*wt_status_message_of_extension)(wattle_status status);

#endif
