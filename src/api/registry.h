/* From a scheme's number to its family. */
#ifndef WT_API_REGISTRY_H
#define WT_API_REGISTRY_H

#include "schemes/family.h"

typedef struct wt_scheme {
    const wt_family *family;
    wt_shape shape;
    const struct wattle_extension *extension; /* NULL for the library's own schemes */
} wt_scheme;

/* WATTLE_ERR_SCHEME if it is unknown, and WATTLE_ERR_OPERATION if it lacks one of `abilities`. */
wattle_status wt_scheme_lookup(wt_scheme *found, wattle_scheme scheme, uint32_t abilities);

/* Lists `family` after the others, for every scheme whose family is its id or above. */
void wt_registry_extend(const wt_family *family, const struct wattle_extension *extension);

#endif
