#include "ledger/commands/receipts.h"

#include "kit/clock.h"
#include "kit/interrupt.h"
#include "kit/report.h"
#include "ledger/chain/address.h"
#include "ledger/store/queue.h"
#include "ledger/store/replica.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct line_label {
    char text[32];
} line_label;

static line_label label_of(const receipt *each) {
    line_label label = {""};
    if (each->line != 0) {
        (void)snprintf(label.text, sizeof label.text, "line %zu: ", each->line);
    }
    return label;
}

static void print_standing(FILE *stream, const receipt *each) {
    const transaction_standing *standing = &each->standing;
    const ledger_hash id = ledger_transaction_id(&each->terms);
    const ledger_hex text = ledger_hex_of(&id);
    (void)fprintf(stream, ": transaction %s ", text.digits);
    if (standing->status == STATUS_SEALED) {
        (void)fprintf(stream, "is committed in block %" PRIu64, standing->height);
    } else {
        (void)fputs(standing->status == STATUS_DROPPED ? "was dropped: " : "is queued", stream);
        app_print_escaped(stream, standing->reason);
    }
}

/* "line 2: 250 to bob.pub: transaction 3fa9... is queued" */
static void print_lines(FILE *stream, const ledger_list *receipts) {
    const receipt *all = receipts->items;
    uint64_t total = 0;
    for (const receipt *each = all; each < all + receipts->count; each++) {
        const line_label label = label_of(each);
        if (each->terms.kind == LEDGER_PAYMENT) {
            (void)fprintf(stream, "%s%" PRIu64 " to ", label.text, each->terms.amount);
        } else {
            (void)fputs("move to ", stream);
        }
        app_print_escaped(stream, each->to);
        if (each->standing.status != STATUS_PLANNED) {
            print_standing(stream, each);
        } else if (!ledger_address_is_meant(each->to)) {
            const ledger_address_text address = ledger_address_print(&each->terms.target);
            (void)fprintf(stream, " (%s)", address.letters);
        }
        (void)fputc('\n', stream);
        total += each->terms.amount;
    }
    if (total > 0) {
        (void)fprintf(stream, "total: %" PRIu64 " in %zu payment%s\n", total, receipts->count,
                      receipts->count == 1 ? "" : "s");
    }
}

/* Through a stream of its own, as standard error has no buffer and the lines may be many. */
static void tell_lines(const ledger_list *receipts) {
    const int fd = dup(STDERR_FILENO);
    FILE *buffered = fd >= 0 ? fdopen(fd, "w") : NULL;
    print_lines(buffered != NULL ? buffered : stderr, receipts);
    if (buffered != NULL) {
        (void)fclose(buffered);
    } else if (fd >= 0) {
        (void)close(fd);
    }
}

static bool print_array(const ledger_list *receipts) {
    const receipt *all = receipts->items;
    row_writer rows = {.style = ROWS_JSON};
    bool ok = true;
    for (const receipt *each = all; ok && each < all + receipts->count; each++) {
        json_t *object = json_of_transaction(&each->terms, each->size, &each->standing);
        ok = (json_object_set_new(object, "line",
                                  each->line != 0 ? json_integer((json_int_t)each->line)
                                                  : json_null()) == 0 ||
              app_fail("out of memory")) &&
             rows_add(&rows, json_incref(object));
        json_decref(object);
    }
    rows_end(&rows);
    return ok;
}

static void print_ids(const ledger_list *receipts) {
    const receipt *all = receipts->items;
    for (const receipt *each = all; each < all + receipts->count; each++) {
        const ledger_hash id = ledger_transaction_id(&each->terms);
        const ledger_hex text = ledger_hex_of(&id);
        (void)puts(text.digits);
    }
}

bool receipts_show_plan(const session *asked, const ledger_list *receipts) {
    if (asked->json) {
        return print_array(receipts);
    }
    print_lines(stdout, receipts);
    (void)puts("this was a dry run: nothing was signed or queued");
    return true;
}

/* Sealed and dropped are final. Whatever is neither counts as pending. */
static bool look_up(ledger_store *store, receipt *each) {
    const ledger_hash id = ledger_transaction_id(&each->terms);
    sqlite3_stmt *row = NULL;
    const bool ok = sql_first(&store->database, &row,
                              SEALED_ROWS " WHERE id = ?1 UNION ALL " DROPPED_ROWS " WHERE id = ?1",
                              SQL_WITH(SQL_HASH(&id)));
    if (ok && row != NULL) {
        each->standing = standing_of_row(row);
    }
    return ok;
}

bool receipts_find_queued(ledger_store *store, bool *queued, const ledger_list *receipts) {
    const receipt *last = (const receipt *)receipts->items + receipts->count - 1;
    const ledger_hash id = ledger_transaction_id(&last->terms);
    sqlite3_stmt *row = NULL;
    const bool ok = store_begin(store, STORE_READ) &&
                    sql_first(&store->database, &row,
                              PENDING_ROWS " WHERE id = ?1 UNION ALL " SEALED_ROWS " WHERE id = ?1",
                              SQL_WITH(SQL_HASH(&id)));
    *queued = ok && row != NULL;
    store_end(store);
    return ok;
}

/* The queue is taken in order, so until the last look one that is pending ends the search. */
static bool await(ledger_store *store, receipt *receipts, size_t count, uint64_t seconds) {
    enum { PAUSE_MILLISECONDS = 20 };
    const uint64_t deadline = app_now_ns() + seconds * 1000000000;
    for (size_t next = 0;; (void)sqlite3_sleep(PAUSE_MILLISECONDS)) {
        const bool is_last_look = app_now_ns() >= deadline || interrupt_came();
        bool ok = store_begin(store, STORE_READ);
        for (; ok && next < count; next++) {
            ok = look_up(store, &receipts[next]);
            if (receipts[next].standing.status == STATUS_PENDING && !is_last_look) {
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
    if (each->standing.height != at->height) {
        *at = (cursor){at->block, each->standing.height, 0, LEDGER_HEADER_SIZE};
        if (!store_load_block(store, &at->block, each->standing.height)) {
            return false;
        }
    }
    uint64_t skipped = 0;
    if (!sql_count(&store->database, &skipped,
                   "SELECT coalesce(sum(size), 0) FROM transactions"
                   " WHERE height = ? AND position >= ? AND position < ?",
                   SQL_WITH(SQL_NUMBER(at->height), SQL_NUMBER(at->position),
                            SQL_NUMBER(each->standing.position)))) {
        return false;
    }
    at->position = each->standing.position;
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
        ok = each->standing.status != STATUS_SEALED || is_sealed_as_queued(store, &same, &at, each);
        if (ok && !same) {
            const ledger_hash id = ledger_transaction_id(&each->terms);
            const ledger_hex text = ledger_hex_of(&id);
            const line_label label = label_of(each);
            app_warn("%stransaction %s was also sent through another node or copy, with the same "
                     "nonce. The two count as one; send that payment again if two were meant",
                     label.text, text.digits);
        }
    }
    ledger_list_free(&at.block);
    return ok;
}

/* NULL if a node is at work on the queue. */
static const char *hindrance(const ledger_store *store, const replica *folder) {
    if (folder->log[0] == '\0') {
        return "the folder has no node, so they wait for 'wattle ledger seal'";
    }
    if (!replica_has_stopped(folder) && !replica_is_locked(store->folder)) {
        return "no node is running on the folder; 'wattle ledger node' starts one";
    }
    return folder->trouble[0] != '\0' ? folder->trouble : NULL;
}

static bool tell_outcome(const ledger_list *receipts, uint64_t seconds, const char *cause) {
    const receipt *all = receipts->items;
    const size_t count = receipts->count;
    size_t tally[STATUS_DROPPED + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        tally[all[i].standing.status]++;
    }
    if (tally[STATUS_SEALED] == count) {
        app_note("committed, as of block %" PRIu64, all[count - 1].standing.height);
        return true;
    }
    if (tally[STATUS_PENDING] < count) {
        app_error("not all went through; this is what became of each:");
        tell_lines(receipts);
    }
    if (tally[STATUS_DROPPED] > 0 && count == 1) {
        app_error("it was dropped: %s%s", all->standing.reason,
                  queue_advice_on_drop(all->standing.reason));
    } else if (tally[STATUS_DROPPED] > 0) {
        app_error("%zu of %zu rows had no effect, as they were dropped. If they are still wanted, "
                  "send those lines alone%s",
                  tally[STATUS_DROPPED], count,
                  tally[STATUS_DROPPED] < count ? ": the whole file would pay the others twice"
                                                : "");
    }
    if (tally[STATUS_PENDING] > 0 && interrupt_came()) {
        app_error("interrupted while %zu of %zu transactions are not committed",
                  tally[STATUS_PENDING], count);
    } else if (tally[STATUS_PENDING] > 0) {
        app_error("%zu of %zu transactions are not committed after %" PRIu64 " s: %s",
                  tally[STATUS_PENDING], count, seconds,
                  cause != NULL ? cause : "the node has not got to them");
    }
    if (tally[STATUS_PENDING] > 0) {
        app_advise("they stay queued and may yet be committed, so do not send them again");
    }
    return false;
}

/* Standard output has one JSON value, so while that waits for the outcome, standard error has the
 * ids. */
bool receipts_follow(session *asked, ledger_list *receipts, uint64_t seconds) {
    static const char done[] = "all was signed and queued, so do not send it again";
    ledger_store *store = &asked->store;
    if (!asked->json) {
        print_ids(receipts);
        confirm_if_unheard(done);
    }
    if (!asked->json || seconds > 0) {
        tell_lines(receipts);
    }
    replica folder = {0};
    bool ok = (seconds == 0 || await(store, receipts->items, receipts->count, seconds)) &&
              store_begin(store, STORE_READ) && replica_read(store, &folder) &&
              warn_of_twins(store, receipts->items, receipts->count);
    store_end(store);
    if (asked->json) {
        ok &= print_array(receipts);
        confirm_if_unheard(done);
    }
    if (!ok) {
        app_advise("%s", done);
        return false;
    }
    const char *cause = hindrance(store, &folder);
    if (seconds > 0) {
        return tell_outcome(receipts, seconds, cause);
    }
    if (cause != NULL && folder.log[0] != '\0') {
        app_warn("queued, but %s", cause);
    } else {
        app_note("queued; %s", cause != NULL ? "'wattle ledger seal' makes the next block"
                                             : "--wait would wait until the node has committed it");
    }
    return true;
}
