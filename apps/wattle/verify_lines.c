/* The nth line of the signatures belongs to the nth line of the data. */
#include "kit/input.h"
#include "kit/lines.h"
#include "kit/report.h"
#include "wattle/by_line.h"
#include "wattle/message.h"

#include <inttypes.h>
#include <wattle/encoding.h>

typedef struct verifier {
    const request *asked;
    const wattle_options *options;
    line_reader data;
    line_reader signatures;
    buffer signature;
} verifier;

static int judge(verifier *v, wattle_bytes line, wattle_bytes text) {
    buffer *signature = &v->signature;
    if (wattle_base64_decode(signature->data, signature->size, &signature->len,
                             (const char *)text.data, text.len) != WATTLE_OK) {
        app_error("%s: line %" PRIu64 ": signature invalid: that line of %s is not base64",
                  v->data.name, v->data.number, v->signatures.name);
        return APP_EXIT_INVALID;
    }
    const wattle_status verdict = wattle_verify(v->asked->loaded.key, signature->data,
                                                signature->len, line.data, line.len, v->options);
    if (verdict != WATTLE_ERR_SIGNATURE) {
        return app_exit_status(app_check(verdict));
    }
    app_error("%s: line %" PRIu64 ": signature invalid: the line, the key, the context or the "
              "pre-hash is not the signer's, or the signature's %zu bytes are damaged",
              v->data.name, v->data.number, signature->len);
    return APP_EXIT_INVALID;
}

/* At once, for a reader that waits for it. app_finish() reports a failure. */
static bool tell(const verifier *v, int status) {
    if (v->asked->value[OPT_QUIET] != NULL) {
        return true;
    }
    (void)printf("line %" PRIu64 ": %s\n", v->data.number,
                 status == APP_EXIT_OK ? "OK" : "INVALID");
    return fflush(stdout) == 0;
}

static int end_of_one(const verifier *v) {
    if (v->data.number > v->signatures.number) {
        app_error("%s: line %" PRIu64 " has no signature: %s ends before it", v->data.name,
                  v->data.number, v->signatures.name);
        return tell(v, APP_EXIT_INVALID) ? APP_EXIT_INVALID : APP_EXIT_ERROR;
    }
    app_error("%s: signature %" PRIu64 " has no line: %s ends before it", v->signatures.name,
              v->signatures.number, v->data.name);
    return APP_EXIT_INVALID;
}

static int verify_all(verifier *v) {
    for (int worst = APP_EXIT_OK;;) {
        wattle_bytes line;
        wattle_bytes text;
        const line_outcome data = lines_next(&line, &v->data);
        const line_outcome signature =
            data == LINE_FAILED ? LINE_FAILED : lines_next(&text, &v->signatures);
        if (signature == LINE_FAILED) {
            return APP_EXIT_ERROR;
        }
        if (data != signature) {
            return end_of_one(v);
        }
        if (data == LINE_END) {
            if (v->data.number == 0) {
                app_warn("%s: there are no lines, so nothing was verified", v->data.name);
            }
            return worst;
        }
        const int status = judge(v, line, text);
        if (status == APP_EXIT_ERROR || !tell(v, status)) {
            return APP_EXIT_ERROR;
        }
        worst = status > worst ? status : worst;
    }
}

int verify_lines(request *asked, const wattle_options *options) {
    const char *path = asked->operands[0];
    char signatures[PATH_MAX];
    verifier v = {.asked = asked, .options = options, .data = {.fd = -1}, .signatures = {.fd = -1}};
    const bool ready =
        signature_path(signatures, asked, path) && request_prepare_key(asked) &&
        lines_open(&v.data, input_open(path, "the data"), input_name(path), MAX_LINE_SIZE) &&
        lines_open(&v.signatures, input_open(signatures, "the signatures"), input_name(signatures),
                   MAX_LINE_SIZE) &&
        buffer_make(&v.signature, MAX_LINE_SIZE);
    const int status = ready ? verify_all(&v) : APP_EXIT_ERROR;
    lines_close(&v.data);
    lines_close(&v.signatures);
    buffer_free(&v.signature);
    return status;
}
