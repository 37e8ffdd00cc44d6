/* Reading files and standard input, and remembering them so that no output replaces one. */
#ifndef KIT_INPUT_H
#define KIT_INPUT_H

#include "kit/buffer.h"

#include <sys/stat.h>

bool is_dash(const char *path);
bool is_stdin(const char *path); /* "-", or a name such as /dev/stdin */

/* Such a path may lead to a regular file, but one that the shell holds open. */
bool names_a_descriptor(const char *path);

bool same_file(const struct stat *a, const struct stat *b);

/* For messages: the path, or "standard input". */
const char *input_name(const char *path);

/* Notes a file that the command will read; NULL is passed over. Fails on a second use of standard
 * input. `role` is for messages: "the key". */
bool input_declare(const char *path, const char *role);

/* The role of a declared input, or NULL if this file is none. */
const char *input_role_of(const struct stat *file);

/* Whether a declared key keeps a cache there, or could. */
bool input_is_cache(const char *path);

/* Refuses such a path for an output, which is called `name`. */
bool input_spares_cache(const char *path, const char *name);

/* For a name that the user did not type: refuses a pipe or a device, where reading could wait for
 * ever. `option` is how one may be named. */
bool input_check_implied(const char *path, const char *option);

/* A descriptor for the caller to close, or -1. */
int input_open(const char *path, const char *role);

/* Whether input_open() and reading would work, without opening: a named pipe would notice that. */
bool input_check(const char *path, const char *role);

/* One read(), again if interrupted; `len` is zero at the end. */
bool input_read(uint8_t *bytes, size_t size, size_t *len, int fd, const char *name);

/* All of a file, refused once it is past the limit. */
bool input_read_at_most(buffer *contents, const char *path, const char *role, size_t mebibytes);

/* The same for a file of at most WATTLE_MAX_KEYFILE_SIZE bytes. */
bool input_read_small(buffer *contents, const char *path, const char *role);

#endif
