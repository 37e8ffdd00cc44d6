#include "wattle/key_split.h"

#include "kit/input.h"
#include "kit/report.h"
#include "wattle/commands.h"

#include <string.h>

static bool parse_count(wattle_count *count, const char *text, const wattle_count *remaining) {
    if (strcmp(text, "all") == 0) {
        /* Of a used-up key, asking for one gets the right refusal. */
        *count = wattle_count_clamp(remaining) > 0 ? *remaining : wattle_count_of(1);
        return true;
    }
    return (wattle_count_parse(count, text) == WATTLE_OK && wattle_count_clamp(count) > 0) ||
           app_fail("--count takes a number of signatures from 1 up, or 'all', not '%s'", text);
}

bool split_begin(wattle_count *count, request *asked) {
    const char *path = asked->arguments[0];
    const char *share_path = asked->value[OPT_OUTPUT];
    key_store_begin(&asked->store, path, NULL, NULL);
    return ((!is_dash(share_path) && *share_path != '\0') ||
            app_fail("a share counts its signatures in its own file; name one with -o")) &&
           request_load_key(asked, path, NEED_SECRET, 0) &&
           (asked->loaded.in_store ||
            app_fail("%s: found a key of %s, which has no state and may simply be copied; expected "
                     "an LMS, HSS or XMSS key",
                     input_name(path), asked->info.name)) &&
           parse_count(count, asked->value[OPT_LEAVES], &asked->loaded.share.remaining);
}

bool split_check(request *asked, const wattle_count *count, wattle_status status) {
    if (status == WATTLE_ERR_EXHAUSTED) {
        const count_text wanted = count_to_text(count);
        const count_text left = count_to_text(&asked->loaded.share.remaining);
        return app_fail("%s: cannot give away %s signatures; it has %s left", asked->store.name,
                        wanted.digits, left.digits);
    }
    return key_store_check(&asked->store, status);
}

static bool run(request *asked) {
    const char *share_path = asked->value[OPT_OUTPUT];
    wattle_count count;
    if (!split_begin(&count, asked) ||
        !split_check(asked, &count,
                     wattle_file_store_split(share_path, asked->arguments[0], &count,
                                             &asked->store.file_options))) {
        return false;
    }
    const count_text moved = count_to_text(&count);
    app_note("moved %s signatures to %s (keep it secret; move it, never copy it)", moved.digits,
             share_path);
    return true;
}

const app_command key_split_command = {
    .name = "key split",
    .summary = "hand some of a stateful key's signatures to another file",
    .usage = "FILE -o SHARE --count N",
    .help = "Moves the next N signatures of an LMS, HSS or XMSS key into the new key file\n"
            "SHARE, for another machine or as a backup. It has the same public key and\n"
            "passphrase, and holds the whole secret. Take the SHARE.cache* files along to\n"
            "save rebuilding them, and run 'wattle key adopt' where the share arrives.\n\n"
            "Examples:\n"
            "  wattle key split release.key -o /media/safe/backup.key --count 500\n"
            "  wattle key split release.key -o new-host.key --count all\n",
    .needs = OPTIONS(OPT_OUTPUT, OPT_LEAVES),
    .arguments = {"FILE"},
    .argument_role = "the key",
    .action = run,
};
