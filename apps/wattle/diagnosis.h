/* What `verify` says on standard error about keys and signatures. */
#ifndef WATTLE_DIAGNOSIS_H
#define WATTLE_DIAGNOSIS_H

#include "wattle/verifier.h"

/* Warns, once, of a broken scheme, a weak pre-hash and a certificate outside its dates. */
void diagnose_key(trusted_key *key, wattle_hash_id prehash);

/* Tells which form a valid LMS signature has, if the key takes both. */
void diagnose_form(trusted_key *key, const given_signature *signature, bool only_changes);

/* If there is no `signature_path` and `path` shows why, says so and returns true. */
bool diagnose_absent_signature(const char *path, const char *signature_path);

/* Explains a signature that no key accepted, and gives the exit status. */
int diagnose_mismatch(const keyring *ring, const given_signature *signature, const char *subject);

#endif
