/* For a command that waits for input, and has something to say before it ends. */
#ifndef KIT_INTERRUPT_H
#define KIT_INTERRUPT_H

#include <stdbool.h>

/* From now on the first SIGINT, SIGTERM or SIGHUP makes `fd` read as if it had ended. A second one
 * ends the program as usual. With -1, it only sets what interrupt_came() reads. */
void interrupt_ends_input(int fd);

/* Gives those signals back, before the descriptor is closed. */
void interrupt_restore(void);

bool interrupt_came(void);

#endif
