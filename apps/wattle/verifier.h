/* What verifying files and verifying lines share: which form of the key checks a signature, and
 * what the user is told of the verdict. */
#ifndef WATTLE_VERIFIER_H
#define WATTLE_VERIFIER_H

#include "wattle/request.h"

#include <limits.h>

typedef struct verifier {
    const request *asked; /* with its key loaded */
    const wattle_options *options;
    wattle_key *other_form;      /* of a key of one level of LMS; otherwise NULL */
    bool takes_both;             /* since neither the key's file nor -s says which form is meant */
    const wattle_key *last_told; /* the form that the user last heard of */
} verifier;

typedef struct given_signature {
    buffer bytes;
    const char *name;       /* for messages: its file, or its line */
    const char *written_as; /* as text_unwrap() says */
} given_signature;

verifier verifier_begin(const request *asked, const wattle_options *options);
void verifier_end(verifier *v);

/* Where the signature of `path` is: what --signature names, or FILE.sig. */
bool verifier_find_signature(char found[PATH_MAX], const verifier *v, const char *path);

const wattle_key *verifier_key_for(const verifier *v, const given_signature *signature);

/* Explains the library's verdict on `subject`, and gives its exit status. */
int verifier_conclude(verifier *v, wattle_status verdict, const given_signature *signature,
                      const char *subject);

/* All of verify --lines. Returns the exit status. */
int verify_lines(verifier *v);

#endif
