/* sign --lines and verify --lines, once the key is loaded. Each returns the exit status. */
#ifndef WATTLE_BY_LINE_H
#define WATTLE_BY_LINE_H

#include "wattle/request.h"

/* Before the key is loaded, so that a slip costs no passphrase. */
bool sign_lines_check(const request *asked);

int sign_lines(request *asked, const wattle_options *options);
int verify_lines(request *asked, const wattle_options *options);

#endif
