/* LMS and HSS: RFC 8554, RFC 9858 and SP 800-208. */
#ifndef WT_LMS_LMS_H
#define WT_LMS_LMS_H

#include "schemes/family.h"
#include "schemes/hypertree.h"

extern const wt_family wt_lms_family;
extern const wt_hypertree_calls wt_lms_hypertree;

/* The members of wt_family that know the parameter sets and their names. */
wattle_scheme wt_lms_scheme_at(size_t index);
wattle_scheme wt_lms_find(const char *name);
bool wt_lms_shape(wt_shape *shape, wattle_scheme scheme);
void wt_lms_describe(wattle_scheme_info *info, wattle_scheme scheme);

#endif
