#include "kit/input.h"
#include "kit/output.h"
#include "kit/report.h"
#include "kit/text.h"
#include "wattle/commands.h"

static bool read_ciphertext(buffer *ciphertext, const char *path, const wattle_scheme_info *info) {
    const char *written_as = "";
    if (!input_read_small(ciphertext, path, "the ciphertext") ||
        !text_unwrap(ciphertext, &written_as, info->ciphertext_size)) {
        return false;
    }
    if (ciphertext->len == info->ciphertext_size) {
        return true;
    }
    const char *fault = *written_as == '\0' ? text_fault(ciphertext) : NULL;
    if (fault != NULL) {
        return app_fail("%s: found %s; expected a ciphertext of %s", input_name(path), fault,
                        info->name);
    }
    return app_fail("%s: found %zu bytes%s; expected %zu, a ciphertext of %s", input_name(path),
                    ciphertext->len, written_as, info->ciphertext_size, info->name);
}

static int run(request *asked) {
    output out;
    buffer ciphertext = {0};
    buffer secret = {0};
    bool ok = request_load_key(asked, asked->value[OPT_KEY], NEED_SECRET, WATTLE_CAN_ENCAP) &&
              output_plan(&out, asked->value[OPT_SECRET],
                          OUTPUT_BINARY | OUTPUT_SECRET | request_force(asked)) &&
              read_ciphertext(&ciphertext, asked->operands[0], &asked->info) &&
              buffer_make(&secret, asked->info.shared_secret_size) &&
              app_check(wattle_decap(secret.data, secret.size, asked->loaded.key, ciphertext.data,
                                     ciphertext.len, NULL));
    out.contents = &secret;
    ok = ok && outputs_write(&out, 1);
    buffer_free(&ciphertext);
    buffer_free(&secret);
    return app_exit_status(ok);
}

const app_command decap_command = {
    .name = "decap",
    .summary = "recover the shared secret from a ciphertext",
    .usage = "-k KEY CIPHERTEXT --secret FILE",
    .help = "Recovers the secret of 'wattle encap'. A changed ciphertext or another key is no\n"
            "error: by design, it gives a secret that the sender does not have.\n\n"
            "Examples:\n"
            "  wattle decap -k inbox.key hello.ct --secret shared.bin\n",
    .needs = OPTIONS(OPT_KEY, OPT_SECRET),
    .takes = OPTIONS(OPT_FORCE, KEY_READING_OPTIONS),
    .operands = {"CIPHERTEXT"},
    .operand_role = "the ciphertext",
    .run = run,
};
