/* Where the bytes come from and where they go, with or without armour. */
#ifndef AGE_ENDS_H
#define AGE_ENDS_H

#include "age/armor.h"
#include "kit/output.h"

typedef struct age_source {
    const char *name;
    int fd;
    bool may_stall;  /* it is no regular file */
    uint64_t size;   /* zero if it is not known */
    uint64_t read;   /* from the descriptor, so far */
    bool is_drained; /* the descriptor has ended */
    bool is_damaged; /* set with a failure that is a verdict on the file */
    bool is_armored;
    armor_reader armor;
    buffer text;  /* of the armour */
    buffer ahead; /* bytes that come before the descriptor's next */
    size_t ahead_at;
} age_source;

/* Close it even after a failure. An encrypted file may be armoured, which its first byte tells. */
bool age_source_open(age_source *source, const char *path, bool is_encrypted);
void age_source_close(age_source *source);

/* Gives no bytes once the source has ended, and also when it has stalled for a moment. */
bool age_source_read(uint8_t *bytes, size_t size, size_t *len, age_source *source);
bool age_source_has_ended(const age_source *source);

/* Reports a verdict on the file, and returns false. */
bool age_source_is_damaged(age_source *source, const char *fault);

typedef struct age_sink {
    const output *out;
    int fd;
    bool is_armored;
    armor_writer armor;
    uint64_t written, written_back;
} age_sink;

bool age_sink_write(age_sink *sink, wattle_bytes bytes, bool is_last);

#endif
