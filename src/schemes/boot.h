/* What the families' small verifiers share: the state behind <wattle/boot.h>. Each family's begins
 * with wt_boot_open() and, if its own checks pass, sets `update` and `finish`. */
#ifndef WT_SCHEMES_BOOT_H
#define WT_SCHEMES_BOOT_H

#include "schemes/family.h"
#include "schemes/message.h"

#include <wattle/boot.h>

enum { WT_BOOT_HASH_SIZE = 224 };

typedef struct WT_MAY_ALIAS wt_boot {
    uint64_t hash[WT_BOOT_HASH_SIZE / 8]; /* the family's own type */
    wattle_scheme scheme;
    const uint8_t *public_key;
    const uint8_t *signature;
    size_t signature_len;
    void (*update)(void *hash, const uint8_t *piece, size_t len);
    wattle_status (*finish)(struct wt_boot *boot); /* NULL unless it is running */
    wattle_status failure;
    bool takes_digest;
    size_t digest_left;
} wt_boot;
_Static_assert(sizeof(wt_boot) <= sizeof(wattle_boot), "the public struct holds it");

/* Checks the pointers and the options. NULL only if `memory` is. */
wt_boot *wt_boot_open(wattle_boot *memory, wattle_scheme scheme, wattle_bytes public_key,
                      wattle_bytes signature, const wattle_options *options, uint32_t abilities);

/* The result of a begin call whose own checks are `check`. */
WT_INLINE wattle_status wt_boot_start(wt_boot *boot, size_t public_key_len,
                                      const wattle_options *options,
                                      wattle_status (*check)(wt_boot *boot, size_t public_key_len,
                                                             const wattle_options *options)) {
    if (boot == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    if (boot->failure == WATTLE_OK) {
        boot->failure = check(boot, public_key_len, options);
    }
    return boot->failure;
}

/* Hashes what FIPS 204 and FIPS 205 put before the message. */
void wt_boot_take_prefix(wt_boot *boot, const wattle_options *options);

/* As `update`, for a family whose hash is a wt_sponge. */
void wt_boot_absorb(void *sponge, const uint8_t *piece, size_t len);

#endif
