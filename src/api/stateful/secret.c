#include "api/stateful/secret.h"

#include "api/registry.h"
#include "base/bytes.h"
#include "base/secret.h"

enum { VERSION = 1, SCHEME_AT = 1, SEED_AT = SCHEME_AT + 8, CHECKSUM_SIZE = 16 };

_Static_assert(SEED_AT + WT_MAX_STATEFUL_SEED_SIZE + WT_MAX_STATEFUL_PUBLIC_SIZE + CHECKSUM_SIZE <=
                   WATTLE_MAX_STORED_SECRET_SIZE,
               "every secret fits the size that stores are promised");

wattle_status wt_stateful_plan(wt_hypertree *key, wattle_scheme scheme) {
    wt_scheme found;
    const wattle_status status = wt_scheme_lookup(&found, scheme, WATTLE_IS_STATEFUL);
    if (status != WATTLE_OK) {
        return status;
    }
    if ((found.shape.abilities & WATTLE_IS_GENERIC) != 0) {
        return WATTLE_ERR_SCHEME_GENERIC;
    }
    wt_hypertree_plan(key, found.family->hypertree, scheme);
    return WATTLE_OK;
}

void wt_secret_write(wt_secret *secret, const wt_hypertree *key) {
    const size_t checksum_at = SEED_AT + key->seed_size + key->public_size;
    secret->bytes[0] = VERSION;
    wt_store_be64(secret->bytes + SCHEME_AT, key->scheme);
    wt_copy(secret->bytes + SEED_AT, key->seed, key->seed_size);
    wt_copy(secret->bytes + SEED_AT + key->seed_size, key->public_key, key->public_size);
    wt_sponge_hash(secret->bytes + checksum_at, CHECKSUM_SIZE, WT_SHAKE256, secret->bytes,
                   checksum_at);
    secret->len = checksum_at + CHECKSUM_SIZE;
}

static bool is_intact(const wt_secret *secret) {
    if (secret->len < SEED_AT + CHECKSUM_SIZE || secret->len > sizeof secret->bytes) {
        return false;
    }
    uint8_t checksum[CHECKSUM_SIZE];
    const size_t checksum_at = secret->len - CHECKSUM_SIZE;
    wt_sponge_hash(checksum, sizeof checksum, WT_SHAKE256, secret->bytes, checksum_at);
    /* The caller is told whether it matches. */
    return wt_reveal(wt_differ(checksum, secret->bytes + checksum_at, sizeof checksum)) == 0;
}

/* XMSS and XMSS^MT number their sets alike, so a public key alone fits both. */
static bool have_one_oid(wattle_scheme a, wattle_scheme b) {
    wattle_scheme_info first;
    wattle_scheme_info second;
    return wattle_scheme_describe(&first, a) == WATTLE_OK &&
           wattle_scheme_describe(&second, b) == WATTLE_OK &&
           wt_compare_var(first.oid, second.oid, sizeof first.oid) == 0;
}

/* Gives the key the form that `wanted` names, if it is a name of this key. */
static wattle_status change_form(wt_hypertree *key, wattle_scheme wanted) {
    wt_scheme found;
    const wattle_status status = wt_scheme_lookup(&found, wanted, 0);
    if (status != WATTLE_OK) {
        return status;
    }
    uint8_t public_key[WT_MAX_STATEFUL_PUBLIC_SIZE];
    if (found.family->hypertree != key->calls || !have_one_oid(wanted, key->scheme) ||
        found.family->read_public(public_key, &wanted, key->public_key, key->public_size) !=
            WATTLE_OK) {
        return WATTLE_ERR_KEY_PARAMETERS;
    }
    if (key->depth > 1) {
        const bool generic = (found.shape.abilities & WATTLE_IS_GENERIC) != 0;
        return generic || wanted == key->scheme ? WATTLE_OK : WATTLE_ERR_KEY_PARAMETERS;
    }
    wt_hypertree_plan(key, key->calls, wanted);
    wt_copy(key->public_key, public_key, key->public_size);
    return WATTLE_OK;
}

static void read_seed(wt_hypertree *key, const wt_secret *secret) {
    wt_copy(key->seed, secret->bytes + SEED_AT, key->seed_size);
    wt_classify(key->seed, key->secret_size);
}

/* The scheme and the seed fix all of a public key but its root. False if the stored one differs:
 * change_form() trusts it to state the scheme. */
static bool read_public_key(wt_hypertree *key, const wt_secret *secret) {
    const uint8_t *stored = secret->bytes + SEED_AT + key->seed_size;
    key->calls->frame_public_key(key);
    wt_copy(key->public_key + key->root_at, stored + key->root_at, key->n);
    return wt_compare_var(key->public_key, stored, key->public_size) == 0;
}

wattle_status wt_secret_read(wt_hypertree *key, const wt_secret *secret, wattle_scheme wanted) {
    if (!is_intact(secret)) {
        return WATTLE_ERR_STATE_DAMAGED;
    }
    if (secret->bytes[0] != VERSION) {
        return WATTLE_ERR_STATE_VERSION;
    }
    wattle_status status = wt_stateful_plan(key, wt_load_be64(secret->bytes + SCHEME_AT));
    if (status != WATTLE_OK) {
        return status == WATTLE_ERR_SCHEME ? status : WATTLE_ERR_STATE_DAMAGED;
    }
    if (secret->len != SEED_AT + key->seed_size + key->public_size + CHECKSUM_SIZE) {
        return WATTLE_ERR_STATE_DAMAGED;
    }
    read_seed(key, secret);
    if (!read_public_key(key, secret)) {
        return WATTLE_ERR_STATE_DAMAGED;
    }
    status = wanted != 0 ? change_form(key, wanted) : WATTLE_OK;
    /* Another form is planned afresh, without the seed. */
    read_seed(key, secret);
    return status;
}
