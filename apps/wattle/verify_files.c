/* A signature for each file. All cores check a group of them, and the verdicts follow in order. */
#include "kit/input.h"
#include "kit/report.h"
#include "wattle/verifier.h"

#include <stdlib.h>
#include <wattle/threads.h>

enum { GROUP_SIZE = 256 };

typedef struct checked_file {
    given_signature signature;
    bool was_read;
    trial tried;
    char found[PATH_MAX];
} checked_file;

typedef struct group {
    const verifier *verifier;
    const char *const *paths;
    checked_file files[GROUP_SIZE];
} group;

static void check_file(void *work, size_t i) {
    group *all = work;
    checked_file *file = &all->files[i];
    const char *path = all->paths[i];
    file->was_read = verifier_read_signature(&file->signature, file->found, all->verifier, path) &&
                     verifier_try_file(&file->tried, all->verifier, &file->signature.bytes, path);
}

/* `results` is NULL without --json. */
static int tell(json_t *results, verifier *v, const checked_file *file, const char *path) {
    const char *name = input_name(path);
    const verdict given =
        file->was_read ? verifier_conclude(v, file->tried, &file->signature, (sighting){name, 0})
                       : (verdict){.status = APP_EXIT_ERROR};
    if (results != NULL) {
        json_t *result = verdict_json(json_pack("{so}", "file", json_of_text(path)), &given);
        return json_array_append_new(results, result) == 0
                   ? given.status
                   : app_exit_status(app_fail("out of memory"));
    }
    if (given.status == APP_EXIT_OK && v->asked->value[OPT_QUIET] == NULL) {
        app_print_escaped(stdout, name);
        (void)fputs(": OK", stdout);
        verdict_print_details(v, &given, true);
    }
    return given.status;
}

int verify_files(verifier *v) {
    const bool as_json = v->asked->value[OPT_JSON] != NULL;
    json_t *results = as_json ? json_array() : NULL;
    group *all = as_json && results == NULL ? NULL : malloc(sizeof *all);
    if (all == NULL) {
        json_decref(results);
        return app_exit_status(app_fail("out of memory"));
    }
    all->verifier = v;
    int worst = APP_EXIT_OK;
    for (size_t done = 0; done < v->asked->argument_count; done += GROUP_SIZE) {
        const size_t left = v->asked->argument_count - done;
        const size_t count = left < GROUP_SIZE ? left : GROUP_SIZE;
        all->paths = v->asked->arguments + done;
        wattle_parallel(0, check_file, all, count);
        for (size_t i = 0; i < count; i++) {
            const int status = tell(results, v, &all->files[i], all->paths[i]);
            worst = status > worst ? status : worst;
            buffer_free(&all->files[i].signature.bytes);
        }
    }
    free(all);
    const bool printed = !as_json || print_json(json_pack("{sbso}", "valid", worst == APP_EXIT_OK,
                                                          "files", results));
    return printed ? worst : APP_EXIT_ERROR;
}
