/* Work that takes turns, timed by this thread's processor time. */
#ifndef MEASURE_HANDSHAKE_TURNS_H
#define MEASURE_HANDSHAKE_TURNS_H

#include <openssl/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SIDES = 2, MOST_ROUNDS = 1000 };

typedef struct timed_work {
    /* Does and checks the work `count` times, and adds to each side's nanoseconds. Each of them
     * gets the same `round`, to draw its inputs from. */
    bool (*run)(void *state, uint64_t spent[SIDES], size_t round, size_t count);
    void *state;
    double ns[SIDES]; /* the median, over the rounds, of each round's mean */
} timed_work;

bool take_turns(timed_work *all, size_t work_count, size_t rounds, size_t count);

/* OpenSSL as it comes, and with the provider preferred. */
typedef struct libraries {
    OSSL_LIB_CTX *stock, *wattle;
    bool is_recent; /* 3.5 or later: it has ML-KEM and ML-DSA of its own, and ML-DSA in TLS */
} libraries;

/* Reports OpenSSL's error queue, and returns false. */
bool openssl_failed(const char *doing);

#endif
