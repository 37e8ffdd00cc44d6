/* Passphrases, from where the user said or else from the terminal, never from the data's stream. */
#ifndef KEYS_PASSPHRASE_H
#define KEYS_PASSPHRASE_H

#include "kit/buffer.h"

enum { MAX_PASSPHRASE_LEN = 1023 };

typedef struct passphrase {
    const char *option; /* "--passphrase" or "--new-passphrase" */
    /* At most one of these three is set. */
    const char *file;
    const char *variable;
    const char *descriptor;
    buffer text; /* once it has been read; for the owner to free */
} passphrase;

/* Checks the sources and declares the input. */
bool passphrase_declare(const passphrase *phrase);
bool passphrase_has_source(const passphrase *phrase);

/* Fills `text`, unless that was done before. A new one is asked for twice and may not be empty. */
bool passphrase_get(passphrase *phrase, const char *key_name, bool is_new);

#endif
