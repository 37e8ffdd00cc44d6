#include "wattle/bound.h"

#include "kit/report.h"
#include "kit/sibling.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const bound_key_calls *bound_calls;

bool is_bound(const request *asked) {
    return asked->loaded.in_store && asked->loaded.share.binding_len > 0;
}

bool bound_hand_over(const request *asked) {
    if (bound_calls != NULL) {
        return true;
    }
    size_t count = 0;
    while (asked->arguments[count] != NULL) {
        count++;
    }
    char name[32];
    (void)snprintf(name, sizeof name, "%s", asked->command_name);
    char **words = calloc(count + 3, sizeof *words);
    if (words == NULL) {
        return app_fail("out of memory");
    }
    words[1] = name;
    memcpy(words + 2, asked->arguments, count * sizeof *words);
    (void)sibling_run("wattle-cluster", program_invocation_name, words);
    free(words);
    return false;
}

bool bound_prepare(const request *asked) {
    if (is_bound(asked)) {
        return bound_hand_over(asked);
    }
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if ((WITH_ETCD & WITH(i)) != 0 && asked->value[i] != NULL) {
            return app_fail("the options for etcd go with a bound key, and this is not one; "
                            "'wattle key bind' makes one from a stateful key");
        }
    }
    return true;
}
