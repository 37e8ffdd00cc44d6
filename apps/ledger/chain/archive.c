#include "ledger/chain/archive.h"

#include "kit/report.h"

#include <errno.h>
#include <inttypes.h>

static const char magic[] = "wattle-ledger\r\n";

enum {
    MAGIC_SIZE = sizeof magic - 1,
    HEADING_SIZE = 1 + MAGIC_SIZE + LEDGER_HASH_SIZE + 2 * 8,
    LENGTH_WIDTH = 4,
    PIECE_SIZE = 1 << 20
};

bool ledger_archive_put_heading(ledger_list *bytes, const ledger_archive_heading *heading) {
    uint8_t encoded[HEADING_SIZE];
    uint8_t *at =
        ledger_put_bytes(ledger_put_number(encoded, LEDGER_VERSION, 1), magic, MAGIC_SIZE);
    at = ledger_put_hash(at, &heading->chain);
    ledger_put_number(ledger_put_number(at, heading->first, 8), heading->count, 8);
    return ledger_list_append(bytes, encoded, sizeof encoded, 1);
}

bool ledger_archive_put_block(ledger_list *bytes, wattle_bytes block) {
    uint8_t length[LENGTH_WIDTH];
    ledger_put_number(length, block.len, sizeof length);
    return ledger_list_append(bytes, length, sizeof length, 1) &&
           ledger_list_append(bytes, block.data, block.len, 1);
}

bool ledger_archive_is_begun_by(wattle_bytes start) {
    return start.len > MAGIC_SIZE && memcmp((const char *)start.data + 1, magic, MAGIC_SIZE) == 0;
}

static bool is_readable(const ledger_archive *archive) {
    return !ferror(archive->stream) ||
           app_fail("%s: cannot read: %s", archive->name, strerror(errno));
}

bool ledger_archive_open(ledger_archive *archive, FILE *stream, const char *name) {
    *archive = (ledger_archive){.stream = stream, .name = name};
    uint8_t encoded[HEADING_SIZE];
    ledger_reader from =
        ledger_reader_of((wattle_bytes){encoded, fread(encoded, 1, sizeof encoded, stream)});
    if (!is_readable(archive)) {
        return false;
    }
    if (!ledger_archive_is_begun_by((wattle_bytes){from.next, from.left})) {
        return app_fail("%s: not a file of blocks as 'wattle ledger export' writes it", name);
    }
    const uint64_t version = ledger_take_number(&from, 1);
    (void)ledger_take_bytes(&from, MAGIC_SIZE);
    if (version != LEDGER_VERSION) {
        return app_fail("%s: the file is of version %d, and this Wattle knows only version %d",
                        name, (int)version, LEDGER_VERSION);
    }
    ledger_archive_heading *heading = &archive->heading;
    heading->chain = ledger_take_hash(&from);
    heading->first = ledger_take_number(&from, 8);
    heading->count = ledger_take_number(&from, 8);
    return (!from.ran_out && heading->count > 0 && heading->first <= INT64_MAX &&
            heading->count <= INT64_MAX) ||
           app_fail("%s: the file's heading is damaged or cut short", name);
}

static bool read_exactly(ledger_archive *archive, void *bytes, size_t len) {
    const bool whole = fread(bytes, 1, len, archive->stream) == len;
    return is_readable(archive) &&
           (whole || app_fail("%s: the file is cut short in block %" PRIu64, archive->name,
                              archive->heading.first + archive->taken));
}

bool ledger_archive_take(ledger_archive *archive, ledger_list *block, ledger_verdict *verdict) {
    *verdict = (ledger_verdict){.height = archive->heading.first + archive->taken};
    block->count = 0;
    uint8_t length[LENGTH_WIDTH];
    if (!read_exactly(archive, length, sizeof length)) {
        return false;
    }
    ledger_reader from = ledger_reader_of((wattle_bytes){length, sizeof length});
    const size_t len = (size_t)ledger_take_number(&from, sizeof length);
    if (len > LEDGER_MOST_BLOCK_BYTES) {
        ledger_refuse(verdict, LEDGER_OVERSIZED, "it has %zu bytes, and the limit is %d", len,
                      LEDGER_MOST_BLOCK_BYTES);
        return true;
    }
    /* In pieces, so that memory is taken only for bytes that are really there. */
    while (block->count < len) {
        const size_t piece = len - block->count < PIECE_SIZE ? len - block->count : PIECE_SIZE;
        void *room = ledger_list_add(block, piece, 1);
        if (room == NULL || !read_exactly(archive, room, piece)) {
            return false;
        }
    }
    archive->taken++;
    return true;
}

bool ledger_archive_finish(ledger_archive *archive) {
    const bool ended = fgetc(archive->stream) == EOF;
    return is_readable(archive) &&
           (ended || app_fail("%s: more bytes follow the file's last block", archive->name));
}
