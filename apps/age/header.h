/* The text of an age header (c2sp.org/age), without its cryptography. */
#ifndef AGE_HEADER_H
#define AGE_HEADER_H

#include "hybrid/hpke.h"
#include "kit/buffer.h"

enum {
    AGE_MOST_RECIPIENTS = 1024,
    AGE_MOST_HEADER_MIB = 2,
    AGE_FILE_KEY_SIZE = 16,
    AGE_MAC_SIZE = 32,
    AGE_TYPE_SIZE = 32
};

/* An mlkem768x25519 stanza. */
typedef struct age_stanza {
    uint8_t enc[HPKE_ENC_SIZE];
    uint8_t body[AGE_FILE_KEY_SIZE + AEAD_TAG_SIZE];
} age_stanza;

typedef struct age_header {
    age_stanza *stanzas; /* the caller's room for AGE_MOST_RECIPIENTS */
    size_t count;
    char other_type[AGE_TYPE_SIZE]; /* the start of the first type that we lack, or empty */
    uint8_t mac[AGE_MAC_SIZE];
    size_t covered_len; /* what the MAC is of */
    size_t len;
    const char *fault; /* for AGE_DAMAGED and AGE_PAST_LIMIT */
} age_header;

typedef enum age_verdict { AGE_SOUND, AGE_INCOMPLETE, AGE_DAMAGED, AGE_PAST_LIMIT } age_verdict;

/* `start` is as much of the file as has been read. */
age_verdict age_header_parse(age_header *header, wattle_bytes start);

/* The part that the MAC covers. There is room after it for age_header_finish() and for `spare`
 * bytes. */
bool age_header_write(buffer *text, const age_stanza *stanzas, size_t count, size_t spare);
void age_header_finish(buffer *text, const uint8_t *mac);

#endif
