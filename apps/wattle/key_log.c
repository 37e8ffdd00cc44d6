/* Showing what a stateful key has signed under this account. */
#include "kit/clock.h"
#include "kit/input.h"
#include "kit/report.h"
#include "kit/rows.h"
#include "wattle/commands.h"

#include <time.h>
#include <wattle/encoding.h>

/* The name comes last and has no width, so that none of it is cut. */
static const row_column columns[] = {{"leaf", 8}, {"time", -20}, {"sha256", -64}, {"name", 0}, {0}};

/* The leaf is a decimal string: an HSS key's numbers overflow those of JSON readers. */
static int print_entry(void *state, const wattle_log_entry *entry) {
    const count_text leaf = count_to_text(&entry->leaf);
    const time_t seconds = (time_t)entry->time;
    struct tm utc;
    char digest[2 * sizeof entry->sha256 + 1] = "";
    const date_text when = gmtime_r(&seconds, &utc) != NULL ? app_date_of(&utc) : (date_text){""};
    if (!app_check(wattle_hex_encode(digest, sizeof digest, entry->sha256, sizeof entry->sha256))) {
        return 1;
    }
    const json_field fields[] = {{"leaf", json_string(leaf.digits)},
                                 {"time", json_of_text(*when.text ? when.text : NULL)},
                                 {"sha256", json_string(digest)},
                                 {"name", json_of_text(*entry->name ? entry->name : NULL)}};
    return !rows_add(state, JSON_OF_FIELDS(fields));
}

static bool run(request *asked) {
    const char *path = asked->arguments[0];
    if (!request_load_key(asked, path, NEED_SECRET, 0)) {
        return false;
    }
    if (!asked->loaded.in_store) {
        return app_fail("%s: found a key of %s, which has no leaves and keeps no log; expected an "
                        "LMS, HSS or XMSS key",
                        input_name(path), asked->info.name);
    }
    row_writer rows = {.style = asked->value[OPT_JSON] != NULL ? ROWS_JSON : ROWS_TABLE,
                       .columns = columns};
    key_store_begin(&asked->store, path, NULL, NULL);
    const wattle_status status =
        wattle_file_store_read_log(path, print_entry, &rows, &asked->store.file_options);
    if (status == WATTLE_ERR_CANCELLED || !key_store_check(&asked->store, status)) {
        return false;
    }
    rows_end(&rows);
    if (rows.count == 0 && rows.style == ROWS_TABLE) {
        app_advise("%s: this account's log has no signature of the key", path);
    }
    return true;
}

const app_command key_log_command = {
    .name = "key log",
    .summary = "show what a stateful key has signed here",
    .usage = "KEY [--json]",
    .help = "Lists the signatures that an LMS, HSS or XMSS key and its shares have made under\n"
            "this account, oldest first: the leaf, the time in UTC, and the message's\n"
            "SHA-256 and name. It needs no passphrase. What was signed elsewhere is not here.\n\n"
            "Examples:\n"
            "  wattle key log firmware.key\n"
            "  wattle key log firmware.key --json\n",
    .takes = OPTIONS(OPT_JSON),
    .arguments = {"KEY"},
    .argument_role = "the key",
    .action = run,
};
