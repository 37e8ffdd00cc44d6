/* Bech32 (BIP 173) without its limit on length, as age writes keys. No branch or index depends on
 * the value of a digit. The prefix's letter case is that of the whole text. */
#ifndef KEYS_BECH32_H
#define KEYS_BECH32_H

#include <stdbool.h>
#include <wattle/hash.h>

/* The characters after the prefix and its "1". */
#define BECH32_DIGITS(bytes_len) ((8 * (bytes_len) + 4) / 5 + 6)

/* Writes the prefix, "1" and the digits, and returns their length. */
size_t bech32_encode(char *text, const char *prefix, wattle_bytes bytes);

/* From BECH32_DIGITS(len) digits, in either case. False if one is wrong. */
bool bech32_decode(uint8_t *bytes, size_t len, const char *prefix, const char *digits);

#endif
