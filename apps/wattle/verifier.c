#include "wattle/verifier.h"

#include "kit/file.h"
#include "kit/input.h"
#include "kit/report.h"
#include "kit/text.h"
#include "wattle/diagnosis.h"
#include "wattle/message.h"

#include <inttypes.h>
#include <string.h>

bool verifier_find_signature(char found[PATH_MAX], const verifier *v, const char *path) {
    const char *named = v->asked->value[OPT_SIGNATURE];
    if (named != NULL) {
        return path_join(found, named, "");
    }
    if (is_stdin(path)) {
        return app_fail("standard input has no FILE.sig; name its signature with --signature");
    }
    return path_join(found, path, ".sig") && !diagnose_absent_signature(path, found) &&
           input_check_implied(found, "--signature");
}

bool verifier_read_signature(given_signature *signature, char found[PATH_MAX], const verifier *v,
                             const char *path) {
    *signature = (given_signature){0};
    if (!verifier_find_signature(found, v, path) ||
        !input_read_small(&signature->bytes, found, "the signature")) {
        return false;
    }
    signature->name = input_name(found);
    size_t raw_len = 0;
    for (size_t i = 0; i < v->ring.count && raw_len != signature->bytes.len; i++) {
        raw_len = v->ring.keys[i].info.signature_size;
    }
    return text_unwrap(&signature->bytes, &signature->written_as, raw_len);
}

/* Each key that is tried hashes all the data. */
static bool could_have_made(const trusted_key *key, const buffer *signature) {
    return (key->info.abilities & (WATTLE_LENGTH_VARIES | WATTLE_IS_STATEFUL)) ||
           signature->len == key->info.signature_size;
}

/* The first key that matches wins, and short of that a failure to check wins over a mismatch. */
static void take_answer(trial *tried, wattle_status status, trusted_key *key) {
    if (tried->status != WATTLE_OK && status != WATTLE_ERR_SIGNATURE) {
        *tried = (trial){status, key};
    }
}

trial verifier_try_bytes(const verifier *v, const buffer *signature, wattle_bytes message) {
    trial tried = {WATTLE_ERR_SIGNATURE, NULL};
    for (size_t i = 0; i < v->ring.count && tried.status != WATTLE_OK; i++) {
        trusted_key *key = &v->ring.keys[i];
        if (could_have_made(key, signature)) {
            take_answer(&tried,
                        wattle_verify(key_form_for(key, signature->len), signature->data,
                                      signature->len, message.data, message.len, v->options),
                        key);
        }
    }
    return tried;
}

typedef struct candidates {
    size_t count;
    trusted_key *keys[MAX_TRUSTED_KEYS];
    wattle_stream *streams[MAX_TRUSTED_KEYS];
} candidates;

static wattle_status update_all(void *state, const void *piece, size_t len) {
    const candidates *all = state;
    wattle_status status = WATTLE_OK;
    for (size_t i = 0; status == WATTLE_OK && i < all->count; i++) {
        status = wattle_stream_update(all->streams[i], piece, len);
    }
    return status;
}

bool verifier_try_file(trial *tried, const verifier *v, const buffer *signature, const char *path) {
    candidates all;
    all.count = 0;
    *tried = (trial){WATTLE_ERR_SIGNATURE, NULL};
    bool ok = true;
    for (size_t i = 0; ok && i < v->ring.count; i++) {
        trusted_key *key = &v->ring.keys[i];
        if (could_have_made(key, signature)) {
            all.keys[all.count] = key;
            ok = app_check(wattle_verify_begin(&all.streams[all.count++],
                                               key_form_for(key, signature->len), signature->data,
                                               signature->len, v->options));
        }
    }
    ok = ok && message_feed((message_sink){update_all, &all}, path, "verifying");
    for (size_t i = 0; i < all.count; i++) {
        if (ok && tried->status != WATTLE_OK) {
            take_answer(tried, wattle_verify_finish(all.streams[i]), all.keys[i]);
        }
        wattle_stream_free(all.streams[i]);
    }
    return ok;
}

typedef struct place_text {
    char text[PATH_MAX + 32];
} place_text;

static void describe(place_text *place, sighting where) {
    const int len = snprintf(place->text, PATH_MAX, "%s", where.file);
    if (where.line > 0 && len < PATH_MAX) {
        (void)snprintf(place->text + len, sizeof place->text - PATH_MAX, ": line %" PRIu64,
                       where.line);
    }
}

static int check_leaf(count_text *text, verifier *v, const trusted_key *key,
                      const buffer *signature, sighting subject) {
    const wattle_scheme scheme = wattle_key_scheme(key_form_for(key, signature->len));
    wattle_count leaf;
    const sighting *rival = NULL;
    if (!app_check(wattle_signature_leaf(&leaf, scheme, signature->data, signature->len)) ||
        !seen_leaves_add(&v->seen, &rival, key, &leaf, signature, subject)) {
        return APP_EXIT_ERROR;
    }
    *text = count_to_text(&leaf);
    if (rival == NULL) {
        return APP_EXIT_OK;
    }
    place_text places[2] = {0};
    describe(&places[0], subject);
    describe(&places[1], *rival);
    app_error("%s: leaf %s of %s was used twice, here and for %s; the key's state was copied or "
              "restored, so trust neither signature, and retire the key",
              places[0].text, text->digits, key->name, places[1].text);
    return APP_EXIT_INVALID;
}

verdict verifier_conclude(verifier *v, trial tried, const given_signature *signature,
                          sighting subject) {
    if (tried.status == WATTLE_ERR_SIGNATURE) {
        place_text place = {0};
        describe(&place, subject);
        return (verdict){.status = diagnose_mismatch(&v->ring, signature, place.text)};
    }
    if (!app_check(tried.status)) {
        return (verdict){.status = APP_EXIT_ERROR};
    }
    verdict given = {.status = APP_EXIT_OK, .key = tried.key};
    diagnose_key(tried.key, v->options->prehash);
    if (v->asked->value[OPT_QUIET] == NULL) {
        diagnose_form(tried.key, signature, subject.line > 0);
    }
    if (tried.key->info.abilities & WATTLE_IS_STATEFUL) {
        given.status = check_leaf(&given.leaf, v, tried.key, &signature->bytes, subject);
    }
    return given;
}

void verdict_print_details(const verifier *v, const verdict *given, bool with_leaf) {
    const char *const details[][2] = {{"key ", v->ring.is_choice ? given->key->name : ""},
                                      {"leaf ", with_leaf ? given->leaf.digits : ""},
                                      {"", given->key->lapse}};
    bool any = false;
    for (size_t i = 0; i < sizeof details / sizeof *details; i++) {
        if (details[i][1][0] != '\0') {
            (void)printf("%s%s", any ? ", " : " (", details[i][0]);
            app_print_escaped(stdout, details[i][1]);
            any = true;
        }
    }
    (void)puts(any ? ")" : "");
}

static json_t *text_or_null(const char *text) {
    return json_of_text(*text != '\0' ? text : NULL);
}

json_t *verdict_json(json_t *object, const verdict *given) {
    static const char *const statuses[] = {"valid", "invalid", "error"};
    static const trusted_key none = {0};
    const trusted_key *key = given->key != NULL ? given->key : &none;
    const json_field fields[] = {{"status", json_string(statuses[given->status])},
                                 {"key", json_of_text(key->name)},
                                 {"scheme", text_or_null(key->info.name)},
                                 {"fingerprint", text_or_null(key->fingerprint)},
                                 {"leaf", text_or_null(given->leaf.digits)},
                                 {"certificate_in_date", key->loaded.dates.not_after.text[0] != '\0'
                                                             ? json_boolean(key->lapse[0] == '\0')
                                                             : json_null()}};
    if (json_object_update_new(object, JSON_OF_FIELDS(fields)) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}
