/* Where a shell's pattern names a release, it also names the signatures that lie there. */
#ifndef WATTLE_OPERANDS_H
#define WATTLE_OPERANDS_H

#include "wattle/request.h"

/* Each drops FILE.sig from the operands where FILE is among them, and declares the rest as inputs.
 * Whatever verifying drops is checked as a signature. */
bool operands_for_signing(request *asked);
bool operands_for_verifying(request *asked);

#endif
