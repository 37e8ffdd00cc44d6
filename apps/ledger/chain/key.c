#include "ledger/chain/key.h"

#include "kit/names.h"
#include "kit/report.h"

#include <stdlib.h>

enum { LANES = 32, NAMING_SIZE = LEDGER_TAG_SIZE + 8 + LEDGER_HASH_SIZE };

/* The bytes are hashed by themselves first, so that they need not be copied behind the scheme. */
static void name_group(ledger_hash *ids, const ledger_key *const *keys, size_t count) {
    wattle_bytes messages[LANES] = {{0}};
    uint8_t namings[LANES][NAMING_SIZE];
    for (size_t i = 0; i < count; i++) {
        messages[i] = keys[i]->bytes;
    }
    ledger_hash_many(ids, messages, count);
    for (size_t i = 0; i < count; i++) {
        uint8_t *at = ledger_put_tag(namings[i], LEDGER_TAG_KEY);
        ledger_put_hash(ledger_put_number(at, keys[i]->scheme, 8), &ids[i]);
        messages[i] = (wattle_bytes){namings[i], NAMING_SIZE};
    }
    ledger_hash_many(ids, messages, count);
}

void ledger_key_ids(ledger_hash *ids, const ledger_key *const *keys, size_t count) {
    for (size_t done = 0; done < count; done += LANES) {
        name_group(ids + done, keys + done, count - done < LANES ? count - done : LANES);
    }
}

ledger_hash ledger_key_id(const ledger_key *key) {
    ledger_hash id;
    ledger_key_ids(&id, &key, 1);
    return id;
}

/* An HSS public key states only its top level, and one of a single level is an LMS key with a
 * prefix. No other family has two names for one key. */
wattle_scheme ledger_scheme_on_chain(wattle_scheme scheme) {
    const wattle_scheme_info info = app_describe(scheme);
    static const char prefix[] = "HSS-";
    if (strncmp(info.name, prefix, strlen(prefix)) != 0) {
        return scheme;
    }
    const char *top = info.name + strlen(prefix);
    const char *lower = strchr(top, '/');
    char name[2 * WATTLE_MAX_NAME_SIZE];
    int len = snprintf(name, sizeof name, "%s-%.*s", lower != NULL ? "HSS" : "LMS",
                       (int)strcspn(top, "/"), top);
    for (; lower != NULL; lower = strchr(lower + 1, '/')) {
        len += snprintf(name + len, sizeof name - (size_t)len, "/any");
    }
    wattle_scheme stated = 0;
    return wattle_scheme_find(&stated, name) == WATTLE_OK ? stated : scheme;
}

size_t ledger_signature_len(wattle_scheme on_chain) {
    const wattle_scheme_info info = app_describe(on_chain);
    return info.abilities & (WATTLE_LENGTH_VARIES | WATTLE_IS_GENERIC) ? 0 : info.signature_size;
}

static bool export_public(ledger_identity *identity, const wattle_key *key) {
    const wattle_scheme scheme = wattle_key_scheme(key);
    const size_t size = app_describe(scheme).public_key_size;
    uint8_t *memory = malloc(size + 1);
    *identity = (ledger_identity){.key = {scheme, {memory, 0}}, .memory = memory};
    return app_check(memory != NULL ? wattle_key_export(memory, size, &identity->key.bytes.len, key,
                                                        WATTLE_KEY_PUBLIC)
                                    : WATTLE_ERR_MEMORY);
}

bool ledger_identity_of(ledger_identity *identity, const wattle_key *key) {
    if (wattle_key_prehash(key) != WATTLE_HASH_NONE) {
        *identity = (ledger_identity){0};
        return app_fail("this key's OID implies a pre-hash, and a ledger takes only pure "
                        "signatures; use a key from 'wattle keygen'");
    }
    const wattle_scheme scheme = ledger_scheme_on_chain(wattle_key_scheme(key));
    bool ok = export_public(identity, key);
    if (ok && scheme != identity->key.scheme) {
        wattle_key *restated = NULL;
        ok = app_check(wattle_key_import(&restated, scheme, WATTLE_KEY_PUBLIC, identity->memory,
                                         identity->key.bytes.len));
        ledger_identity_free(identity);
        ok = ok && export_public(identity, restated);
        wattle_key_free(restated);
    }
    if (ok) {
        identity->id = ledger_key_id(&identity->key);
    }
    return ok;
}

bool ledger_identity_copy(ledger_identity *identity, const ledger_key *key) {
    uint8_t *memory = malloc(key->bytes.len + 1);
    *identity =
        (ledger_identity){ledger_key_id(key), {key->scheme, {memory, key->bytes.len}}, memory};
    if (memory == NULL) {
        return app_fail("out of memory");
    }
    ledger_put_bytes(memory, key->bytes.data, key->bytes.len);
    return true;
}

void ledger_identity_free(ledger_identity *identity) {
    free(identity->memory);
    *identity = (ledger_identity){0};
}

void ledger_identities_free(ledger_list *identities) {
    for (size_t i = 0; i < identities->count; i++) {
        ledger_identity_free((ledger_identity *)identities->items + i);
    }
    ledger_list_free(identities);
}
