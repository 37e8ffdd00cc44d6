#include "ledger/commands/wallet.h"

#include "kit/input.h"
#include "kit/names.h"
#include "kit/report.h"
#include "ledger/commands/party.h"

#include <inttypes.h>

static bool load(wallet *opened, const invocation *asked, const char *path, bool is_new,
                 key_need need) {
    const char *const *sources =
        asked->value + (is_new ? ARG_NEW_PASSPHRASE_FILE : ARG_PASSPHRASE_FILE);
    const char *raw_scheme = is_new ? NULL : asked->value[ARG_RAW_SCHEME];
    request *reading = &opened->reading;
    *opened = (wallet){.name = input_name(path)};
    reading->value[OPT_ALLOW_BROKEN] = asked->value[ARG_ALLOW_BROKEN];
    reading->phrase = (passphrase){
        is_new ? "--new-passphrase" : "--passphrase", sources[0], sources[1], sources[2], {0}};
    return (raw_scheme == NULL || app_find_scheme(&reading->scheme, raw_scheme)) &&
           input_declare(path, "the key") && passphrase_declare(&reading->phrase) &&
           request_load_key(reading, path, need, WATTLE_CAN_SIGN) &&
           ledger_identity_of(&opened->identity, reading->loaded.key);
}

bool wallet_open_public(wallet *opened, const invocation *asked, const char *path) {
    return load(opened, asked, path, false, NEED_PUBLIC);
}

bool wallet_open(wallet *opened, const invocation *asked, ledger_option option) {
    request *reading = &opened->reading;
    const char *path = asked->value[option];
    if (!load(opened, asked, path, option == ARG_NEW_KEY, NEED_SECRET) ||
        !is_permitted(&asked->store.rules, &opened->identity, opened->name) ||
        !request_permits_scheme(reading)) {
        return false;
    }
    if (!reading->loaded.in_store) {
        return true;
    }
    key_store *store = &reading->store;
    key_store_begin(store, path, &reading->phrase, NULL);
    wattle_key_free(reading->loaded.key);
    reading->loaded.key = NULL;
    return key_store_check(store,
                           wattle_file_store_open(&reading->loaded.key, path, &store->file_options,
                                                  &store->state_options));
}

static bool count_remaining(wallet *opened, uint64_t *remaining) {
    wattle_count left = wattle_count_of(UINT64_MAX);
    request *reading = &opened->reading;
    const bool ok =
        !reading->loaded.in_store ||
        key_store_check(&reading->store, wattle_key_remaining(&left, reading->loaded.key));
    *remaining = wattle_count_clamp(&left);
    return ok;
}

bool wallet_can_sign(wallet *opened, uint64_t count, uint64_t kept) {
    uint64_t remaining = 0;
    if (!count_remaining(opened, &remaining)) {
        return false;
    }
    if (remaining == 0) {
        return app_fail("%s: the key is exhausted: no signatures remain; go on with another share "
                        "of it",
                        opened->name);
    }
    return remaining >= count + kept ||
           app_fail("%s: this takes %" PRIu64 " of the key's %" PRIu64 " remaining signatures, and "
                    "it keeps the last %" PRIu64 " for moving to a new key with 'wattle ledger "
                    "rekey'; nothing was signed",
                    opened->name, count, remaining, kept);
}

bool wallet_reserve(wallet *opened, uint64_t count) {
    request *reading = &opened->reading;
    if (reading->loaded.in_store) {
        return key_store_check(&reading->store, wattle_key_reserve(reading->loaded.key, count));
    }
    return count == 1 || request_prepare_key(reading);
}

bool wallet_sign(wallet *opened, const ledger_terms *terms) {
    request *reading = &opened->reading;
    const wattle_status status = ledger_terms_sign(&opened->signature, terms, reading->loaded.key);
    return reading->loaded.in_store ? key_store_check(&reading->store, status) : app_check(status);
}

void wallet_warn_near_end(wallet *opened) {
    const wattle_file_store_info *share = &opened->reading.loaded.share;
    wattle_count all;
    uint64_t remaining = 0;
    if (opened->reading.loaded.in_store && count_remaining(opened, &remaining) &&
        wattle_count_subtract(&all, &share->end, &share->first) == WATTLE_OK &&
        (remaining <= 2 * WALLET_KEPT_LEAVES || remaining <= wattle_count_clamp(&all) / 10)) {
        app_warn("%s: remaining signatures: %" PRIu64 "; move the account to a new key soon, with "
                 "'wattle ledger rekey'",
                 opened->name, remaining);
    }
}

void wallet_close(wallet *opened) {
    wattle_key_free(opened->reading.loaded.key);
    buffer_free(&opened->reading.phrase.text);
    ledger_identity_free(&opened->identity);
    ledger_list_free(&opened->signature);
}
