#include "ledger/commands/who.h"

#include "keys/signer.h"
#include "kit/input.h"
#include "kit/names.h"
#include "kit/report.h"
#include "kit/unicode.h"
#include "ledger/chain/address.h"

#include <errno.h>
#include <stdlib.h>

typedef struct file_search {
    char path[PATH_MAX];
    struct stat file;
    int error; /* if there is none */
} file_search;

/* In the current folder, or beside the sheet. */
static bool look_for(file_search *found, const char *name, const char *listed_in) {
    const char *slash = listed_in != NULL && *name != '/' ? strrchr(listed_in, '/') : NULL;
    const bool is_beside = slash != NULL &&
                           snprintf(found->path, PATH_MAX, "%.*s/%s", (int)(slash - listed_in),
                                    listed_in, name) < PATH_MAX &&
                           stat(found->path, &found->file) == 0;
    struct stat here;
    if (stat(name, &here) != 0) {
        found->error = is_beside ? 0 : errno;
        return true;
    }
    if (is_beside && !same_file(&here, &found->file)) {
        return app_fail("'%s' may be that file or %s; write its whole path", name, found->path);
    }
    found->file = here;
    found->error = 0;
    /* A file that is named "-" is not standard input. */
    (void)snprintf(found->path, PATH_MAX, "%s%s", is_dash(name) ? "./" : "", name);
    return true;
}

/* Excel saves a sheet in Windows-1252, while names on the disk are in UTF-8. */
static bool look_for_as_excel_wrote(file_search *found, const char *name, const char *listed_in) {
    buffer decoded;
    const bool ok = unicode_to_utf8(&decoded, name, strlen(name), "WINDOWS-1252") != UNICODE_DONE ||
                    look_for(found, (const char *)decoded.data, listed_in);
    buffer_free(&decoded);
    return ok;
}

static bool find_file(file_search *found, const char *written, const char *listed_in) {
    if (!look_for(found, written, listed_in) ||
        (found->error == ENOENT && listed_in != NULL &&
         !look_for_as_excel_wrote(found, written, listed_in))) {
        return false;
    }
    if (found->error != 0) {
        return app_fail("'%.200s' is neither an address nor a key's file: %s", written,
                        strerror(found->error));
    }
    /* A sheet may be someone else's, and opening a pipe or a device can hang, or have effects. */
    return listed_in == NULL ||
           (S_ISREG(found->file.st_mode) && !is_stdin(found->path) &&
            !names_a_descriptor(found->path)) ||
           app_fail(
               "'%.200s' is not a regular file, and a sheet may name no folder, pipe or device",
               written);
}

static bool read_key(named_account *named, const char *listed_in) {
    file_search found = {0};
    passphrase phrase = {.option = "--passphrase"};
    loaded_key loaded = {0};
    const key_query query = {.name = found.path, .need = NEED_PUBLIC, .phrase = &phrase};
    const bool ok = find_file(&found, named->written, listed_in) &&
                    key_load(&loaded, found.path, &query, WATTLE_CAN_SIGN) &&
                    ledger_identity_of(&named->identity, loaded.key);
    named->address = named->identity.id;
    wattle_key_free(loaded.key);
    buffer_free(&phrase.text);
    return ok;
}

bool who_read(named_account *named, const char *written, const char *listed_in) {
    *named = (named_account){.name = named->name, .written = strdup(written)};
    if (named->written == NULL) {
        return app_fail("out of memory");
    }
    struct stat file;
    if (ledger_address_is_meant(written)) {
        const char *fault = ledger_address_parse(&named->address, written);
        if (fault == NULL || stat(written, &file) != 0) {
            return fault == NULL || app_fail("'%.200s' is no address: %s", written, fault);
        }
    }
    return read_key(named, listed_in);
}

bool who_of_key(named_account *named, const char *written, const ledger_key *key) {
    *named = (named_account){.written = strdup(written), .address = ledger_key_id(key)};
    return (named->written != NULL || app_fail("out of memory")) &&
           ledger_identity_copy(&named->identity, key);
}

bool who_addresses(ledger_list *addresses, const named_account *named, ledger_store *store,
                   queue_forecast *foreseen) {
    const size_t before = addresses->count;
    return (named->identity.key.scheme == 0 ||
            queue_accounts_of_key(store, addresses, foreseen, &named->identity.id)) &&
           (addresses->count > before ||
            ledger_list_append(addresses, &named->address, 1, sizeof named->address));
}

bool who_settle(named_account *named, ledger_store *store, queue_forecast *foreseen) {
    ledger_list addresses = {0};
    bool ok = named->is_settled || who_addresses(&addresses, named, store, foreseen);
    const ledger_hash *found = addresses.items;
    if (ok && addresses.count > 1) {
        const ledger_address_text first = ledger_address_print(&found[0]);
        const ledger_address_text second = ledger_address_print(&found[1]);
        ok = app_fail("%s is the key of %zu accounts, such as %s and %s; name one by its address",
                      named->written, addresses.count, first.letters, second.letters);
    } else if (ok && addresses.count == 1) {
        named->address = found[0];
    }
    named->is_settled = ok;
    ledger_list_free(&addresses);
    return ok;
}

void who_free(named_account *named) {
    free(named->written);
    named->written = NULL;
    ledger_identity_free(&named->identity);
}

named_account *who_table_get(who_table *table, const char *written, const char *listed_in) {
    const ledger_hash name = ledger_hash_of(written, strlen(written));
    named_account *named = ledger_table_put(table, &name);
    return named != NULL && (named->written != NULL || who_read(named, written, listed_in)) ? named
                                                                                            : NULL;
}

void who_table_free(who_table *table) {
    named_account *all = table->records.items;
    for (size_t i = 0; i < table->records.count; i++) {
        who_free(&all[i]);
    }
    ledger_table_free(table);
}

bool chain_permits_key(const ledger_rules *rules, const ledger_key *key, const char *name) {
    if (ledger_rules_place_of(rules, key->scheme) != 0) {
        return true;
    }
    const wattle_scheme_info info = app_describe(key->scheme);
    return app_fail("%s: the chain does not permit %s, so this key could spend nothing", name,
                    info.name);
}
