/* CSV files, and the amounts and addresses in them. */
#include "ledger/chain/address.h"
#include "ledger/sheet/sheet.h"
#include "ledger_sample.h"

#include <strings.h>

enum { MOST_ROWS = 20 };

typedef struct findings {
    size_t rows;
    size_t last_line;
    ledger_hash digest; /* of all rows */
} findings;

static bool check_item(void *state, const sheet_item *item) {
    findings *found = state;
    must(++found->rows <= MOST_ROWS && item->amount <= LEDGER_MOST_MONEY && item->who[0] != '\0');
    must(item->line > found->last_line);
    found->last_line = item->line;
    ledger_hash address;
    if (ledger_address_parse(&address, item->who) == NULL) {
        const ledger_address_text text = ledger_address_print(&address);
        must(ledger_address_is_meant(item->who) && strcasecmp(text.letters, item->who) == 0);
    }
    ledger_hash parts[3] = {found->digest, ledger_hash_of(item->who, strlen(item->who))};
    ledger_put_number(parts[2].bytes, item->amount, 8);
    found->digest = ledger_hash_of(parts, sizeof parts);
    return true;
}

static bool parse(findings *found, const uint8_t *data, size_t size, bool as_written) {
    const sheet_options options = {.most_rows = MOST_ROWS,
                                   .has_balances = size % 2 == 0,
                                   .as_written = as_written,
                                   .take = check_item,
                                   .state = found};
    ledger_list contents = {0};
    must(ledger_list_append(&contents, data, size, 1));
    FILE *messages = silence_messages();
    const bool parsed = sheet_parse(&contents, "input", &options);
    stderr = messages;
    must(found->last_line <= size && (!parsed || found->rows > 0));
    return parsed;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* --as-written lets more sheets pass, and changes the reading of none. */
    findings wary = {0};
    findings trusting = {0};
    const bool passes_trusted = parse(&trusting, data, size, true);
    if (parse(&wary, data, size, false)) {
        must(passes_trusted && ledger_same(&wary.digest, &trusting.digest));
    }
    return 0;
}
