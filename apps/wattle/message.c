#include "wattle/message.h"

#include "kit/file.h"
#include "kit/input.h"
#include "kit/names.h"
#include "kit/progress.h"
#include "kit/report.h"
#include "kit/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Few system calls, and still within the second-level cache. */
enum { PIECE_SIZE = 128 * 1024 };

static bool parse_context(message_options *parsed, const char *text, const char *hex) {
    if (text != NULL && hex != NULL) {
        return app_fail("give --context or --context-hex, not both");
    }
    buffer context = {0};
    const bool ok = (hex != NULL ? text_parse_hex(&context, "--context-hex", hex)
                                 : buffer_copy(&context, text, text != NULL ? strlen(text) : 0)) &&
                    (context.len <= WATTLE_MAX_CONTEXT_SIZE ||
                     app_fail("the context has %zu bytes; the limit is %d", context.len,
                              WATTLE_MAX_CONTEXT_SIZE));
    if (ok && context.len > 0) {
        parsed->options.context = memcpy(parsed->context, context.data, context.len);
        parsed->options.context_len = context.len;
    }
    buffer_free(&context);
    return ok;
}

bool message_options_parse(message_options *parsed, const request *asked) {
    const char *const *value = asked->value;
    parsed->options =
        (wattle_options){.flags = value[OPT_DETERMINISTIC] != NULL ? WATTLE_DETERMINISTIC : 0};
    parsed->options.flags |= value[OPT_ALLOW_BROKEN] != NULL ? WATTLE_ALLOW_BROKEN : 0;
    parsed->options.flags |= value[OPT_MU] != NULL ? WATTLE_MESSAGE_IS_MU : 0;
    return parse_context(parsed, value[OPT_CONTEXT], value[OPT_CONTEXT_HEX]) &&
           (value[OPT_PREHASH] == NULL ||
            app_find_hash(&parsed->options.prehash, value[OPT_PREHASH]));
}

static bool applies(const request *asked, option_id option, const wattle_scheme_info *scheme,
                    uint32_t ability) {
    return asked->value[option] == NULL || (scheme->abilities & ability) ||
           app_fail("--%s does not apply to %s", request_options[option].name, scheme->name);
}

bool message_options_apply(const message_options *parsed, const request *asked,
                           const wattle_key *key) {
    const wattle_scheme_info info = app_describe(wattle_key_scheme(key));
    const wattle_scheme_info *scheme = &info;
    const wattle_hash_id implied = wattle_key_prehash(key);
    const wattle_hash_id named = parsed->options.prehash;
    if (implied != WATTLE_HASH_NONE && named != WATTLE_HASH_NONE && named != implied) {
        return app_fail("this key's OID implies the pre-hash %s, not %s", wattle_hash_name(implied),
                        wattle_hash_name(named));
    }
    /* An empty context is the same as none. */
    return (parsed->options.context_len == 0 ||
            (applies(asked, OPT_CONTEXT, scheme, WATTLE_CAN_CONTEXT) &&
             applies(asked, OPT_CONTEXT_HEX, scheme, WATTLE_CAN_CONTEXT))) &&
           applies(asked, OPT_PREHASH, scheme, WATTLE_CAN_PREHASH) &&
           applies(asked, OPT_MU, scheme, WATTLE_CAN_MU) &&
           applies(asked, OPT_DETERMINISTIC, scheme, WATTLE_CAN_DETERMINISTIC);
}

bool message_options_for_signing(message_options *parsed, const request *asked,
                                 const wattle_key *key) {
    wattle_options *options = &parsed->options;
    const wattle_scheme_info info = app_describe(wattle_key_scheme(key));
    if (options->prehash == WATTLE_HASH_NONE && !(options->flags & WATTLE_MESSAGE_IS_MU)) {
        options->prehash = wattle_key_prehash(key);
    }
    return message_options_apply(parsed, asked, key) &&
           ((options->flags & WATTLE_ALLOW_BROKEN) ||
            !wattle_prehash_is_weak(wattle_key_scheme(key), options->prehash) ||
            app_fail("%s is weaker than %s, and a collision in it would forge the signature; use "
                     "--prehash SHA2-512, or --allow-broken to sign nonetheless",
                     wattle_hash_name(options->prehash), info.name));
}

bool message_files_are_counted(const request *asked, option_id signature) {
    if (asked->argument_count > 1 && asked->value[OPT_LINES] != NULL) {
        return app_fail("one argument too many: %s; --lines reads one file", asked->arguments[1]);
    }
    return asked->argument_count == 1 || asked->value[signature] == NULL ||
           app_fail("%s names one signature, and there are %zu files; without it each has FILE.sig",
                    signature == OPT_OUTPUT ? "-o" : "--signature", asked->argument_count);
}

static const char *spool_folder(void) {
    const char *chosen = getenv("TMPDIR");
    return chosen != NULL && *chosen != '\0' ? chosen : "/tmp";
}

static bool cannot_spool(void) {
    return app_fail("%s: cannot keep a copy of the input, which this scheme reads twice: %s; set "
                    "TMPDIR, name a regular file, or use --prehash",
                    spool_folder(), strerror(errno));
}

/* A private file with no name, so that nothing is left of it however the program ends; or -1. */
static int spool_open(void) {
    char path[PATH_MAX];
    if (!path_join(path, spool_folder(), "/wattle-XXXXXX")) {
        return -1;
    }
    const int fd = mkstemp(path);
    if (fd >= 0 && unlink(path) == 0) {
        return fd;
    }
    cannot_spool();
    if (fd >= 0) {
        close(fd);
    }
    return -1;
}

static wattle_status update_stream(void *stream, const void *piece, size_t len) {
    return wattle_stream_update(stream, piece, len);
}

message_sink message_sink_of(wattle_stream *stream) {
    return (message_sink){update_stream, stream};
}

/* `copy` is a spool that gets the same bytes, or -1. */
static bool pour(message_sink sink, int fd, int copy, const char *path, const char *activity) {
    uint8_t piece[PIECE_SIZE];
    struct stat file;
    const uint64_t total =
        fstat(fd, &file) == 0 && S_ISREG(file.st_mode) ? (uint64_t)file.st_size : 0;
    progress line = progress_begin(activity, true);
    bool ok = true;
    uint64_t done = 0;
    for (size_t len = 1; ok && len > 0; done += len) {
        progress_update(&line, done, total);
        ok = input_read(piece, sizeof piece, &len, fd, input_name(path)) &&
             app_check(sink.take(sink.state, piece, len)) &&
             (copy < 0 || write_all(copy, piece, len) || cannot_spool());
    }
    progress_end(&line);
    return ok;
}

bool message_feed(message_sink sink, const char *path, const char *activity) {
    const int fd = input_open(path, "the data");
    if (fd < 0) {
        return false;
    }
    const bool ok = pour(sink, fd, -1, path, activity);
    close(fd);
    return ok;
}

/* Where a second reading starts, or -1. Standard input may be a file that is partly read. */
static off_t starting_point(int fd) {
    struct stat file;
    return fstat(fd, &file) == 0 && (S_ISREG(file.st_mode) || S_ISBLK(file.st_mode))
               ? lseek(fd, 0, SEEK_CUR)
               : -1;
}

bool message_feed_twice(wattle_stream *stream, const char *path) {
    const int fd = input_open(path, "the data");
    if (fd < 0) {
        return false;
    }
    const off_t start = starting_point(fd);
    const int spool = start < 0 ? spool_open() : -1;
    const int again = start < 0 ? spool : fd;
    const bool ok = again >= 0 &&
                    pour(message_sink_of(stream), fd, spool, path, "signing, first pass") &&
                    (lseek(again, start < 0 ? 0 : start, SEEK_SET) >= 0 ||
                     app_fail("%s: cannot read it again: %s", input_name(path), strerror(errno))) &&
                    app_check(wattle_stream_rewind(stream)) &&
                    pour(message_sink_of(stream), again, -1, path, "signing, second pass");
    if (spool >= 0) {
        close(spool);
    }
    close(fd);
    return ok;
}
