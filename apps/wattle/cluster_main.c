/* wattle-cluster, which `wattle` runs for a key that is bound to etcd: the same commands, with the
 * calls of wattle/bound.h filled in. */
#include "keys/bound/bound.h"
#include "kit/input.h"
#include "kit/report.h"
#include "wattle/bound.h"
#include "wattle/commands.h"
#include "wattle/key_split.h"

static bound_source source_of(const request *asked, const char *path, const loaded_key *loaded) {
    return (bound_source){.path = path,
                          .share = &loaded->share,
                          .etcd = {.endpoints = asked->value[OPT_ETCD],
                                   .cacert = asked->value[OPT_ETCD_CACERT],
                                   .cert = asked->value[OPT_ETCD_CERT],
                                   .key = asked->value[OPT_ETCD_KEY],
                                   .timeout = asked->value[OPT_ETCD_TIMEOUT]}};
}

static bool open_signer(signer *self, const void *asked) {
    const bound_source source = source_of(asked, self->options.path, &self->loaded);
    return bound_key_open(&self->loaded.key, &self->store, &source);
}

static bool show(json_t *fields, request *asked) {
    const bound_source source = source_of(asked, asked->arguments[0], &asked->loaded);
    return bound_key_show(fields, &source);
}

static bool bind_key(request *asked) {
    const bound_source parent = source_of(asked, asked->arguments[0], &asked->loaded);
    const char *path = asked->value[OPT_OUTPUT];
    wattle_count count;
    if (!split_begin(&count, asked)) {
        return false;
    }
    if (is_bound(asked)) {
        return split_check(asked, &count, WATTLE_ERR_STORE_BOUND);
    }
    if (wattle_count_compare(&count, &parent.share->remaining) > 0) {
        return split_check(asked, &count, WATTLE_ERR_EXHAUSTED);
    }
    if (!bound_key_create(path, &asked->store, &parent, &count)) {
        return false;
    }
    const count_text moved = count_to_text(&count);
    app_note("moved %s signatures to etcd; copy %s to each signer, and keep it secret",
             moved.digits, path);
    return true;
}

static bool parse_leaf(wattle_count *leaf, const char *text, const wattle_file_store_info *share) {
    const count_text first = count_to_text(&share->first);
    const count_text end = count_to_text(&share->end);
    return (wattle_count_parse(leaf, text) == WATTLE_OK &&
            wattle_count_compare(leaf, &share->first) >= 0 &&
            wattle_count_compare(leaf, &share->end) <= 0) ||
           app_fail("--to takes a leaf from %s to %s, not '%s'", first.digits, end.digits, text);
}

static bool advance(request *asked) {
    const bound_source source = source_of(asked, asked->arguments[0], &asked->loaded);
    wattle_count leaf;
    return request_load_key(asked, source.path, NEED_EITHER, 0) &&
           (is_bound(asked) || app_fail("%s: found a key that is not bound to etcd; expected one "
                                        "from 'wattle key bind'",
                                        input_name(source.path))) &&
           parse_leaf(&leaf, asked->value[OPT_TO], source.share) &&
           bound_key_advance(&source, &leaf);
}

int main(int argc, char **argv) {
    static const bound_key_calls calls = {
        .open_signer = open_signer, .show = show, .bind = bind_key, .advance = advance};
    static const app_command *const commands[] = {&sign_command, &key_show_command,
                                                  &key_bind_command, &key_advance_command, NULL};
    static const app_program program = {
        .usage = "COMMAND [OPTIONS]",
        .about = "wattle runs this program for keys that are bound to etcd.\n",
        .notes = "'wattle help key bind' tells more.\n",
        .commands = commands,
        .options = request_options,
        .option_count = OPTION_COUNT,
        .run = request_serve,
    };
    bound_calls = &calls;
    return app_main(&program, argc, argv);
}
