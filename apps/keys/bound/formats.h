/* What is stored for a bound key, as docs/formats/state.md lays it out. */
#ifndef KEYS_BOUND_FORMATS_H
#define KEYS_BOUND_FORMATS_H

#include "etcd/client.h"

#include <wattle/file_store.h>

enum { EPOCH_SIZE = 16, SHARE_ID_SIZE = 16, COUNTER_SIZE = 224, SIGNER_RECORD_SIZE = 116 };

/* Why a signer has stopped the counter. The numbers are stored. */
typedef enum counter_halt { HALT_NONE = 0, HALT_BEHIND = 1, HALT_RESTORED = 2 } counter_halt;

/* first <= base <= next <= end. */
typedef struct counter {
    counter_halt halt;
    etcd_position written_after;
    uint8_t epoch[EPOCH_SIZE]; /* random, and new whenever an operator sets the counter */
    wattle_count first;
    wattle_count base; /* where the epoch began */
    wattle_count next;
    wattle_count end;
} counter;

typedef struct signer_record {
    uint8_t share_id[SHARE_ID_SIZE];
    uint8_t epoch[EPOCH_SIZE];
    wattle_count seen; /* the end of the last lease */
} signer_record;

typedef enum stored_verdict { STORED_INTACT, STORED_DAMAGED, STORED_NEWER } stored_verdict;

bool counter_encode(uint8_t bytes[COUNTER_SIZE], const counter *value);
stored_verdict counter_decode(counter *value, const uint8_t *bytes, size_t len);

bool signer_record_encode(uint8_t bytes[SIGNER_RECORD_SIZE], const signer_record *record);
stored_verdict signer_record_decode(signer_record *record, const uint8_t *bytes, size_t len);

/* The key file's binding, as text. Encoding fails if the URLs do not fit, and decoding if the
 * binding is of another kind or version. */
typedef struct binding_text {
    char text[WATTLE_MAX_BINDING_SIZE + 1];
} binding_text;

bool binding_encode(binding_text *binding, const char *endpoints);
bool binding_decode(binding_text *endpoints, const uint8_t *bytes, size_t len);

#endif
