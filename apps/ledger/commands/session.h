/* What one ledger command works on: the user's arguments, and the ledger. */
#ifndef LEDGER_SESSION_H
#define LEDGER_SESSION_H

#include "kit/arguments.h"
#include "ledger/sheet/sheet.h"
#include "ledger/store/store.h"

/* In the order of help. */
typedef enum ledger_option {
    ARG_KEY,
    ARG_NEW_KEY,
    ARG_TO,
    ARG_AMOUNT,
    ARG_CSV,
    ARG_TO_COLUMN,
    ARG_AMOUNT_COLUMN,
    ARG_AS_WRITTEN,
    ARG_ENCODING,
    ARG_FROM,
    ARG_DRY_RUN,
    ARG_WAIT,
    ARG_SCHEMES,
    ARG_RAW_SCHEME,
    ARG_LAYOUT,
    ARG_ACCOUNT,
    ARG_BLOCK,
    ARG_PENDING,
    ARG_OUTPUT,
    ARG_FIRST,
    ARG_LAST,
    ARG_TRANSACTIONS,
    ARG_THREADS,
    ARG_ALLOW_BROKEN,
    ARG_ALLOW_REPEATS,
    ARG_JSON,
    ARG_FORCE,
    ARG_PASSPHRASE_FILE,
    ARG_PASSPHRASE_ENV,
    ARG_PASSPHRASE_FD,
    ARG_NEW_PASSPHRASE_FILE,
    ARG_NEW_PASSPHRASE_ENV,
    ARG_NEW_PASSPHRASE_FD,
    ARG_COUNT
} ledger_option;

#define WALLET_OPTIONS ARG_RAW_SCHEME, ARG_PASSPHRASE_FILE, ARG_PASSPHRASE_ENV, ARG_PASSPHRASE_FD
#define SHEET_OPTIONS ARG_TO_COLUMN, ARG_AMOUNT_COLUMN, ARG_AS_WRITTEN, ARG_ENCODING

extern const app_option ledger_options[ARG_COUNT];

typedef struct app_session {
    const app_arguments *given;
    const char *const *value; /* by ledger_option; NULL for one not given */
    const char *const *arguments;
    size_t argument_count;
    bool json;
    unsigned threads; /* zero if not given */
    ledger_store store;
    /* Set along with a failure that is a verdict, which makes the exit status 1. */
    bool refused;
} session;

/* Runs the command, and returns the exit status. */
int session_run(const app_arguments *given);

/* Opens the ledger that the first argument names. */
bool session_open(session *asked);

/* The heights from --first to --last, by default all. Within a transaction of the store. */
bool session_range(uint64_t *first, uint64_t *last, const session *asked);

/* Reads the file of --csv, if there is one, with the SHEET_OPTIONS that were given. */
bool session_read_sheet(const session *asked, sheet_options options);

/* True for a valid verdict; reports any other as one on `name`. */
bool session_accepts(session *asked, const ledger_verdict *verdict, const char *name);

#endif
