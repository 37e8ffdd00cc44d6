/* age's payload: chunks of 64 KiB, each sealed by itself, on several threads. */
#ifndef AGE_PAYLOAD_H
#define AGE_PAYLOAD_H

#include "age/ends.h"

enum { AGE_CHUNK_SIZE = 1 << 16 };

/* `start`, of less than a chunk, is what was already read of the source. When decrypting, the sink
 * gets only authenticated chunks, in order, up to the first that is not. */
bool age_payload_run(age_sink *sink, age_source *source, wattle_bytes start, const uint8_t *key,
                     bool encrypts);

#endif
