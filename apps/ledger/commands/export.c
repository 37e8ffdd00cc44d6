#include "kit/input.h"
#include "kit/output.h"
#include "kit/progress.h"
#include "kit/report.h"
#include "ledger/chain/archive.h"
#include "ledger/commands/commands.h"

#include <inttypes.h>

typedef struct exporting {
    ledger_store *store;
    ledger_archive_heading heading;
    uint64_t done;
    ledger_list block;
    ledger_list piece;
    progress line;
} exporting;

/* Blocks never change, so each is read in a short transaction of its own. */
static bool next_piece(void *source, buffer *piece) {
    exporting *run = source;
    const uint64_t height = run->heading.first + run->done;
    bool ok = true;
    run->piece.count = 0;
    if (run->done < run->heading.count) {
        ok = (run->done > 0 || ledger_archive_put_heading(&run->piece, &run->heading)) &&
             store_begin(run->store, STORE_READ) &&
             store_load_block(run->store, &run->block, height) &&
             (run->block.count > 0 ||
              app_fail("%s: the database is damaged: block %" PRIu64 " is missing",
                       run->store->folder, height)) &&
             ledger_archive_put_block(&run->piece, ledger_list_bytes(&run->block));
        store_end(run->store);
        progress_update(&run->line, ++run->done, run->heading.count);
    }
    *piece = (buffer){.data = run->piece.items, .len = run->piece.count};
    return ok;
}

static bool could_be_export(const buffer *start, uint64_t file_size, const void *context) {
    (void)file_size;
    (void)context;
    return ledger_archive_is_begun_by((wattle_bytes){start->data, start->len});
}

static bool run_export(session *asked) {
    ledger_store *store = &asked->store;
    exporting run = {.store = store, .line = progress_begin("exporting", false)};
    uint64_t last = 0;
    output out;
    if (!session_open(asked) || !store_begin(store, STORE_READ) ||
        !session_range(&run.heading.first, &last, asked)) {
        return false;
    }
    store_end(store);
    run.heading.chain = store->rules.chain;
    run.heading.count = last - run.heading.first + 1;
    bool ok = input_declare(store->path, "the ledger") &&
              output_plan_over(&out, asked->value[ARG_OUTPUT],
                               OUTPUT_BINARY | (asked->value[ARG_FORCE] != NULL ? OUTPUT_FORCE : 0),
                               &(output_type){"an export of blocks", could_be_export, NULL});
    out.next_piece = next_piece;
    out.source = &run;
    ok = ok && outputs_write(&out, 1);
    progress_end(&run.line);
    if (ok && out.kind == OUTPUT_FILE) {
        app_note("wrote blocks %" PRIu64 " to %" PRIu64 " to %s", run.heading.first, last,
                 out.name);
    }
    ledger_list_free(&run.block);
    ledger_list_free(&run.piece);
    return ok;
}

const app_command export_command = {
    .name = "export",
    .summary = "write blocks to a file, for another ledger",
    .usage = "DIR -o FILE [--first HEIGHT] [--last HEIGHT]",
    .help = "Writes all blocks, or those in the range. Queued transactions stay behind. FILE\n"
            "may be new, empty or an earlier export; any other needs --force.\n\n"
            "Examples:\n"
            "  wattle ledger export chain -o chain.blocks\n"
            "  wattle ledger export chain --first 8 -o - | wattle ledger import copy -\n",
    .needs = OPTIONS(ARG_OUTPUT),
    .takes = OPTIONS(ARG_FIRST, ARG_LAST, ARG_FORCE),
    .arguments = {"DIR"},
    .action = run_export,
};
