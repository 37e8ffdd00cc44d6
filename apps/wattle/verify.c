#include "kit/report.h"
#include "wattle/commands.h"
#include "wattle/diagnosis.h"
#include "wattle/message.h"
#include "wattle/named_files.h"

static bool check_usage(request *asked) {
    return request_excludes(asked, OPT_MANIFEST, OPTIONS(OPT_LINES)) &&
           (asked->value[OPT_MANIFEST] != NULL ||
            (message_files_are_counted(asked, OPT_SIGNATURE) && named_files_for_verifying(asked)));
}

static bool run(request *asked) {
    int (*form)(verifier * v) = verify_files;
    if (asked->value[OPT_MANIFEST] != NULL) {
        form = verify_manifest;
    } else if (asked->value[OPT_LINES] != NULL) {
        form = verify_lines;
    }
    message_options message;
    verifier v = {.asked = asked, .options = &message.options};
    bool ok =
        check_usage(asked) && message_options_parse(&message, asked) &&
        keyring_load(&v.ring, asked,
                     form == verify_lines || (form == verify_files && asked->argument_count > 1));
    for (size_t i = 0; ok && i < v.ring.count; i++) {
        ok = message_options_apply(&message, asked, v.ring.keys[i].loaded.key);
    }
    /* Of several keys, only one that matches is worth a warning. */
    if (ok && v.ring.count == 1) {
        diagnose_key(&v.ring.keys[0], message.options.prehash);
    }
    const int status = ok ? form(&v) : APP_EXIT_ERROR;
    seen_leaves_free(&v.seen);
    keyring_free(&v.ring);
    asked->invalid = status == APP_EXIT_INVALID;
    return status == APP_EXIT_OK;
}

const app_command verify_command = {
    .name = "verify",
    .summary = "check signatures, or a release against its manifest",
    .usage = "-p PUB [-p PUB]... [--manifest FILE] FILE...",
    .help = "Checks each file against FILE.sig, and passes over those signatures if they are\n"
            "named too. The exit status is 0 if all are valid, 2 if any could not be checked,\n"
            "and otherwise 1. Two different signatures from one leaf of a stateful key fail.\n\n"
            "-p may be repeated, and may name a folder of .pub, .pem, .der, .crt, .cer and\n"
            ".jwk files. Any of the keys may match, and the verdict says which did. A\n"
            "certificate only lends its key: its issuer is not checked, and being out of date\n"
            "is reported but no failure. A one-level LMS or HSS key in PEM or DER takes\n"
            "signatures of both forms; -s LMS or -s HSS takes only one, as a boot ROM does.\n\n"
            "With --manifest, the manifest's signature is checked first, and then every file\n"
            "that it lists. If files or folders are named, only those are checked, and a file\n"
            "there that the manifest does not list fails.\n\n"
            "With --lines, each line of FILE (or of standard input) is checked against the\n"
            "same line of its signatures, as 'wattle sign --lines' wrote them.\n\n"
            "Examples:\n"
            "  wattle verify -p release.pub app.tar notes.txt\n"
            "  wattle verify -p keys/ --manifest dist/MANIFEST\n"
            "  tar c src | wattle verify -p release.pub - --signature src.sig --context src\n"
            "  wattle verify -p gateway.pub --lines orders.log\n",
    .needs = OPTIONS(OPT_PUBLIC_KEY),
    .takes = OPTIONS(OPT_SIGNATURE, OPT_MANIFEST, OPT_QUIET, OPT_JSON, OPT_LINES, MESSAGE_OPTIONS,
                     KEY_READING_OPTIONS),
    .repeats = OPTIONS(OPT_PUBLIC_KEY),
    .arguments = {"FILE"},
    .more_arguments = SIZE_MAX,
    .arguments_waived_by = OPTIONS(OPT_LINES, OPT_MANIFEST),
    .action = run,
};
