/* The WATTLE_BACKEND environment variable. */
#ifndef KIT_BACKEND_H
#define KIT_BACKEND_H

#include <stdbool.h>

/* Forces the back end that the variable names, if it is set and not empty. */
bool app_select_backend(void);

#endif
