/* The study's material: senders that the chain already knows, and a block in which they take turns
 * to pay the next one. */
#ifndef MEASURE_LEDGER_SAMPLE_H
#define MEASURE_LEDGER_SAMPLE_H

#include "ledger/chain/memory_state.h"

typedef struct ledger_sender {
    wattle_key *key;
    ledger_identity identity;
} ledger_sender;

typedef struct ledger_signed_payment {
    ledger_terms terms;
    ledger_list signature;
} ledger_signed_payment;

/* Start with {.scheme = S}. Add the senders, open it, and add the payments. */
typedef struct ledger_sample {
    wattle_scheme scheme;
    ledger_list senders;  /* ledger_sender */
    ledger_list payments; /* ledger_signed_payment */
    ledger_rules rules;   /* the layout may be changed at any time */
    ledger_memory_state accounts;
} ledger_sample;

/* `ns` is the time of the key generation alone, or of the signing. */
bool ledger_sample_add_sender(ledger_sample *sample, double *ns);
bool ledger_sample_open(ledger_sample *sample);
bool ledger_sample_add_payment(ledger_sample *sample, double *ns);

const ledger_sender *ledger_sample_sender_of(const ledger_sample *sample, size_t payment);

/* Replaces the contents of a list of bytes with the block of all the payments. */
bool ledger_sample_block(ledger_list *bytes, const ledger_sample *sample);

void ledger_sample_free(ledger_sample *sample);

#endif
