/* The experiment of the published ledger study, run on the ledger's own code: generate keys, sign a
 * block of payments, and validate that block again and again. Link wattle_app_ledger, which needs
 * neither SQLite nor libcrypto. */
#ifndef MEASURE_LEDGER_STUDY_H
#define MEASURE_LEDGER_STUDY_H

#include "ledger/chain/rules.h"

#include <wattle.h>

enum {
    LEDGER_STUDY_KEY_GENERATIONS = 100,
    LEDGER_STUDY_TRANSACTIONS = 1000,
    LEDGER_STUDY_VALIDATIONS = 100,
    LEDGER_STUDY_MOST_NOTES = 6,
    LEDGER_STUDY_NOTE_SIZE = 160
};

/* A count of zero means the study's own. A broken scheme is measured like any other: ask the user
 * first. */
typedef struct ledger_study_request {
    wattle_scheme scheme;
    size_t key_generations; /* at least: each sender needs one too */
    size_t transactions;
    size_t validations; /* cold, and as many cached */
    size_t senders;     /* distinct ones; zero is one for each transaction */
    unsigned threads;   /* of validation; zero is all cores */
    /* Roughly how long it may all take; zero is no limit. Counts are cut down to fit, each with a
     * note, but never below one. */
    double seconds;
    void (*progress)(const char *scheme, const char *step); /* or NULL */
} ledger_study_request;

typedef struct ledger_study_result {
    /* What was run, after any cuts. */
    size_t key_generations;
    size_t transactions;
    size_t validations;
    size_t senders;
    unsigned threads;

    size_t public_key_bytes;
    size_t secret_key_bytes;  /* zero for a stateful scheme */
    double signature_bytes;   /* the mean */
    double transaction_bytes; /* the mean */
    size_t block_bytes;       /* of `transactions`; the chain already knows the senders' keys */

    /* One thread. Means: of a key generation, and of signing with an unprepared key. */
    double keygen_ns;
    double sign_ns;
    /* One thread. Medians for one signature from the raw key: a valid one, and the costlier of a
     * damaged one and one for another message. */
    double verify_ns;
    double refuse_ns;

    /* Medians for the whole block, from its bytes to its state commitment, without storage. */
    double validate_ns;        /* cold: no key has been seen before */
    double validate_cached_ns; /* the cache has seen the block's keys */
    double refuse_block_ns;    /* cold, and only the last signature is invalid */
    size_t cached_keys;        /* how many senders' keys the bounded cache held prepared */

    size_t note_count;
    char notes[LEDGER_STUDY_MOST_NOTES][LEDGER_STUDY_NOTE_SIZE];
} ledger_study_result;

/* One result for each layout, on the same keys and signatures, which is cheaper than a run for each
 * and cuts all alike. Checks every verdict that it times. Reports a failure on standard error. */
bool ledger_study_run(ledger_study_result *results, const ledger_layout *layouts, size_t count,
                      const ledger_study_request *request);

/* The size of a block of payments from senders whose keys the chain knows, for any scheme with
 * these sizes, the classical ones too. */
size_t ledger_study_block_bytes(ledger_layout layout, size_t transactions, size_t public_key_bytes,
                                size_t signature_bytes);

#endif
