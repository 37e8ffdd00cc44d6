/* What signing files and signing lines share. */
#ifndef WATTLE_SIGNING_H
#define WATTLE_SIGNING_H

#include "keys/signer.h"
#include "wattle/request.h"

/* Before the key is loaded, so that a slip costs no passphrase. */
bool sign_lines_check(const request *asked);

/* With a key that is loaded, and not yet open. */
bool sign_lines(signer *key, const request *asked, const wattle_options *options);

/* At the end: tells of lost leaves, `pooled` of them in a pool, and warns if few remain. */
void sign_report_leaves(signer *key, uint64_t pooled);

#endif
