#include "ledger/commands/wallet.h"

#include "kit/input.h"
#include "kit/names.h"
#include "kit/report.h"
#include "ledger/commands/who.h"
#include "ledger/store/leaves.h"
#include "ledger/store/schema.h"

#include <inttypes.h>

static bool declare(wallet *opened, signer_options *options, const session *asked, const char *path,
                    bool is_new) {
    const char *const *sources =
        asked->value + (is_new ? ARG_NEW_PASSPHRASE_FILE : ARG_PASSPHRASE_FILE);
    const char *raw_scheme = is_new ? NULL : asked->value[ARG_RAW_SCHEME];
    *opened = (wallet){.phrase = {.option = is_new ? "--new-passphrase" : "--passphrase",
                                  .file = sources[0],
                                  .variable = sources[1],
                                  .descriptor = sources[2]}};
    *options = (signer_options){.path = path,
                                .phrase = &opened->phrase,
                                .allow_broken = asked->value[ARG_ALLOW_BROKEN] != NULL};
    return (raw_scheme == NULL || app_find_scheme(&options->scheme, raw_scheme)) &&
           input_declare(path, "the key") && passphrase_declare(&opened->phrase);
}

bool wallet_open_public(wallet *opened, const session *asked, const char *path) {
    signer_options options;
    if (!declare(opened, &options, asked, path, false)) {
        return false;
    }
    const key_query query = {input_name(path), options.scheme, NEED_PUBLIC, &opened->phrase};
    return key_load(&opened->signer.loaded, path, &query, WATTLE_CAN_SIGN) &&
           ledger_identity_of(&opened->identity, opened->signer.loaded.key);
}

bool wallet_open(wallet *opened, const session *asked, ledger_option option) {
    signer_options options;
    return declare(opened, &options, asked, asked->value[option], option == ARG_NEW_KEY) &&
           signer_load(&opened->signer, &options) &&
           ledger_identity_of(&opened->identity, opened->signer.loaded.key) &&
           chain_permits_key(&asked->store.rules, &opened->identity.key, opened->signer.name) &&
           signer_open(&opened->signer);
}

/* The count is read anew, since another command may have signed while this one waited its turn. */
static bool count_behind(signer *key, uint64_t *behind, const wattle_count *last) {
    const wattle_count one = wattle_count_of(1);
    wattle_count remaining;
    wattle_count from_last;
    wattle_count beyond;
    if (!signer_check(key, wattle_key_remaining(&remaining, key->loaded.key)) ||
        !app_check(wattle_count_subtract(&from_last, &key->loaded.share.end, last)) ||
        !app_check(wattle_count_subtract(&beyond, &from_last, &one))) {
        return false;
    }
    const bool is_past = wattle_count_subtract(&remaining, &remaining, &beyond) != WATTLE_OK;
    *behind = is_past ? 0 : wattle_count_clamp(&remaining);
    return true;
}

bool wallet_catch_up(wallet *opened, ledger_store *store, bool is_dry_run) {
    signer *key = &opened->signer;
    bool found = false;
    wattle_count last;
    uint64_t behind = 0;
    /* Only a dry run meets an earlier version, since a writer has upgraded it. */
    if (!signer_is_stateful(key) || store->version < SCHEMA_VERSION_WITH_LEAVES) {
        return true;
    }
    if (!leaves_find_last(&store->database, &found, &last, &opened->identity.id,
                          &key->loaded.share.end) ||
        (found && !count_behind(key, &behind, &last))) {
        return false;
    }
    if (behind == 0) {
        return true;
    }
    const count_text leaf = count_to_text(&last);
    app_warn("%s: the ledger has a signature of its leaf %s, so this file is an old copy of the "
             "key; it %s past %" PRIu64 " of its leaves. If another copy is still in use, move "
             "the account to a new key with 'wattle ledger rekey'",
             key->name, leaf.digits, is_dry_run ? "would move" : "moves", behind);
    opened->behind = is_dry_run ? behind : 0;
    return is_dry_run || signer_move_past(key, &last);
}

bool wallet_can_sign(wallet *opened, uint64_t count, uint64_t kept) {
    uint64_t remaining = 0;
    if (!signer_remaining(&opened->signer, &remaining)) {
        return false;
    }
    remaining -= opened->behind < remaining ? opened->behind : remaining;
    if (remaining == 0) {
        return app_fail("%s: the key is exhausted: no signatures remain; go on with another share "
                        "of it",
                        opened->signer.name);
    }
    return remaining >= count + kept ||
           app_fail("%s: this takes %" PRIu64 " of the key's %" PRIu64 " remaining signatures, and "
                    "it keeps the last %" PRIu64 " for moving to a new key with 'wattle ledger "
                    "rekey'; nothing was signed",
                    opened->signer.name, count, remaining, kept);
}

bool wallet_reserve(wallet *opened, uint64_t count) {
    signer *key = &opened->signer;
    return (!signer_is_stateful(key) ||
            signer_check(key, wattle_key_remaining(&opened->unspent, key->loaded.key))) &&
           signer_reserve(key, count);
}

bool wallet_sign(wallet *opened, const ledger_terms *terms) {
    return signer_check(&opened->signer,
                        ledger_terms_sign(&opened->signature, terms, opened->signer.loaded.key));
}

bool wallet_sign_blank(wallet *opened) {
    const size_t fixed = ledger_signature_len(opened->identity.key.scheme);
    const size_t size = fixed > 0 ? fixed : wattle_signature_size(opened->signer.loaded.key);
    opened->signature.count = 0;
    void *room = ledger_list_add(&opened->signature, size, 1);
    if (room != NULL) {
        memset(room, 0, size);
    }
    return room != NULL;
}

/* By asking the key's store, since even a reservation that failed may have taken its leaves. */
void wallet_report_loss(wallet *opened) {
    signer *key = &opened->signer;
    const wattle_count held = wattle_count_of(wattle_key_held(key->loaded.key));
    wattle_count left;
    wattle_count lost;
    if (wattle_count_clamp(&opened->unspent) > 0 &&
        signer_check(key, wattle_key_remaining(&left, key->loaded.key)) &&
        wattle_count_subtract(&left, &left, &held) == WATTLE_OK &&
        wattle_count_subtract(&lost, &opened->unspent, &left) == WATTLE_OK &&
        wattle_count_clamp(&lost) > 0) {
        const count_text remaining = count_to_text(&left);
        app_warn("%s: %" PRIu64
                 " of the key's signatures were reserved, and are now lost; %s remain",
                 key->name, wattle_count_clamp(&lost), remaining.digits);
    }
}

void wallet_close(wallet *opened) {
    signer_close(&opened->signer);
    buffer_free(&opened->phrase.text);
    ledger_identity_free(&opened->identity);
    ledger_list_free(&opened->signature);
}
