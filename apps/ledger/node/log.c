#include "ledger/node/log.h"

#include "kit/report.h"

#include <inttypes.h>

/* So many of the largest values that etcd takes still fit in one response. */
enum { PAGE_ENTRIES = 15 };

bool log_check_etcd(block_log *log, etcd_outcome outcome) {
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

static const char *check_previous(block_log *log, const etcd_reply *reply,
                                  const replica_place *place) {
    if (reply->item_count == 0) {
        return "gone";
    }
    const wattle_bytes value = reply->items->value;
    const ledger_hash hash = ledger_hash_of(value.data, value.len);
    log->previous_revision = reply->items->mod_revision;
    log->previous_len = value.len;
    memcpy(log->previous, value.data, value.len <= LOG_ENTRY_SIZE ? value.len : 0);
    return ledger_same(&hash, &place->last_entry) ? NULL : "now another";
}

bool log_read(block_log *log, log_page *page, const replica_place *place, bool open_ended) {
    const size_t known = place->entries > 0;
    const uint64_t start = place->entries - known;
    const log_key first = log_key_of(log->name, "entries", start);
    const log_key end =
        log_key_of(log->name, "entries", open_ended ? UINT64_MAX : start + PAGE_ENTRIES);
    const etcd_query query = {between(&first, &end), .limit = PAGE_ENTRIES};
    const etcd_reply *reply = &page->reply;
    *page = (log_page){0};
    bool ok = log_check_etcd(log, etcd_range(log->etcd, &page->reply, &query));
    page->lost = ok && known > 0 ? check_previous(log, reply, place) : NULL;
    if (page->lost != NULL) {
        return true;
    }
    for (size_t i = 0; ok && i < reply->item_count; i++) {
        const uint64_t number = start + i;
        ok = is_in_order(log, &reply->items[i], number) &&
             (reply->items[i].version == 1 ||
              app_fail("the log '%s' is damaged: entry %" PRIu64 " was overwritten", log->name,
                       number));
    }
    if (ok && reply->item_count > known) {
        page->entries = reply->items + known;
        page->count = reply->item_count - known;
        page->is_full = reply->item_count == PAGE_ENTRIES;
    }
    return ok;
}

static bool has_chunks(block_log *log, bool *has, uint64_t first_number, uint64_t end_number) {
    const log_key first = log_key_of(log->name, "chunks", first_number);
    const log_key end = log_key_of(log->name, "chunks", end_number);
    const etcd_query query = {between(&first, &end), .limit = 1, .keys_only = true};
    etcd_reply reply;
    const bool ok = log_check_etcd(log, etcd_range(log->etcd, &reply, &query));
    *has = reply.item_count > 0;
    etcd_reply_free(&reply);
    return ok;
}

/* Pruning leaves no chunk up to this entry's. It needs no mark, which a full etcd would refuse.
 * The search goes back in growing steps, since etcd walks all of a range. */
static bool explain_absence(block_log *log, log_fetched *found, uint64_t number) {
    bool has = false;
    uint64_t end = number + 1;
    for (uint64_t span = PAGE_ENTRIES; !has && end > log->pruned_below; span *= 2) {
        const uint64_t first = end - log->pruned_below > span ? end - span : log->pruned_below;
        if (!has_chunks(log, &has, first, end)) {
            return false;
        }
        end = first;
    }
    *found = has ? LOG_INCOMPLETE : LOG_PRUNED;
    if (!has && number >= log->pruned_below) {
        log->pruned_below = number + 1;
    }
    return true;
}

bool log_fetch(block_log *log, log_fetched *found, ledger_list *block, uint64_t number,
               const log_entry *entry, int64_t revision) {
    bool ok = true;
    block->count = 0;
    *found = LOG_WHOLE;
    for (size_t i = 0; ok && *found == LOG_WHOLE && i < log_chunk_count(entry); i++) {
        const log_key key = log_chunk_key(log->name, number, &entry->block, i);
        etcd_reply reply;
        ok = log_check_etcd(log, etcd_get(log->etcd, &reply, etcd_text(key.text)));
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
    log_key epoch_key;
    orphans others;
    uint8_t entry[LOG_ENTRY_SIZE];
    uint8_t epoch[LOG_EPOCH_SIZE];
    etcd_comparison when[4 + LOG_MOST_CHUNKS];
    size_t when_count;
} appending;

/* A restore brings revisions back, so the previous entry's contents are compared too. A longer one
 * is stray bytes, which might not fit beside a chunk. */
static void require_same_log(appending *work, const block_log *log, uint64_t number) {
    const wattle_bytes previous = etcd_text(work->entry_keys[0].text);
    work->when[work->when_count++] = (etcd_comparison){.key = etcd_text(work->entry_keys[1].text)};
    if (number > 0) {
        work->when[work->when_count++] =
            (etcd_comparison){previous, ETCD_MODIFIED, .number = log->previous_revision};
    }
    if (number > 0 && log->previous_len <= LOG_ENTRY_SIZE) {
        work->when[work->when_count++] =
            (etcd_comparison){previous, ETCD_VALUE, .value = {log->previous, log->previous_len}};
    }
    if (log->epoch.id != 0) {
        log_epoch_encode(work->epoch, &log->epoch);
        work->when[work->when_count++] = (etcd_comparison){
            etcd_text(work->epoch_key.text), ETCD_VALUE, .value = {work->epoch, LOG_EPOCH_SIZE}};
    }
}

/* Every write has the same conditions: the log ends as we think, and the chunks so far are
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
    const bool ok = log_check_etcd(log, etcd_transact(log->etcd, &reply, &transaction));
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
                      .epoch_key = log_epoch_key(log->name),
                      .others = orphans_of(log, number, entry)};
    log_entry_encode(work.entry, entry);
    require_same_log(&work, log, number);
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
    return log_check_etcd(log, etcd_delete(log->etcd, between(first, end)));
}

bool log_sweep(block_log *log, uint64_t number, const log_entry *entry) {
    const orphans others = orphans_of(log, number, entry);
    return remove_between(log, &others.bounds[0], &others.bounds[1]) &&
           remove_between(log, &others.bounds[2], &others.bounds[3]);
}

bool log_prune(block_log *log, uint64_t number) {
    if (number <= log->pruned_below) {
        return true;
    }
    const log_key first = log_key_of(log->name, "chunks", log->pruned_below);
    const log_key end = log_key_of(log->name, "chunks", number);
    const bool ok = remove_between(log, &first, &end);
    log->pruned_below = ok ? number : log->pruned_below;
    return ok;
}
