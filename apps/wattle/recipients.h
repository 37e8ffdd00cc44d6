/* The keys that encrypt and decrypt are given: key files, age's files of several keys, and
 * recipients typed as they are. */
#ifndef WATTLE_RECIPIENTS_H
#define WATTLE_RECIPIENTS_H

#include "age/age.h"
#include "wattle/request.h"

/* Each use of OPT_PUBLIC_KEY or of OPT_KEY. Free them after a failure too. */
bool recipients_load(age_keys *list, request *asked, option_id option);
void recipients_free(age_keys *list);

#endif
