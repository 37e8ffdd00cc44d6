#include "keys/stateful.h"

#include "keys/encrypted.h"
#include "keys/single.h"
#include "kit/input.h"
#include "kit/names.h"
#include "kit/report.h"

#include <string.h>

count_text count_to_text(const wattle_count *count) {
    count_text text = {""};
    return app_check(wattle_count_print(text.digits, sizeof text.digits, count))
               ? text
               : (count_text){"?"};
}

static const char *advice_on(wattle_status what) {
    switch (what) {
    case WATTLE_ERR_STORE_LINKED:
        return "; remove the other name ('find -samefile' shows it)";
    case WATTLE_ERR_STATE_DAMAGED:
        return "; go on with another share of the key";
    case WATTLE_ERR_STORE_BOUND:
        return "; only 'wattle sign' can take them, from etcd";
    case WATTLE_ERR_RECORD_MISSING:
        return ". If this file has moved here and is the only copy, run 'wattle key adopt' on it "
               "once. For jobs that start afresh each time, use 'wattle key bind', or a stateless "
               "scheme such as SLH-DSA-SHA2-128s or ML-DSA-65";
    case WATTLE_ERR_RECORD_ACCESS:
        return "; signing needs it, and XDG_STATE_HOME says where it is kept";
    case WATTLE_ERR_RECORD_DAMAGED:
        return "; if the key file is the newest copy, 'wattle key adopt' starts it again";
    case WATTLE_ERR_RECORD_FULL:
        return "; if the key file is the newest copy, delete the record and run 'wattle key adopt'";
    default:
        return "";
    }
}

static void report_event(void *state, const wattle_file_store_event *event) {
    key_store *store = state;
    /* A pool's thread tries again and again, and the user needs to hear of it once. */
    const bool repeated = store->explained && store->last_failure == event->what;
    if (event->failed ? repeated : store->hides_warnings) {
        return;
    }
    if (event->failed) {
        store->explained = true;
        store->last_failure = event->what;
    }
    if (event->what == WATTLE_ERR_STORE_BEHIND) {
        const count_text skipped = count_to_text(&event->leaves);
        app_warn("%s: this is a restored or copied key file; skipping %s of its leaves, which the "
                 "record shows as used or given away",
                 store->name, skipped.digits);
        return;
    }
    (event->failed ? app_error : app_warn)(
        "%s: %s%s%s%s", event->what == WATTLE_ERR_RECORD_MISSING ? store->name : event->path,
        wattle_status_message(event->what), event->system_error != 0 ? ": " : "",
        event->system_error != 0 ? strerror(event->system_error) : "", advice_on(event->what));
}

/* One line, however many of the cache's parts are affected. */
static void report_cache(void *state, wattle_status what) {
    key_store *store = state;
    if (!store->told_of_cache) {
        app_warn("%s: %s", store->name, wattle_status_message(what));
    }
    store->told_of_cache = true;
}

static int show_progress(void *state, uint64_t done, uint64_t total) {
    key_store *store = state;
    if (done == 0) {
        store->line = progress_begin(store->activity, false);
    }
    if (done < total) {
        progress_update(&store->line, done, total);
    } else {
        progress_end(&store->line);
    }
    return 0;
}

/* Hands `result` to the store and frees it. Without `ok`, the user has been told why. */
static wattle_status deliver(uint8_t *output, size_t output_size, size_t *output_len,
                             key_store *store, buffer *result, bool ok) {
    wattle_status status = WATTLE_ERR_KEYFILE_ENCRYPTED;
    if (ok) {
        status = result->len <= output_size ? WATTLE_OK : WATTLE_ERR_STATE_DAMAGED;
    }
    if (status == WATTLE_OK) {
        memcpy(output, result->data, result->len);
        *output_len = result->len;
    }
    store->explained |= !ok;
    buffer_free(result);
    return status;
}

static wattle_status seal(void *state, uint8_t *output, size_t output_size, size_t *output_len,
                          const uint8_t *input, size_t input_len) {
    key_store *store = state;
    buffer secret = {0};
    buffer sealed = {0};
    const bool ok = buffer_copy(&secret, input, input_len) &&
                    passphrase_get(store->new_phrase, store->name, true) &&
                    encrypted_make(&sealed, &secret, &store->new_phrase->text, false);
    buffer_free(&secret);
    return deliver(output, output_size, output_len, store, &sealed, ok);
}

static wattle_status unseal(void *state, uint8_t *output, size_t output_size, size_t *output_len,
                            const uint8_t *input, size_t input_len) {
    key_store *store = state;
    buffer secret = {0};
    buffer sealed = {0};
    const bool ok = buffer_copy(&sealed, input, input_len) &&
                    encrypted_open_bytes(&secret, &sealed, store->phrase, store->name);
    buffer_free(&sealed);
    store->unsealed = ok;
    return deliver(output, output_size, output_len, store, &secret, ok);
}

void key_store_begin(key_store *store, const char *name, passphrase *phrase,
                     passphrase *new_phrase) {
    *store = (key_store){
        .name = name,
        .phrase = phrase,
        .new_phrase = new_phrase,
        .file_options = {.state = store,
                         .seal = new_phrase != NULL ? seal : NULL,
                         .unseal = unseal,
                         .report = report_event},
        .state_options = {.state = store, .progress = show_progress, .notice = report_cache},
        .activity = "building trees"};
}

bool key_store_check(key_store *store, wattle_status status) {
    progress_end(&store->line);
    if (status != WATTLE_OK && !store->explained) {
        const bool garbled =
            status == WATTLE_ERR_STATE_DAMAGED || status == WATTLE_ERR_STATE_VERSION;
        app_error("%s: %s%s", store->name,
                  store->unsealed && garbled ? "wrong passphrase, or " : "",
                  wattle_status_message(status));
    }
    store->explained = false;
    return status == WATTLE_OK;
}

bool holds_stateful_key(const buffer *contents) {
    /* The file says so in its first bytes, and reading no more spares other keys a second import.
     */
    enum { ENOUGH = 20 };
    const size_t len = contents->len < ENOUGH ? contents->len : ENOUGH;
    wattle_key *key = NULL;
    wattle_keyfile_info info;
    const wattle_status status = wattle_keyfile_read(&key, &info, contents->data, len);
    wattle_key_free(key);
    return status == WATTLE_ERR_STATEFUL && info.format == 0;
}

bool key_from_store(loaded_key *loaded, const char *path, const key_query *query) {
    struct stat file;
    if (is_dash(path) || stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return app_fail("%s: found a stateful key, which counts its signatures in its own file; "
                        "name that file",
                        query->name);
    }
    key_store store;
    key_store_begin(&store, path, NULL, NULL);
    /* A verifier does not care about the count, and a signer hears of it when it reserves. */
    store.hides_warnings = query->need != NEED_EITHER;
    key_attempt attempt = {.loaded = {.form = WATTLE_FORM_SECRET, .format = "stateful"}};
    wattle_file_store_info *share = &attempt.loaded.share;
    if (!key_store_check(&store, wattle_file_store_describe(share, path, &store.file_options))) {
        return false;
    }
    attempt.loaded.in_store = true;
    attempt.loaded.encrypted = share->sealed != 0;
    key_import(&attempt, share->scheme, WATTLE_KEY_PUBLIC, share->public_key,
               share->public_key_len);
    /* The public key states only the top level, and would answer to any name for the others. */
    if (!has_several_levels(share->scheme) ||
        (app_describe(query->scheme).abilities & WATTLE_IS_GENERIC)) {
        key_conform(&attempt, query->scheme);
    }
    return key_accept(loaded, &attempt, query);
}
