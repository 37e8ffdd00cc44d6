#include "keys/forms.h"
#include "keys/save.h"
#include "kit/file.h"
#include "kit/input.h"
#include "kit/names.h"
#include "kit/output.h"
#include "kit/report.h"
#include "kit/text.h"
#include "wattle/commands.h"

#include <string.h>

/* The private key is replaced last, so that no failure can cost an earlier one. */
enum { PUBLIC_FILE, PRIVATE_FILE };

static bool plan(output files[2], const request *asked) {
    const char *name = asked->value[OPT_OUTPUT];
    const unsigned flags = OUTPUT_IMPLIED | request_force(asked);
    if (is_dash(name)) {
        return output_plan(&files[PUBLIC_FILE], name, flags) &&
               output_plan(&files[PRIVATE_FILE], name, flags);
    }
    char stem[PATH_MAX];
    if (!path_join(stem, name, "")) {
        return false;
    }
    if (has_ending(stem, ".key") || has_ending(stem, ".pub")) {
        *strrchr(stem, '.') = '\0';
    }
    if (stem[folder_len(stem)] == '\0') {
        return app_fail("-o takes a name to put .key and .pub after, as in '-o %srelease'", stem);
    }
    char path[PATH_MAX];
    return path_join(path, stem, ".key") &&
           output_plan(&files[PRIVATE_FILE], path, flags | OUTPUT_SECRET) &&
           path_join(path, stem, ".pub") && output_plan(&files[PUBLIC_FILE], path, flags) &&
           outputs_differ(&files[PUBLIC_FILE], &files[PRIVATE_FILE]);
}

static bool has_seed(const request *asked) {
    return app_first_given(asked->given, OPTIONS(OPT_SEED, OPT_SEED_FILE)) != NULL;
}

/* Text is decoded whatever its length: 32 digits of hex are not a seed of 32 bytes. */
static bool read_seed(buffer *seed, const request *asked) {
    const char *path = asked->value[OPT_SEED_FILE];
    const char *written_as = "";
    if (path != NULL && asked->value[OPT_SEED] != NULL) {
        return app_fail("give --seed or --seed-file, not both");
    }
    if (asked->info.seed_size == 0) {
        return app_fail("%s has no seed: libcrypto makes its classical half", asked->info.name);
    }
    if (path == NULL) {
        app_note("other users of this machine can see --seed; give a real one with --seed-file");
    }
    const bool ok =
        path != NULL ? input_read_small(seed, path, "the seed") && text_unwrap(seed, &written_as, 0)
                     : text_parse_hex(seed, "--seed", asked->value[OPT_SEED]);
    return ok &&
           (seed->len == asked->info.seed_size ||
            app_fail("%s has %zu bytes%s; %s takes %zu", path != NULL ? input_name(path) : "--seed",
                     seed->len, written_as, asked->info.name, asked->info.seed_size));
}

static bool generate(request *asked) {
    wattle_key **key = &asked->loaded.key;
    if (!has_seed(asked)) {
        const wattle_options permitted = {.flags = WATTLE_ALLOW_BROKEN};
        return app_check(wattle_key_generate(key, asked->scheme, &permitted));
    }
    buffer seed = {0};
    const bool ok =
        read_seed(&seed, asked) &&
        app_check(wattle_key_import(key, asked->scheme, WATTLE_KEY_SEED, seed.data, seed.len));
    buffer_free(&seed);
    return ok;
}

static bool make_stateless(output files[2], request *asked, bool encrypt) {
    buffer public_file = {0};
    buffer private_file = {0};
    files[PUBLIC_FILE].contents = &public_file;
    files[PRIVATE_FILE].contents = &private_file;
    const bool ok =
        generate(asked) &&
        key_encode(&public_file, asked->loaded.key, WATTLE_FORM_PUBLIC, FORMAT_PEM, NULL) &&
        key_encode(&private_file, asked->loaded.key, WATTLE_FORM_SECRET, FORMAT_PEM,
                   encrypt ? &asked->phrase.text : NULL) &&
        outputs_write(files, 2);
    files[PUBLIC_FILE].contents = files[PRIVATE_FILE].contents = NULL;
    buffer_free(&public_file);
    buffer_free(&private_file);
    return ok;
}

static bool suits_stateful(const output files[2], const request *asked) {
    if (has_seed(asked)) {
        return app_fail("--seed does not apply to %s: making a stateful key again would restart "
                        "its leaves",
                        asked->info.name);
    }
    if (asked->info.abilities & WATTLE_IS_GENERIC) {
        return app_fail("%s leaves parameters open; a new key needs a full name from 'wattle "
                        "list', such as LMS-SHA256-H10-W4 or XMSS-SHA2_10_256",
                        asked->info.name);
    }
    return files[PRIVATE_FILE].kind == OUTPUT_FILE ||
           app_fail("%s: a stateful key counts its signatures in its file, which must be a "
                    "regular one",
                    files[PRIVATE_FILE].name);
}

/* The store writes the private key, and that stays if the public one fails: it may be hours' work.
 */
static bool make_stateful(output files[2], request *asked, bool encrypt) {
    key_store *store = &asked->store;
    key_store_begin(store, files[PRIVATE_FILE].name, NULL, encrypt ? &asked->phrase : NULL);
    store->activity = "generating";
    store->file_options.flags = files[PRIVATE_FILE].exists ? WATTLE_FILE_STORE_REPLACE : 0;
    buffer public_file = {0};
    bool ok = key_store_check(
        store, wattle_file_store_create(&asked->loaded.key, asked->scheme, files[PRIVATE_FILE].path,
                                        &store->file_options, &store->state_options));
    files[PUBLIC_FILE].contents = &public_file;
    ok =
        ok && ((key_encode(&public_file, asked->loaded.key, WATTLE_FORM_PUBLIC, FORMAT_PEM, NULL) &&
                outputs_write(&files[PUBLIC_FILE], 1)) ||
               app_fail("%s is written; 'wattle key public' gives its public key", store->name));
    files[PUBLIC_FILE].contents = NULL;
    buffer_free(&public_file);
    return ok;
}

static bool run(request *asked) {
    asked->info = app_describe(asked->scheme);
    const bool stateful = (asked->info.abilities & WATTLE_IS_STATEFUL) != 0;
    const bool encrypt = asked->value[OPT_ENCRYPT] != NULL || passphrase_has_source(&asked->phrase);
    output files[2];
    const bool ok = scheme_is_permitted(&asked->info, asked->value[OPT_ALLOW_BROKEN] != NULL) &&
                    plan(files, asked) && (!stateful || suits_stateful(files, asked)) &&
                    (!encrypt || passphrase_get(&asked->phrase, files[PRIVATE_FILE].name, true)) &&
                    (stateful ? make_stateful : make_stateless)(files, asked, encrypt);
    if (ok && files[PRIVATE_FILE].kind == OUTPUT_FILE) {
        app_note("wrote %s (keep it secret%s) and %s", files[PRIVATE_FILE].name,
                 stateful ? "; never copy it, but back it up with 'wattle key split'" : "",
                 files[PUBLIC_FILE].name);
    }
    if (ok && is_bare_lms(asked->loaded.key)) {
        app_advise("%s holds the one-level HSS form of RFC 9802, while signatures are bare LMS "
                   "unless 'sign -s HSS' is given",
                   files[PUBLIC_FILE].name);
    }
    return ok;
}

const app_command keygen_command = {
    .name = "keygen",
    .summary = "make a key pair",
    .usage = "-s SCHEME -o NAME [--seed-file FILE] [--force]",
    .help = "Writes the private key to NAME.key and the public key to NAME.pub; -o NAME.key\n"
            "does the same. --encrypt or a passphrase option encrypts the private key. An\n"
            "LMS, HSS or XMSS key counts its signatures in NAME.key: never copy that file. It\n"
            "stays if only NAME.pub fails; of other keys, both files are written or neither.\n"
            "A seed file holds the standard's seed, raw or as hex or base64.\n\n"
            "Examples:\n"
            "  wattle keygen -s ML-DSA-65 -o release\n"
            "  wattle keygen -s ML-KEM-768 -o inbox --encrypt\n"
            "  wattle keygen -s LMS-SHA256-H15-W4 -o firmware\n",
    .needs = OPTIONS(OPT_SCHEME, OPT_OUTPUT),
    .takes = OPTIONS(OPT_SEED, OPT_SEED_FILE, OPT_ALLOW_BROKEN, OPT_FORCE, OPT_ENCRYPT,
                     PASSPHRASE_OPTIONS),
    .action = run,
};
