/* Keys as other programs store them: PKCS#8 (RFC 5958) and SubjectPublicKeyInfo (RFC 5280), in DER
 * or PEM. The calls work on a file's contents in memory; wattle_wipe() those of a secret key. */
#ifndef WATTLE_KEYFILE_H
#define WATTLE_KEYFILE_H

#include <wattle/key.h>

#define WATTLE_MAX_KEYFILE_SIZE 1048576

typedef enum wattle_keyfile_format {
    WATTLE_FORMAT_PEM = 1,
    WATTLE_FORMAT_DER = 2
} wattle_keyfile_format;

/* What of a key the file holds. */
typedef enum wattle_keyfile_form {
    WATTLE_FORM_PUBLIC = 1,
    /* For writing: the seed if the key has it and the scheme's files can, else the expanded key. */
    WATTLE_FORM_SECRET = 2,
    WATTLE_FORM_SEED = 3,
    WATTLE_FORM_EXPANDED = 4,
    WATTLE_FORM_BOTH = 5
} wattle_keyfile_form;

#define WATTLE_MAX_OID_TEXT_SIZE 128

/* What a read found, after a failure too. What it did not get to is zero. */
typedef struct wattle_keyfile_info {
    wattle_scheme scheme;
    wattle_keyfile_format format;
    wattle_keyfile_form form;
    size_t key_len;                     /* of the raw key; of the seed if there are two */
    char oid[WATTLE_MAX_OID_TEXT_SIZE]; /* dotted, whether this build knows it or not */
    /* Never NULL: the status's message, or a more exact one. */
    const char *detail;
    size_t reserved[8];
} wattle_keyfile_info;

/* Reads DER, or the first PEM block whose label ends in "KEY". Makes the checks of
 * wattle_key_import(), and that all parts in the file agree. `info` may be NULL. */
WATTLE_CHECKED wattle_status wattle_keyfile_read(wattle_key **key, wattle_keyfile_info *info,
                                                 const void *file, size_t file_len);

/* Some OIDs from before the standards served two schemes, and are WATTLE_ERR_KEYFILE_AMBIGUOUS
 * unless `scheme` is one of the two. For any other file `scheme` has no effect, and may be zero. */
WATTLE_CHECKED wattle_status wattle_keyfile_read_as(wattle_key **key, wattle_keyfile_info *info,
                                                    wattle_scheme scheme, const void *file,
                                                    size_t file_len);

/* The exact length that wattle_keyfile_write() gives; zero if it would fail. */
WATTLE_API size_t wattle_keyfile_write_size(const wattle_key *key, wattle_keyfile_form form,
                                            wattle_keyfile_format format);

/* PEM gets no terminating zero. WATTLE_ERR_OPTION if the scheme's files lack that form. */
WATTLE_CHECKED wattle_status wattle_keyfile_write(void *file, size_t file_size, size_t *file_len,
                                                  const wattle_key *key, wattle_keyfile_form form,
                                                  wattle_keyfile_format format);

/* Without a heap. The size is enough for any key of `scheme`, or with zero of any scheme; it is
 * zero for an unknown scheme or too large a file. */
WATTLE_API size_t wattle_keyfile_read_memory_size(wattle_scheme scheme, size_t file_len);
WATTLE_CHECKED wattle_status wattle_keyfile_read_in(wattle_key **key, wattle_keyfile_info *info,
                                                    void *memory, size_t memory_size,
                                                    const void *file, size_t file_len);

#endif
