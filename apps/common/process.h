/* What a program that handles keys does before its work. */
#ifndef APP_PROCESS_H
#define APP_PROCESS_H

#include <stdbool.h>

/* Makes a lost reader or a size limit an error to report, and keeps secrets out of core files. */
void app_prepare_process(void);

/* A closed standard stream's number would go to the next file opened. Says nothing if it fails. */
bool app_occupy_closed_streams(void);

#endif
