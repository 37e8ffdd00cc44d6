#include "ledger/chain/rules.h"

#include "kit/names.h"
#include "kit/report.h"
#include "ledger/chain/key.h"

const char *ledger_layout_name(ledger_layout layout) {
    return layout == LEDGER_FULL_KEYS ? "full-keys" : "compact";
}

bool ledger_layout_find(ledger_layout *layout, const char *name) {
    app_nearest nearest = {.typed = name};
    for (*layout = LEDGER_COMPACT; *layout <= LEDGER_FULL_KEYS; (*layout)++) {
        app_nearest_offer(&nearest, ledger_layout_name(*layout));
        if (nearest.distance == 0) {
            return true;
        }
    }
    return app_fail("--layout takes compact or full-keys, not '%s'", name);
}

size_t ledger_rules_place_of(const ledger_rules *rules, wattle_scheme scheme) {
    for (size_t i = 0; i < rules->scheme_count; i++) {
        if (rules->schemes[i] == scheme) {
            return i + 1;
        }
    }
    return 0;
}

bool ledger_rules_is_stateful(const ledger_rules *rules, wattle_scheme scheme) {
    const size_t place = scheme != 0 ? ledger_rules_place_of(rules, scheme) : 0;
    return place != 0 && rules->are_stateful[place - 1];
}

void warn_of_broken_schemes(const ledger_rules *rules) {
    for (size_t i = 0; i < rules->scheme_count; i++) {
        const wattle_scheme_info info = app_describe(rules->schemes[i]);
        if (info.standing == WATTLE_BROKEN) {
            app_warn("the chain permits %s, which is broken: even a valid signature may be a "
                     "forgery",
                     info.name);
        }
    }
}

/* A name that leaves the public key's own parameters open, as "XMSS" does, fixes no key size. */
static bool suits_accounts(const wattle_scheme_info *info) {
    return (info->abilities & WATTLE_CAN_SIGN) != 0 &&
           ((info->abilities & WATTLE_IS_GENERIC) == 0 || strchr(info->name, '/') != NULL);
}

static void add_scheme(ledger_rules *rules, wattle_scheme scheme, const wattle_scheme_info *info) {
    rules->schemes[rules->scheme_count] = scheme;
    rules->are_stateful[rules->scheme_count] = (info->abilities & WATTLE_IS_STATEFUL) != 0;
    rules->key_sizes[rules->scheme_count++] = info->public_key_size;
}

bool ledger_rules_permit(ledger_rules *rules, wattle_scheme scheme) {
    scheme = ledger_scheme_on_chain(scheme);
    const wattle_scheme_info info = app_describe(scheme);
    if (!suits_accounts(&info)) {
        return app_fail("%s is not a set of a signature scheme; see 'wattle list'", info.name);
    }
    if (ledger_rules_place_of(rules, scheme) != 0) {
        return true;
    }
    if (rules->scheme_count == LEDGER_MOST_SCHEMES) {
        return app_fail("a chain permits %d schemes at most", LEDGER_MOST_SCHEMES);
    }
    add_scheme(rules, scheme, &info);
    return true;
}

bool ledger_rules_encode(ledger_list *bytes, const ledger_rules *rules) {
    uint8_t encoded[LEDGER_MOST_RULES_BYTES];
    uint8_t *at = ledger_put_hash(ledger_put_tag(encoded, LEDGER_TAG_RULES), &rules->salt);
    at = ledger_put_number(at, rules->layout, 1);
    at = ledger_put_number(at, rules->scheme_count, 1);
    for (size_t i = 0; i < rules->scheme_count; i++) {
        const wattle_scheme_info info = app_describe(rules->schemes[i]);
        at = ledger_put_number(at, rules->schemes[i], 8);
        at = ledger_put_number(at, strlen(info.name), 1);
        at = ledger_put_bytes(at, info.name, strlen(info.name));
    }
    return ledger_list_append(bytes, encoded, (size_t)(at - encoded), 1);
}

/* The name is there only so that a build without the scheme can say what it lacks. */
typedef struct listed_scheme {
    wattle_scheme scheme;
    char name[WATTLE_MAX_NAME_SIZE];
} listed_scheme;

static bool take_scheme(listed_scheme *listed, ledger_reader *from) {
    *listed = (listed_scheme){.scheme = ledger_take_number(from, 8)};
    const size_t len = (size_t)ledger_take_number(from, 1);
    const uint8_t *name = ledger_take_bytes(from, len);
    bool plain = name != NULL && len > 0 && len < sizeof listed->name;
    for (size_t i = 0; plain && i < len; i++) {
        listed->name[i] = (char)name[i];
        plain = name[i] > ' ' && name[i] <= '~';
    }
    return plain;
}

static bool adopt_schemes(ledger_rules *rules, ledger_verdict *verdict, const listed_scheme *listed,
                          size_t count) {
    for (const listed_scheme *each = listed; each < listed + count; each++) {
        wattle_scheme_info info;
        if (wattle_scheme_describe(&info, each->scheme) != WATTLE_OK) {
            return app_fail("the chain permits %s, which this build of Wattle lacks; its blocks "
                            "can be judged only by a build that has it",
                            each->name);
        }
        if (!suits_accounts(&info) || ledger_scheme_on_chain(each->scheme) != each->scheme ||
            ledger_rules_place_of(rules, each->scheme) != 0) {
            ledger_refuse(verdict, LEDGER_NON_CANONICAL,
                          "%s is listed twice, or is no scheme for an account", info.name);
            return true;
        }
        add_scheme(rules, each->scheme, &info);
    }
    return true;
}

bool ledger_rules_decode(ledger_rules *rules, ledger_verdict *verdict, ledger_reader *from,
                         const ledger_hash *expected) {
    const uint8_t *start = from->next;
    bool well_formed = ledger_take_tag(from, LEDGER_TAG_RULES);
    *rules = (ledger_rules){.salt = ledger_take_hash(from)};
    const uint64_t layout = ledger_take_number(from, 1);
    const size_t count = (size_t)ledger_take_number(from, 1);
    listed_scheme listed[LEDGER_MOST_SCHEMES];
    for (size_t i = 0; i < count; i++) {
        well_formed &= take_scheme(&listed[i], from);
    }
    if (!well_formed || count == 0 || (layout != LEDGER_COMPACT && layout != LEDGER_FULL_KEYS)) {
        ledger_refuse(verdict, LEDGER_NON_CANONICAL, "the chain's rules are malformed");
        return true;
    }
    rules->layout = (ledger_layout)layout;
    /* Before the schemes, so that a damaged number is not taken for one that this build lacks. */
    const ledger_hash found = ledger_hash_of(start, (size_t)(from->next - start));
    if (!ledger_same(&found, expected)) {
        ledger_refuse(verdict, LEDGER_WRONG_ROOT, "the header commits to other rules");
        return true;
    }
    return adopt_schemes(rules, verdict, listed, count);
}
