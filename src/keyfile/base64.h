/* Writing base64 (RFC 4648) in constant time. Reading is in <wattle/encoding.h>. */
#ifndef WT_KEYFILE_BASE64_H
#define WT_KEYFILE_BASE64_H

#include "base/compiler.h"

/* Four characters for one to three bytes, which are read before any is written. */
void wt_base64_group(uint8_t text[4], const uint8_t *bytes, size_t len);

#endif
