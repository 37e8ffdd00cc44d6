/* What `wattle` runs for a key that is bound to etcd. The first argument is the command's name. */
#include "keys/bound/commands.h"
#include "kit/process.h"
#include "kit/report.h"
#include "wattle/commands.h"

#include <string.h>

int main(int argc, char **argv) {
    static const bound_key_calls calls = {shared_key_open, shared_key_show, shared_key_bind,
                                          shared_key_advance};
    static const command *const commands[] = {&sign_command, &key_show_command, &key_bind_command,
                                              &key_advance_command, NULL};
    if (!app_start(argc)) {
        return APP_EXIT_ERROR;
    }
    bound_calls = &calls;
    for (const command *const *each = commands; argc > 1 && *each != NULL; each++) {
        if (strcmp(argv[1], (*each)->name) == 0) {
            return app_finish(request_run(*each, argv + 2));
        }
    }
    app_error(
        "wattle runs this program for keys that are bound to etcd; see 'wattle help key bind'");
    return APP_EXIT_ERROR;
}
