/* A small chain that is the same in every run, for the ledger's fuzz targets and their seeds. */
#ifndef FUZZ_LEDGER_SAMPLE_H
#define FUZZ_LEDGER_SAMPLE_H

#include "fuzz.h"
#include "ledger/chain/archive.h"
#include "ledger/chain/genesis.h"
#include "ledger/chain/memory_state.h"
#include "ledger/chain/validator.h"

enum { SAMPLE_KEYS = 2, SAMPLE_TRANSACTIONS = 3, SAMPLE_MONEY = 1000 };

/* The state is after the first block, and `second` holds the transactions. */
typedef struct sample_chain {
    ledger_rules rules;
    ledger_memory_state memory;
    ledger_validator validator;
    ledger_block first;
    ledger_block second;
    ledger_list bytes;
    wattle_bytes transactions[SAMPLE_TRANSACTIONS];
} sample_chain;

/* Key 0 pays key 1's address, moves to key 1, and pays again with that. */
static inline void sign_samples(sample_chain *chain, wattle_key *const *keys,
                                const ledger_identity *names) {
    for (size_t i = 0; i < SAMPLE_TRANSACTIONS; i++) {
        const size_t signers[LEDGER_ROLES] = {i / 2, 1};
        ledger_transaction made = {.terms = {i == 1 ? LEDGER_REKEY : LEDGER_PAYMENT,
                                             chain->rules.chain, names[0].id, names[1].id, i != 1,
                                             i},
                                   .keys = {names[signers[0]].key, names[1].key}};
        uint8_t message[LEDGER_SIGNED_SIZE];
        uint8_t signatures[LEDGER_ROLES][4096];
        ledger_signed_bytes(message, &made.terms);
        for (size_t role = 0; role < LEDGER_ROLES; role++) {
            made.signatures[role].data = signatures[role];
            must(wattle_sign(signatures[role], sizeof *signatures, &made.signatures[role].len,
                             keys[signers[role]], message, sizeof message,
                             &(wattle_options){.flags = WATTLE_DETERMINISTIC}) == WATTLE_OK);
        }
        const size_t start = chain->bytes.count;
        must(ledger_transaction_encode(&chain->bytes, &chain->rules, &made));
        chain->transactions[i].len = chain->bytes.count - start;
    }
    ledger_point_into(chain->transactions, SAMPLE_TRANSACTIONS, &chain->bytes);
}

static inline void make_sample_chain(sample_chain *chain, ledger_layout layout) {
    wattle_key *keys[SAMPLE_KEYS];
    ledger_identity names[SAMPLE_KEYS];
    for (size_t i = 0; i < SAMPLE_KEYS; i++) {
        const uint8_t seed[32] = {(uint8_t)i};
        must(wattle_key_import(&keys[i], WATTLE_ML_DSA_44, WATTLE_KEY_SEED, seed, sizeof seed) ==
             WATTLE_OK);
        must(ledger_identity_of(&names[i], keys[i]));
    }
    wattle_scheme stateful = 0;
    ledger_verdict verdicts[SAMPLE_TRANSACTIONS];
    size_t judged = 0;
    chain->rules.layout = layout;
    chain->validator = ledger_validator_make(&chain->rules, 1);
    ledger_memory_state_begin(&chain->memory);
    must(wattle_scheme_find(&stateful, "HSS-SHA256-H5-W8/any") == WATTLE_OK &&
         ledger_rules_permit(&chain->rules, WATTLE_ML_DSA_44) &&
         ledger_rules_permit(&chain->rules, stateful) &&
         ledger_genesis_build(&chain->first, verdicts, &chain->rules,
                              &(ledger_opening){names[0].id, SAMPLE_MONEY}, 1) &&
         ledger_memory_state_apply(&chain->memory, &chain->first.header, &chain->first.changes));
    sign_samples(chain, keys, names);
    must(ledger_block_build(&chain->second, verdicts, &judged, &chain->validator,
                            &chain->memory.state, chain->transactions, SAMPLE_TRANSACTIONS) &&
         chain->second.entries.count == SAMPLE_TRANSACTIONS);
    for (size_t i = 0; i < SAMPLE_KEYS; i++) {
        wattle_key_free(keys[i]);
        ledger_identity_free(&names[i]);
    }
}

/* The lowest bit of `choice` picks the layout. */
static inline sample_chain *sample_chain_for(uint8_t choice) {
    static sample_chain chains[2];
    sample_chain *chain = &chains[choice & 1];
    if (chain->rules.scheme_count == 0) {
        make_sample_chain(chain, choice & 1 ? LEDGER_FULL_KEYS : LEDGER_COMPACT);
    }
    return chain;
}

/* Or the messages about bad input would fill the log. Returns the stream to put back. */
static inline FILE *silence_messages(void) {
    static FILE *silence;
    FILE *messages = stderr;
    if (silence == NULL) {
        silence = fopen("/dev/null", "w");
        must(silence != NULL);
    }
    stderr = silence;
    return messages;
}

#endif
