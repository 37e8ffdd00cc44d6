/* verify --lines. The nth line of the signatures belongs to the nth line of the data. */
#include "kit/input.h"
#include "kit/lines.h"
#include "kit/report.h"
#include "kit/text.h"
#include "wattle/verifier.h"

#include <inttypes.h>
#include <openssl/evp.h>
#include <string.h>
#include <wattle/encoding.h>

typedef struct line_pairs {
    verifier *verifier;
    line_reader data;
    line_reader signatures;
    buffer decoded; /* room for any line's signature */
} line_pairs;

/* Signatures are public, so libcrypto's tables may decode them, several times as fast as our
 * constant-time code. It passes over faults in the padding, so the last group is left to ours. */
static bool decode_plain_base64(buffer *decoded, wattle_bytes text) {
    if (text.len == 0 || text.len % 4 != 0 || memchr(text.data, '=', text.len - 4) != NULL) {
        return false;
    }
    const size_t digits = text.len - 4;
    const size_t len = digits / 4 * 3;
    size_t last_len = 0;
    const bool ok = EVP_DecodeBlock(decoded->data, text.data, (int)digits) == (int)len &&
                    wattle_base64_decode(decoded->data + len, decoded->size - len, &last_len,
                                         (const char *)text.data + digits, 4) == WATTLE_OK;
    decoded->len = len + last_len;
    return ok;
}

/* A line as `sign --lines` wrote it needs no memory of its own. */
static bool read_signature(given_signature *signature, line_pairs *pairs, wattle_bytes text) {
    buffer *decoded = &pairs->decoded;
    if (decode_plain_base64(decoded, text)) {
        *signature = (given_signature){.bytes = *decoded, .written_as = " as base64"};
        return true;
    }
    return buffer_copy(&signature->bytes, text.data, text.len) &&
           text_unwrap(&signature->bytes, &signature->written_as, 0);
}

static verdict verify_pair(line_pairs *pairs, wattle_bytes line, wattle_bytes text) {
    verifier *v = pairs->verifier;
    given_signature signature = {0};
    verdict given = {.status = APP_EXIT_ERROR};
    if (read_signature(&signature, pairs, text)) {
        char name[PATH_MAX + 32];
        const uint64_t number = pairs->data.number;
        (void)snprintf(name, sizeof name, "line %" PRIu64 " of %s", number, pairs->signatures.name);
        signature.name = name;
        given = verifier_conclude(v, verifier_try_bytes(v, &signature.bytes, line), &signature,
                                  (sighting){pairs->data.name, number});
    }
    if (signature.bytes.data != pairs->decoded.data) {
        buffer_free(&signature.bytes);
    }
    return given;
}

static bool print_json_line(uint64_t number, const verdict *given) {
    json_t *result = verdict_json(json_pack("{sI}", "line", (json_int_t)number), given);
    const bool ok = (result != NULL || app_fail("out of memory")) &&
                    json_dumpf(result, stdout, APP_JSON_STYLE) == 0 && putchar('\n') != EOF;
    json_decref(result);
    return ok;
}

/* A reader may be waiting, so it goes out before we could wait. app_finish() reports a failure. */
static bool tell(const line_pairs *pairs, const verdict *given) {
    const verifier *v = pairs->verifier;
    if (v->asked->value[OPT_JSON] != NULL) {
        if (!print_json_line(pairs->data.number, given)) {
            return false;
        }
    } else if (v->asked->value[OPT_QUIET] != NULL) {
        return true;
    } else if (given->status == APP_EXIT_OK) {
        (void)printf("line %" PRIu64 ": OK", pairs->data.number);
        verdict_print_details(v, given, false);
    } else {
        (void)printf("line %" PRIu64 ": INVALID\n", pairs->data.number);
    }
    const bool more_is_here =
        lines_waiting(&pairs->data, 1) > 0 && lines_waiting(&pairs->signatures, 1) > 0;
    return (given->status == APP_EXIT_OK && more_is_here) || fflush(stdout) == 0;
}

static bool is_blank(wattle_bytes text) {
    buffer line = {0};
    buffer tidy = {0};
    const bool blank = buffer_copy(&line, text.data, text.len) && text_tidy(&tidy, &line) &&
                       strspn((const char *)tidy.data, " \t\r") >= tidy.len;
    buffer_free(&line);
    buffer_free(&tidy);
    return blank;
}

/* Once the data has ended. Editors leave blank lines after the last signature. */
static int check_end(line_pairs *pairs) {
    wattle_bytes text;
    line_outcome outcome = lines_next(&text, &pairs->signatures);
    while (outcome == LINE_READ && is_blank(text)) {
        outcome = lines_next(&text, &pairs->signatures);
    }
    if (outcome == LINE_READ) {
        app_error("%s: signature %" PRIu64 " has no line: %s ends before it",
                  pairs->signatures.name, pairs->signatures.number, pairs->data.name);
        return APP_EXIT_INVALID;
    }
    return app_exit_status(
        outcome == LINE_END &&
        (pairs->data.number > 0 ||
         app_fail("%s: there are no lines, so nothing was verified", pairs->data.name)));
}

static int verify_all(line_pairs *pairs) {
    int worst = APP_EXIT_OK;
    wattle_bytes line;
    wattle_bytes text;
    line_outcome outcome = LINE_READ;
    while ((outcome = lines_next(&line, &pairs->data)) == LINE_READ) {
        outcome = lines_next(&text, &pairs->signatures);
        if (outcome == LINE_END) {
            app_error("%s: line %" PRIu64 " has no signature: %s ends before it", pairs->data.name,
                      pairs->data.number, pairs->signatures.name);
            return tell(pairs, &(verdict){.status = APP_EXIT_INVALID}) ? APP_EXIT_INVALID
                                                                       : APP_EXIT_ERROR;
        }
        const verdict given = outcome == LINE_READ ? verify_pair(pairs, line, text)
                                                   : (verdict){.status = APP_EXIT_ERROR};
        if (given.status == APP_EXIT_ERROR || !tell(pairs, &given)) {
            return APP_EXIT_ERROR;
        }
        worst = given.status > worst ? given.status : worst;
    }
    const int status = outcome == LINE_END ? check_end(pairs) : APP_EXIT_ERROR;
    return status > worst ? status : worst;
}

int verify_lines(verifier *v) {
    const char *path = v->asked->arguments[0];
    char signatures[PATH_MAX];
    line_pairs pairs = {.verifier = v, .data = {.fd = -1}, .signatures = {.fd = -1}};
    const bool ready =
        verifier_find_signature(signatures, v, path) &&
        lines_open(&pairs.data, input_open(path, "the data"), input_name(path), MAX_LINE_SIZE) &&
        lines_open(&pairs.signatures, input_open(signatures, "the signatures"),
                   input_name(signatures), MAX_LINE_SIZE) &&
        buffer_make(&pairs.decoded, MAX_LINE_SIZE);
    const int status = ready ? verify_all(&pairs) : APP_EXIT_ERROR;
    lines_close(&pairs.data);
    lines_close(&pairs.signatures);
    buffer_free(&pairs.decoded);
    return status;
}
