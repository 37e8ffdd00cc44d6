/* XMSS and XMSS^MT: RFC 8391 and SP 800-208. */
#ifndef WT_XMSS_XMSS_H
#define WT_XMSS_XMSS_H

#include "schemes/family.h"
#include "schemes/hypertree.h"

extern const wt_family wt_xmss_family;
extern const wt_hypertree_calls wt_xmss_hypertree;

/* The members of wt_family that know the parameter sets and their names. */
wattle_scheme wt_xmss_scheme_at(size_t index);
wattle_scheme wt_xmss_find(const char *name);
bool wt_xmss_shape(wt_shape *shape, wattle_scheme scheme);
void wt_xmss_describe(wattle_scheme_info *info, wattle_scheme scheme);

#endif
