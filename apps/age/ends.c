#include "age/ends.h"

#include "kit/file.h"
#include "kit/input.h"
#include "kit/report.h"
#include "kit/staging.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { PIECE_SIZE = 1 << 16, STALL_MILLISECONDS = 50, WRITE_BACK_SIZE = 1 << 23 };

bool age_source_is_damaged(age_source *source, const char *fault) {
    source->is_damaged = true;
    return app_fail("%s: cannot be decrypted: %s", source->name, fault);
}

static bool read_descriptor(uint8_t *bytes, size_t size, size_t *len, age_source *source) {
    *len = 0;
    if (source->is_drained ||
        (source->may_stall &&
         poll(&(struct pollfd){.fd = source->fd, .events = POLLIN}, 1, STALL_MILLISECONDS) == 0)) {
        return true;
    }
    const bool ok = input_read(bytes, size, len, source->fd, source->name);
    source->read += *len;
    source->is_drained = ok && *len == 0;
    return ok;
}

static bool remove_armor(age_source *source, size_t text_len) {
    const char *fault = armor_read(source->ahead.data, &source->ahead.len, &source->armor,
                                   (wattle_bytes){source->text.data, text_len}, source->is_drained);
    source->ahead_at = 0;
    return fault == NULL || age_source_is_damaged(source, fault);
}

static bool look_for_armor(age_source *source) {
    uint8_t first = 0;
    size_t len = 0;
    while (len == 0 && !source->is_drained) {
        if (!read_descriptor(&first, 1, &len, source)) {
            return false;
        }
    }
    source->is_armored = len > 0 && first != 'a';
    if (!source->is_armored) {
        return len > 0 ? buffer_copy(&source->ahead, &first, 1)
                       : age_source_is_damaged(source, "it is empty");
    }
    if (!buffer_make(&source->text, PIECE_SIZE) ||
        !buffer_make(&source->ahead, PIECE_SIZE + ARMOR_SLACK)) {
        return false;
    }
    source->text.data[0] = first;
    return remove_armor(source, 1);
}

bool age_source_open(age_source *source, const char *path, bool is_encrypted) {
    const char *role = is_encrypted ? "the encrypted file" : "the file to encrypt";
    struct stat file;
    *source = (age_source){.name = input_name(path),
                           .fd = input_check(path, role) ? input_open(path, role) : -1};
    if (source->fd < 0) {
        return false;
    }
    source->may_stall = fstat(source->fd, &file) != 0 || !S_ISREG(file.st_mode);
    source->size = source->may_stall ? 0 : (uint64_t)file.st_size;
    widen_pipe(source->fd);
    return !is_encrypted || look_for_armor(source);
}

void age_source_close(age_source *source) {
    if (source->fd >= 0) {
        close(source->fd);
    }
    buffer_free(&source->text);
    buffer_free(&source->ahead);
}

bool age_source_has_ended(const age_source *source) {
    return source->is_drained && source->ahead_at == source->ahead.len;
}

bool age_source_read(uint8_t *bytes, size_t size, size_t *len, age_source *source) {
    *len = 0;
    if (source->ahead_at == source->ahead.len) {
        size_t text_len = 0;
        if (!source->is_armored || source->is_drained) {
            return read_descriptor(bytes, size, len, source);
        }
        if (!read_descriptor(source->text.data, source->text.size, &text_len, source) ||
            !remove_armor(source, text_len)) {
            return false;
        }
    }
    const size_t ready = source->ahead.len - source->ahead_at;
    *len = ready < size ? ready : size;
    memcpy(bytes, source->ahead.data + source->ahead_at, *len);
    source->ahead_at += *len;
    return true;
}

/* The disk works beside us, so that the sync at the end has little left to do. */
static bool write_bytes(age_sink *sink, const uint8_t *bytes, size_t len) {
    if (!write_all(sink->fd, bytes, len)) {
        return staging_failed(sink->out);
    }
    sink->written += len;
    if (sink->out->kind == OUTPUT_FILE && sink->written - sink->written_back >= WRITE_BACK_SIZE) {
        start_write_back(sink->fd, sink->written_back, WRITE_BACK_SIZE);
        sink->written_back += WRITE_BACK_SIZE;
    }
    return true;
}

bool age_sink_write(age_sink *sink, wattle_bytes bytes, bool is_last) {
    if (!sink->is_armored) {
        return write_bytes(sink, bytes.data, bytes.len);
    }
    uint8_t text[PIECE_SIZE * 7 / 5 + ARMOR_SLACK];
    bool ok = true;
    for (size_t at = 0; ok && at < bytes.len; at += PIECE_SIZE) {
        const bool is_end = bytes.len - at <= PIECE_SIZE;
        const wattle_bytes piece = {(const uint8_t *)bytes.data + at,
                                    is_end ? bytes.len - at : PIECE_SIZE};
        ok = write_bytes(sink, text, armor_write(text, &sink->armor, piece, is_last && is_end));
    }
    return ok;
}
