/* Round-3 keys that a vendor wrote as a SEQUENCE of their fields. */
#ifndef WT_KEYFILE_FIELDS_H
#define WT_KEYFILE_FIELDS_H

#include "keyfile/layout.h"

/* Turns such parts into raw keys, and leaves any others alone. The parts lie in the DER that begins
 * at `der`; `scratch` is as long as that, and may be the same memory. */
void wt_fields_join(wt_key_parts *parts, wattle_scheme scheme, uint8_t *scratch,
                    const uint8_t *der);

#endif
