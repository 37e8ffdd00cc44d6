/* Telling this account's record that a stateful key's file has moved here. */
#include "keys/signer.h"
#include "kit/input.h"
#include "kit/report.h"
#include "kit/text.h"
#include "wattle/commands.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool check_adoptable(const signer *key) {
    if (!signer_is_stateful(key)) {
        return app_fail("%s: found a key of %s, which has no state and needs no adopting; expected "
                        "an LMS, HSS or XMSS key",
                        key->name, key->info.name);
    }
    return !signer_is_bound(key) ||
           app_fail("%s: the key is bound to etcd, which keeps its count; it needs no adopting",
                    key->name);
}

/* The signature of another key or share would say nothing about this file, and yet reassure. */
static bool find_leaf(wattle_count *leaf, signer *key, const char *path) {
    const wattle_file_store_info *share = &key->loaded.share;
    buffer signature = {0};
    const char *written_as = NULL;
    bool ok = input_declare(path, "the signature") &&
              input_read_small(&signature, path, "the signature") &&
              text_unwrap(&signature, &written_as, key->info.signature_size) && signer_open(key);
    if (ok) {
        const wattle_status status =
            wattle_key_find_leaf(leaf, key->loaded.key, signature.data, signature.len);
        ok = status == WATTLE_ERR_SIGNATURE
                 ? app_fail("%s: this is no signature of %s; nothing was adopted", input_name(path),
                            key->name)
                 : signer_check(key, status);
    }
    buffer_free(&signature);
    if (ok && (wattle_count_compare(leaf, &share->first) < 0 ||
               wattle_count_compare(leaf, &share->end) >= 0)) {
        const count_text found = count_to_text(leaf);
        const count_text first = count_to_text(&share->first);
        const count_text end = count_to_text(&share->end);
        return app_fail("%s: another share made this signature, with leaf %s; %s has the leaves "
                        "from %s to before %s; nothing was adopted",
                        input_name(path), found.digits, key->name, first.digits, end.digits);
    }
    return ok;
}

/* Standard input may be the signature, while a person reads the messages. NULL if there is none. */
static FILE *open_terminal(void) {
    if (isatty(STDIN_FILENO)) {
        return stdin;
    }
    return isatty(STDERR_FILENO) ? fopen("/dev/tty", "re") : NULL;
}

static bool confirm(const signer *key, bool has_signature) {
    FILE *terminal = open_terminal();
    if (terminal == NULL) {
        return app_fail(
            "%s: adopting is safe only for the newest copy of a key file, when no other "
            "copy will sign again; if that is so, say it with --only-copy. Never do that "
            "in a job that unpacks the key each time: use 'wattle key bind'",
            key->name);
    }
    app_warn("%s: if another copy of this file has signed since %s, or ever signs again, a leaf is "
             "used twice and anyone can forge signatures",
             key->name, has_signature ? "that signature" : "this one was made");
    (void)fputs("Is this the only copy that will sign from now on? (yes/no) ", stderr);
    char answer[16] = "";
    if (fgets(answer, sizeof answer, terminal) != NULL) {
        answer[strcspn(answer, "\r\n")] = '\0';
    }
    if (terminal != stdin) {
        (void)fclose(terminal);
    }
    return strcasecmp(answer, "yes") == 0 || strcasecmp(answer, "y") == 0 ||
           app_fail("nothing was adopted");
}

static bool run(request *asked) {
    const char *path = asked->arguments[0];
    const char *after = asked->value[OPT_AFTER];
    signer key;
    wattle_count leaf;
    wattle_file_store_info share;
    const wattle_file_store_options *options = &key.store.file_options;
    const signer_options wanted = {.path = path, .phrase = &asked->phrase, .is_adopting = true};
    const bool ok = signer_load(&key, &wanted) && check_adoptable(&key) &&
                    (after == NULL || find_leaf(&leaf, &key, after)) &&
                    (asked->value[OPT_ONLY_COPY] != NULL || confirm(&key, after != NULL)) &&
                    /* In this order, so that the old count cannot sign in between. */
                    (after == NULL || signer_move_past(&key, &leaf)) &&
                    signer_check(&key, wattle_file_store_adopt(path, options)) &&
                    signer_check(&key, wattle_file_store_describe(&share, path, options));
    if (ok) {
        const count_text next = count_to_text(&share.next);
        const count_text remaining = count_to_text(&share.remaining);
        app_note("adopted %s: its next leaf is %s, and %s signatures remain", path, next.digits,
                 remaining.digits);
    }
    signer_close(&key);
    return ok;
}

const app_command key_adopt_command = {
    .name = "key adopt",
    .summary = "let a stateful key that has moved here sign",
    .usage = "KEY [--only-copy] [--after SIGNATURE]",
    .help = "Starts this account's record of an LMS, HSS or XMSS key file, without which it\n"
            "does not sign. Do it once, when the file has moved here and no other copy will\n"
            "ever sign again. It asks on a terminal, and otherwise needs --only-copy. If the\n"
            "file may be out of date, give its latest signature with --after: that is checked\n"
            "against the key, and the file moves past its leaf.\n\n"
            "Examples:\n"
            "  wattle key adopt builder.key\n"
            "  wattle key adopt restored.key --only-copy --after firmware-2.4.bin.sig\n",
    .takes = OPTIONS(OPT_ONLY_COPY, OPT_AFTER, PASSPHRASE_OPTIONS),
    .arguments = {"KEY"},
    .argument_role = "the key",
    .action = run,
};
