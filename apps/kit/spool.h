/* A second reading of input that can be read only once. */
#ifndef KIT_SPOOL_H
#define KIT_SPOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A file in $TMPDIR or /tmp that is private and has no name, so nothing is left of it however the
 * program ends. A descriptor for the caller to close, or -1. */
int spool_open(void);

bool spool_write(int fd, const uint8_t *bytes, size_t len);

#endif
