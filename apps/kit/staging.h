/* The steps of writing an output: a temporary file, its sync, its name, and the folder's sync. */
#ifndef KIT_STAGING_H
#define KIT_STAGING_H

#include "kit/output.h"

#include <signal.h>

/* Reports errno, and returns false. */
bool staging_failed(const output *out);

/* So that Ctrl-C leaves neither a temporary file nor half a key pair. With no file to protect, a
 * stalled pipe can still be interrupted. The caller sets the `earlier` mask again. */
void staging_defer_interrupts(sigset_t *earlier, const output *outputs, size_t count);

/* Whether a signal that was deferred is waiting to end the program. */
bool staging_is_interrupted(void);

/* Writes the contents, and closes the descriptor in any case. */
bool staging_send(int fd, const output *out, bool syncs);

/* The same to a new file. Its name is for the caller to unlink whenever it is not empty. */
bool staging_write(char temporary[PATH_MAX], const output *out, bool syncs);

/* Gives that file the output's name. It reports nothing: after a failure errno tells why. */
bool staging_place(char temporary[PATH_MAX], const output *out);

bool staging_sync_folder(const output *out);

#endif
