#include "wattle/recipients.h"

#include "hybrid/schemes.h"
#include "keys/age_keys.h"
#include "kit/input.h"
#include "kit/names.h"
#include "kit/report.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool begins(const buffer *contents, const char *start) {
    return strncmp((const char *)contents->data, start, strlen(start)) == 0;
}

/* What age takes as a key, or what was given for one by mistake; NULL for anything else. */
static const char *unusable_kind(const buffer *contents) {
    if (begins(contents, "age-encryption.org/") || begins(contents, "-----BEGIN AGE ")) {
        return "an encrypted file; if it holds an identity, pipe 'age -d' of it to '-k -'";
    }
    if (begins(contents, "ssh-") || begins(contents, "-----BEGIN OPENSSH ")) {
        return "an SSH key; expected a key of MLKEM768-X25519, so " AGE_KEY_ADVICE;
    }
    return holds_stateful_key(contents)
               ? "a key for signatures; expected a key of MLKEM768-X25519, so " AGE_KEY_ADVICE
               : NULL;
}

static bool suits(const loaded_key *loaded, const key_query *query) {
    const wattle_scheme_info info = app_describe(wattle_key_scheme(loaded->key));
    if (wattle_key_scheme(loaded->key) != HYBRID_X_WING) {
        return app_fail("%s: found a key of %s, which %s; expected a key of MLKEM768-X25519, "
                        "so " AGE_KEY_ADVICE,
                        query->name, info.name,
                        info.abilities & WATTLE_CAN_SIGN
                            ? "is for signatures"
                            : "lacks the X25519 half that the age format requires");
    }
    /* An X25519 public key would pass for a seed, and one that anybody can know. */
    return query->need == NEED_SECRET || !loaded->is_bare || loaded->form == WATTLE_FORM_PUBLIC ||
           app_fail("%s: found %zu bytes, the length of a seed; expected a public key, of %zu. If "
                    "it is a seed, 'wattle key public' gives its public key",
                    query->name, info.seed_size, info.public_key_size);
}

static bool add_keys(age_keys *list, const buffer *contents, const key_query *query) {
    if (holds_age_keys(contents)) {
        return age_keys_read(list->keys, &list->count, AGE_MOST_RECIPIENTS, contents, query->name);
    }
    if (unusable_kind(contents) != NULL) {
        return app_fail("%s: found %s", query->name, unusable_kind(contents));
    }
    if (list->count == AGE_MOST_RECIPIENTS) {
        return app_fail("%s: found one key too many; this command takes at most %d", query->name,
                        AGE_MOST_RECIPIENTS);
    }
    loaded_key loaded;
    if (!key_parse(&loaded, contents, query)) {
        return false;
    }
    list->keys[list->count++] = loaded.key;
    return suits(&loaded, query);
}

static bool is_typed_key(const char *value) {
    enum { SHORTEST = 40 };
    return (strncasecmp(value, "age1", 4) == 0 || strncmp(value, "ssh-", 4) == 0) &&
           strlen(value) >= SHORTEST && access(value, F_OK) != 0;
}

static bool add_value(age_keys *list, request *asked, const char *value, key_need need) {
    if (strncasecmp(value, "AGE-SECRET-KEY-", 15) == 0 && access(value, F_OK) != 0) {
        return app_fail("other users of this machine can see an identity on the command line; give "
                        "the name of its file, or - for standard input");
    }
    const bool is_typed = is_typed_key(value);
    const key_query query = {is_typed ? "the key on the command line" : input_name(value),
                             asked->scheme, need, &asked->phrase};
    const size_t first = list->count;
    buffer contents = {0};
    bool ok = (is_typed ? buffer_copy(&contents, value, strlen(value))
                        : input_read_small(&contents, value, "the key")) &&
              add_keys(list, &contents, &query);
    buffer_free(&contents);
    for (size_t i = first; ok && need == NEED_SECRET && i < list->count; i++) {
        ok = wattle_key_has(list->keys[i], WATTLE_KEY_SECRET) ||
             app_fail("%s: found a public key; expected a private key or an identity", query.name);
    }
    /* The terminal asks again, since the next key may have another. */
    if (!passphrase_has_source(&asked->phrase)) {
        buffer_free(&asked->phrase.text);
    }
    return ok;
}

bool recipients_load(age_keys *list, request *asked, option_id option) {
    const app_arguments *given = asked->given;
    bool ok = true;
    list->count = 0;
    for (size_t i = 0; ok && i < given->repeat_count; i++) {
        ok = given->repeats[i].option != option ||
             add_value(list, asked, given->repeats[i].value,
                       option == OPT_KEY ? NEED_SECRET : NEED_PUBLIC);
    }
    return ok;
}

void recipients_free(age_keys *list) {
    while (list->count > 0) {
        wattle_key_free(list->keys[--list->count]);
    }
}
