/* What a command may replace without --force. None of these outputs names its type, so each is
 * known by its length and by looking random. That of any scheme counts, since keys get replaced. */
#ifndef WATTLE_EARLIER_OUTPUT_H
#define WATTLE_EARLIER_OUTPUT_H

#include "kit/output.h"

extern const output_type earlier_mu;
extern const output_type earlier_signature;
extern const output_type earlier_ciphertext;
extern const output_type earlier_secret;

#endif
