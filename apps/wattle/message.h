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
                           const wattle_scheme_info *scheme);

/* --lines, and the option that names a signature, each go with one file only. */
bool message_files_are_counted(const request *asked, option_id signature);

/* Passes a file of any size through the stream. `activity` is for the progress line. */
bool message_feed(wattle_stream *stream, const char *path, const char *activity);

/* For signing with a WATTLE_TWO_PASS scheme. A pipe is spooled to a temporary file. */
bool message_feed_twice(wattle_stream *stream, const char *path);

#endif
