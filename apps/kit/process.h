/* What every program does before its work. */
#ifndef KIT_PROCESS_H
#define KIT_PROCESS_H

#include <stdbool.h>

/* Makes a lost reader or a size limit an error to report, keeps secrets out of core files, and
 * sees that no file gets the number of a closed standard stream. Says nothing if it fails, as it
 * does for an argv without even the program's name. */
bool app_start(int argc);

#endif
