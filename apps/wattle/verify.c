#include "keys/forms.h"
#include "keys/recognise.h"
#include "kit/input.h"
#include "kit/names.h"
#include "kit/report.h"
#include "kit/text.h"
#include "wattle/by_line.h"
#include "wattle/commands.h"
#include "wattle/message.h"

typedef struct signature_file {
    char path[PATH_MAX];
    buffer bytes;
    const char *written_as;
} signature_file;

static bool read_signature(signature_file *signature, const request *asked, const char *path) {
    return signature_path(signature->path, asked, path) &&
           input_read_small(&signature->bytes, signature->path, "the signature") &&
           text_unwrap(&signature->bytes, &signature->written_as, asked->info.signature_size);
}

static const char *inputs_besides_data(uint32_t abilities) {
    if (abilities & WATTLE_CAN_PREHASH) {
        return ", the key, the context or the pre-hash";
    }
    return abilities & WATTLE_CAN_CONTEXT ? ", the key or the context" : " or the key";
}

static void explain_invalid(const signature_file *signature, const request *asked,
                            const char *path) {
    const char *fault = *signature->written_as == '\0' ? text_fault(&signature->bytes) : NULL;
    const wattle_scheme scheme = wattle_key_scheme(asked->loaded.key);
    const bool varies = (asked->info.abilities & WATTLE_LENGTH_VARIES) != 0;
    const bool has_own_form = has_signature_form(&signature->bytes, scheme);
    if (fault != NULL) {
        app_error("%s: signature invalid: %s holds %s", input_name(path),
                  input_name(signature->path), fault);
    } else if (asked->info.abilities & WATTLE_IS_STATEFUL) {
        /* The public key alone does not always fix the length. */
        app_error("%s: signature invalid: the data or the key is not the signer's, or the %zu "
                  "bytes%s of %s are not an intact signature of %s",
                  input_name(path), signature->bytes.len, signature->written_as,
                  input_name(signature->path), asked->info.name);
    } else if (!has_own_form && has_signature_form(&signature->bytes, other_form(scheme))) {
        const wattle_scheme_info other = app_describe(other_form(scheme));
        app_error("%s: signature invalid: the %zu bytes%s of %s look like %s signature, which %s "
                  "does not take; if that is the signer's form, add -s %s",
                  input_name(path), signature->bytes.len, signature->written_as,
                  input_name(signature->path), varies ? "a padded" : "an unpadded",
                  asked->info.name, other.name);
    } else if (has_own_form || signature->bytes.len == asked->info.signature_size) {
        app_error("%s: signature invalid: the data%s is not the signer's, or the signature is "
                  "damaged",
                  input_name(path), inputs_besides_data(asked->info.abilities));
    } else if (varies) {
        app_error(
            "%s: signature invalid: the %zu bytes%s of %s%s are not in the form of a signature "
            "of %s, which has at most %zu",
            input_name(path), signature->bytes.len, signature->written_as,
            input_name(signature->path),
            holds_key_file(&signature->bytes) ? " look like a key, and" : "", asked->info.name,
            asked->info.signature_size);
    } else {
        app_error("%s: signature invalid: %s has %zu bytes%s%s, and a signature of %s has %zu",
                  input_name(path), input_name(signature->path), signature->bytes.len,
                  signature->written_as,
                  holds_key_file(&signature->bytes) ? " that look like a key" : "",
                  asked->info.name, asked->info.signature_size);
    }
}

static int verify_file(const request *asked, const char *path, const wattle_options *options) {
    signature_file signature = {0};
    wattle_stream *stream = NULL;
    int status = APP_EXIT_ERROR;
    if (read_signature(&signature, asked, path) &&
        app_check(wattle_verify_begin(&stream, asked->loaded.key, signature.bytes.data,
                                      signature.bytes.len, options)) &&
        message_feed(stream, path, "verifying")) {
        const wattle_status verdict = wattle_verify_finish(stream);
        if (verdict == WATTLE_ERR_SIGNATURE) {
            explain_invalid(&signature, asked, path);
            status = APP_EXIT_INVALID;
        } else {
            status = app_exit_status(app_check(verdict));
        }
    }
    if (status == APP_EXIT_OK && asked->value[OPT_QUIET] == NULL) {
        app_print_escaped(stdout, input_name(path));
        (void)puts(": OK");
    }
    wattle_stream_free(stream);
    buffer_free(&signature.bytes);
    return status;
}

static int run(request *asked) {
    if (asked->value[OPT_SIGNATURE] != NULL && asked->operand_count > 1) {
        app_error("--signature names one signature, and there are %zu files; without it each has "
                  "FILE.sig",
                  asked->operand_count);
        return APP_EXIT_ERROR;
    }
    message_options message;
    if (!message_options_parse(&message, asked) ||
        !request_load_key(asked, asked->value[OPT_PUBLIC_KEY], NEED_PUBLIC, WATTLE_CAN_SIGN) ||
        !message_options_apply(&message, asked)) {
        return APP_EXIT_ERROR;
    }
    if (asked->info.standing == WATTLE_BROKEN) {
        app_warn("%s is broken: even a valid signature may be a forgery", asked->info.name);
    }
    if (asked->value[OPT_LINES] != NULL) {
        return verify_lines(asked, &message.options);
    }
    int worst = APP_EXIT_OK;
    for (size_t i = 0; i < asked->operand_count; i++) {
        const int status = verify_file(asked, asked->operands[i], &message.options);
        worst = status > worst ? status : worst;
    }
    return worst;
}

const app_command verify_command = {
    .name = "verify",
    .summary = "check signatures",
    .usage = "-p PUB FILE... [--signature SIG]",
    .help = "Checks each file against FILE.sig. The exit status is 0 if all are valid, 2 if\n"
            "any could not be checked, and otherwise 1. A certificate only lends its key:\n"
            "its issuer and dates are not checked.\n\n"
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
    .run = run,
};
