/* PEM (RFC 7468). */
#include "keyfile/text.h"

#include <wattle/encoding.h>

enum { DASHES = 5, BYTES_PER_LINE = 48 };

static const char begin_line[] = "-----BEGIN ";
static const char end_line[] = "-----END ";
static const char line_tail[] = "-----\n";

/* The bound also keeps the compiler from calling strlen(), which a freestanding build lacks. */
static size_t text_len_of(const char *text) {
    size_t len = 0;
    while (text[len] != '\0' && len + 1 < WATTLE_MAX_LABEL_SIZE) {
        len++;
    }
    return len;
}

bool wt_pem_label_ends_in(const char *label, const char *ending) {
    const size_t len = text_len_of(label);
    const size_t ending_len = text_len_of(ending);
    return len >= ending_len && wt_compare_var(label + len - ending_len, ending, ending_len) == 0;
}

/* With padding and line ends. */
static WT_NOINLINE size_t body_size_var(size_t der_len) {
    return 4 * ((der_len + 2) / 3) + (der_len + BYTES_PER_LINE - 1) / BYTES_PER_LINE;
}

size_t wt_pem_size(const char *label, size_t der_len) {
    const size_t frame = text_len_of(begin_line) + text_len_of(end_line) +
                         2 * (text_len_of(label) + text_len_of(line_tail));
    return frame + body_size_var(der_len);
}

static uint8_t *put_text(uint8_t *at, const char *text) {
    const size_t len = text_len_of(text);
    wt_copy(at, text, len);
    return at + len;
}

/* The text still to be written is always longer than the DER still to be read, and both end at the
 * same place, so writing never overtakes reading. */
void wt_pem_wrap(uint8_t *file, const char *label, size_t der_len) {
    const uint8_t *der = file + wt_pem_size(label, der_len) - der_len;
    uint8_t *at = put_text(put_text(put_text(file, begin_line), label), line_tail);
    for (size_t line = 0; line < der_len; line += BYTES_PER_LINE) {
        at += wt_base64_write(at, der + line, wt_min(BYTES_PER_LINE, der_len - line), 0);
        *at++ = '\n';
    }
    (void)put_text(put_text(put_text(at, end_line), label), line_tail);
}

/* The offset of the next five dashes, or `len`. */
static size_t find_dashes(const char *text, size_t len, size_t from) {
    size_t run = 0;
    for (size_t i = from; i < len; i++) {
        run = wt_is_mark(text[i], '-') ? run + 1 : 0;
        if (run == DASHES) {
            return i + 1 - DASHES;
        }
    }
    return len;
}

/* Reads "-----KEYWORD label-----" at `start`, and returns the offset after it, or zero. */
static size_t read_boundary(char label[WATTLE_MAX_LABEL_SIZE], const char *keyword,
                            const char *text, size_t len, size_t start) {
    const size_t keyword_len = text_len_of(keyword);
    size_t at = start + DASHES + keyword_len;
    if (at >= len || wt_compare_var(text + start + DASHES, keyword, keyword_len) != 0) {
        return 0;
    }
    wt_fill(label, 0, WATTLE_MAX_LABEL_SIZE);
    const size_t stop = find_dashes(text, wt_min(len, at + WATTLE_MAX_LABEL_SIZE), at);
    if (stop == wt_min(len, at + WATTLE_MAX_LABEL_SIZE)) {
        return 0;
    }
    for (size_t used = 0; at < stop; at++) {
        if (!wt_is_space(text[at])) {
            if (used > 0 && wt_is_space(text[at - 1])) {
                label[used++] = ' ';
            }
            label[used++] = text[at];
        }
    }
    return stop + DASHES;
}

wattle_status wattle_pem_find(wattle_pem_block *block, const char *text, size_t text_len) {
    if (block == NULL || (text == NULL && text_len > 0)) {
        return WATTLE_ERR_ARGUMENT;
    }
    *block = (wattle_pem_block){.end = text_len};
    size_t body = 0;
    for (size_t at = 0; body == 0; at++) {
        at = find_dashes(text, text_len, at);
        if (at == text_len) {
            return WATTLE_ERR_KEYFILE_NO_KEY;
        }
        body = read_boundary(block->label, "BEGIN", text, text_len, at);
    }
    const size_t stop = find_dashes(text, text_len, body);
    char end_label[WATTLE_MAX_LABEL_SIZE];
    const size_t end = read_boundary(end_label, "END", text, text_len, stop);
    if (end == 0 || wt_compare_var(end_label, block->label, sizeof end_label) != 0) {
        block->end = stop;
        return WATTLE_ERR_ENCODING;
    }
    block->base64 = text + body;
    block->base64_len = stop - body;
    block->end = end;
    return WATTLE_OK;
}
