/* What the user asked of one ledger command. */
#ifndef LEDGER_INVOCATION_H
#define LEDGER_INVOCATION_H

#include "kit/arguments.h"
#include "ledger/store/store.h"

/* In the order of help. WITH() makes sets of them. */
typedef enum ledger_option {
    ARG_KEY,
    ARG_NEW_KEY,
    ARG_TO,
    ARG_AMOUNT,
    ARG_CSV,
    ARG_FROM,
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
    ARG_KEY_GENERATIONS,
    ARG_TRANSACTIONS,
    ARG_VALIDATIONS,
    ARG_SENDERS,
    ARG_SECONDS,
    ARG_THREADS,
    ARG_ALLOW_BROKEN,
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

_Static_assert((int)ARG_COUNT <= APP_MOST_OPTIONS, "a set has room for all");

#define WITH_WALLET                                                                                \
    (WITH(ARG_RAW_SCHEME) | WITH(ARG_PASSPHRASE_FILE) | WITH(ARG_PASSPHRASE_ENV) |                 \
     WITH(ARG_PASSPHRASE_FD))

typedef struct invocation {
    const char *const *value; /* by ledger_option; NULL for one not given */
    const char *const *operands;
    size_t operand_count;
    const app_repeat *schemes; /* each -s, where it may be repeated */
    size_t scheme_count;
    bool json;
    unsigned threads; /* zero if not given */
    ledger_store store;
    /* Set along with a failure that is a verdict, which makes the exit status 1. */
    bool refused;
} invocation;

typedef struct ledger_command {
    const char *name;
    const char *summary;
    const char *usage; /* what follows the name */
    const char *help;  /* what it does, and examples */
    uint64_t required;
    uint64_t optional;
    const char *operands[APP_MOST_NEEDED_OPERANDS]; /* the names of those that it needs */
    size_t more_operands;                           /* how many may follow them */
    bool (*run)(invocation *asked);
} ledger_command;

/* Parses the arguments and runs the command. Returns the exit status. */
int invocation_run(const ledger_command *chosen, char *const *arguments);

/* Leaves `number` as it is if the option was not given. */
bool invocation_number(uint64_t *number, const invocation *asked, ledger_option option,
                       uint64_t least, uint64_t most);

/* The heights from --first to --last, by default all. Within a transaction of the store. */
bool invocation_range(uint64_t *first, uint64_t *last, const invocation *asked);

/* Opens the ledger that the first operand names. */
bool invocation_open(invocation *asked);

/* True for a valid verdict; reports any other as one on `name`. */
bool invocation_accepts(invocation *asked, const ledger_verdict *verdict, const char *name);

/* Warns if the chain permits a broken scheme. */
void warn_of_broken_schemes(const ledger_rules *rules);

#endif
