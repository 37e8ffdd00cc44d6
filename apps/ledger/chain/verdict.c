#include "ledger/chain/verdict.h"

#include "kit/report.h"

#include <inttypes.h>
#include <stdarg.h>

static const char *const names[] = {
    [LEDGER_VALID] = "valid",
    [LEDGER_NON_CANONICAL] = "non-canonical encoding",
    [LEDGER_OVERSIZED] = "oversized encoding",
    [LEDGER_OTHER_CHAIN] = "another chain",
    [LEDGER_SCHEME_NOT_PERMITTED] = "scheme not permitted",
    [LEDGER_UNKNOWN_SENDER] = "unknown sender",
    [LEDGER_REPLAYED_NONCE] = "replayed nonce",
    [LEDGER_SKIPPED_NONCE] = "skipped nonce",
    [LEDGER_OVERSPENDING] = "overspending",
    [LEDGER_OVERFLOW] = "overflow",
    [LEDGER_WRONG_KEY] = "wrong key",
    [LEDGER_BAD_SIGNATURE] = "bad signature",
    [LEDGER_WRONG_HEIGHT] = "wrong height",
    [LEDGER_WRONG_PARENT] = "wrong parent",
    [LEDGER_CONFLICTING_BLOCK] = "conflicting block",
    [LEDGER_WRONG_ROOT] = "wrong Merkle root",
    [LEDGER_WRONG_STATE] = "wrong state root",
    [LEDGER_DAMAGED_DATABASE] = "damaged database",
    [LEDGER_REPEATED_LEAF] = "repeated leaf",
};

void ledger_refuse(ledger_verdict *verdict, ledger_reason reason, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    verdict->reason = reason;
    (void)vsnprintf(verdict->detail, sizeof verdict->detail, format, arguments);
    va_end(arguments);
}

const char *ledger_reason_name(ledger_reason reason) {
    return names[reason];
}

void ledger_verdict_report(const ledger_verdict *verdict, const char *name) {
    const ledger_hex id = ledger_hex_of(&verdict->id);
    char place[128] = "";
    if (verdict->has_id) {
        (void)snprintf(place, sizeof place, ", transaction %zu (%s)", verdict->position, id.digits);
    } else if (verdict->in_transaction) {
        (void)snprintf(place, sizeof place, ", transaction %zu", verdict->position);
    }
    app_error("%s: block %" PRIu64 "%s: %s: %s", name, verdict->height, place,
              names[verdict->reason], verdict->detail);
}
