/* The readers of PEM, base64 and hex, on any text of any length. */
#include "any.h"

#define IS_TEXT(text, len) ((len) <= 1 << 30 && \valid_read((text) + (0..(len)-1)))

/* libc's two, in the types that they are used at. */

/*@ requires \valid(bytes + (0 .. len - 1));
    assigns bytes[0 .. len - 1]; */
void wipe_bytes(uint8_t *bytes, size_t len);

/*@ requires \valid(text + (0 .. len - 1));
    assigns text[0 .. len - 1]; */
void fill_text(char *text, int value, size_t len);

/*@ requires IS_TEXT(a, len) && IS_TEXT(b, len);
    assigns \nothing; */
int compare_text(const char *a, const char *b, size_t len);

#undef wt_wipe
#undef wt_fill
#undef wt_compare_var
#define wt_wipe wipe_bytes
#define wt_fill fill_text
#define wt_compare_var compare_text

#include "keyfile/encoding.c"

#define HAS_ROOM(digits) (\valid(digits) && \valid((digits)->bytes + (0..(digits)->size - 1)))
#define IS_KEYWORD(word)                                                                           \
    (\valid_read((word) + (0..3)) &&                                                               \
        ((word)[3] == 0 || (\valid_read((word) + (0..5)) && (word)[5] == 0)))

/*@ requires HAS_ROOM(digits) && digits->pending_bits < 8 && bits <= 6;
    assigns digits->len, digits->pending, digits->pending_bits,
            digits->bytes[0 .. digits->size - 1];
    ensures digits->pending_bits < 8; */
static void push_digit(digit_reader *digits, uint32_t value, unsigned bits);

/*@ requires HAS_ROOM(digits) && \valid(len) && \separated(len, digits);
    assigns *len, digits->bytes[0 .. digits->size - 1];
    ensures *len <= digits->size; */
static wattle_status finish_digits(digit_reader *digits, size_t *len, bool well_formed);

/*@ requires \valid(value);
    assigns *value; */
static bool hex_value(uint32_t *value, uint32_t c);

/*@ requires \valid(value);
    assigns *value; */
static bool base64_value(uint32_t *value, uint32_t c);

/*@ requires IS_TEXT(text, len);
    assigns \nothing;
    ensures \result ==> len > 2; */
static bool is_prefix(const char *text, size_t len);

/*@ requires \valid_read(digits) && digits->pending_bits < 8;
    assigns \nothing; */
static bool ends_cleanly(const digit_reader *digits, size_t padding);

/*@ requires \valid(bytes + (0 .. bytes_size - 1)) && \valid(bytes_len) && IS_TEXT(text, text_len);
    assigns bytes[0 .. bytes_size - 1], *bytes_len; */
wattle_status wattle_hex_decode(uint8_t *bytes, size_t bytes_size, size_t *bytes_len,
                                const char *text, size_t text_len);

/*@ requires \valid(bytes + (0 .. bytes_size - 1)) && \valid(bytes_len) && IS_TEXT(text, text_len);
    assigns bytes[0 .. bytes_size - 1], *bytes_len; */
wattle_status wattle_base64_decode(uint8_t *bytes, size_t bytes_size, size_t *bytes_len,
                                   const char *text, size_t text_len);

/*@ requires IS_KEYWORD(text);
    assigns \nothing;
    ensures \result <= 5 && \valid_read(text + (0 .. \result)); */
static size_t text_len_of(const char *text);

/*@ requires IS_TEXT(text, len) && from <= len;
    assigns \nothing;
    ensures \result == len || (from <= \result && \result + DASHES <= len); */
static size_t find_dashes(const char *text, size_t len, size_t from);

/*@ requires \valid(label + (0 .. WATTLE_MAX_LABEL_SIZE - 1)) && IS_KEYWORD(keyword);
    requires IS_TEXT(text, len) && start <= len;
    assigns label[0 .. WATTLE_MAX_LABEL_SIZE - 1];
    ensures \result <= len; */
static size_t read_boundary(char *label, const char *keyword, const char *text, size_t len,
                            size_t start);

/*@ requires \valid(block) && IS_TEXT(text, text_len);
    assigns *block;
    ensures \result == WATTLE_OK ==>
            block->end <= text_len && IS_TEXT(block->base64, block->base64_len); */
wattle_status wattle_pem_find(wattle_pem_block *block, const char *text, size_t text_len);

/*@ assigns \nothing; */
WT_INLINE uint32_t wt_within(uint32_t c, uint32_t low, uint32_t high);

/*@ assigns \nothing; */
WT_INLINE bool wt_is_mark(char c, char mark);

/*@ assigns \nothing; */
WT_INLINE bool wt_is_space(char c);

/*@ assigns \nothing;
    ensures \result == \min(a, b); */
WT_INLINE size_t wt_min(size_t a, size_t b);
