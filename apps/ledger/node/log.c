#include "ledger/node/log.h"

#include "kit/report.h"

#include <inttypes.h>

/* So many of the largest values that etcd takes still fit in one response. */
enum { PAGE_ENTRIES = 15 };

static bool worked(block_log *log, etcd_outcome outcome) {
    log->failure = outcome;
    return outcome == ETCD_OK;
}

static etcd_keys between(const log_key *first, const log_key *end) {
    return (etcd_keys){.key = etcd_text(first->text), .end = etcd_text(end->text)};
}

static bool is_in_order(const block_log *log, const etcd_item *item, uint64_t number) {
    const log_key key = log_key_of(log->name, "entries", number);
    return (item->key.len == strlen(key.text) && strcmp(item->key.data, key.text) == 0) ||
           app_fail("the log '%s' is damaged: it has %.200s where entry %" PRIu64 " belongs",
                    log->name, (const char *)item->key.data, number);
}

static bool is_as_read(const block_log *log, const etcd_reply *reply, const replica_place *place) {
    if (reply->item_count > 0) {
        const ledger_hash hash = ledger_hash_of(reply->items->value.data, reply->items->value.len);
        if (ledger_same(&hash, &place->last_entry)) {
            return true;
        }
    }
    app_error("the log '%s' was rolled back or replaced: entry %" PRIu64 ", which this node has "
              "read, is %s",
              log->name, place->entries - 1, reply->item_count > 0 ? "now another" : "gone");
    app_advise("if this is the right etcd, stop all nodes, run 'wattle ledger node --leave' for "
               "each, and start the one with the most blocks first");
    return false;
}

bool log_read(block_log *log, log_page *page, const replica_place *place) {
    const size_t known = place->entries > 0;
    const log_key first = log_key_of(log->name, "entries", place->entries - known);
    const log_key end = log_key_of(log->name, "entries", UINT64_MAX);
    const etcd_reply *reply = &page->reply;
    *page = (log_page){0};
    bool ok =
        worked(log, etcd_range(log->etcd, &page->reply,
                               &(etcd_query){between(&first, &end), .limit = PAGE_ENTRIES})) &&
        (known == 0 || is_as_read(log, reply, place));
    for (size_t i = 0; ok && i < reply->item_count; i++) {
        const uint64_t number = place->entries - known + i;
        ok = is_in_order(log, &reply->items[i], number) &&
             (reply->items[i].version == 1 ||
              app_fail("the log '%s' is damaged: entry %" PRIu64 " was overwritten", log->name,
                       number));
    }
    if (ok && reply->item_count > known) {
        page->entries = reply->items + known;
        page->count = reply->item_count - known;
    }
    return ok;
}

/* Pruning leaves no chunk up to this entry's. It needs no mark, which a full etcd would refuse. */
static bool explain_absence(block_log *log, log_fetched *found, uint64_t number) {
    const log_key first = log_key_of(log->name, "chunks", 0);
    const log_key end = log_key_of(log->name, "chunks", number + 1);
    const etcd_query query = {between(&first, &end), .limit = 1, .keys_only = true};
    etcd_reply reply;
    const bool ok = worked(log, etcd_range(log->etcd, &reply, &query));
    *found = reply.item_count > 0 ? LOG_INCOMPLETE : LOG_PRUNED;
    etcd_reply_free(&reply);
    return ok;
}

bool log_fetch(block_log *log, log_fetched *found, ledger_list *block, uint64_t number,
               const log_entry *entry, int64_t revision) {
    bool ok = true;
    block->count = 0;
    *found = LOG_WHOLE;
    for (size_t i = 0; ok && *found == LOG_WHOLE && i < log_chunk_count(entry); i++) {
        const log_key key = log_chunk_key(log->name, number, &entry->block, i);
        etcd_reply reply;
        ok = worked(log, etcd_get(log->etcd, &reply, etcd_text(key.text)));
        const wattle_bytes part = reply.item_count > 0 && reply.items->mod_revision <= revision
                                      ? log_chunk_decode(entry, i, reply.items->value)
                                      : (wattle_bytes){0};
        ok = ok && (part.data != NULL ? ledger_list_append(block, part.data, part.len, 1)
                                      : explain_absence(log, found, number));
        etcd_reply_free(&reply);
    }
    return ok;
}

/* The two ranges of chunks under an entry's number that are not its block's. */
typedef struct orphans {
    log_key bounds[4];
} orphans;

static orphans orphans_of(const block_log *log, uint64_t number, const log_entry *entry) {
    return (orphans){{log_key_of(log->name, "chunks", number),
                      log_chunk_key(log->name, number, &entry->block, 0),
                      log_chunk_key(log->name, number, &entry->block, log_chunk_count(entry)),
                      log_key_of(log->name, "chunks", number + 1)}};
}

typedef struct appending {
    log_key entry_keys[2]; /* the last, and the new */
    log_key chunk_keys[LOG_MOST_CHUNKS];
    log_key race_key;
    orphans others;
    uint8_t entry[LOG_ENTRY_SIZE];
    etcd_comparison when[2 + LOG_MOST_CHUNKS];
    size_t when_count;
} appending;

/* Every write has the same conditions: the log ends where we think, and the chunks so far are
 * there. So a copy that etcd applies late changes nothing, and no chunk follows an entry. The last
 * chunk goes with the entry and the removal of the losers' chunks, which then can never count. */
static bool write_chunk(block_log *log, log_appended *result, appending *work, size_t index,
                        bool is_last) {
    static const uint8_t version = LOG_VERSION;
    const log_key *bounds = work->others.bounds;
    const etcd_keys chunk = {.key = etcd_text(work->chunk_keys[index].text)};
    const etcd_keys race = {.key = etcd_text(work->race_key.text)};
    const etcd_operation then[] = {
        {ETCD_PUT, chunk, ledger_list_bytes(&log->chunk)},
        {ETCD_PUT, {.key = etcd_text(work->entry_keys[1].text)}, {work->entry, LOG_ENTRY_SIZE}},
        {.verb = ETCD_DELETE, .keys = between(&bounds[0], &bounds[1])},
        {.verb = ETCD_DELETE, .keys = between(&bounds[2], &bounds[3])},
        {.verb = ETCD_DELETE, .keys = race}};
    const etcd_operation otherwise = {ETCD_PUT, race, {&version, 1}};
    const etcd_transaction transaction = {.when = work->when,
                                          .when_count = work->when_count,
                                          .then = then,
                                          .then_count = is_last ? sizeof then / sizeof *then : 1,
                                          .otherwise = &otherwise,
                                          .otherwise_count = 1,
                                          .repeatable = true};
    etcd_reply reply;
    const bool ok = worked(log, etcd_transact(log->etcd, &reply, &transaction));
    *result = (log_appended){.won = reply.succeeded, .raced = reply.deleted > 0};
    etcd_reply_free(&reply);
    work->when[work->when_count++] = (etcd_comparison){chunk.key, .relation = ETCD_GREATER};
    return ok;
}

bool log_append(block_log *log, log_appended *result, const replica_place *place,
                const log_entry *entry, wattle_bytes block) {
    const uint64_t number = place->entries;
    appending work = {.entry_keys = {log_key_of(log->name, "entries", number - (number > 0)),
                                     log_key_of(log->name, "entries", number)},
                      .race_key = log_race_key(log->name),
                      .others = orphans_of(log, number, entry)};
    log_entry_encode(work.entry, entry);
    work.when[work.when_count++] = (etcd_comparison){.key = etcd_text(work.entry_keys[1].text)};
    if (number > 0) {
        work.when[work.when_count++] =
            (etcd_comparison){etcd_text(work.entry_keys[0].text), .relation = ETCD_GREATER};
    }
    const size_t count = log_chunk_count(entry);
    bool ok = true;
    *result = (log_appended){.won = true};
    for (size_t i = 0; ok && result->won && i < count; i++) {
        work.chunk_keys[i] = log_chunk_key(log->name, number, &entry->block, i);
        log->chunk.count = 0;
        ok = ledger_list_append(&log->chunk, &(uint8_t){LOG_VERSION}, 1, 1) &&
             ledger_list_append(&log->chunk, (const uint8_t *)block.data + i * LOG_CHUNK_BYTES,
                                log_chunk_len(entry, i), 1) &&
             write_chunk(log, result, &work, i, i + 1 == count);
    }
    return ok;
}

static bool remove_between(block_log *log, const log_key *first, const log_key *end) {
    return worked(log, etcd_delete(log->etcd, between(first, end)));
}

bool log_sweep(block_log *log, uint64_t number, const log_entry *entry) {
    const orphans others = orphans_of(log, number, entry);
    return remove_between(log, &others.bounds[0], &others.bounds[1]) &&
           remove_between(log, &others.bounds[2], &others.bounds[3]);
}

bool log_prune(block_log *log, uint64_t number) {
    const log_key first = log_key_of(log->name, "chunks", 0);
    const log_key end = log_key_of(log->name, "chunks", number);
    return remove_between(log, &first, &end);
}
