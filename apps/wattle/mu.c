/* ML-DSA's message representative, for a signer that is not to be sent the whole message. */
#include "keys/save.h"
#include "kit/input.h"
#include "kit/output.h"
#include "kit/report.h"
#include "kit/text.h"
#include "wattle/commands.h"
#include "wattle/earlier_output.h"
#include "wattle/message.h"
#include "wattle/signing.h"

/* Text is decoded whatever its length: the 64 digits of a SHA-256 digest are not a mu. */
bool mu_feed(wattle_stream *stream, const char *path) {
    buffer mu;
    const char *written_as = "";
    bool ok = input_read_small(&mu, path, "the mu") && text_unwrap(&mu, &written_as, 0);
    const char *fault = ok && *written_as == '\0' ? text_fault(&mu) : NULL;
    if (ok && fault != NULL) {
        ok = app_fail("%s: found %s; expected the %d bytes from 'wattle mu'", input_name(path),
                      fault, WATTLE_MU_SIZE);
    } else if (ok && mu.len != WATTLE_MU_SIZE) {
        ok = app_fail("%s: found %zu bytes%s; expected the %d bytes from 'wattle mu'",
                      input_name(path), mu.len, written_as, WATTLE_MU_SIZE);
    }
    ok = ok && app_check(wattle_stream_update(stream, mu.data, mu.len));
    buffer_free(&mu);
    return ok;
}

static wattle_status absorb(void *hasher, const void *piece, size_t len) {
    return wattle_hasher_update(hasher, piece, len);
}

static bool hash_rest(uint8_t *digest, size_t len, wattle_hasher *hasher, const char *path) {
    return message_feed((message_sink){absorb, hasher}, path, "hashing") &&
           app_check(wattle_hasher_finish(hasher, digest, len));
}

static bool mu_of_digest(buffer *mu, const request *asked, wattle_options options) {
    uint8_t digest[WATTLE_MAX_DIGEST_SIZE];
    const size_t len = wattle_hash_size(options.prehash);
    wattle_hasher hasher;
    options.flags |= WATTLE_MESSAGE_IS_DIGEST;
    return app_check(wattle_hasher_begin(&hasher, options.prehash)) &&
           hash_rest(digest, len, &hasher, asked->arguments[0]) &&
           app_check(
               wattle_compute_mu(mu->data, mu->len, asked->loaded.key, digest, len, &options));
}

/* H(tr || 0 || |ctx| || ctx || M) of FIPS 204, in pieces: wattle_compute_mu() takes M whole. */
static bool mu_of_message(buffer *mu, const request *asked, const wattle_options *options) {
    uint8_t tr[64];
    const uint8_t framing[] = {0, (uint8_t)options->context_len};
    buffer pk = {0};
    wattle_hasher hasher;
    const bool ok = key_encode(&pk, asked->loaded.key, WATTLE_FORM_PUBLIC, FORMAT_RAW, NULL) &&
                    app_check(wattle_hash(tr, sizeof tr, WATTLE_SHAKE_256, pk.data, pk.len)) &&
                    app_check(wattle_hasher_begin(&hasher, WATTLE_SHAKE_256)) &&
                    app_check(absorb(&hasher, tr, sizeof tr)) &&
                    app_check(absorb(&hasher, framing, sizeof framing)) &&
                    app_check(absorb(&hasher, options->context, options->context_len)) &&
                    hash_rest(mu->data, mu->len, &hasher, asked->arguments[0]);
    buffer_free(&pk);
    return ok;
}

static bool run(request *asked) {
    message_options message;
    output out;
    buffer mu = {0};
    bool ok =
        message_options_parse(&message, asked) &&
        output_plan_over(&out, asked->value[OPT_OUTPUT], OUTPUT_BINARY | request_force(asked),
                         &earlier_mu) &&
        request_load_key(asked, asked->value[OPT_PUBLIC_KEY], NEED_PUBLIC, WATTLE_CAN_SIGN) &&
        ((asked->info.abilities & WATTLE_CAN_MU) ||
         app_fail("%s has no mu; only ML-DSA does", asked->info.name)) &&
        message_options_for_signing(&message, asked, asked->loaded.key) &&
        buffer_make(&mu, WATTLE_MU_SIZE) &&
        (message.options.prehash != WATTLE_HASH_NONE ? mu_of_digest(&mu, asked, message.options)
                                                     : mu_of_message(&mu, asked, &message.options));
    out.contents = &mu;
    ok = ok && outputs_write(&out, 1);
    buffer_free(&mu);
    return ok;
}

const app_command mu_command = {
    .name = "mu",
    .summary = "reduce a file to the 64 bytes that a remote ML-DSA signer takes",
    .usage = "-p PUB FILE -o OUT",
    .help = "Writes ML-DSA's message representative, which binds the public key, the context\n"
            "and the file. A key service that takes an external mu, or 'wattle sign --mu',\n"
            "turns it into an ordinary signature of the file. Any size of file will do.\n\n"
            "Examples:\n"
            "  wattle mu -p release.pub app.tar -o app.mu\n"
            "  wattle sign -k release.key --mu app.mu -o app.tar.sig\n",
    .needs = OPTIONS(OPT_PUBLIC_KEY, OPT_OUTPUT),
    .takes = OPTIONS(OPT_ALLOW_BROKEN, OPT_FORCE, MESSAGE_OPTIONS, KEY_READING_OPTIONS),
    .arguments = {"FILE"},
    .argument_role = "the data",
    .action = run,
};
