#include "kit/report.h"
#include "wattle/commands.h"
#include "wattle/giving.h"

static bool run(request *asked) {
    const char *share_path = asked->value[OPT_OUTPUT];
    wattle_count count;
    if (!giving_begin(&count, asked) ||
        !giving_check(asked, &count,
                      wattle_file_store_split(share_path, asked->operands[0], &count,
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
            "save rebuilding them.\n\n"
            "Examples:\n"
            "  wattle key split release.key -o /media/safe/backup.key --count 500\n"
            "  wattle key split release.key -o new-host.key --count all\n",
    .needs = OPTIONS(OPT_OUTPUT, OPT_LEAVES),
    .operands = {"FILE"},
    .operand_role = "the key",
    .action = run,
};
