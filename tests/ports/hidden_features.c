/* QEMU has no AArch64 processor without the SHA-2 instructions, so $HIDE_SHA2 makes the system deny
 * them. NOLINTBEGIN(bugprone-reserved-identifier) */
#include <stdlib.h>
#include <sys/auxv.h>

unsigned long __real_getauxval(unsigned long type);
unsigned long __wrap_getauxval(unsigned long type);

unsigned long __wrap_getauxval(unsigned long type) {
    const unsigned long value = __real_getauxval(type);
    return type == AT_HWCAP && getenv("HIDE_SHA2") != NULL ? value & ~(unsigned long)HWCAP_SHA2
                                                           : value;
}
/* NOLINTEND(bugprone-reserved-identifier) */
