/* Three of the Kyber designers' four test programs: the KEM, the key exchanges and the vectors. */
#ifndef MEASURE_STUDY_KYBER_TRIALS_H
#define MEASURE_STUDY_KYBER_TRIALS_H

#include <stdbool.h>
#include <stdio.h>
#include <wattle.h>
#include <wattle/exchange.h>

enum { KYBER_SEED = 32, KYBER_MOST_PUBLIC = 1568, KYBER_MOST_SECRET = 3168, KYBER_VECTORS = 10000 };

/* A key pair, an encapsulation to it, and the randomness of both. */
typedef struct kyber_record {
    uint8_t coins[3][KYBER_SEED]; /* d, z and m */
    uint8_t public_key[KYBER_MOST_PUBLIC];
    uint8_t secret_key[KYBER_MOST_SECRET];
    uint8_t ciphertext[KYBER_MOST_PUBLIC];
    uint8_t sent[KYBER_SEED];
    uint8_t received[KYBER_SEED];
} kyber_record;

typedef enum kyber_trial {
    KYBER_ROUND_TRIP,
    KYBER_WRONG_KEY,
    KYBER_ALTERED,
    KYBER_UAKE,
    KYBER_AKE,
    KYBER_TRIALS
} kyber_trial;

/* Fails unless the two sides agree, or with a wrong key or an altered ciphertext, differ. */
bool kyber_run_trial(wattle_scheme scheme, kyber_trial trial, size_t number);

/* Computes the designers' file of vectors, and gives its first record and its SHA-256. It also
 * writes the file, unless `stream` is NULL. */
bool kyber_make_vectors(kyber_record *first, uint8_t digest[32], FILE *stream,
                        wattle_scheme scheme);

/* Lower case, with a zero byte after it. */
void kyber_hex(char *text, const uint8_t *bytes, size_t len);

#endif
