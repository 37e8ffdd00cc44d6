/* A signature for each file. Files go in groups: all cores sign one while the one before it is
 * written. */
#include "kit/file.h"
#include "kit/input.h"
#include "kit/report.h"
#include "wattle/earlier_output.h"
#include "wattle/message.h"
#include "wattle/signing.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <wattle/threads.h>

enum { GROUP_SIZE = MAX_GROUPED_OUTPUTS };

typedef struct group {
    signer *key;
    const request *asked;
    const wattle_options *options;
    const char *const *paths;
    size_t count;
    bool good[GROUP_SIZE];
    wattle_status statuses[GROUP_SIZE]; /* not yet reported: signer_check() is for one thread */
    wattle_stream *streams[GROUP_SIZE];
    buffer signatures[GROUP_SIZE];
    output outputs[GROUP_SIZE];
} group;

static bool plan(output *out, const request *asked, const char *path) {
    const unsigned flags = OUTPUT_BINARY | request_force(asked);
    if (asked->value[OPT_OUTPUT] != NULL) {
        return output_plan_over(out, asked->value[OPT_OUTPUT], flags, &earlier_signature);
    }
    if (is_stdin(path)) {
        return output_plan(out, "-", flags);
    }
    /* Of a missing file, reading gives the better message. */
    struct stat file;
    const bool exists = stat(path, &file) == 0;
    if (exists && S_ISDIR(file.st_mode)) {
        return app_fail("%s: a folder has no signature of its own; --manifest signs its files",
                        path);
    }
    if (names_a_descriptor(path) || (exists && !S_ISREG(file.st_mode))) {
        return app_fail(
            "%s: not a regular file, so no FILE.sig goes beside it; name the signature with -o",
            path);
    }
    char beside[PATH_MAX];
    return path_join(beside, path, ".sig") &&
           output_plan_over(out, beside, flags | OUTPUT_IMPLIED, &earlier_signature);
}

static void begin_file(group *files, size_t i) {
    wattle_options named = *files->options;
    named.message_name = input_name(files->paths[i]);
    files->statuses[i] = wattle_sign_begin(&files->streams[i], files->key->loaded.key, &named);
}

static bool feed(wattle_stream *stream, const group *files, const char *path) {
    if (files->options->flags & WATTLE_MESSAGE_IS_MU) {
        return mu_feed(stream, path);
    }
    const bool twice = (files->key->info.abilities & WATTLE_TWO_PASS) &&
                       files->options->prehash == WATTLE_HASH_NONE;
    return twice ? message_feed_twice(stream, path)
                 : message_feed(message_sink_of(stream), path, "signing");
}

static void sign_file(void *work, size_t i) {
    group *files = work;
    buffer *signature = &files->signatures[i];
    if (!signer_is_stateful(files->key)) {
        begin_file(files, i);
    }
    files->good[i] = files->statuses[i] == WATTLE_OK &&
                     plan(&files->outputs[i], files->asked, files->paths[i]) &&
                     buffer_make(signature, wattle_signature_size(files->key->loaded.key)) &&
                     feed(files->streams[i], files, files->paths[i]);
    if (files->good[i]) {
        files->statuses[i] = wattle_sign_finish(files->streams[i], signature->data, signature->size,
                                                &signature->len);
    }
    files->outputs[i].contents = signature;
    wattle_stream_free(files->streams[i]);
}

static void *sign_group(void *work) {
    group *files = work;
    /* A stream takes its leaf when it begins, so the files get theirs in order. */
    for (size_t i = 0; signer_is_stateful(files->key) && i < files->count; i++) {
        begin_file(files, i);
    }
    wattle_parallel(0, sign_file, files, files->count);
    return NULL;
}

/* Signals must reach the thread that writes, which defers them while it has temporary files. */
static bool start_signing(pthread_t *thread, group *files) {
    sigset_t all;
    sigset_t earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &earlier);
    pthread_attr_t attributes;
    bool started = pthread_attr_init(&attributes) == 0;
    if (started) {
        started = pthread_attr_setstacksize(&attributes, 1 << 20) == 0 &&
                  pthread_create(thread, &attributes, sign_group, files) == 0;
        pthread_attr_destroy(&attributes);
    }
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return started;
}

static bool write_group(group *files) {
    outputs_write_each(files->outputs, files->good, files->count);
    bool ok = true;
    for (size_t i = 0; i < files->count; i++) {
        if (files->good[i] && files->outputs[i].kind == OUTPUT_FILE) {
            app_note("wrote %s", files->outputs[i].name);
        }
        ok &= files->good[i];
        buffer_free(&files->signatures[i]);
    }
    return ok;
}

/* Signs `next` and writes `signed_before`, either of which may be empty. */
static bool take_turn(group *next, group *signed_before) {
    pthread_t thread;
    const bool overlaps =
        next->count > 0 && signed_before->count > 0 && start_signing(&thread, next);
    const bool ok = write_group(signed_before);
    if (overlaps) {
        pthread_join(thread, NULL);
    } else {
        sign_group(next);
    }
    for (size_t i = 0; i < next->count; i++) {
        next->good[i] &= signer_check(next->key, next->statuses[i]);
    }
    return ok;
}

static bool sign_all(signer *key, const request *asked, const wattle_options *options) {
    group *groups = calloc(2, sizeof *groups);
    if (groups == NULL) {
        return app_fail("out of memory");
    }
    bool ok = true;
    for (size_t turn = 0, done = 0; turn == 0 || groups[(turn + 1) % 2].count > 0; turn++) {
        group *next = &groups[turn % 2];
        const size_t left = asked->argument_count - done;
        next->key = key;
        next->asked = asked;
        next->options = options;
        next->paths = asked->arguments + done;
        next->count = left < GROUP_SIZE ? left : GROUP_SIZE;
        done += next->count;
        ok &= take_turn(next, &groups[(turn + 1) % 2]);
    }
    free(groups);
    return ok;
}

/* One slip stops them all before a leaf is taken, since the user will run the command again. */
static bool check_files(const request *asked) {
    bool ok = true;
    for (size_t i = 0; i < asked->argument_count; i++) {
        output out;
        ok &=
            plan(&out, asked, asked->arguments[i]) && input_check(asked->arguments[i], "the data");
    }
    return ok || (asked->argument_count > 1 && app_fail("nothing was signed"));
}

bool sign_files(signer *key, const request *asked, const wattle_options *options) {
    if ((signer_is_stateful(key) && !check_files(asked)) || !signer_open(key) ||
        !signer_reserve(key, asked->argument_count)) {
        return false;
    }
    const bool ok = sign_all(key, asked, options);
    sign_report_leaves(key, 0);
    return ok;
}
