/* Built on every target, so that it is checked and tested beside the native kernels. */
#include "schemes/falcon/kernels/real_emulated.h"

#include "schemes/falcon/kernels/quad_portable.h"

#include "schemes/falcon/kernels/signing_entries.h"

const wt_falcon_signing wt_falcon_signing_emulated = SIGNING_ENTRIES;
