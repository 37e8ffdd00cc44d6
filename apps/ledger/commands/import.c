#include "kit/input.h"
#include "kit/progress.h"
#include "kit/report.h"
#include "ledger/chain/archive.h"
#include "ledger/chain/genesis.h"
#include "ledger/chain/validator.h"
#include "ledger/commands/commands.h"
#include "ledger/commands/show.h"
#include "ledger/store/replica.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

typedef struct importing {
    session *asked;
    ledger_archive archive;
    ledger_validator validator;
    ledger_list bytes;
    ledger_list held;
    ledger_block block;
    uint64_t added;
    progress line;
} importing;

static bool accepts(importing *run, const ledger_verdict *verdict) {
    if (!ledger_is_valid(verdict)) {
        progress_end(&run->line);
    }
    return session_accepts(run->asked, verdict, run->archive.name);
}

static bool take_block(importing *run) {
    ledger_verdict verdict;
    return ledger_archive_take(&run->archive, &run->bytes, &verdict) && accepts(run, &verdict);
}

static bool is_of_chain(importing *run, const ledger_hash *chain) {
    ledger_verdict verdict = {.height = run->archive.heading.first};
    if (!ledger_same(&run->archive.heading.chain, chain)) {
        const ledger_hex stated = ledger_hex_of(&run->archive.heading.chain);
        const ledger_hex expected = ledger_hex_of(chain);
        ledger_refuse(&verdict, LEDGER_OTHER_CHAIN, "the file is for chain %s, not %s",
                      stated.digits, expected.digits);
    }
    return accepts(run, &verdict);
}

/* If another command makes the ledger meanwhile, this one goes on with that. */
static bool create_ledger(importing *run) {
    ledger_store *store = &run->asked->store;
    const char *folder = run->asked->arguments[0];
    if (run->archive.heading.first != 0) {
        return app_fail("%s: no ledger is there, and %s begins with block %" PRIu64 "; a new one "
                        "needs the blocks from 0",
                        folder, run->archive.name, run->archive.heading.first);
    }
    ledger_rules rules;
    ledger_verdict verdict;
    bool existed = false;
    const bool ok =
        take_block(run) &&
        ledger_genesis_check(&run->block, &verdict, &rules, ledger_list_bytes(&run->bytes)) &&
        accepts(run, &verdict) && is_of_chain(run, &rules.chain) &&
        store_create(store, &existed, folder, &rules, &run->block) && store_commit(store);
    run->added = ok && !existed;
    store_close(store);
    return ok;
}

static bool compare_with_held(importing *run, uint64_t height) {
    ledger_verdict verdict = {.height = height};
    if (!store_load_block(&run->asked->store, &run->held, height)) {
        return false;
    }
    if (run->held.count != run->bytes.count ||
        (run->held.count > 0 && memcmp(run->held.items, run->bytes.items, run->held.count) != 0)) {
        ledger_refuse(&verdict, LEDGER_CONFLICTING_BLOCK,
                      "this ledger has a different block at that height, and keeps it");
    }
    store_end(&run->asked->store);
    return accepts(run, &verdict);
}

/* The block is read before the ledger is locked, since it may come down a slow pipe. */
static bool import_next(importing *run) {
    ledger_store *store = &run->asked->store;
    const uint64_t height = run->archive.heading.first + run->archive.taken;
    /* Heads only rise, so a block at or below the last one seen needs no writer's turn. */
    if (!take_block(run) ||
        !store_begin(store, height <= store_state(store)->head.height ? STORE_READ : STORE_WRITE)) {
        return false;
    }
    const uint64_t last = store_state(store)->head.height;
    if (height <= last) {
        return compare_with_held(run, height);
    }
    if (!replica_allows_local_block(store)) {
        return false;
    }
    if (height > last + 1) {
        return app_fail("%s begins with block %" PRIu64 ", and the ledger ends with block %" PRIu64
                        "; export with --first %" PRIu64,
                        run->archive.name, height, last, last + 1);
    }
    ledger_verdict verdict;
    const bool ok = ledger_block_check(&run->block, &verdict, &run->validator, store_state(store),
                                       ledger_list_bytes(&run->bytes)) &&
                    accepts(run, &verdict) && store_append(store, &run->block) &&
                    store_commit(store);
    run->added += ok;
    return ok;
}

static bool print_imported(const importing *run) {
    const ledger_header *head = &store_state(&run->asked->store)->head;
    const ledger_hash hash = ledger_header_hash(head);
    const uint64_t known = run->archive.heading.count - run->added;
    if (run->asked->json) {
        return print_json(json_pack("{sI sI sI so}", "imported", (json_int_t)run->added, "known",
                                    (json_int_t)known, "height", (json_int_t)head->height, "head",
                                    json_of_hash(&hash)));
    }
    const ledger_hex text = ledger_hex_of(&hash);
    printf("imported %" PRIu64 " block%s and had %" PRIu64 " already; the last is block %" PRIu64
           " (%s)\n",
           run->added, run->added == 1 ? "" : "s", known, head->height, text.digits);
    return true;
}

static bool import_all(importing *run) {
    session *asked = run->asked;
    const ledger_archive *archive = &run->archive;
    bool exists = false;
    bool ok = store_exists(&exists, asked->arguments[0]) && (exists || create_ledger(run)) &&
              session_open(asked) && is_of_chain(run, &asked->store.rules.chain) &&
              store_begin(&asked->store, STORE_READ);
    store_end(&asked->store);
    if (ok) {
        warn_of_broken_schemes(&asked->store.rules);
    }
    while (ok && archive->taken < archive->heading.count) {
        ok = import_next(run);
        progress_update(&run->line, archive->taken, archive->heading.count);
    }
    progress_end(&run->line);
    ok = ok && ledger_archive_finish(&run->archive) && store_begin(&asked->store, STORE_READ);
    store_end(&asked->store);
    if (!ok && run->added > 0) {
        app_advise("the blocks before that were valid and are kept (%" PRIu64 " new)", run->added);
    }
    return ok && print_imported(run);
}

static bool run_import(session *asked) {
    const char *path = asked->arguments[1];
    const int fd = input_open(path, "the blocks");
    if (fd < 0) {
        return false;
    }
    FILE *stream = fdopen(fd, "rb");
    if (stream == NULL) {
        app_error("%s: cannot read: %s", input_name(path), strerror(errno));
        (void)close(fd);
        return false;
    }
    importing run = {.asked = asked,
                     .validator = ledger_validator_make(&asked->store.rules, asked->threads),
                     .line = progress_begin("importing", false)};
    const bool ok = ledger_archive_open(&run.archive, stream, input_name(path)) && import_all(&run);
    (void)fclose(stream);
    ledger_validator_free(&run.validator);
    ledger_block_free(&run.block);
    ledger_list_free(&run.bytes);
    ledger_list_free(&run.held);
    return ok;
}

const app_command import_command = {
    .name = "import",
    .summary = "validate exported blocks and add them",
    .usage = "DIR FILE [--json]",
    .help = "Adds each block once it is found valid, and stops at the first that is not. It\n"
            "passes over blocks that the ledger has, so it may simply be run again. If DIR\n"
            "has no ledger, the file's block 0 starts one.\n\n"
            "Examples:\n"
            "  wattle ledger import copy chain.blocks\n",
    .takes = OPTIONS(ARG_THREADS, ARG_JSON),
    .arguments = {"DIR", "FILE"},
    .action = run_import,
};
