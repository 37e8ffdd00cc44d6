/* The keys that `verify` was given with -p. */
#ifndef WATTLE_KEYRING_H
#define WATTLE_KEYRING_H

#include "keys/save.h"
#include "wattle/request.h"

enum { MAX_TRUSTED_KEYS = 256 };

typedef struct trusted_key {
    char *name; /* its file */
    loaded_key loaded;
    wattle_scheme_info info;
    char fingerprint[FINGERPRINT_SIZE];
    wattle_key *other_form;      /* of a key of one level of LMS; otherwise NULL */
    bool takes_both;             /* since neither the key's file nor -s says which form is meant */
    char lapse[64];              /* "certificate expired on ...", or empty */
    bool warned;                 /* of all that is wrong with it */
    const wattle_key *last_told; /* the form that the user last heard of */
} trusted_key;

typedef struct keyring {
    trusted_key *keys;
    size_t count;
    bool is_choice; /* -p named several keys or a folder, so verdicts say which one matched */
} keyring;

/* With `many_signatures` the keys are prepared. Free the ring after a failure too. */
bool keyring_load(keyring *ring, request *asked, bool many_signatures);
void keyring_free(keyring *ring);

bool key_fits_other_form(const trusted_key *key, size_t signature_len);

/* The form of the key that checks a signature of this length. */
const wattle_key *key_form_for(const trusted_key *key, size_t signature_len);

#endif
