/* encrypt and decrypt. */
#include "kit/input.h"
#include "kit/report.h"
#include "wattle/commands.h"
#include "wattle/recipients.h"

#include <string.h>
#include <unistd.h>

static bool plan(output *out, const request *asked, bool encrypts) {
    const char *path = asked->value[OPT_OUTPUT] != NULL ? asked->value[OPT_OUTPUT] : "-";
    const bool is_text = asked->value[OPT_ARMOR] != NULL;
    /* Whoever made a file chose its bytes, and they could steer a terminal. */
    if (is_dash(path) && !is_text && isatty(STDOUT_FILENO)) {
        return app_fail("standard output is a terminal; name a file with -o, or %s",
                        encrypts ? "give --armor" : "pipe it to a viewer");
    }
    return output_plan(out, path,
                       (is_text ? 0 : OUTPUT_BINARY) | (encrypts ? 0 : OUTPUT_SECRET) |
                           request_force(asked));
}

static bool run(request *asked, bool encrypts) {
    const char *path = asked->argument_count > 0 ? asked->arguments[0] : "-";
    age_keys keys;
    age_source source = {.fd = -1};
    output out;
    keys.count = 0;
    const bool ok =
        (asked->argument_count > 0 || input_declare(path, asked->given->command->argument_role)) &&
        plan(&out, asked, encrypts) &&
        recipients_load(&keys, asked, encrypts ? OPT_PUBLIC_KEY : OPT_KEY) &&
        age_source_open(&source, path, !encrypts) &&
        (encrypts ? age_encrypt(&out, &source, &keys, asked->value[OPT_ARMOR] != NULL)
                  : age_decrypt(&out, &source, &keys));
    asked->invalid = source.is_damaged;
    age_source_close(&source);
    recipients_free(&keys);
    return ok;
}

static bool run_encrypt(request *asked) {
    return run(asked, true);
}

static bool run_decrypt(request *asked) {
    return run(asked, false);
}

const app_command encrypt_command = {
    .name = "encrypt",
    .summary = "encrypt a file to post-quantum keys, in the age format",
    .usage = "-p PUB [-p PUB]... [FILE] [-o OUT] [--armor]",
    .help = "Encrypts FILE, or standard input, so that each key's owner can decrypt it with\n"
            "wattle or with age 1.3. PUB is a key file of MLKEM768-X25519, a file of age1pq\n"
            "recipients, or one such recipient. The result does not show who made it.\n\n"
            "Examples:\n"
            "  wattle encrypt -p inbox.pub report.pdf -o report.pdf.age\n"
            "  tar c docs | wattle encrypt -p inbox.pub -p team.txt -o docs.tar.age\n",
    .needs = OPTIONS(OPT_PUBLIC_KEY),
    .takes = OPTIONS(OPT_OUTPUT, OPT_ARMOR, OPT_FORCE, KEY_READING_OPTIONS),
    .repeats = OPTIONS(OPT_PUBLIC_KEY),
    .more_arguments = 1,
    .argument_role = "the file to encrypt",
    .action = run_encrypt,
};

const app_command decrypt_command = {
    .name = "decrypt",
    .summary = "decrypt a file in the age format",
    .usage = "-k KEY [-k KEY]... [FILE] [-o OUT]",
    .help = "Decrypts FILE, or standard input, with a key file of MLKEM768-X25519 or a file\n"
            "of age's post-quantum identities. If it was altered or cut, or is for other\n"
            "keys, the exit status is 1 and OUT is not written. A pipe may by then have got\n"
            "the authentic start of it.\n\n"
            "Examples:\n"
            "  wattle decrypt -k inbox.key report.pdf.age -o report.pdf\n"
            "  wattle decrypt -k inbox.key docs.tar.age | tar x\n",
    .needs = OPTIONS(OPT_KEY),
    .takes = OPTIONS(OPT_OUTPUT, OPT_FORCE, KEY_READING_OPTIONS),
    .repeats = OPTIONS(OPT_KEY),
    .more_arguments = 1,
    .argument_role = "the encrypted file",
    .action = run_decrypt,
};
