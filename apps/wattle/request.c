#include "wattle/request.h"

#include "kit/etcd_options.h"
#include "kit/input.h"
#include "kit/names.h"
#include "kit/output.h"
#include "kit/report.h"

#include <string.h>

const app_option request_options[OPTION_COUNT] = {
    [OPT_KEY] = {"key", 'k', "KEY", "the private key"},
    [OPT_PUBLIC_KEY] = {"public-key", 'p', "PUB", "a public key, certificate or private key"},
    [OPT_SCHEME] = {"scheme", 's', "SCHEME", "the scheme of a new or raw key"},
    [OPT_OUTPUT] = {"output", 'o', "PATH", "where the result goes"},
    [OPT_SIGNATURE] = {"signature", 0, "SIG", "the signature: raw, hex or base64"},
    [OPT_SECRET] = {"secret", 0, "FILE", "where the shared secret goes"},
    [OPT_MANIFEST] = {"manifest", 0, "FILE", "one signed list of the files' digests"},
    [OPT_COMMENT] = {"comment", 0, "TEXT", "with --manifest: a line that is signed too"},
    [OPT_MU] = {"mu", 0, NULL, "FILE holds the 64 bytes from 'wattle mu'"},
    [OPT_ARMOR] = {"armor", 'a', NULL, "write ASCII text, for mail or a terminal"},
    [OPT_LINES] = {"lines", 0, NULL, "a message a line, and signatures in base64"},
    [OPT_POOL] = {"pool", 0, "N", "with --lines: keep N attempts or leaves ready"},
    [OPT_STATS] = {"stats", 0, NULL, "with --lines: report on the pool at the end"},
    [OPT_CONTEXT] = {"context", 0, "TEXT", "what the signature is for; up to 255 bytes"},
    [OPT_CONTEXT_HEX] = {"context-hex", 0, "HEX", "the same, in hex"},
    [OPT_PREHASH] = {"prehash", 0, "HASH", "pre-hash with SHA2-512, SHAKE-256, ..."},
    [OPT_DETERMINISTIC] = {"deterministic", 0, NULL, "the same signature every time"},
    [OPT_ALLOW_BROKEN] = {"allow-broken", 0, NULL, "use a broken scheme or a weak pre-hash"},
    [OPT_SEED] = {"seed", 0, "HEX", "the standard's seed, for test vectors only"},
    [OPT_SEED_FILE] = {"seed-file", 0, "FILE", "derive the key from the seed in this file"},
    [OPT_TEST_SEED] = {"test-seed", 0, "HEX", "fixed randomness, for test vectors only"},
    [OPT_FORMAT] = {"format", 0, "FORMAT", "pem (default), der, raw, hex, jwk, age or c"},
    [OPT_FORM] = {"form", 0, "FORM", "of a private key: seed, expanded or both"},
    [OPT_NAME] = {"name", 0, "NAME", "with --format c: the array's name"},
    [OPT_LEAVES] = {"count", 'n', "N", "how many signatures, or 'all'"},
    [OPT_TO] = {"to", 0, "LEAF", "the highest seen_leaf of any signer, or more"},
    [OPT_ONLY_COPY] = {"only-copy", 0, NULL, "declare that no other copy of it will sign"},
    [OPT_AFTER] = {"after", 0, "SIGNATURE", "move past the leaf of this signature"},
    [OPT_ALL] = {"all", 0, NULL, "include the less common sets"},
    [OPT_JSON] = {"json", 0, NULL, "print JSON"},
    [OPT_QUIET] = {"quiet", 'q', NULL, "print nothing for a valid signature"},
    [OPT_FORCE] = {"force", 0, NULL, "replace any file but an input"},
    [OPT_ENCRYPT] = {"encrypt", 0, NULL, "ask for a new passphrase on the terminal"},
    [OPT_PASSPHRASE_FILE] = {"passphrase-file", 0, "FILE", "the passphrase is its first line"},
    [OPT_PASSPHRASE_ENV] = {"passphrase-env", 0, "NAME", "... or in this environment variable"},
    [OPT_PASSPHRASE_FD] = {"passphrase-fd", 0, "N", "... or a line from this descriptor"},
    [OPT_NEW_PASSPHRASE_FILE] = {"new-passphrase-file", 0, "FILE",
                                 "the output's passphrase is its first line"},
    [OPT_NEW_PASSPHRASE_ENV] = {"new-passphrase-env", 0, "NAME",
                                "... or in this environment variable"},
    [OPT_NEW_PASSPHRASE_FD] = {"new-passphrase-fd", 0, "N", "... or a line from this descriptor"},
    [OPT_NO_PASSPHRASE] = {"no-passphrase", 0, NULL, "write an encrypted key unencrypted"},
    [OPT_ETCD] = APP_OPTION_ETCD,
    [OPT_ETCD_CACERT] = APP_OPTION_ETCD_CACERT,
    [OPT_ETCD_CERT] = APP_OPTION_ETCD_CERT,
    [OPT_ETCD_KEY] = APP_OPTION_ETCD_KEY,
    [OPT_ETCD_TIMEOUT] = APP_OPTION_ETCD_TIMEOUT,
};

/* An option's value is also the last of its repeats, if it may be repeated. */
static bool declare_keys(const request *asked, option_id option) {
    const app_arguments *given = asked->given;
    bool ok = true;
    for (size_t i = 0; ok && i < given->repeat_count; i++) {
        const app_repeat *each = &given->repeats[i];
        ok = each->option != option || each->value == asked->value[option] ||
             input_declare(each->value, "the key");
    }
    return ok && input_declare(asked->value[option], "the key");
}

static bool declare_inputs(request *asked, const app_command *chosen) {
    const char *const *value = asked->value;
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
    bool ok = declare_keys(asked, OPT_KEY) && declare_keys(asked, OPT_PUBLIC_KEY) &&
              input_declare(value[OPT_SIGNATURE], "the signature") &&
              input_declare(value[OPT_SEED_FILE], "the seed") &&
              input_declare(value[OPT_ETCD_CACERT], "etcd's authority") &&
              input_declare(value[OPT_ETCD_CERT], "the certificate for etcd") &&
              input_declare(value[OPT_ETCD_KEY], "the key for etcd") &&
              passphrase_declare(&asked->phrase) && passphrase_declare(&asked->new_phrase);
    /* Without a role, the command chooses among its arguments and declares them itself. */
    for (size_t i = 0; ok && chosen->argument_role != NULL && i < asked->argument_count; i++) {
        ok = input_declare(asked->arguments[i], chosen->argument_role);
    }
    /* Shares are written by the library, without output_plan(). */
    return ok &&
           (value[OPT_LEAVES] == NULL || input_spares_cache(value[OPT_OUTPUT], value[OPT_OUTPUT]));
}

int request_serve(const app_arguments *given) {
    static const char *standard_input[] = {"-"};
    const app_command *chosen = given->command;
    request asked = {
        .given = given, .arguments = given->arguments, .argument_count = given->argument_count};
    memcpy(asked.value, given->value, sizeof asked.value);
    if (given->value[OPT_LINES] != NULL && given->argument_count == 0) {
        asked.arguments = standard_input;
        asked.argument_count = 1;
    }
    const char *scheme = given->value[OPT_SCHEME];
    const bool ok = (scheme == NULL || app_find_scheme(&asked.scheme, scheme)) &&
                    declare_inputs(&asked, chosen) && chosen->action(&asked);
    wattle_key_free(asked.loaded.key);
    buffer_free(&asked.phrase.text);
    buffer_free(&asked.new_phrase.text);
    return asked.invalid ? APP_EXIT_INVALID : app_exit_status(ok);
}

bool request_load_key(request *asked, const char *path, key_need need, uint32_t ability) {
    const key_query query = {input_name(path), asked->scheme, need, &asked->phrase};
    if (!key_load(&asked->loaded, path, &query, ability)) {
        return false;
    }
    asked->info = app_describe(wattle_key_scheme(asked->loaded.key));
    return true;
}

bool request_excludes(const request *asked, option_id option, const int *others) {
    const app_option *other = app_first_given(asked->given, others);
    return asked->value[option] == NULL || other == NULL ||
           app_fail("give --%s or --%s, not both", request_options[option].name, other->name);
}

unsigned request_force(const request *asked) {
    return asked->value[OPT_FORCE] != NULL ? OUTPUT_FORCE : 0;
}
