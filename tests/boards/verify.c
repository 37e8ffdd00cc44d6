#include "verify.h"

wattle_status verify(const signed_image *input) {
    wattle_boot boot;
    wattle_status status =
        BOOT_BEGIN(&boot, input->scheme, input->public_key.data, input->public_key.len,
                   input->signature.data, input->signature.len, NULL);
    status = status ? status : wattle_boot_update(&boot, input->image.data, input->image.len);
    return status ? status : wattle_boot_finish(&boot);
}
