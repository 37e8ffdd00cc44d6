/* Writing PEM (RFC 7468). Reading is in <wattle/encoding.h>. */
#ifndef WT_KEYFILE_PEM_H
#define WT_KEYFILE_PEM_H

#include "base/compiler.h"

size_t wt_pem_size(const char *label, size_t der_len);

/* In place: `file` has wt_pem_size() bytes, of which the DER is the last `der_len`. */
void wt_pem_wrap(uint8_t *file, const char *label, size_t der_len);

bool wt_pem_label_ends_in(const char *label, const char *ending);

#endif
