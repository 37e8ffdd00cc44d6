#include "kit/file.h"
#include "kit/input.h"
#include "kit/output.h"
#include "kit/report.h"
#include "wattle/bound.h"
#include "wattle/by_line.h"
#include "wattle/commands.h"
#include "wattle/message.h"
#include "wattle/reserve.h"

static bool plan(output *out, const request *asked, const char *path) {
    const unsigned flags = OUTPUT_BINARY | request_force(asked);
    if (asked->value[OPT_OUTPUT] != NULL) {
        return output_plan(out, asked->value[OPT_OUTPUT], flags);
    }
    if (is_stdin(path)) {
        return output_plan(out, "-", flags);
    }
    /* Of a folder or a missing file, reading gives the better message. */
    struct stat file;
    if (names_a_descriptor(path) ||
        (stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode))) {
        return app_fail(
            "%s: not a regular file, so no FILE.sig goes beside it; name the signature with -o",
            path);
    }
    char beside[PATH_MAX];
    return path_join(beside, path, ".sig") && output_plan(out, beside, flags);
}

static bool sign_file(const request *asked, const char *path, const wattle_options *options) {
    output out;
    wattle_stream *stream = NULL;
    buffer signature = {0};
    const bool twice =
        (asked->info.abilities & WATTLE_TWO_PASS) && options->prehash == WATTLE_HASH_NONE;
    bool ok = plan(&out, asked, path) &&
              buffer_make(&signature, wattle_signature_size(asked->loaded.key)) &&
              app_check(wattle_sign_begin(&stream, asked->loaded.key, options)) &&
              (twice ? message_feed_twice(stream, path) : message_feed(stream, path, "signing")) &&
              app_check(wattle_sign_finish(stream, signature.data, signature.size, &signature.len));
    out.contents = &signature;
    ok = ok && outputs_write(&out, 1);
    if (ok && out.kind == OUTPUT_FILE) {
        app_note("wrote %s", out.name);
    }
    wattle_stream_free(stream);
    buffer_free(&signature);
    return ok;
}

/* One slip stops them all before a leaf is taken, since the user will run the command again. */
static bool check_files(const request *asked) {
    bool ok = true;
    for (size_t i = 0; i < asked->operand_count; i++) {
        output out;
        ok &= input_check(asked->operands[i], "the data") && plan(&out, asked, asked->operands[i]);
    }
    return ok || (asked->operand_count > 1 && app_fail("nothing was signed"));
}

static int run(request *asked) {
    if (asked->value[OPT_OUTPUT] != NULL && asked->operand_count > 1) {
        app_error("-o names one signature, and there are %zu files; without it each gets FILE.sig",
                  asked->operand_count);
        return APP_EXIT_ERROR;
    }
    message_options message;
    if (!sign_lines_check(asked) || !message_options_parse(&message, asked) ||
        !request_load_key(asked, asked->value[OPT_KEY], NEED_SECRET, WATTLE_CAN_SIGN) ||
        !bound_prepare(asked) || !request_permits_scheme(asked) ||
        !message_options_apply(&message, asked)) {
        return APP_EXIT_ERROR;
    }
    if (asked->value[OPT_LINES] != NULL) {
        return sign_lines(asked, &message.options);
    }
    if (asked->loaded.in_store && !(check_files(asked) && reserve_leaves(asked))) {
        return APP_EXIT_ERROR;
    }
    bool ok = true;
    for (size_t i = 0; i < asked->operand_count; i++) {
        ok &= sign_file(asked, asked->operands[i], &message.options);
    }
    if (asked->loaded.in_store) {
        report_leaves(asked, 0);
    }
    return app_exit_status(ok);
}

const app_command sign_command = {
    .name = "sign",
    .summary = "sign files or standard input",
    .usage = "-k KEY FILE... [-o SIG] [--deterministic]",
    .help = "Writes each file's signature to FILE.sig, as the standard's raw bytes. The\n"
            "signature of standard input (-) goes to standard output. Any size will do.\n"
            "A stateful key spends one of its signatures on each file. With a one-level key,\n"
            "-s LMS or -s HSS chooses the form of the signature. A key from 'key bind'\n"
            "takes its signatures from etcd.\n\n"
            "With --lines, each line of standard input (or of one FILE) is signed as it\n"
            "arrives, and answered with a line of base64. A line has at most 1 MiB, and its\n"
            "LF or CRLF is not signed. ML-DSA, LMS and XMSS work ahead in a pool while they\n"
            "wait; the leaves left in it are lost at the end.\n\n"
            "Examples:\n"
            "  wattle sign -k release.key app.tar notes.txt\n"
            "  tar c src | wattle sign -k release.key - -o src.sig --context src\n"
            "  tail -f orders.log | wattle sign -k gateway.key --lines > orders.log.sig\n",
    .needs = OPTIONS(OPT_KEY),
    .takes = OPTIONS(OPT_OUTPUT, OPT_DETERMINISTIC, OPT_ALLOW_BROKEN, OPT_FORCE, OPT_LINES, OPT_POOL, OPT_STATS, MESSAGE_OPTIONS, KEY_READING_OPTIONS, ETCD_OPTIONS),
    .operands = {"FILE"},
    .operand_role = "the data",
    .more_operands = SIZE_MAX,
    .operands_waived_by = OPTIONS(OPT_LINES),
    .run = run,
};
