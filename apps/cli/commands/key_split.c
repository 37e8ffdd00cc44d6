#include "cli/commands/commands.h"
#include "cli/io/input.h"
#include "common/report.h"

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

static bool split(request *asked, const char *path, const char *share_path) {
    const wattle_count *remaining = &asked->loaded.share.remaining;
    wattle_count count;
    if (!parse_count(&count, asked->value[OPT_LEAVES], remaining)) {
        return false;
    }
    key_store *store = &asked->store;
    key_store_begin(store, path, NULL, NULL);
    const wattle_status status =
        wattle_file_store_split(share_path, path, &count, &store->file_options);
    const count_text wanted = count_to_text(&count);
    if (status == WATTLE_ERR_EXHAUSTED) {
        const count_text left = count_to_text(remaining);
        return app_fail("%s: cannot give away %s signatures; it has %s left", path, wanted.digits,
                        left.digits);
    }
    if (!key_store_check(store, status)) {
        return false;
    }
    app_note("moved %s signatures to %s (keep it secret; move it, never copy it)", wanted.digits,
             share_path);
    return true;
}

static int run(request *asked) {
    const char *path = asked->operands[0];
    const char *share_path = asked->value[OPT_OUTPUT];
    return app_exit_status(
        ((!is_dash(share_path) && *share_path != '\0') ||
         app_fail("a share counts its signatures in its own file; name one with -o")) &&
        request_load_key(asked, path, NEED_SECRET, 0) &&
        (asked->loaded.in_store ||
         app_fail("%s: found a key of %s, which has no state and may simply be copied; expected "
                  "an LMS, HSS or XMSS key",
                  input_name(path), asked->info.name)) &&
        split(asked, path, share_path));
}

const command key_split_command = {
    .name = "key split",
    .summary = "hand some of a stateful key's signatures to another file",
    .usage = "FILE -o SHARE --count N",
    .help = "Moves the next N signatures of an LMS, HSS or XMSS key into the new key file SHARE,\n"
            "for another machine or as a backup. It has the same public key and passphrase, and\n"
            "holds the whole secret. Take the SHARE.cache* files along to save rebuilding them.\n\n"
            "Examples:\n"
            "  wattle key split release.key -o /media/safe/backup.key --count 500\n"
            "  wattle key split release.key -o new-host.key --count all\n",
    .required = WITH(OPT_OUTPUT) | WITH(OPT_LEAVES),
    .operand = "FILE",
    .operand_role = "the key",
    .run = run,
};
