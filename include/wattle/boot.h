/* Verifiers for bootloaders. Each family's links alone, needs no heap, operating system or list of
 * schemes, and takes the image in pieces with a few kilobytes of stack:
 *
 *     wattle_boot boot;
 *     status = wattle_boot_begin_lms(&boot, WATTLE_HSS, key, sizeof key, sig, sig_len, NULL);
 *     status = wattle_boot_update(&boot, piece, piece_len);      for each piece
 *     status = wattle_boot_finish(&boot);                        WATTLE_OK only if it is valid
 *
 * The verdicts are those of wattle_verify_raw(), which is faster. The raw key and the signature are
 * not copied: they may lie in flash, and must not change before the verdict.
 *
 * Of the options, a context applies where the scheme has one. A pre-hash needs
 * WATTLE_MESSAGE_IS_DIGEST, with the digest in place of the image. There is no external mu. */
#ifndef WATTLE_BOOT_H
#define WATTLE_BOOT_H

#include <wattle/options.h>
#include <wattle/slhdsa.h>

/* It holds no secret, and needs no release. */
typedef struct wattle_boot {
    uint64_t opaque[40];
} wattle_boot;

/* A scheme of another family is WATTLE_ERR_SCHEME. A signature that no image could make valid may
 * be refused here already. After any failure the later calls fail likewise. */

/* WATTLE_LMS, WATTLE_HSS, or a full set of either. For a key of one level the scheme decides the
 * form of the signature: HSS's begins with four zero bytes that bare LMS lacks. */
WATTLE_CHECKED wattle_status wattle_boot_begin_lms(wattle_boot *boot, wattle_scheme scheme,
                                                   const uint8_t *public_key, size_t public_key_len,
                                                   const uint8_t *signature, size_t signature_len,
                                                   const wattle_options *options);

/* WATTLE_XMSS, WATTLE_XMSSMT, or a full set of either. */
WATTLE_CHECKED wattle_status wattle_boot_begin_xmss(wattle_boot *boot, wattle_scheme scheme,
                                                    const uint8_t *public_key,
                                                    size_t public_key_len, const uint8_t *signature,
                                                    size_t signature_len,
                                                    const wattle_options *options);

WATTLE_CHECKED wattle_status wattle_boot_begin_slhdsa(
    wattle_boot *boot, wattle_scheme scheme, const uint8_t *public_key, size_t public_key_len,
    const uint8_t *signature, size_t signature_len, const wattle_options *options);

/* ML-DSA, and Dilithium. */
WATTLE_CHECKED wattle_status wattle_boot_begin_mldsa(wattle_boot *boot, wattle_scheme scheme,
                                                     const uint8_t *public_key,
                                                     size_t public_key_len,
                                                     const uint8_t *signature, size_t signature_len,
                                                     const wattle_options *options);

WATTLE_CHECKED wattle_status wattle_boot_begin_falcon(
    wattle_boot *boot, wattle_scheme scheme, const uint8_t *public_key, size_t public_key_len,
    const uint8_t *signature, size_t signature_len, const wattle_options *options);

WATTLE_CHECKED wattle_status wattle_boot_update(wattle_boot *boot, const void *piece,
                                                size_t piece_len);

/* Gives its verdict once; after that, like a zeroed struct, WATTLE_ERR_STREAM. */
WATTLE_CHECKED wattle_status wattle_boot_finish(wattle_boot *boot);

#endif
