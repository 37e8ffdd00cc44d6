/* Stateful keys in files:
 *
 *     wattle_file_store_create(&key, scheme, "release.key", NULL, NULL);    once
 *     wattle_file_store_open(&key, "release.key", NULL, NULL);              ever after
 *
 * and then wattle_sign() and wattle_key_free() as for any key. Any number of threads and processes
 * may sign with one file. A crash may waste leaves, but never repeats one and never loses the key.
 *
 * The trees are cached beside the file. A record elsewhere keeps the leaves that each key has used
 * or given away, so that a restored or copied key file moves past them. A file that the record does
 * not know might be one of many copies, so signing, splitting and binding it fail with
 * WATTLE_ERR_RECORD_MISSING until it is adopted. No record can see what was signed on another
 * machine: give each machine, and each backup, a share of its own. */
#ifndef WATTLE_FILE_STORE_H
#define WATTLE_FILE_STORE_H

#include <wattle/state.h>

#define WATTLE_MAX_SEALED_SECRET_SIZE 4096
#define WATTLE_MAX_BINDING_SIZE 1024

/* Encrypts a key's secret, or decrypts it. The store keeps the result without looking into it, and
 * returns a failure unchanged. */
typedef wattle_status wattle_seal_fn(void *state, uint8_t *output, size_t output_size,
                                     size_t *output_len, const uint8_t *input, size_t input_len);

/* Valid during the call that reports it. Later releases may add members at the end. */
typedef struct wattle_file_store_event {
    wattle_status what;
    /* Nonzero if the operation fails with `what`. Otherwise this is a warning, to show the user:
     * WATTLE_ERR_STORE_BEHIND: the key file is an old copy, and `leaves` of its leaves are skipped.
     * WATTLE_ERR_LOG_NOT_SAVED, _DAMAGED and _VERSION: the log lacks some signatures.
     * Any other: the record is out of order. Unless it is being replaced by an adoption, signing
     * will fail until it is put right. */
    int failed;
    const char *path;
    int system_error; /* an errno value, or zero */
    wattle_count leaves;
} wattle_file_store_event;

/* For creating: replace whatever file has the name. */
#define WATTLE_FILE_STORE_REPLACE 0x1U

/* NULL means the defaults, and so does a zeroed struct. A key keeps a copy, so `state` must outlive
 * it. The callbacks must not use the key or its file. */
typedef struct wattle_file_store_options {
    uint32_t flags;
    /* An absolute path, made if need be. The default is $XDG_STATE_HOME/wattle/records, or else
     * ~/.local/state/wattle/records; on Windows, where paths are UTF-8, it is
     * %LOCALAPPDATA%/wattle/records. All who sign with a key should use the same one. */
    const char *record_directory;

    /* Passed to the three callbacks. */
    void *state;
    /* For writing a secret; without it the secret is stored as it is. */
    wattle_seal_fn *seal;
    /* For reading a sealed secret; without it that is WATTLE_ERR_KEYFILE_ENCRYPTED. */
    wattle_seal_fn *unseal;
    /* Warnings, and the file and the cause behind a failure. */
    void (*report)(void *state, const wattle_file_store_event *event);

    /* Room for later options; leave it zero. */
    const void *reserved[8];
} wattle_file_store_options;

/* wattle_key_create() into a new file. Checks that it can be written before the long work. */
WATTLE_CHECKED wattle_status wattle_file_store_create(wattle_key **key, wattle_scheme scheme,
                                                      const char *path,
                                                      const wattle_file_store_options *options,
                                                      const wattle_state_options *state_options);

/* wattle_key_open() on a file. A symbolic link is followed now, once. Signing needs to write the
 * file, its directory and the record, and refuses a file that has a second hard link. */
WATTLE_CHECKED wattle_status wattle_file_store_open(wattle_key **key, const char *path,
                                                    const wattle_file_store_options *options,
                                                    const wattle_state_options *state_options);

/* Enters a key file that has moved here into the record, which it starts if that is missing or
 * damaged. The caller vouches that this is the newest copy, and that no other will sign again. So a
 * program must ask a person, and never adopt by itself whenever it is refused. Where a later
 * signature is known, call wattle_key_move_past() first. Needs no secret. */
WATTLE_CHECKED wattle_status wattle_file_store_adopt(const char *path,
                                                     const wattle_file_store_options *options);

typedef struct wattle_file_store_info {
    wattle_scheme scheme;
    uint8_t id[16];      /* of this share; a plain copy of the file has the same */
    uint32_t generation; /* zero for a generated key, and one more with each split */
    int sealed;
    /* The file was given the leaves from `first` up to, and without, `end`. Those before `next` are
     * gone, by the file's own count or by the record's. */
    wattle_count first, next, end;
    wattle_count remaining;
    size_t public_key_len;
    uint8_t public_key[256];
    /* Nonzero for a bound key, of whose leaves none remain in the file. */
    size_t binding_len;
    uint8_t binding[WATTLE_MAX_BINDING_SIZE];
    size_t needs_adopting; /* nonzero if the record does not know this file */
    size_t reserved[7];
} wattle_file_store_info;

/* Writes nothing, and needs no secret. */
WATTLE_CHECKED wattle_status wattle_file_store_describe(wattle_file_store_info *info,
                                                        const char *path,
                                                        const wattle_file_store_options *options);

/* The entry is valid during the call. Returning nonzero stops with WATTLE_ERR_CANCELLED. */
typedef int wattle_log_fn(void *state, const wattle_log_entry *entry);

/* Every signature of a key in a file, bound or not, is logged beside the record. This calls `each`
 * for those of all the key's shares, in the order of logging. Needs no secret. */
WATTLE_CHECKED wattle_status wattle_file_store_read_log(const char *path, wattle_log_fn *each,
                                                        void *state,
                                                        const wattle_file_store_options *options);

/* Moves the key's next `count` leaves into a new key file, a share, with the same public key and
 * the same sealed secret. Never replaces a file. A failure may lose the leaves, but never leaves
 * them in both files. */
WATTLE_CHECKED wattle_status wattle_file_store_split(const char *share_path, const char *path,
                                                     const wattle_count *count,
                                                     const wattle_file_store_options *options);

/* A split whose leaves pass to a counter of the caller's, such as one that many machines share. The
 * new file, a bound key, has the secret, the range and no count, so it may be copied. Opening it in
 * the usual way, or splitting it, is WATTLE_ERR_STORE_BOUND. `binding` is at least one byte, kept
 * for the caller to find the counter by. Start the counter once, and only after this succeeds. */
WATTLE_CHECKED wattle_status wattle_file_store_bind(const char *bound_path, const char *path,
                                                    const wattle_count *count,
                                                    const uint8_t *binding, size_t binding_len,
                                                    const wattle_file_store_options *options);

/* Opens a bound key: the secret and the cache are the file's, and reserve(), remaining(),
 * move_past() and close() are the counter's. `id` names the share that the counter is for; any
 * other file is WATTLE_ERR_STORE_REPLACED. Leaves outside its range are WATTLE_ERR_STORE_RANGE. */
WATTLE_CHECKED wattle_status wattle_file_store_open_bound(
    wattle_key **key, const char *path, const uint8_t id[16], const wattle_store *counter,
    const wattle_file_store_options *options, const wattle_state_options *state_options);

/* Passes the secret through `unseal`, if it is sealed, and then `seal`, if that is given: sets,
 * changes or removes a passphrase, in place. Signers may be running meanwhile. */
WATTLE_CHECKED wattle_status wattle_file_store_reseal(const char *path,
                                                      const wattle_file_store_options *options);

#endif
