/* The DER reader, on any bytes of any length. */
#include "any.h"

#include "keyfile/der.h"

#define IS_DER(der) ((der).len <= 1 << 30 && \valid_read((der).at + (0..(der).len - 1)))

/*@ requires \valid_read(at);
    assigns \nothing;
    ensures \result < 256; */
unsigned wt_der_byte(const uint8_t *at);

/*@ assigns \nothing; */
size_t wt_der_size(size_t contents_len);

/* What each of these hands on is again readable. */

/*@ requires \valid(contents) && \valid(der) && \separated(contents, der) && IS_DER(*der);
    assigns *contents, *der;
    ensures IS_DER(*der) && (\result ==> IS_DER(*contents)); */
bool wt_der_take(wt_der *contents, wt_der *der, unsigned tag);

/*@ requires \valid(contents) && \valid(der) && \separated(contents, der) && IS_DER(*der);
    assigns *contents, *der;
    ensures IS_DER(*der) && (\result ==> IS_DER(*contents)); */
bool wt_der_take_bits(wt_der *contents, wt_der *der, unsigned tag);

/*@ requires \valid(contents) && IS_DER(der);
    assigns *contents;
    ensures \result ==> IS_DER(*contents); */
bool wt_der_is_only(wt_der *contents, wt_der der, unsigned tag);

/*@ requires \valid(text + (0 .. text_size - 1)) && text_size <= 1 << 30 && IS_DER(oid);
    assigns text[0 .. text_size - 1]; */
bool wt_der_oid_text(char *text, size_t text_size, wt_der oid);

#include "keyfile/der.c"

/*@ assigns \nothing; */
static size_t length_bytes(size_t contents_len);

/*@ requires \valid(number) && number->count <= MAX_ARC_DIGITS;
    assigns *number;
    ensures number->count <= MAX_ARC_DIGITS; */
static bool arc_shift_in(arc *number, unsigned seven_bits);

/*@ requires \valid(number) && number->count <= MAX_ARC_DIGITS;
    assigns *number;
    ensures number->count <= \old(number->count); */
static unsigned arc_split_first(arc *number);
