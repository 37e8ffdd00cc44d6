#include "wattle/keyring.h"

#include "keys/forms.h"
#include "kit/file.h"
#include "kit/input.h"
#include "kit/names.h"
#include "kit/report.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void note_lapse(trusted_key *key) {
    const certificate_dates *dates = &key->loaded.dates;
    if (dates->not_after.text[0] == '\0') {
        return;
    }
    const date_text now = app_date_now();
    if (strcmp(now.text, dates->not_after.text) > 0) {
        (void)snprintf(key->lapse, sizeof key->lapse, "certificate expired on %s",
                       dates->not_after.text);
    } else if (strcmp(now.text, dates->not_before.text) < 0) {
        (void)snprintf(key->lapse, sizeof key->lapse, "certificate not valid until %s",
                       dates->not_before.text);
    }
}

static void free_key(trusted_key *key) {
    free(key->name);
    wattle_key_free(key->loaded.key);
    wattle_key_free(key->other_form);
}

/* With `ability` zero, a key that is not for signatures is passed over. */
static bool add_key(keyring *ring, request *asked, const char *path, uint32_t ability) {
    if (ring->count == MAX_TRUSTED_KEYS) {
        return app_fail("%s: -p takes at most %d keys", path, MAX_TRUSTED_KEYS);
    }
    trusted_key *key = &ring->keys[ring->count++];
    *key = (trusted_key){.name = strdup(input_name(path))};
    const key_query query = {key->name, asked->scheme, NEED_PUBLIC, &asked->phrase};
    if (!(key->name != NULL || app_fail("out of memory")) ||
        !key_load(&key->loaded, path, &query, ability)) {
        return false;
    }
    key->info = app_describe(wattle_key_scheme(key->loaded.key));
    if (!(key->info.abilities & WATTLE_CAN_SIGN)) {
        free_key(&ring->keys[--ring->count]);
        return true;
    }
    key->other_form = lms_key_in_other_form(key->loaded.key);
    /* A raw key comes with -s, and a private key's file has the form that it was made in. */
    key->takes_both = key->other_form != NULL && asked->scheme == 0 && !key->loaded.in_store;
    note_lapse(key);
    return key_fingerprint(key->fingerprint, key->loaded.key);
}

/* By name and not by contents, so that renaming a key to old.pub.revoked retires it. */
static int is_key_name(const struct dirent *entry) {
    static const char *const endings[] = {".pub", ".pem", ".der", ".crt", ".cer", ".jwk"};
    const char *ending = strrchr(entry->d_name, '.');
    bool found = false;
    for (size_t i = 0; ending != NULL && i < sizeof endings / sizeof *endings; i++) {
        found |= strcasecmp(ending, endings[i]) == 0;
    }
    return found && entry->d_name[0] != '.';
}

static bool add_folder(keyring *ring, request *asked, const char *folder) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_key_name, alphasort);
    if (count < 0) {
        return app_fail("%s: cannot list the keys: %s", folder, strerror(errno));
    }
    const size_t before = ring->count;
    char prefix[PATH_MAX];
    bool ok = path_join(prefix, folder, has_ending(folder, "/") ? "" : "/");
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        ok = ok && path_join(path, prefix, entries[i]->d_name) && input_check_implied(path, "-p") &&
             add_key(ring, asked, path, asked->scheme != 0 ? WATTLE_CAN_SIGN : 0);
        free(entries[i]);
    }
    free((void *)entries);
    return ok && (ring->count > before ||
                  app_fail("%s: found no key for signatures in this folder; their names must end "
                           "in .pub, .pem, .der, .crt, .cer or .jwk",
                           folder));
}

static bool prepare(trusted_key *key) {
    wattle_key *prepared = NULL;
    if (!app_check(wattle_key_prepare(&prepared, key->loaded.key))) {
        return false;
    }
    wattle_key_free(key->loaded.key);
    key->loaded.key = prepared;
    return true;
}

bool keyring_load(keyring *ring, request *asked, bool many_signatures) {
    const app_arguments *given = asked->given;
    *ring = (keyring){.keys = malloc(MAX_TRUSTED_KEYS * sizeof *ring->keys),
                      .is_choice = given->repeat_count > 1};
    bool ok = ring->keys != NULL || app_fail("out of memory");
    for (size_t i = 0; ok && i < given->repeat_count; i++) {
        const char *path = given->repeats[i].value;
        struct stat file;
        const bool is_folder = !is_dash(path) && stat(path, &file) == 0 && S_ISDIR(file.st_mode);
        ring->is_choice |= is_folder;
        ok =
            is_folder ? add_folder(ring, asked, path) : add_key(ring, asked, path, WATTLE_CAN_SIGN);
    }
    for (size_t i = 0; ok && many_signatures && i < ring->count; i++) {
        ok = prepare(&ring->keys[i]);
    }
    return ok;
}

void keyring_free(keyring *ring) {
    for (size_t i = 0; i < ring->count; i++) {
        free_key(&ring->keys[i]);
    }
    free(ring->keys);
}

bool key_fits_other_form(const trusted_key *key, size_t signature_len) {
    return key->other_form != NULL && signature_len == wattle_signature_size(key->other_form);
}

const wattle_key *key_form_for(const trusted_key *key, size_t signature_len) {
    return key->takes_both && key_fits_other_form(key, signature_len) ? key->other_form
                                                                      : key->loaded.key;
}
