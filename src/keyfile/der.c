#include "keyfile/der.h"

#include "base/secret.h"

/* Enough for WATTLE_MAX_KEYFILE_SIZE. */
enum { MAX_LENGTH_BYTES = 3 };

unsigned wt_der_byte(const uint8_t *at) {
    /* Tags, lengths, versions and OIDs are the same for every key of a scheme. */
    return wt_reveal(*at);
}

static size_t length_bytes(size_t contents_len) {
    size_t count = 0;
    /*@ loop assigns rest, count; */
    for (size_t rest = contents_len < 0x80 ? 0 : contents_len; rest > 0; rest >>= 8) {
        count++;
    }
    return count;
}

size_t wt_der_size(size_t contents_len) {
    return 2 + length_bytes(contents_len) + contents_len;
}

uint8_t *wt_der_put_header(uint8_t *at, unsigned tag, size_t contents_len) {
    size_t count = length_bytes(contents_len);
    *at++ = (uint8_t)tag;
    *at++ = (uint8_t)(count > 0 ? 0x80 | count : contents_len);
    while (count-- > 0) {
        *at++ = (uint8_t)(contents_len >> (8 * count));
    }
    return at;
}

bool wt_der_take(wt_der *contents, wt_der *der, unsigned tag) {
    if (der->len < 2 || wt_der_byte(der->at) != tag) {
        return false;
    }
    size_t len = wt_der_byte(der->at + 1);
    size_t header = 2;
    if (len >= 0x80) {
        const size_t count = len - 0x80;
        if (count == 0 || count > MAX_LENGTH_BYTES || count > der->len - 2) {
            return false;
        }
        /*@ loop invariant 2 <= header <= 2 + count; loop assigns len, header; */
        for (len = 0; header < 2 + count; header++) {
            len = len << 8 | wt_der_byte(der->at + header);
        }
    }
    if (header + len != wt_der_size(len) || len > der->len - header) {
        return false;
    }
    *contents = (wt_der){der->at + header, len};
    der->at += header + len;
    der->len -= header + len;
    return true;
}

bool wt_der_take_bits(wt_der *contents, wt_der *der, unsigned tag) {
    wt_der rest = *der;
    wt_der bits;
    if (!wt_der_take(&bits, &rest, tag) || bits.len == 0 || wt_der_byte(bits.at) != 0) {
        return false;
    }
    *contents = (wt_der){bits.at + 1, bits.len - 1};
    *der = rest;
    return true;
}

bool wt_der_is_only(wt_der *contents, wt_der der, unsigned tag) {
    wt_der inner;
    if (!wt_der_take(&inner, &der, tag) || der.len > 0) {
        return false;
    }
    *contents = inner;
    return true;
}

/* An arc may have any size (a UUID has 128 bits), so it is kept as decimal digits, lowest first. */
enum { MAX_ARC_DIGITS = 48 };
typedef struct arc {
    uint8_t digits[MAX_ARC_DIGITS];
    size_t count;
} arc;

static bool arc_shift_in(arc *number, unsigned seven_bits) {
    unsigned carry = seven_bits;
    /*@ loop invariant i <= number->count <= MAX_ARC_DIGITS; loop assigns i, carry, *number; */
    for (size_t i = 0; i < number->count || carry > 0; i++) {
        if (i == MAX_ARC_DIGITS) {
            return false;
        }
        carry += number->digits[i] * 128U;
        /* Exactly carry / 10 below 16389; here it is under 1280. */
        const unsigned tens = carry * 6554 >> 16;
        number->digits[i] = (uint8_t)(carry - 10 * tens);
        carry = tens;
        number->count += i == number->count;
    }
    return true;
}

/* The first number is 40 times the first arc (0, 1 or 2) plus the second. Leaves the second. */
static unsigned arc_split_first(arc *number) {
    const unsigned first = number->count > 2 ? 2 : number->digits[1] >> 2U;
    unsigned borrow = 4 * first;
    /*@ loop assigns i, borrow, number->digits[0 .. MAX_ARC_DIGITS - 1]; */
    for (size_t i = 1; borrow > 0 && i < number->count; i++) {
        const bool short_of = number->digits[i] < borrow;
        number->digits[i] = (uint8_t)(number->digits[i] + (short_of ? 10U : 0U) - borrow);
        borrow = short_of;
    }
    /*@ loop invariant number->count <= \at(number->count, Pre); loop assigns number->count; */
    while (number->count > 1 && number->digits[number->count - 1] == 0) {
        number->count--;
    }
    return first;
}

bool wt_der_oid_text(char *text, size_t text_size, wt_der oid) {
    size_t used = 0;
    arc number = {.count = 1};
    bool within_arc = false;
    /*@ loop invariant used <= text_size && number.count <= MAX_ARC_DIGITS;
        loop assigns i, used, number, within_arc, text[0 .. text_size - 1]; */
    for (size_t i = 0; i < oid.len; i++) {
        const unsigned byte = wt_der_byte(oid.at + i);
        if ((byte == 0x80 && !within_arc) || !arc_shift_in(&number, byte & 0x7f) ||
            used + number.count + 3 > text_size) {
            return false;
        }
        within_arc = byte >= 0x80;
        if (within_arc) {
            continue;
        }
        if (used == 0) {
            text[used++] = (char)('0' + arc_split_first(&number));
        }
        text[used++] = '.';
        /*@ loop invariant used + number.count < text_size && number.count <= MAX_ARC_DIGITS;
            loop assigns used, number.count, text[0 .. text_size - 1]; */
        while (number.count > 0) {
            text[used++] = (char)('0' + number.digits[--number.count]);
        }
        text[used] = '\0';
        number = (arc){.count = 1};
    }
    return used > 0 && !within_arc;
}
