#include "ledger/node/events.h"

#include "kit/clock.h"
#include "kit/report.h"

#include <inttypes.h>
#include <jansson.h>

static json_t *json_hex(const ledger_hash *hash) {
    const ledger_hex text = ledger_hex_of(hash);
    return json_string(text.digits);
}

/* Takes over the fields. */
static void print_event(const node *self, const char *name, json_t *fields) {
    if (self->settings->json) {
        json_t *event =
            json_pack("{ss sI}", "event", name, "time_ns", (json_int_t)app_calendar_ns());
        if (json_object_update(event, fields) == 0) {
            (void)json_dumpf(event, stdout, 0);
            (void)putchar('\n');
        } else {
            app_warn("out of memory for an event");
        }
        json_decref(event);
    }
    json_decref(fields);
    (void)fflush(stdout);
}

void tell_ready(const node *self) {
    const uint64_t height = store_state(&self->store)->head.height;
    if (!self->settings->json) {
        printf("following the log '%s', from block %" PRIu64 "\n", self->log.name, height);
    }
    print_event(self, "ready",
                json_pack("{ss so sI}", "log", self->log.name, "chain",
                          json_hex(&self->store.rules.chain), "height", (json_int_t)height));
}

void tell_block(const node *self, const ledger_block *block, const block_costs *costs) {
    const ledger_hash hash = ledger_header_hash(&block->header);
    const size_t count = block->entries.count;
    if (!self->settings->json) {
        const ledger_hex text = ledger_hex_of(&hash);
        printf("%s block %" PRIu64 " (%s): %zu transaction%s, %zu bytes\n",
               costs->proposed ? "committed" : "received", block->header.height, text.digits, count,
               count == 1 ? "" : "s", block->bytes.len);
    }
    print_event(self, "block",
                json_pack("{sI sI so sI sI sb sI sI sI}", "entry",
                          (json_int_t)(self->place.entries - 1), "height",
                          (json_int_t)block->header.height, "hash", json_hex(&hash), "transactions",
                          (json_int_t)count, "bytes", (json_int_t)block->bytes.len, "proposed",
                          costs->proposed, "check_ns", (json_int_t)costs->check_ns, "transfer_ns",
                          (json_int_t)costs->transfer_ns, "store_ns", (json_int_t)costs->store_ns));
}

void tell_refused(const node *self, uint64_t entry, const char *reason, const char *detail,
                  const ledger_verdict *verdict) {
    char place[48] = "";
    if (verdict->in_transaction) {
        (void)snprintf(place, sizeof place, ", transaction %zu", verdict->position);
    }
    app_warn("refused entry %" PRIu64 " of the log '%s'%s: %s: %s", entry, self->log.name, place,
             reason, detail);
    print_event(self, "refused",
                json_pack("{sI ss so}", "entry", (json_int_t)entry, "reason", reason, "id",
                          verdict->has_id ? json_hex(&verdict->id) : json_null()));
}

void tell_dropped(const node *self, const ledger_verdict *verdict) {
    const ledger_hex id = ledger_hex_of(&verdict->id);
    const char *reason = ledger_reason_name(verdict->reason);
    queue_warn_of_drop(verdict);
    print_event(self, "dropped", json_pack("{ss ss}", "id", id.digits, "reason", reason));
}

void tell_stopped(const node *self) {
    const uint64_t height = store_state(&self->store)->head.height;
    const etcd_traffic traffic = etcd_traffic_of(self->log.etcd);
    if (!self->settings->json) {
        printf("stopped at block %" PRIu64 "\n", height);
    }
    print_event(self, "stopped",
                json_pack("{sI sI sI sI sI}", "height", (json_int_t)height, "lost_races",
                          (json_int_t)self->lost_races, "requests", (json_int_t)traffic.requests,
                          "bytes_sent", (json_int_t)traffic.bytes_sent, "bytes_received",
                          (json_int_t)traffic.bytes_received));
}
