#include "verify.h"

wattle_status verify(const claim *made) {
    wattle_boot boot;
    wattle_status status =
        BOOT_BEGIN(&boot, made->scheme, made->public_key.data, made->public_key.len,
                   made->signature.data, made->signature.len, NULL);
    status = status ? status : wattle_boot_update(&boot, made->image.data, made->image.len);
    return status ? status : wattle_boot_finish(&boot);
}
