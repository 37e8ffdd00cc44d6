#include "ledger/commands/receipts.h"

#include "kit/clock.h"
#include "kit/report.h"
#include "ledger/commands/show.h"
#include "ledger/store/queue.h"
#include "ledger/store/replica.h"

#include <inttypes.h>

enum { PAUSE_MILLISECONDS = 20 };

static bool is_pending(const receipt *each) {
    return !each->is_sealed && each->reason[0] == '\0';
}

static bool look_up(ledger_store *store, receipt *each) {
    const ledger_hash id = ledger_transaction_id(&each->terms);
    sqlite3_stmt *row = NULL;
    const bool ok =
        sql_first(&store->database, &row,
                  "SELECT height, position, '' FROM transactions WHERE id = ?1 UNION ALL"
                  " SELECT 0, 0, CAST(reason AS TEXT) FROM dropped WHERE id = ?1",
                  SQL_WITH(SQL_HASH(&id)));
    if (ok && row != NULL) {
        const char *reason = (const char *)sqlite3_column_text(row, 2);
        each->height = sql_number(row, 0);
        each->position = sql_number(row, 1);
        each->is_sealed = each->height > 0;
        (void)snprintf(each->reason, sizeof each->reason, "%s", reason != NULL ? reason : "");
    }
    return ok;
}

/* The queue is taken in order, so until the last look one that is pending ends the search. */
static bool await(ledger_store *store, receipt *receipts, size_t count, uint64_t seconds) {
    const uint64_t deadline = app_now_ns() + seconds * 1000000000;
    for (size_t next = 0;; (void)sqlite3_sleep(PAUSE_MILLISECONDS)) {
        const bool is_last_look = app_now_ns() >= deadline;
        bool ok = store_begin(store, STORE_READ);
        for (; ok && next < count; next++) {
            ok = look_up(store, &receipts[next]);
            if (is_pending(&receipts[next]) && !is_last_look) {
                break;
            }
        }
        store_end(store);
        if (!ok || next == count) {
            return ok;
        }
    }
}

/* A place in a block, which moves forward from one receipt to the next. */
typedef struct cursor {
    ledger_list block;
    uint64_t height; /* zero before the first */
    uint64_t position;
    uint64_t offset;
} cursor;

static bool is_sealed_as_queued(ledger_store *store, bool *same, cursor *at, const receipt *each) {
    if (each->height != at->height) {
        *at = (cursor){at->block, each->height, 0, LEDGER_HEADER_SIZE};
        if (!store_load_block(store, &at->block, each->height)) {
            return false;
        }
    }
    uint64_t skipped = 0;
    if (!sql_count(&store->database, &skipped,
                   "SELECT coalesce(sum(size), 0) FROM transactions"
                   " WHERE height = ? AND position >= ? AND position < ?",
                   SQL_WITH(SQL_NUMBER(at->height), SQL_NUMBER(at->position),
                            SQL_NUMBER(each->position)))) {
        return false;
    }
    at->position = each->position;
    at->offset += skipped;
    *same = at->offset <= at->block.count && each->size <= at->block.count - at->offset;
    if (*same) {
        const ledger_hash found =
            ledger_hash_of((uint8_t *)at->block.items + at->offset, each->size);
        *same = ledger_same(&found, &each->digest);
    }
    return true;
}

/* Equal terms are one transaction. Signatures are randomised, so a block that has another one
 * shows that the same was sent twice, by someone who may have meant two. */
static bool warn_of_twins(ledger_store *store, const receipt *receipts, size_t count) {
    cursor at = {0};
    bool ok = true;
    for (const receipt *each = receipts; ok && each < receipts + count; each++) {
        bool same = true;
        ok = !each->is_sealed || is_sealed_as_queued(store, &same, &at, each);
        if (ok && !same) {
            const ledger_hash id = ledger_transaction_id(&each->terms);
            const ledger_hex text = ledger_hex_of(&id);
            app_warn("transaction %s was also sent through another node or copy, with the same "
                     "nonce. The two count as one; send it again if two were meant",
                     text.digits);
        }
    }
    ledger_list_free(&at.block);
    return ok;
}

static bool print(const invocation *asked, const receipt *receipts, size_t count) {
    listing shown = {.json = asked->json};
    bool ok = true;
    for (const receipt *each = receipts; ok && each < receipts + count; each++) {
        const bool is_dropped = each->reason[0] != '\0';
        const char *unsealed = is_dropped ? "dropped" : "pending";
        const transaction_standing standing = {each->is_sealed ? "sealed" : unsealed,
                                               each->is_sealed, each->height, each->position,
                                               is_dropped ? each->reason : NULL};
        ok = listing_add(&shown, json_of_transaction(&each->terms, each->size, &standing));
    }
    listing_end(&shown);
    confirm_if_unheard("all was signed and queued, so do not send it again");
    return ok;
}

/* NULL if a node is at work on the queue. */
static const char *hindrance(const ledger_store *store, const replica *folder) {
    if (folder->log[0] == '\0') {
        return "the folder has no node, so they wait for 'wattle ledger seal'";
    }
    if (!replica_is_locked(store->folder)) {
        return "no node is running on the folder; 'wattle ledger node' starts one";
    }
    return folder->trouble[0] != '\0' ? folder->trouble : NULL;
}

static bool tell_outcome(const receipt *receipts, size_t count, uint64_t seconds,
                         const char *cause) {
    size_t pending = 0;
    size_t sealed = 0;
    for (const receipt *each = receipts; each < receipts + count; each++) {
        pending += is_pending(each);
        sealed += each->is_sealed;
        if (each->reason[0] != '\0') {
            const ledger_hash id = ledger_transaction_id(&each->terms);
            const ledger_hex text = ledger_hex_of(&id);
            app_error("transaction %s was dropped: %s%s", text.digits, each->reason,
                      queue_advice_on_drop(each->reason));
        }
    }
    if (pending > 0) {
        app_error("%zu of %zu transactions are not committed after %" PRIu64 " s: %s", pending,
                  count, seconds, cause != NULL ? cause : "the node has not got to them");
        app_advise("they stay queued and may yet be committed, so do not send them again");
    } else if (sealed == count) {
        app_note("committed, as of block %" PRIu64, receipts[count - 1].height);
    }
    return sealed == count;
}

bool receipts_show(invocation *asked, receipt *receipts, size_t count, uint64_t seconds) {
    ledger_store *store = &asked->store;
    replica folder = {0};
    bool ok = (seconds == 0 || await(store, receipts, count, seconds)) &&
              store_begin(store, STORE_READ) && replica_read(store, &folder) &&
              warn_of_twins(store, receipts, count);
    store_end(store);
    if (!print(asked, receipts, count) || !ok) {
        return false;
    }
    const char *cause = hindrance(store, &folder);
    if (seconds > 0) {
        return tell_outcome(receipts, count, seconds, cause);
    }
    if (cause != NULL && folder.log[0] != '\0') {
        app_warn("queued, but %s", cause);
    } else {
        app_note("queued; %s", cause != NULL ? "'wattle ledger seal' makes the next block"
                                             : "--wait would wait until the node has committed it");
    }
    return true;
}
