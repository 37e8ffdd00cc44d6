#include "wattle/giving.h"

#include "kit/input.h"
#include "kit/report.h"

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

bool giving_begin(wattle_count *count, request *asked) {
    const char *path = asked->operands[0];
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

bool giving_check(request *asked, const wattle_count *count, wattle_status status) {
    if (status == WATTLE_ERR_EXHAUSTED) {
        const count_text wanted = count_to_text(count);
        const count_text left = count_to_text(&asked->loaded.share.remaining);
        return app_fail("%s: cannot give away %s signatures; it has %s left", asked->store.name,
                        wanted.digits, left.digits);
    }
    return key_store_check(&asked->store, status);
}
