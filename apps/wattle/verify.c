#include "kit/input.h"
#include "kit/report.h"
#include "kit/text.h"
#include "wattle/commands.h"
#include "wattle/message.h"
#include "wattle/verifier.h"

static int verify_file(verifier *v, const char *path) {
    char found[PATH_MAX];
    given_signature signature = {0};
    wattle_stream *stream = NULL;
    int status = APP_EXIT_ERROR;
    if (verifier_find_signature(found, v, path) &&
        input_read_small(&signature.bytes, found, "the signature") &&
        text_unwrap(&signature.bytes, &signature.written_as, v->asked->info.signature_size) &&
        app_check(wattle_verify_begin(&stream, verifier_key_for(v, &signature),
                                      signature.bytes.data, signature.bytes.len, v->options)) &&
        message_feed(stream, path, "verifying")) {
        signature.name = input_name(found);
        status = verifier_conclude(v, wattle_verify_finish(stream), &signature, input_name(path));
    }
    if (status == APP_EXIT_OK && v->asked->value[OPT_QUIET] == NULL) {
        app_print_escaped(stdout, input_name(path));
        (void)puts(": OK");
    }
    wattle_stream_free(stream);
    buffer_free(&signature.bytes);
    return status;
}

static int verify_files(verifier *v) {
    int worst = APP_EXIT_OK;
    for (size_t i = 0; i < v->asked->operand_count; i++) {
        const int status = verify_file(v, v->asked->operands[i]);
        worst = status > worst ? status : worst;
    }
    return worst;
}

static void warn_of_weakness(const request *asked, wattle_hash_id prehash) {
    if (asked->info.standing == WATTLE_BROKEN) {
        app_warn("%s is broken: even a valid signature may be a forgery", asked->info.name);
    }
    if (wattle_prehash_is_weak(wattle_key_scheme(asked->loaded.key), prehash)) {
        app_warn("%s is weaker than %s: a signature is only as hard to forge as a collision in "
                 "that hash is to find",
                 wattle_hash_name(prehash), asked->info.name);
    }
}

static bool run(request *asked) {
    const bool by_line = asked->value[OPT_LINES] != NULL;
    message_options message;
    if (!message_files_are_counted(asked, OPT_SIGNATURE) ||
        !message_options_parse(&message, asked) ||
        !request_load_key(asked, asked->value[OPT_PUBLIC_KEY], NEED_PUBLIC, WATTLE_CAN_SIGN) ||
        !message_options_apply(&message, asked, &asked->info) ||
        ((by_line || asked->operand_count > 1) && !request_prepare_key(asked))) {
        return false;
    }
    warn_of_weakness(asked, message.options.prehash);
    verifier v = verifier_begin(asked, &message.options);
    const int status = by_line ? verify_lines(&v) : verify_files(&v);
    verifier_end(&v);
    asked->invalid = status == APP_EXIT_INVALID;
    return status == APP_EXIT_OK;
}

const app_command verify_command = {
    .name = "verify",
    .summary = "check signatures",
    .usage = "-p PUB FILE... [--signature SIG]",
    .help = "Checks each file against FILE.sig. The exit status is 0 if all are valid, 2 if\n"
            "any could not be checked, and otherwise 1. A certificate only lends its key:\n"
            "its issuer and dates are not checked. A one-level LMS or HSS key in PEM or DER\n"
            "takes signatures of both forms, and says which it found; -s LMS or -s HSS takes\n"
            "only that one, as a boot ROM does.\n\n"
            "With --lines, each line of FILE (or of standard input) is checked against the\n"
            "same line of its signatures, as 'wattle sign --lines' wrote them.\n\n"
            "Examples:\n"
            "  wattle verify -p release.pub app.tar notes.txt\n"
            "  tar c src | wattle verify -p release.pub - --signature src.sig --context src\n"
            "  wattle verify -p gateway.pub --lines orders.log\n",
    .needs = OPTIONS(OPT_PUBLIC_KEY),
    .takes = OPTIONS(OPT_SIGNATURE, OPT_QUIET, OPT_LINES, MESSAGE_OPTIONS, KEY_READING_OPTIONS),
    .operands = {"FILE"},
    .operand_role = "the data",
    .more_operands = SIZE_MAX,
    .operands_waived_by = OPTIONS(OPT_LINES),
    .action = run,
};
