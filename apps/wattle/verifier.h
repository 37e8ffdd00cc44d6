/* What verifying files, lines and manifests share: trying the keys on a signature, and what the
 * user is told of the verdict. */
#ifndef WATTLE_VERIFIER_H
#define WATTLE_VERIFIER_H

#include "kit/json.h"
#include "wattle/seen_leaves.h"

#include <limits.h>

typedef struct verifier {
    const request *asked;
    const wattle_options *options;
    keyring ring;
    seen_leaves seen;
} verifier;

typedef struct given_signature {
    buffer bytes;
    const char *name;       /* for messages: its file, or its line */
    const char *written_as; /* as text_unwrap() says */
} given_signature;

/* The library's answer, of which the user has not yet been told. */
typedef struct trial {
    wattle_status status;
    trusted_key *key; /* with WATTLE_OK */
} trial;

typedef struct verdict {
    int status;             /* for the exit */
    const trusted_key *key; /* that made the signature, or NULL */
    count_text leaf;        /* empty unless that key is stateful */
} verdict;

/* Any thread may make the next four calls. */

/* Where the signature of `path` is: what --signature names, or FILE.sig. */
bool verifier_find_signature(char found[PATH_MAX], const verifier *v, const char *path);

/* Finds and reads it. Its name is kept in `found`, and its bytes are to be freed in any case. */
bool verifier_read_signature(given_signature *signature, char found[PATH_MAX], const verifier *v,
                             const char *path);

/* Reads the file once, whatever the number of keys. */
bool verifier_try_file(trial *tried, const verifier *v, const buffer *signature, const char *path);
trial verifier_try_bytes(const verifier *v, const buffer *signature, wattle_bytes message);

/* Explains a failure, and warns of what is wrong with the key that matched. */
verdict verifier_conclude(verifier *v, trial tried, const given_signature *signature,
                          sighting subject);

/* What follows "OK": " (key new.pub, leaf 7)", or nothing; and then the line's end. */
void verdict_print_details(const verifier *v, const verdict *given, bool with_leaf);

/* `object`, which is taken over, with the verdict's fields added. */
json_t *verdict_json(json_t *object, const verdict *given);

/* Each is all of one form of verify, and returns the exit status. */
int verify_files(verifier *v);
int verify_lines(verifier *v);
int verify_manifest(verifier *v);

#endif
