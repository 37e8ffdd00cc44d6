#include "wattle/earlier_output.h"

#include "hybrid/schemes.h"
#include "keys/forms.h"
#include "keys/recognise.h"
#include "kit/names.h"

#include <string.h>

/* Text and padding fail this. The shortest signature, of 555 bytes, has about 220 values. */
static bool looks_random(const buffer *bytes) {
    enum { ENOUGH_VALUES = 100 };
    bool seen[256] = {false};
    size_t values = 0;
    unsigned all_bits = 0;
    for (size_t i = 0; i < bytes->len; i++) {
        values += !seen[bytes->data[i]];
        seen[bytes->data[i]] = true;
        all_bits |= bytes->data[i];
    }
    return all_bits >= 0x80 && values >= ENOUGH_VALUES;
}

static uint32_t word_at(const buffer *bytes, size_t offset) {
    const uint8_t *at = bytes->data + offset;
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

/* HSS has too many lengths to list, but begins with small numbers (RFC 8554): up to seven further
 * levels, unless it is bare LMS; a leaf; and one of the sixteen types of one-time signature. */
static bool begins_like_lms(const buffer *bytes) {
    enum { SHORTEST = 780, LONGEST = 80000, LEAVES = 1 << 25, TYPES = 16 };
    if (bytes->len < SHORTEST || bytes->len > LONGEST || bytes->len % 4 != 0) {
        return false;
    }
    const bool bare = word_at(bytes, 0) < LEAVES && word_at(bytes, 4) - 1 < TYPES;
    return bare ||
           (word_at(bytes, 0) < 8 && word_at(bytes, 4) < LEAVES && word_at(bytes, 8) - 1 < TYPES);
}

static bool fits_signature(const buffer *bytes, wattle_scheme scheme,
                           const wattle_scheme_info *lms) {
    const wattle_scheme_info info = app_describe(scheme);
    if (other_form(scheme) != 0) {
        return has_signature_form(bytes, scheme);
    }
    /* ECDSA's two numbers may lose their leading zeros: eight or more, once in 2^40 signatures. */
    if (WATTLE_FAMILY_OF(scheme) == HYBRID_COMPOSITE_FAMILY &&
        (info.abilities & WATTLE_LENGTH_VARIES)) {
        return bytes->len <= info.signature_size && bytes->len + 8 > info.signature_size;
    }
    return bytes->len == info.signature_size && memcmp(info.oid, lms->oid, sizeof info.oid) != 0;
}

static bool could_be_signature(const buffer *start, uint64_t file_size, const void *context) {
    (void)context;
    if (file_size != start->len || !looks_random(start)) {
        return false;
    }
    const wattle_scheme_info lms = app_describe(WATTLE_HSS);
    bool fits = begins_like_lms(start);
    for (size_t i = 0; !fits && wattle_scheme_at(i) != 0; i++) {
        fits = fits_signature(start, wattle_scheme_at(i), &lms);
    }
    return fits && !(begins_like_der(start) && holds_key_file(start));
}

/* ML-KEM-1024's public keys are as long as its ciphertexts, which never pass its check of a key. */
static bool is_raw_public_key(const buffer *bytes) {
    wattle_key *key = NULL;
    const bool found = wattle_key_import(&key, WATTLE_ML_KEM_1024, WATTLE_KEY_PUBLIC, bytes->data,
                                         bytes->len) == WATTLE_OK;
    wattle_key_free(key);
    return found;
}

static bool could_be_ciphertext(const buffer *start, uint64_t file_size, const void *context) {
    (void)context;
    bool fits = false;
    for (size_t i = 0; !fits && wattle_scheme_at(i) != 0; i++) {
        fits = app_describe(wattle_scheme_at(i)).ciphertext_size == file_size;
    }
    return fits && looks_random(start) && !is_raw_public_key(start);
}

/* 32 random bytes are that once in 2^32 files. No secret byte is used as an index. */
static bool is_ascii(const buffer *bytes) {
    unsigned all_bits = 0;
    for (size_t i = 0; i < bytes->len; i++) {
        all_bits |= bytes->data[i];
    }
    return all_bits < 0x80;
}

static bool could_be_secret(const buffer *start, uint64_t file_size, const void *context) {
    (void)context;
    bool fits = false;
    for (size_t i = 0; !fits && wattle_scheme_at(i) != 0; i++) {
        fits = app_describe(wattle_scheme_at(i)).shared_secret_size == file_size;
    }
    return fits && !is_ascii(start);
}

static bool could_be_mu(const buffer *start, uint64_t file_size, const void *context) {
    (void)context;
    return file_size == WATTLE_MU_SIZE && !is_ascii(start);
}

const output_type earlier_mu = {"a mu", could_be_mu, NULL};
const output_type earlier_signature = {"a signature", could_be_signature, NULL};
const output_type earlier_ciphertext = {"a ciphertext", could_be_ciphertext, NULL};
const output_type earlier_secret = {"a shared secret", could_be_secret, NULL};
