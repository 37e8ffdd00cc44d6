/* What signing and verifying share: the options that bind a message, and its bytes. */
#ifndef WATTLE_MESSAGE_H
#define WATTLE_MESSAGE_H

#include "wattle/request.h"

typedef struct message_options {
    wattle_options options;
    uint8_t context[WATTLE_MAX_CONTEXT_SIZE];
} message_options;

/* Before the key is loaded, so that a slip costs no passphrase. */
bool message_options_parse(message_options *parsed, const request *asked);

/* After it: names the option that the key's scheme lacks. */
bool message_options_apply(const message_options *parsed, const request *asked,
                           const wattle_key *key);

/* The same, and it fills in a pre-hash that the key implies, and refuses a weak one. */
bool message_options_for_signing(message_options *parsed, const request *asked,
                                 const wattle_key *key);

/* --lines, and the option that names a signature, each go with one file only. */
bool message_files_are_counted(const request *asked, option_id signature);

typedef struct message_sink {
    wattle_status (*take)(void *state, const void *piece, size_t len);
    void *state;
} message_sink;

message_sink message_sink_of(wattle_stream *stream);

/* Passes a file of any size to the sink, on any thread. `activity` is for the progress line. */
bool message_feed(message_sink sink, const char *path, const char *activity);

/* For signing with a WATTLE_TWO_PASS scheme. A pipe is spooled to a temporary file. */
bool message_feed_twice(wattle_stream *stream, const char *path);

#endif
