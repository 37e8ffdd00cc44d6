/* Choosing the one key that is meant among the blocks of a PEM file. */
#ifndef KEYS_BUNDLE_H
#define KEYS_BUNDLE_H

#include "keys/load.h"

/* The file's private keys where a secret is wanted; otherwise also its public keys, and the
 * certificates at the end of their chains. Different keys are an error unless -s leaves one. */
bool key_from_bundle(loaded_key *loaded, const buffer *text, const key_query *query);

#endif
