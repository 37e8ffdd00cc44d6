/* Names for the layouts of other programs that are not read, so that none is called damage. */
#ifndef KEYS_FOREIGN_H
#define KEYS_FOREIGN_H

#include "kit/buffer.h"

#include <wattle.h>

enum { FOREIGN_TEXT_SIZE = 256 };

/* For a signature that did not verify. `what` goes on from the file's name: "is a ...". */
bool foreign_signature(char what[FOREIGN_TEXT_SIZE], const buffer *signature,
                       const wattle_key *key);

/* "an OpenSSH key", or NULL. */
const char *foreign_key(const buffer *contents);

#endif
