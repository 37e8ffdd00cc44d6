/* encap and decap. */
#include "kit/input.h"
#include "kit/report.h"
#include "kit/text.h"
#include "wattle/commands.h"
#include "wattle/earlier_output.h"

#include <string.h>

enum { CIPHERTEXT_FILE, SECRET_FILE };

/* A KEM asks for its randomness in one piece. */
static int give_test_seed(void *state, uint8_t *bytes, size_t len) {
    const buffer *seed = state;
    if (seed->len != len) {
        app_error("--test-seed has %zu bytes; this scheme takes %zu", seed->len, len);
        return 1;
    }
    memcpy(bytes, seed->data, len);
    return 0;
}

static bool encapsulate(buffer *ciphertext, buffer *secret, const request *asked) {
    const char *test_seed = asked->value[OPT_TEST_SEED];
    buffer seed = {0};
    wattle_options options = {0};
    if (test_seed != NULL) {
        options = (wattle_options){.random = give_test_seed, .random_state = &seed};
        app_warn("--test-seed is for test vectors: whoever knows it knows the shared secret");
    }
    bool ok = (test_seed == NULL || text_parse_hex(&seed, "--test-seed", test_seed)) &&
              buffer_make(ciphertext, asked->info.ciphertext_size) &&
              buffer_make(secret, asked->info.shared_secret_size);
    if (ok) {
        const wattle_status status = wattle_encap(ciphertext->data, ciphertext->size, secret->data,
                                                  secret->size, asked->loaded.key, &options);
        ok = !(status == WATTLE_ERR_RANDOM && test_seed != NULL) && app_check(status);
    }
    buffer_free(&seed);
    return ok;
}

static bool run_encap(request *asked) {
    const unsigned flags = OUTPUT_BINARY | request_force(asked);
    output files[2];
    buffer ciphertext = {0};
    buffer secret = {0};
    bool ok =
        request_load_key(asked, asked->value[OPT_PUBLIC_KEY], NEED_PUBLIC, WATTLE_CAN_ENCAP) &&
        output_plan_over(&files[CIPHERTEXT_FILE], asked->value[OPT_OUTPUT], flags,
                         &earlier_ciphertext) &&
        output_plan_over(&files[SECRET_FILE], asked->value[OPT_SECRET], flags | OUTPUT_SECRET,
                         &earlier_secret) &&
        outputs_differ(&files[CIPHERTEXT_FILE], &files[SECRET_FILE]) &&
        encapsulate(&ciphertext, &secret, asked);
    files[CIPHERTEXT_FILE].contents = &ciphertext;
    files[SECRET_FILE].contents = &secret;
    ok = ok && outputs_write(files, 2);
    buffer_free(&ciphertext);
    buffer_free(&secret);
    return ok;
}

const app_command encap_command = {
    .name = "encap",
    .summary = "make a shared secret, and the ciphertext that conveys it",
    .usage = "-p PUB -o CIPHERTEXT --secret FILE",
    .help = "Makes a fresh secret that only the key's owner can recover from the ciphertext.\n"
            "Both are written as the standard's raw bytes, or neither is.\n\n"
            "Examples:\n"
            "  wattle encap -p inbox.pub -o hello.ct --secret shared.bin\n",
    .needs = OPTIONS(OPT_PUBLIC_KEY, OPT_OUTPUT, OPT_SECRET),
    .takes = OPTIONS(OPT_TEST_SEED, OPT_FORCE, KEY_READING_OPTIONS),
    .action = run_encap,
};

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

static bool run_decap(request *asked) {
    output out;
    buffer ciphertext = {0};
    buffer secret = {0};
    bool ok =
        request_load_key(asked, asked->value[OPT_KEY], NEED_SECRET, WATTLE_CAN_ENCAP) &&
        output_plan_over(&out, asked->value[OPT_SECRET],
                         OUTPUT_BINARY | OUTPUT_SECRET | request_force(asked), &earlier_secret) &&
        read_ciphertext(&ciphertext, asked->arguments[0], &asked->info) &&
        buffer_make(&secret, asked->info.shared_secret_size) &&
        app_check(wattle_decap(secret.data, secret.size, asked->loaded.key, ciphertext.data,
                               ciphertext.len, NULL));
    out.contents = &secret;
    ok = ok && outputs_write(&out, 1);
    buffer_free(&ciphertext);
    buffer_free(&secret);
    return ok;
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
    .arguments = {"CIPHERTEXT"},
    .argument_role = "the ciphertext",
    .action = run_decap,
};
