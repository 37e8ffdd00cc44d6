/* CSV files, and the amounts and addresses in them. */
#include "ledger/chain/address.h"
#include "ledger/sheet/sheet.h"
#include "ledger_sample.h"

#include <strings.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { MOST_ROWS = 20 };
    sheet list = {0};
    FILE *messages = silence_messages();
    const bool parsed = sheet_parse(&list, (wattle_bytes){data, size}, "input", MOST_ROWS);
    stderr = messages;
    const sheet_item *items = list.items.items;
    must(list.items.count <= MOST_ROWS && (!parsed || list.items.count > 0));
    for (size_t i = 0; i < list.items.count; i++) {
        must(items[i].amount <= LEDGER_MOST_MONEY && items[i].who[0] != '\0');
        must(items[i].line <= size && items[i].line > (i > 0 ? items[i - 1].line : 0));
        ledger_hash address;
        if (ledger_address_parse(&address, items[i].who) == NULL) {
            const ledger_address_text text = ledger_address_print(&address);
            must(ledger_address_is_meant(items[i].who) &&
                 strcasecmp(text.letters, items[i].who) == 0);
        }
    }
    sheet_free(&list);
    return 0;
}
