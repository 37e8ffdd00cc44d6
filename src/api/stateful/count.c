/* 256-bit counts of leaves. They are public, so nothing here takes constant time. */
#include "base/bytes.h"

#include <wattle/state.h>

enum { SIZE = sizeof(wattle_count), LOW_WORD = SIZE - 8 };

wattle_count wattle_count_of(uint64_t value) {
    wattle_count count = {{0}};
    wt_store_be64(count.bytes + LOW_WORD, value);
    return count;
}

uint64_t wattle_count_clamp(const wattle_count *count) {
    for (size_t i = 0; i < LOW_WORD; i += 8) {
        if (wt_load_be64(count->bytes + i) != 0) {
            return UINT64_MAX;
        }
    }
    return wt_load_be64(count->bytes + LOW_WORD);
}

int wattle_count_compare(const wattle_count *a, const wattle_count *b) {
    return wt_compare_var(a->bytes, b->bytes, SIZE);
}

/* a - b is a + ~b + 1, which carries out exactly when it is not negative. */
static wattle_status combine(wattle_count *result, const wattle_count *a, const wattle_count *b,
                             bool subtract) {
    if (result == NULL || a == NULL || b == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    const uint32_t flip = subtract ? UINT32_MAX : 0;
    uint64_t carry = flip & 1;
    wattle_count value = {{0}};
    for (size_t i = SIZE; i > 0; i -= 4) {
        carry += wt_load_be32(a->bytes + i - 4);
        carry += wt_load_be32(b->bytes + i - 4) ^ flip;
        wt_store_be32(value.bytes + i - 4, (uint32_t)carry);
        carry >>= 32;
    }
    if (carry != (flip & 1)) {
        return WATTLE_ERR_ARGUMENT;
    }
    *result = value;
    return WATTLE_OK;
}

wattle_status wattle_count_add(wattle_count *sum, const wattle_count *a, const wattle_count *b) {
    return combine(sum, a, b, false);
}

wattle_status wattle_count_subtract(wattle_count *difference, const wattle_count *a,
                                    const wattle_count *b) {
    return combine(difference, a, b, true);
}

/* Returns the remainder. */
static unsigned divide_by_ten(wattle_count *count) {
    unsigned rest = 0;
    for (size_t i = 0; i < SIZE; i++) {
        rest = rest << 8 | count->bytes[i];
        count->bytes[i] = (uint8_t)(rest / 10);
        rest %= 10;
    }
    return rest;
}

wattle_status wattle_count_print(char *text, size_t text_size, const wattle_count *count) {
    if (text == NULL || count == NULL) {
        return WATTLE_ERR_ARGUMENT;
    }
    char digits[WATTLE_COUNT_TEXT_SIZE];
    size_t start = sizeof digits;
    digits[--start] = '\0';
    wattle_count rest = *count;
    do {
        digits[--start] = (char)('0' + divide_by_ten(&rest));
    } while (wattle_count_clamp(&rest) != 0);
    if (text_size < sizeof digits - start) {
        wt_fill(text, 0, text_size);
        return WATTLE_ERR_BUFFER;
    }
    wt_copy(text, digits + start, sizeof digits - start);
    return WATTLE_OK;
}

wattle_status wattle_count_parse(wattle_count *count, const char *text) {
    if (count == NULL || text == NULL || *text == '\0') {
        return WATTLE_ERR_ARGUMENT;
    }
    wattle_count value = {{0}};
    for (; *text != '\0'; text++) {
        if (*text < '0' || *text > '9') {
            return WATTLE_ERR_ARGUMENT;
        }
        unsigned carry = (unsigned)(*text - '0');
        for (size_t i = SIZE; i-- > 0;) {
            carry += 10U * value.bytes[i];
            value.bytes[i] = (uint8_t)carry;
            carry >>= 8;
        }
        if (carry != 0) {
            return WATTLE_ERR_ARGUMENT;
        }
    }
    *count = value;
    return WATTLE_OK;
}
