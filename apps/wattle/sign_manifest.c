/* sign --manifest. */
#include "kit/file.h"
#include "kit/input.h"
#include "kit/report.h"
#include "wattle/earlier_output.h"
#include "wattle/release_folder.h"
#include "wattle/signing.h"

#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_FILE, MANIFEST_FILE };

static bool could_be_manifest(const buffer *start, uint64_t file_size, const void *context) {
    (void)file_size;
    (void)context;
    return holds_manifest(start);
}

static bool plan(output files[2], release_folder *folder, const request *asked) {
    static const output_type earlier_manifest = {"a manifest", could_be_manifest, NULL};
    const char *path = asked->value[OPT_MANIFEST];
    const char *named = asked->value[OPT_OUTPUT];
    const unsigned flags = request_force(asked);
    char beside[PATH_MAX];
    const char *signature = named != NULL ? named : beside;
    return path_join(beside, path, ".sig") && release_folder_open(folder, path, signature) &&
           output_plan_over(&files[MANIFEST_FILE], path, flags, &earlier_manifest) &&
           (files[MANIFEST_FILE].kind == OUTPUT_FILE ||
            app_fail("%s: not a regular file, as a manifest must be", path)) &&
           output_plan_over(&files[SIGNATURE_FILE], signature,
                            flags | OUTPUT_BINARY | (named != NULL ? 0 : OUTPUT_IMPLIED),
                            &earlier_signature) &&
           outputs_differ(&files[SIGNATURE_FILE], &files[MANIFEST_FILE]);
}

static bool find_files(manifest *list, release_folder *folder, const request *asked) {
    folder->tells_of_inputs = true;
    bool ok = true;
    for (size_t i = 0; ok && i < asked->argument_count; i++) {
        char name[PATH_MAX];
        ok = release_folder_name(name, folder, asked->arguments[i]) &&
             release_folder_search(list, folder, name);
    }
    manifest_sort(list);
    return ok && (list->count > 0 || app_fail("found no file to put in the manifest"));
}

static bool hash_files(manifest *list, const release_folder *folder) {
    hashed_file *files = calloc(list->count, sizeof *files);
    if (files == NULL) {
        return app_fail("out of memory");
    }
    for (size_t i = 0; i < list->count; i++) {
        files[i].name = list->entries[i].name;
    }
    const bool ran = release_folder_hash(files, list->count, folder, list->hash);
    bool ok = ran;
    for (size_t i = 0; ran && i < list->count; i++) {
        memcpy(list->entries[i].digest, files[i].digest, sizeof files[i].digest);
        if (files[i].state != FILE_HASHED) {
            release_folder_explain(folder, &files[i]);
            ok = false;
        }
    }
    free(files);
    return ok || app_fail("nothing was signed");
}

bool sign_manifest(signer *key, const request *asked, const wattle_options *options) {
    const char *comment = asked->value[OPT_COMMENT];
    /* A collision in the hash must be as hard to find as a forgery. */
    manifest list = {.hash = key->info.level <= 2 ? WATTLE_SHA2_256 : WATTLE_SHA2_512};
    wattle_options named = *options;
    named.message_name = asked->value[OPT_MANIFEST];
    release_folder folder;
    buffer text = {0};
    buffer signature = {0};
    output files[2];
    bool ok = manifest_set_comment(&list, comment != NULL ? comment : "") &&
              plan(files, &folder, asked) && find_files(&list, &folder, asked) &&
              key_fingerprint(list.fingerprint, key->loaded.key) && signer_open(key) &&
              hash_files(&list, &folder);
    list.time = app_date_now();
    files[MANIFEST_FILE].contents = &text;
    files[SIGNATURE_FILE].contents = &signature;
    ok = ok && manifest_write(&text, &list) && signer_reserve(key, 1) &&
         signer_sign(key, &signature, text.data, text.len, &named) && outputs_write(files, 2);
    if (ok) {
        app_note("wrote %s, which lists %zu file%s, and %s", files[MANIFEST_FILE].name, list.count,
                 list.count == 1 ? "" : "s", files[SIGNATURE_FILE].name);
        sign_report_leaves(key, 0);
    }
    manifest_free(&list);
    buffer_free(&text);
    buffer_free(&signature);
    return ok;
}
