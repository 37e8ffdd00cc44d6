#include "cli/request.h"

#include "cli/io/input.h"
#include "cli/io/output.h"
#include "cli/keys/single.h"
#include "common/arguments.h"
#include "common/backend.h"
#include "common/etcd_options.h"
#include "common/names.h"
#include "common/report.h"

#include <stdlib.h>
#include <string.h>

static const app_option all_options[OPTION_COUNT] = {
    [OPT_KEY] = {"key", 'k', "KEY", "the private key"},
    [OPT_PUBLIC_KEY] = {"public-key", 'p', "PUB", "a public key, certificate or private key"},
    [OPT_SCHEME] = {"scheme", 's', "SCHEME", "the scheme of a new or raw key"},
    [OPT_OUTPUT] = {"output", 'o', "PATH", "where the result goes"},
    [OPT_SIGNATURE] = {"signature", 0, "SIG", "the signature: raw, hex or base64"},
    [OPT_SECRET] = {"secret", 0, "FILE", "where the shared secret goes"},
    [OPT_LINES] = {"lines", 0, NULL, "each line is a message, with a base64 signature"},
    [OPT_POOL] = {"pool", 0, "N", "with --lines: keep N attempts or leaves ready"},
    [OPT_STATS] = {"stats", 0, NULL, "with --lines: tell at the end how the pool did"},
    [OPT_CONTEXT] = {"context", 0, "TEXT", "what the signature is for; up to 255 bytes"},
    [OPT_CONTEXT_HEX] = {"context-hex", 0, "HEX", "the same, in hex"},
    [OPT_PREHASH] = {"prehash", 0, "HASH", "over a digest: SHA2-256, SHAKE-128, ..."},
    [OPT_DETERMINISTIC] = {"deterministic", 0, NULL, "the same signature every time"},
    [OPT_ALLOW_BROKEN] = {"allow-broken", 0, NULL, "use a scheme that is known to be broken"},
    [OPT_SEED] = {"seed", 0, "HEX", "derive the key from the standard's seed"},
    [OPT_TEST_SEED] = {"test-seed", 0, "HEX", "fixed randomness, for test vectors only"},
    [OPT_FORMAT] = {"format", 0, "FORMAT", "pem (the default), der, raw, hex or c"},
    [OPT_FORM] = {"form", 0, "FORM", "of a private key: seed, expanded or both"},
    [OPT_LEAVES] = {"count", 'n', "N", "how many signatures, or 'all'"},
    [OPT_TO] = {"to", 0, "LEAF", "the highest seen_leaf of any signer, or more"},
    [OPT_ALL] = {"all", 0, NULL, "include the less common sets"},
    [OPT_JSON] = {"json", 0, NULL, "print JSON"},
    [OPT_QUIET] = {"quiet", 'q', NULL, "print nothing for a valid signature"},
    [OPT_FORCE] = {"force", 0, NULL, "replace a key or a read-only file"},
    [OPT_ENCRYPT] = {"encrypt", 0, NULL, "ask for a new passphrase on the terminal"},
    [OPT_PASSPHRASE_FILE] = {"passphrase-file", 0, "FILE", "the passphrase is its first line"},
    [OPT_PASSPHRASE_ENV] = {"passphrase-env", 0, "NAME", "... or in this environment variable"},
    [OPT_PASSPHRASE_FD] = {"passphrase-fd", 0, "N", "... or a line from this descriptor"},
    [OPT_NEW_PASSPHRASE_FILE] = {"new-passphrase-file", 0, "FILE", "likewise, for the output"},
    [OPT_NEW_PASSPHRASE_ENV] = {"new-passphrase-env", 0, "NAME", "likewise"},
    [OPT_NEW_PASSPHRASE_FD] = {"new-passphrase-fd", 0, "N", "likewise"},
    [OPT_NO_PASSPHRASE] = {"no-passphrase", 0, NULL, "write an encrypted key unencrypted"},
    [OPT_ETCD] = APP_OPTION_ETCD,
    [OPT_ETCD_CACERT] = APP_OPTION_ETCD_CACERT,
    [OPT_ETCD_CERT] = APP_OPTION_ETCD_CERT,
    [OPT_ETCD_KEY] = APP_OPTION_ETCD_KEY,
    [OPT_ETCD_TIMEOUT] = APP_OPTION_ETCD_TIMEOUT,
};

static void options_of(app_option options[OPTION_COUNT], const command *chosen) {
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        options[i] =
            (chosen->required | chosen->optional) & WITH(i) ? all_options[i] : (app_option){0};
    }
}

void request_print_help(const command *chosen) {
    app_option options[OPTION_COUNT];
    options_of(options, chosen);
    printf("usage: wattle %s %s\n\n%s\nOptions:\n", chosen->name, chosen->usage, chosen->help);
    app_print_options(options, OPTION_COUNT);
}

/* APP_END, APP_HELP or APP_BAD_ARGUMENT. */
static int parse(request *asked, const command *chosen, char *const *words) {
    app_option options[OPTION_COUNT];
    options_of(options, chosen);
    char name[64];
    (void)snprintf(name, sizeof name, "wattle %s", chosen->name);
    app_arguments arguments = {
        .command = name, .options = options, .option_count = OPTION_COUNT, .next = words};
    for (;;) {
        const char *value = NULL;
        const int found = app_next_argument(&arguments, &value);
        if (found == APP_OPERAND) {
            asked->operands[asked->operand_count++] = value;
        } else if (found < 0) {
            return found;
        } else if (asked->value[found] != NULL && options[found].value != NULL) {
            app_error("--%s is given twice", options[found].name);
            return APP_BAD_ARGUMENT;
        } else {
            asked->value[found] = value;
        }
    }
}

static bool misused(const command *chosen, const char *problem, const char *subject) {
    return app_fail("%s%s; usage: wattle %s %s", problem, subject, chosen->name, chosen->usage);
}

static bool is_complete(const request *asked, const command *chosen) {
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if ((chosen->required & WITH(i)) && asked->value[i] == NULL) {
            const char letter[] = {all_options[i].letter, '\0'};
            /* By the name that the usage line has for it. */
            char long_name[32];
            (void)snprintf(long_name, sizeof long_name, "--%s", all_options[i].name);
            return letter[0] != 0 && strstr(chosen->usage, long_name) == NULL
                       ? misused(chosen, "missing -", letter)
                       : misused(chosen, "missing ", long_name);
        }
    }
    const size_t usual_count = chosen->operand != NULL;
    if (asked->operand_count < usual_count) {
        return misused(chosen, "missing ", chosen->operand);
    }
    return asked->operand_count == usual_count ||
           (chosen->many_operands && asked->value[OPT_LINES] == NULL) ||
           misused(chosen, "one argument too many: ", asked->operands[usual_count]);
}

static bool declare_inputs(request *asked, const command *chosen) {
    const char **value = asked->value;
    asked->phrase = (passphrase){"--passphrase",
                                 value[OPT_PASSPHRASE_FILE],
                                 value[OPT_PASSPHRASE_ENV],
                                 value[OPT_PASSPHRASE_FD],
                                 {0}};
    asked->new_phrase = (passphrase){"--new-passphrase",
                                     value[OPT_NEW_PASSPHRASE_FILE],
                                     value[OPT_NEW_PASSPHRASE_ENV],
                                     value[OPT_NEW_PASSPHRASE_FD],
                                     {0}};
    bool ok = input_declare(value[OPT_KEY], "the key") &&
              input_declare(value[OPT_PUBLIC_KEY], "the key") &&
              input_declare(value[OPT_SIGNATURE], "the signature") &&
              passphrase_declare(&asked->phrase) && passphrase_declare(&asked->new_phrase);
    for (size_t i = 0; ok && i < asked->operand_count; i++) {
        ok = input_declare(asked->operands[i], chosen->operand_role);
    }
    return ok;
}

int request_run(const command *chosen, char *const *arguments) {
    size_t count = 0;
    while (arguments[count] != NULL) {
        count++;
    }
    request asked = {.command_name = chosen->name,
                     .arguments = arguments,
                     .operands = calloc(count + 1, sizeof *asked.operands)};
    if (asked.operands == NULL) {
        app_error("out of memory");
        return APP_EXIT_ERROR;
    }
    int status = APP_EXIT_ERROR;
    const int end = parse(&asked, chosen, arguments);
    if (asked.value[OPT_LINES] != NULL && asked.operand_count == 0) {
        asked.operands[asked.operand_count++] = "-";
    }
    const char *scheme = asked.value[OPT_SCHEME];
    if (end == APP_HELP) {
        request_print_help(chosen);
        status = APP_EXIT_OK;
    } else if (end == APP_END && is_complete(&asked, chosen) && app_select_backend() &&
               (scheme == NULL || app_find_scheme(&asked.scheme, scheme)) &&
               declare_inputs(&asked, chosen)) {
        status = chosen->run(&asked);
    }
    wattle_key_free(asked.loaded.key);
    buffer_free(&asked.phrase.text);
    buffer_free(&asked.new_phrase.text);
    free((void *)asked.operands);
    return status;
}

static const char *purpose(uint32_t abilities) {
    return abilities & WATTLE_CAN_SIGN ? "signatures (sign, verify)"
                                       : "key encapsulation (encap, decap)";
}

bool request_load_key(request *asked, const char *path, key_need need, uint32_t ability) {
    const key_query query = {input_name(path), asked->scheme, need, &asked->phrase};
    buffer contents;
    const bool parsed =
        input_read_small(&contents, path, "the key") &&
        (holds_stateful_key(&contents) ? key_from_store(&asked->loaded, path, &query)
                                       : key_parse(&asked->loaded, &contents, &query));
    buffer_free(&contents);
    if (!parsed) {
        return false;
    }
    asked->info = app_describe(wattle_key_scheme(asked->loaded.key));
    if ((asked->info.abilities & ability) != ability) {
        return app_fail("%s: found a key of %s, which is for %s; expected a key for %s", query.name,
                        asked->info.name, purpose(asked->info.abilities), purpose(ability));
    }
    /* A public key that was cut short would pass for a seed, and one that anybody can know. */
    const bool uses_public_key = need == NEED_PUBLIC && ability != 0;
    if (uses_public_key && asked->loaded.is_bare && asked->loaded.form == WATTLE_FORM_SEED) {
        return app_fail(
            "%s: found %zu bytes, the length of a seed of %s; expected a public key, of %zu. "
            "If it is a seed, 'wattle key public' gives its public key",
            query.name, asked->info.seed_size, asked->info.name, asked->info.public_key_size);
    }
    if (!uses_public_key && asked->scheme == WATTLE_LMS &&
        has_several_levels(wattle_key_scheme(asked->loaded.key))) {
        return app_fail("%s: found an HSS key of several levels; -s LMS expects one level",
                        query.name);
    }
    return need != NEED_SECRET || asked->loaded.form != WATTLE_FORM_PUBLIC ||
           app_fail("%s: found %s of %s; expected a private key", query.name,
                    asked->loaded.from_certificate ? "a certificate" : "a public key",
                    asked->info.name);
}

bool request_prepare_key(request *asked) {
    wattle_key *prepared = NULL;
    if (!app_check(wattle_key_prepare(&prepared, asked->loaded.key))) {
        return false;
    }
    wattle_key_free(asked->loaded.key);
    asked->loaded.key = prepared;
    return true;
}

bool request_permits_scheme(const request *asked) {
    return asked->info.standing != WATTLE_BROKEN || asked->value[OPT_ALLOW_BROKEN] != NULL ||
           app_fail("%s is broken, and gives no dependable security; --allow-broken uses it "
                    "nonetheless",
                    asked->info.name);
}

unsigned request_force(const request *asked) {
    return asked->value[OPT_FORCE] != NULL ? OUTPUT_FORCE : 0;
}
