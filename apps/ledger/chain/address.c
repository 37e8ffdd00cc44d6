#include "ledger/chain/address.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>
#include <wattle/encoding.h>

static const char prefix[] = "wt";
static const char hex_digits[] = "0123456789abcdefABCDEF";
enum { PREFIX_LEN = sizeof prefix - 1 };

ledger_address_text ledger_address_print(const ledger_hash *address) {
    const ledger_hash check = ledger_hash_of(address, sizeof *address);
    const ledger_hex digits = ledger_hex_of(address);
    const ledger_hex check_digits = ledger_hex_of(&check);
    ledger_address_text text;
    (void)snprintf(text.letters, sizeof text.letters, "%s%s%.8s", prefix, digits.digits,
                   check_digits.digits);
    return text;
}

bool ledger_address_is_meant(const char *text) {
    enum { LEAST_DIGITS = 8, LEAST_BARE_DIGITS = 40 };
    size_t len = 0;
    while (isalnum((unsigned char)text[len])) {
        len++;
    }
    const bool has_prefix =
        strncasecmp(text, prefix, PREFIX_LEN) == 0 || strncasecmp(text, "0x", PREFIX_LEN) == 0;
    return text[len] == '\0' &&
           (has_prefix
                ? len >= LEAST_BARE_DIGITS || strspn(text + PREFIX_LEN, hex_digits) >= LEAST_DIGITS
                : strspn(text, hex_digits) >= LEAST_BARE_DIGITS);
}

const char *ledger_address_parse(ledger_hash *address, const char *text) {
    if (strncasecmp(text, prefix, PREFIX_LEN) != 0) {
        return "an address begins with wt; 'wattle ledger address' gives a key's";
    }
    size_t len = 0;
    if (strlen(text) != LEDGER_ADDRESS_LEN ||
        strspn(text + PREFIX_LEN, hex_digits) != LEDGER_ADDRESS_LEN - PREFIX_LEN ||
        wattle_hex_decode(address->bytes, sizeof address->bytes, &len, text + PREFIX_LEN,
                          2 * sizeof address->bytes) != WATTLE_OK) {
        return "an address is wt and 72 hex digits";
    }
    const ledger_address_text again = ledger_address_print(address);
    return strcasecmp(again.letters, text) == 0 ? NULL
                                                : "its check digits do not fit, so it is mistyped";
}
