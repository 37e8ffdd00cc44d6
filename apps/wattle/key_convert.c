/* The two commands that write a key again: key public and key convert. */
#include "keys/forms.h"
#include "keys/save.h"
#include "kit/input.h"
#include "kit/output.h"
#include "kit/report.h"
#include "wattle/commands.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool plan(output *out, const request *asked, key_format format, unsigned flags) {
    const char *path = asked->value[OPT_OUTPUT];
    flags |= format == FORMAT_DER || format == FORMAT_RAW ? OUTPUT_BINARY : 0;
    return output_plan(out, path != NULL ? path : "-", flags | request_force(asked));
}

static bool write_key(output *out, const request *asked, wattle_keyfile_form form,
                      key_format format, const passphrase *phrase) {
    const char *name = asked->value[OPT_NAME];
    buffer file = {0};
    out->contents = &file;
    const bool ok = (name != NULL ? key_encode_c(&file, asked->loaded.key, name)
                                  : key_encode(&file, asked->loaded.key, form, format,
                                               phrase != NULL ? &phrase->text : NULL)) &&
                    outputs_write(out, 1);
    buffer_free(&file);
    out->contents = NULL;
    const wattle_hash_id implied = wattle_key_prehash(asked->loaded.key);
    if (ok && implied != WATTLE_HASH_NONE && format != FORMAT_PEM && format != FORMAT_DER) {
        app_advise("the key's OID implied a pre-hash, and these bytes do not; use them with "
                   "--prehash %s",
                   wattle_hash_name(implied));
    }
    return ok;
}

static bool is_c_name(const char *name) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const size_t len = strspn(name, allowed);
    return name[len] == '\0' && len > 0 && len <= MOST_C_NAME_LEN && !isdigit((unsigned char)*name);
}

static bool check_name(const char *name, key_format format) {
    return name == NULL ||
           ((format == FORMAT_C || app_fail("--name goes with --format c")) &&
            (is_c_name(name) ||
             app_fail("--name takes a C identifier of up to %d letters, digits and underscores, "
                      "not '%s'",
                      MOST_C_NAME_LEN, name)));
}

/* A verifier that is given these bytes takes signatures of their form only. */
static void tell_lms_form(const request *asked, key_format format) {
    wattle_key *other = lms_key_in_other_form(asked->loaded.key);
    if (other != NULL && asked->scheme == 0 && !asked->loaded.in_store && format != FORMAT_PEM &&
        format != FORMAT_DER) {
        app_advise("this is the HSS form of the key, for signatures of that form; a key that was "
                   "made as LMS-... signs in the bare form, which -s LMS gives");
    }
    wattle_key_free(other);
}

static bool run_public(request *asked) {
    key_format format = FORMAT_PEM;
    output out;
    const bool ok = key_format_find(&format, asked->value[OPT_FORMAT]) &&
                    check_name(asked->value[OPT_NAME], format) && plan(&out, asked, format, 0) &&
                    request_load_key(asked, asked->arguments[0], NEED_PUBLIC, 0) &&
                    write_key(&out, asked, WATTLE_FORM_PUBLIC, format, NULL);
    if (ok) {
        tell_lms_form(asked, format);
    }
    return ok;
}

/* The one that protects the output, or NULL. A key never loses its passphrase unasked. */
static bool choose_passphrase(passphrase **chosen, request *asked, key_format format) {
    const bool wants_new =
        asked->value[OPT_ENCRYPT] != NULL || passphrase_has_source(&asked->new_phrase);
    *chosen = NULL;
    if (asked->value[OPT_NO_PASSPHRASE] != NULL) {
        return !wants_new || app_fail("--no-passphrase contradicts a new passphrase");
    }
    if (wants_new) {
        *chosen = &asked->new_phrase;
    } else if (asked->loaded.encrypted || passphrase_has_source(&asked->phrase)) {
        *chosen = &asked->phrase;
    }
    if (*chosen != NULL && asked->loaded.form == WATTLE_FORM_PUBLIC) {
        return app_fail("%s: found a public key; only a private key takes a passphrase",
                        asked->arguments[0]);
    }
    return *chosen == NULL || format == FORMAT_PEM || format == FORMAT_DER ||
           app_fail(
               "age, jwk, raw and hex keys cannot be encrypted; --no-passphrase writes one in the "
               "clear");
}

/* A second file, in any format, could sign with the same leaves. */
static bool convert_stateful(request *asked, passphrase *phrase) {
    const char *path = asked->arguments[0];
    char source[PATH_MAX];
    char target[PATH_MAX];
    if (asked->value[OPT_FORMAT] != NULL || asked->value[OPT_FORM] != NULL ||
        realpath(path, source) == NULL || realpath(asked->value[OPT_OUTPUT], target) == NULL ||
        strcmp(source, target) != 0) {
        return app_fail(
            "%s: a stateful key is never copied or exported; only its passphrase "
            "changes, in place (-o %s --force); see 'wattle key split' and 'key public'",
            path, path);
    }
    if (!request_force(asked)) {
        return app_fail("%s already exists; --force changes it in place", path);
    }
    key_store *store = &asked->store;
    key_store_begin(store, path, &asked->phrase, phrase);
    return key_store_check(store, wattle_file_store_reseal(path, &store->file_options));
}

/* Only the key is written, so in place it must be all that the file holds. */
static bool loses_nothing(const request *asked) {
    const char *path = asked->value[OPT_OUTPUT];
    const loaded_key *loaded = &asked->loaded;
    struct stat file;
    if (is_dash(path) || stat(path, &file) != 0 || !S_ISREG(file.st_mode) ||
        input_role_of(&file) == NULL) {
        return true;
    }
    const bool is_pem = strcmp(loaded->format, "pem") == 0;
    const char *rest = is_pem ? "its other PEM blocks" : "the rest of its text";
    return !(loaded->among_others || loaded->from_certificate) ||
           app_fail("%s: rewriting it in place would keep one key and lose %s; name another file "
                    "with -o",
                    path, loaded->among_others ? rest : "the certificate");
}

static bool run_convert(request *asked) {
    key_format format = FORMAT_PEM;
    wattle_keyfile_form form = WATTLE_FORM_SECRET;
    passphrase *phrase = NULL;
    if (!key_format_find(&format, asked->value[OPT_FORMAT]) ||
        !key_form_find(&form, asked->value[OPT_FORM]) ||
        !request_load_key(asked, asked->arguments[0],
                          asked->value[OPT_FORM] != NULL ? NEED_SECRET : NEED_EITHER, 0) ||
        !choose_passphrase(&phrase, asked, format)) {
        return false;
    }
    if (asked->loaded.in_store) {
        return convert_stateful(asked, phrase);
    }
    const bool is_public = asked->loaded.form == WATTLE_FORM_PUBLIC;
    output out;
    return loses_nothing(asked) &&
           plan(&out, asked, format, OUTPUT_IN_PLACE | (is_public ? 0 : OUTPUT_SECRET)) &&
           (phrase == NULL || passphrase_get(phrase, out.name, true)) &&
           write_key(&out, asked, is_public ? WATTLE_FORM_PUBLIC : form, format, phrase);
}

const app_command key_public_command = {
    .name = "key public",
    .summary = "write the public key of a key or certificate",
    .usage = "FILE [-o OUT] [--format FORMAT]",
    .help = "Writes the public key alone, by default as PEM on standard output. raw and hex\n"
            "are the standard's bytes, which do not name their scheme. c is those bytes as\n"
            "an array for a bootloader, called public_key unless --name says otherwise.\n"
            "jwk is a JSON Web Key, for ML-DSA.\n\n"
            "Examples:\n"
            "  wattle key public release.key -o release.pub\n"
            "  wattle key public server.crt --format hex\n"
            "  wattle key public release.pub --format c -o public_key.h\n"
            "  wattle key public spare.pub --format c --name spare_key >> public_key.h\n",
    .takes = OPTIONS(OPT_OUTPUT, OPT_FORMAT, OPT_NAME, OPT_FORCE, KEY_READING_OPTIONS),
    .arguments = {"FILE"},
    .argument_role = "the key",
    .action = run_public,
};

const app_command key_convert_command = {
    .name = "key convert",
    .summary = "change a key's format, form or passphrase",
    .usage = "FILE -o OUT [--format FORMAT] [--form FORM]",
    .help = "Writes a key again; with --force, OUT may be FILE itself. A private key is\n"
            "written as its seed if that is known. An encrypted key keeps its passphrase\n"
            "unless you give a new one or --no-passphrase. Given a passphrase, a plain key is\n"
            "encrypted. Of a stateful key only the passphrase can change, in place.\n\n"
            "Examples:\n"
            "  wattle key convert release.key -o release.der --format der --form both\n"
            "  wattle key convert release.key -o release.key --force --encrypt\n"
            "  wattle key convert -s ML-KEM-768 seed.hex -o inbox.key\n",
    .needs = OPTIONS(OPT_OUTPUT),
    .takes = OPTIONS(OPT_FORMAT, OPT_FORM, OPT_FORCE, OPT_ENCRYPT, OPT_NEW_PASSPHRASE_FILE,
                     OPT_NEW_PASSPHRASE_ENV, OPT_NEW_PASSPHRASE_FD, OPT_NO_PASSPHRASE,
                     KEY_READING_OPTIONS),
    .arguments = {"FILE"},
    .argument_role = "the key",
    .action = run_convert,
};
