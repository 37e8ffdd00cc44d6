#include "wattle/signing.h"

#include "kit/file.h"
#include "kit/input.h"
#include "kit/report.h"
#include "wattle/bound.h"
#include "wattle/commands.h"
#include "wattle/earlier_output.h"
#include "wattle/message.h"

static bool plan(output *out, const request *asked, const char *path) {
    const unsigned flags = OUTPUT_BINARY | request_force(asked);
    if (asked->value[OPT_OUTPUT] != NULL) {
        return output_plan_over(out, asked->value[OPT_OUTPUT], flags, &earlier_signature);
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
    return path_join(beside, path, ".sig") &&
           output_plan_over(out, beside, flags | OUTPUT_IMPLIED, &earlier_signature);
}

static bool sign_file(signer *key, const request *asked, const char *path,
                      const wattle_options *options) {
    output out;
    wattle_stream *stream = NULL;
    buffer signature = {0};
    const bool twice =
        (key->info.abilities & WATTLE_TWO_PASS) && options->prehash == WATTLE_HASH_NONE;
    wattle_options named = *options;
    named.message_name = input_name(path);
    bool ok = plan(&out, asked, path) &&
              buffer_make(&signature, wattle_signature_size(key->loaded.key)) &&
              signer_check(key, wattle_sign_begin(&stream, key->loaded.key, &named)) &&
              (twice ? message_feed_twice(stream, path) : message_feed(stream, path, "signing")) &&
              signer_check(
                  key, wattle_sign_finish(stream, signature.data, signature.size, &signature.len));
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

void sign_report_leaves(signer *key, uint64_t pooled) {
    enum { FEW = 3 };
    signer_report_lost(key, pooled);
    signer_warn_near_end(key, FEW, "get another share or a new key ready");
}

static bool sign_files(signer *key, const request *asked, const wattle_options *options) {
    if ((signer_is_stateful(key) && !check_files(asked)) || !signer_open(key) ||
        !signer_reserve(key, asked->operand_count)) {
        return false;
    }
    bool ok = true;
    for (size_t i = 0; i < asked->operand_count; i++) {
        ok &= sign_file(key, asked, asked->operands[i], options);
    }
    sign_report_leaves(key, 0);
    return ok;
}

static bool prehash_is_permitted(const signer *key, const wattle_options *options) {
    return (options->flags & WATTLE_ALLOW_BROKEN) ||
           !wattle_prehash_is_weak(wattle_key_scheme(key->loaded.key), options->prehash) ||
           app_fail("%s is weaker than %s, and a collision in it would forge the signature; use "
                    "--prehash SHA2-512, or --allow-broken to sign nonetheless",
                    wattle_hash_name(options->prehash), key->info.name);
}

static bool run(request *asked) {
    const signer_options wanted = {.path = asked->value[OPT_KEY],
                                   .scheme = asked->scheme,
                                   .phrase = &asked->phrase,
                                   .allow_broken = asked->value[OPT_ALLOW_BROKEN] != NULL};
    signer key = {0};
    message_options message;
    const bool ok =
        message_files_are_counted(asked, OPT_OUTPUT) && sign_lines_check(asked) &&
        message_options_parse(&message, asked) && signer_load(&key, &wanted) &&
        bound_prepare_signer(&key, asked) && message_options_apply(&message, asked, &key.info) &&
        prehash_is_permitted(&key, &message.options) &&
        (asked->value[OPT_LINES] != NULL ? sign_lines : sign_files)(&key, asked, &message.options);
    signer_close(&key);
    return ok;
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
            "LF or CRLF is not signed. With --pool N, ML-DSA, LMS and XMSS work ahead while\n"
            "they wait. Use no pool on a machine that may be restored from a snapshot of its\n"
            "memory. The leaves left in a pool are lost at the end.\n\n"
            "Examples:\n"
            "  wattle sign -k release.key app.tar notes.txt\n"
            "  tar c src | wattle sign -k release.key - -o src.sig --context src\n"
            "  tail -f orders.log | wattle sign -k gateway.key --lines > orders.log.sig\n",
    .needs = OPTIONS(OPT_KEY),
    .takes = OPTIONS(OPT_OUTPUT, OPT_DETERMINISTIC, OPT_ALLOW_BROKEN, OPT_FORCE, OPT_LINES,
                     OPT_POOL, OPT_STATS, MESSAGE_OPTIONS, KEY_READING_OPTIONS, ETCD_OPTIONS),
    .operands = {"FILE"},
    .operand_role = "the data",
    .more_operands = SIZE_MAX,
    .operands_waived_by = OPTIONS(OPT_LINES),
    .action = run,
};
