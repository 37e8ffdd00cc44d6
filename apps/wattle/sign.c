#include "wattle/signing.h"

#include "kit/report.h"
#include "wattle/bound.h"
#include "wattle/commands.h"
#include "wattle/message.h"
#include "wattle/named_files.h"

void sign_report_leaves(signer *key, uint64_t pooled) {
    enum { FEW = 3 };
    signer_report_lost(key, pooled);
    signer_warn_near_end(key, FEW, "get another share or a new key ready");
}

static bool check_usage(request *asked) {
    const bool has_manifest = asked->value[OPT_MANIFEST] != NULL;
    return request_excludes(asked, OPT_MANIFEST, OPTIONS(OPT_LINES, OPT_MU)) &&
           request_excludes(asked, OPT_MU, OPTIONS(OPT_LINES)) &&
           (asked->value[OPT_MU] == NULL ||
            app_first_given(asked->given, OPTIONS(MESSAGE_OPTIONS)) == NULL ||
            app_fail("a mu already binds its context and pre-hash; give them to 'wattle mu'")) &&
           (has_manifest || asked->value[OPT_COMMENT] == NULL ||
            app_fail("--comment goes with --manifest; a bare signature has no room for one")) &&
           (has_manifest ||
            (message_files_are_counted(asked, OPT_OUTPUT) && named_files_for_signing(asked))) &&
           sign_lines_check(asked);
}

static bool sign_as_asked(signer *key, const request *asked, const wattle_options *options) {
    if (asked->value[OPT_MANIFEST] != NULL) {
        return sign_manifest(key, asked, options);
    }
    return (asked->value[OPT_LINES] != NULL ? sign_lines : sign_files)(key, asked, options);
}

static bool run(request *asked) {
    const signer_options wanted = {.path = asked->value[OPT_KEY],
                                   .scheme = asked->scheme,
                                   .phrase = &asked->phrase,
                                   .allow_broken = asked->value[OPT_ALLOW_BROKEN] != NULL};
    signer key = {0};
    message_options message;
    const bool ok = check_usage(asked) && message_options_parse(&message, asked) &&
                    signer_load(&key, &wanted) && bound_prepare_signer(&key, asked) &&
                    message_options_for_signing(&message, asked, key.loaded.key) &&
                    sign_as_asked(&key, asked, &message.options);
    signer_close(&key);
    return ok;
}

const app_command sign_command = {
    .name = "sign",
    .summary = "sign files, standard input or a whole release",
    .usage = "-k KEY [--manifest FILE] FILE... [-o SIG]",
    .help = "Writes each file's signature to FILE.sig, as the standard's raw bytes. The\n"
            "signature of standard input (-) goes to standard output. Any size will do.\n"
            "A stateful key spends one of its signatures on each file. With a one-level key,\n"
            "-s LMS or -s HSS chooses the form of the signature. A key from 'key bind'\n"
            "takes its signatures from etcd. FILE.sig is not signed if FILE is named too.\n\n"
            "With --manifest, the files and folders are hashed into one text file, with the\n"
            "key's fingerprint, the time and any --comment, and only that file is signed.\n"
            "They must lie within its folder. sha256sum -c or sha512sum -c also reads it.\n\n"
            "With --lines, each line of standard input (or of one FILE) is signed as it\n"
            "arrives, and answered with a line of base64. A line has at most 1 MiB, and its\n"
            "LF or CRLF is not signed. With --pool N, ML-DSA, LMS and XMSS work ahead while\n"
            "they wait. Use no pool on a machine that may be restored from a snapshot of its\n"
            "memory. The leaves left in a pool are lost at the end.\n\n"
            "Examples:\n"
            "  wattle sign -k release.key app.tar notes.txt\n"
            "  wattle sign -k release.key --manifest dist/MANIFEST dist --comment 'app 2.0'\n"
            "  tar c src | wattle sign -k release.key - -o src.sig --context src\n"
            "  tail -f orders.log | wattle sign -k gateway.key --lines > orders.log.sig\n",
    .needs = OPTIONS(OPT_KEY),
    .takes = OPTIONS(OPT_OUTPUT, OPT_DETERMINISTIC, OPT_ALLOW_BROKEN, OPT_FORCE, OPT_LINES,
                     OPT_POOL, OPT_STATS, OPT_MANIFEST, OPT_COMMENT, OPT_MU, MESSAGE_OPTIONS,
                     KEY_READING_OPTIONS, ETCD_OPTIONS),
    .arguments = {"FILE"},
    .more_arguments = SIZE_MAX,
    .arguments_waived_by = OPTIONS(OPT_LINES),
    .action = run,
};
