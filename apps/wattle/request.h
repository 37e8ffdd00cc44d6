/* What the user asked of one command: its options and arguments, and the key that they name. */
#ifndef WATTLE_REQUEST_H
#define WATTLE_REQUEST_H

#include "keys/stateful.h"
#include "kit/command.h"

/* In the order of help. */
typedef enum option_id {
    OPT_KEY,
    OPT_PUBLIC_KEY,
    OPT_SCHEME,
    OPT_OUTPUT,
    OPT_SIGNATURE,
    OPT_SECRET,
    OPT_MANIFEST,
    OPT_COMMENT,
    OPT_MU,
    OPT_ARMOR,
    OPT_LINES,
    OPT_POOL,
    OPT_STATS,
    OPT_CONTEXT,
    OPT_CONTEXT_HEX,
    OPT_PREHASH,
    OPT_DETERMINISTIC,
    OPT_ALLOW_BROKEN,
    OPT_SEED,
    OPT_SEED_FILE,
    OPT_TEST_SEED,
    OPT_FORMAT,
    OPT_FORM,
    OPT_NAME,
    OPT_LEAVES,
    OPT_TO,
    OPT_ONLY_COPY,
    OPT_AFTER,
    OPT_ALL,
    OPT_JSON,
    OPT_QUIET,
    OPT_FORCE,
    OPT_ENCRYPT,
    OPT_PASSPHRASE_FILE,
    OPT_PASSPHRASE_ENV,
    OPT_PASSPHRASE_FD,
    OPT_NEW_PASSPHRASE_FILE,
    OPT_NEW_PASSPHRASE_ENV,
    OPT_NEW_PASSPHRASE_FD,
    OPT_NO_PASSPHRASE,
    OPT_ETCD,
    OPT_ETCD_CACERT,
    OPT_ETCD_CERT,
    OPT_ETCD_KEY,
    OPT_ETCD_TIMEOUT,
    OPTION_COUNT
} option_id;

extern const app_option request_options[OPTION_COUNT];

/* For use within OPTIONS(). */
#define PASSPHRASE_OPTIONS OPT_PASSPHRASE_FILE, OPT_PASSPHRASE_ENV, OPT_PASSPHRASE_FD
#define KEY_READING_OPTIONS OPT_SCHEME, PASSPHRASE_OPTIONS
#define MESSAGE_OPTIONS OPT_CONTEXT, OPT_CONTEXT_HEX, OPT_PREHASH
#define ETCD_OPTIONS OPT_ETCD, OPT_ETCD_CACERT, OPT_ETCD_CERT, OPT_ETCD_KEY, OPT_ETCD_TIMEOUT

typedef struct app_session {
    const app_arguments *given;
    bool invalid; /* set with a failure that is a verdict, which makes the exit status 1 */
    const char *value[OPTION_COUNT]; /* NULL for an option not given */
    const char **arguments;
    size_t argument_count;
    wattle_scheme scheme; /* from -s, or zero */
    passphrase phrase;
    passphrase new_phrase;
    loaded_key loaded;       /* after request_load_key() */
    wattle_scheme_info info; /* likewise */
    key_store store;         /* for a stateful key, which uses it until it is freed */
} request;

/* Runs the command, and wipes what its request holds. Returns the exit status. */
int request_serve(const app_arguments *given);

/* `ability` is WATTLE_CAN_SIGN, WATTLE_CAN_ENCAP or zero. */
bool request_load_key(request *asked, const char *path, key_need need, uint32_t ability);

/* Fails if the option was given together with one of these OPTIONS(). */
bool request_excludes(const request *asked, option_id option, const int *others);

/* OUTPUT_FORCE, if the user gave --force. */
unsigned request_force(const request *asked);

#endif
