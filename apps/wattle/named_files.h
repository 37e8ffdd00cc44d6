/* Where a shell's pattern names a release, it also names the signatures that lie there. */
#ifndef WATTLE_NAMED_FILES_H
#define WATTLE_NAMED_FILES_H

#include "wattle/request.h"

/* Each drops FILE.sig from the arguments where FILE is among them, and declares the rest as inputs.
 * Whatever verifying drops is checked as a signature. */
bool named_files_for_signing(request *asked);
bool named_files_for_verifying(request *asked);

#endif
