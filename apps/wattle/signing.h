/* What the forms of `sign` share. */
#ifndef WATTLE_SIGNING_H
#define WATTLE_SIGNING_H

#include "keys/signer.h"
#include "wattle/request.h"

/* Before the key is loaded, so that a slip costs no passphrase. */
bool sign_lines_check(const request *asked);

/* Each is all of one form, with a key that is loaded, and not yet open. */
bool sign_files(signer *key, const request *asked, const wattle_options *options);
bool sign_manifest(signer *key, const request *asked, const wattle_options *options);
bool sign_lines(signer *key, const request *asked, const wattle_options *options);

/* Passes the mu that a file holds, raw or as text, through the stream. */
bool mu_feed(wattle_stream *stream, const char *path);

/* At the end: tells of lost leaves, `pooled` of them in a pool, and warns if few remain. */
void sign_report_leaves(signer *key, uint64_t pooled);

#endif
