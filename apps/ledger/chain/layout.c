#include "ledger/chain/layout.h"

#include "kit/names.h"
#include "kit/report.h"

const char *ledger_layout_name(ledger_layout layout) {
    return layout == LEDGER_FULL_KEYS ? "full-keys" : "compact";
}

bool ledger_layout_find(ledger_layout *layout, const char *name) {
    app_nearest nearest = {.typed = name};
    for (*layout = LEDGER_COMPACT; *layout <= LEDGER_FULL_KEYS; (*layout)++) {
        app_nearest_offer(&nearest, ledger_layout_name(*layout));
        if (nearest.distance == 0) {
            return true;
        }
    }
    return app_fail("--layout takes compact or full-keys, not '%s'", name);
}
