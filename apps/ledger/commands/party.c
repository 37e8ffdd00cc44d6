#include "ledger/commands/party.h"

#include "kit/input.h"
#include "kit/names.h"
#include "kit/report.h"
#include "ledger/chain/address.h"
#include "ledger/store/queue.h"
#include "wattle/request.h"

#include <errno.h>

static bool find_file(char path[PATH_MAX], const char *written, const char *listed_in) {
    const char *slash = listed_in != NULL && *written != '/' ? strrchr(listed_in, '/') : NULL;
    struct stat here;
    struct stat beside;
    const bool is_beside = slash != NULL &&
                           snprintf(path, PATH_MAX, "%.*s/%s", (int)(slash - listed_in), listed_in,
                                    written) < PATH_MAX &&
                           stat(path, &beside) == 0;
    if (stat(written, &here) != 0) {
        return is_beside || app_fail("'%.200s' is neither an address nor a key's file: %s", written,
                                     strerror(errno));
    }
    if (is_beside && !same_file(&here, &beside)) {
        return app_fail("'%s' may be that file or %s; write its whole path", written, path);
    }
    /* A file that is named "-" is not standard input. */
    (void)snprintf(path, PATH_MAX, "%s%s", is_dash(written) ? "./" : "", written);
    return true;
}

bool party_read(party *named, const char *written, const char *listed_in) {
    *named = (party){.name = named->name, .written = written};
    struct stat file;
    if (ledger_address_is_meant(written)) {
        const char *fault = ledger_address_parse(&named->address, written);
        if (fault == NULL || stat(written, &file) != 0) {
            return fault == NULL || app_fail("'%.200s' is no address: %s", written, fault);
        }
    }
    char path[PATH_MAX];
    request reading = {.phrase = {.option = "--passphrase"}};
    const bool ok = find_file(path, written, listed_in) &&
                    request_load_key(&reading, path, NEED_PUBLIC, WATTLE_CAN_SIGN) &&
                    ledger_identity_of(&named->identity, reading.loaded.key);
    named->address = named->identity.id;
    wattle_key_free(reading.loaded.key);
    buffer_free(&reading.phrase.text);
    return ok;
}

bool party_accounts(ledger_list *addresses, const party *named, ledger_store *store,
                    ledger_changes *foreseen) {
    const size_t before = addresses->count;
    return (named->identity.key.scheme == 0 ||
            queue_accounts_of_key(store, addresses, foreseen, &named->identity.id)) &&
           (addresses->count > before ||
            ledger_list_append(addresses, &named->address, 1, sizeof named->address));
}

bool party_settle(party *named, ledger_store *store, ledger_changes *foreseen) {
    ledger_list addresses = {0};
    bool ok = named->is_settled || party_accounts(&addresses, named, store, foreseen);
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

void party_free(party *named) {
    ledger_identity_free(&named->identity);
}

party *party_table_get(party_table *table, const char *written, const char *listed_in,
                       size_t line) {
    const ledger_hash name = ledger_hash_of(written, strlen(written));
    party *named = ledger_table_put(table, &name);
    if (named != NULL && named->written == NULL &&
        !party_read(named, written, line != 0 ? listed_in : NULL)) {
        if (line != 0) {
            app_error("%s, line %zu: the account cannot be read", input_name(listed_in), line);
        }
        return NULL;
    }
    return named;
}

void party_table_free(party_table *table) {
    party *all = table->records.items;
    for (size_t i = 0; i < table->records.count; i++) {
        party_free(&all[i]);
    }
    ledger_table_free(table);
}

bool is_permitted(const ledger_rules *rules, const ledger_identity *identity, const char *name) {
    const wattle_scheme_info info = app_describe(identity->key.scheme);
    return ledger_rules_place_of(rules, identity->key.scheme) != 0 ||
           app_fail("%s: the chain does not permit %s, so this key could spend nothing", name,
                    info.name);
}
