/* Signing and verifying a message that arrives in pieces, in constant memory. The results are those
 * of wattle_sign() and wattle_verify() on the whole message.
 *
 * The key, the signature being verified and a random source must outlive the stream; the context is
 * copied. A stream finishes once. Its memory cannot be moved, and only wattle_stream_copy() copies
 * it. */
#ifndef WATTLE_STREAM_H
#define WATTLE_STREAM_H

#include <wattle/key.h>

typedef struct wattle_stream wattle_stream;

WATTLE_CHECKED wattle_status wattle_sign_begin(wattle_stream **stream, const wattle_key *key,
                                               const wattle_options *options);

/* A malformed signature is reported by wattle_verify_finish(), like any other invalid one. */
WATTLE_CHECKED wattle_status wattle_verify_begin(wattle_stream **stream, const wattle_key *key,
                                                 const uint8_t *signature, size_t signature_len,
                                                 const wattle_options *options);

/* For a signature that arrives after the message, and is given to wattle_verify_finish_with().
 * WATTLE_ERR_OPERATION unless the scheme has WATTLE_CAN_SIGNATURE_LAST or there is a pre-hash. */
WATTLE_CHECKED wattle_status wattle_verify_begin_unsigned(wattle_stream **stream,
                                                          const wattle_key *key,
                                                          const wattle_options *options);

/* An independent stream that has taken the same pieces. WATTLE_ERR_STREAM_COPY if the two could
 * then sign with one leaf or one salt: that is, when signing with a stateful key or with Falcon. */
WATTLE_CHECKED wattle_status wattle_stream_copy(wattle_stream **copy, const wattle_stream *stream);

/* After a failed update the stream cannot finish. */
WATTLE_CHECKED wattle_status wattle_stream_update(wattle_stream *stream, const void *piece,
                                                  size_t piece_len);

/* Between the two passes of signing with a WATTLE_TWO_PASS scheme and no pre-hash: the same message
 * must follow again. Any other stream gives WATTLE_ERR_STREAM and stays as it is. */
WATTLE_CHECKED wattle_status wattle_stream_rewind(wattle_stream *stream);

/* WATTLE_ERR_BUFFER leaves the stream open, so that a long message is not lost. A failure
 * of the signing itself, such as WATTLE_ERR_RANDOM, ends it. */
WATTLE_CHECKED wattle_status wattle_sign_finish(wattle_stream *stream, uint8_t *signature,
                                                size_t signature_size, size_t *signature_len);
WATTLE_CHECKED wattle_status wattle_verify_finish(wattle_stream *stream);
WATTLE_CHECKED wattle_status wattle_verify_finish_with(wattle_stream *stream,
                                                       const uint8_t *signature,
                                                       size_t signature_len);

/* Wipes the stream, finished or not, and releases its memory unless that is the caller's. NULL is
 * allowed. */
WATTLE_API void wattle_stream_free(wattle_stream *stream);

/* Without a heap. The size is zero if the scheme does not sign. */
WATTLE_API size_t wattle_stream_memory_size(wattle_scheme scheme);
WATTLE_CHECKED wattle_status wattle_sign_begin_in(wattle_stream **stream, void *memory,
                                                  size_t memory_size, const wattle_key *key,
                                                  const wattle_options *options);
WATTLE_CHECKED wattle_status wattle_verify_begin_in(wattle_stream **stream, void *memory,
                                                    size_t memory_size, const wattle_key *key,
                                                    const uint8_t *signature, size_t signature_len,
                                                    const wattle_options *options);
WATTLE_CHECKED wattle_status wattle_verify_begin_unsigned_in(wattle_stream **stream, void *memory,
                                                             size_t memory_size,
                                                             const wattle_key *key,
                                                             const wattle_options *options);
WATTLE_CHECKED wattle_status wattle_stream_copy_in(wattle_stream **copy, void *memory,
                                                   size_t memory_size, const wattle_stream *stream);

#endif
