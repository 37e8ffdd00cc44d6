/* verify --manifest. No listed file is opened before the signature has been found valid. */
#include "kit/input.h"
#include "kit/report.h"
#include "wattle/release_folder.h"
#include "wattle/verifier.h"

#include <stdlib.h>
#include <string.h>

typedef struct inspection {
    verifier *verifier;
    const char *path; /* of the manifest */
    release_folder folder;
    verdict signature;
    manifest listed;
    manifest found;  /* at the paths that the user named */
    bool *is_chosen; /* by entry of `listed` */
    size_t checked_count;
    size_t failed_count;
    int status;
    json_t *results; /* NULL without --json */
} inspection;

/* A transfer as text, or git on Windows, does this to a manifest. */
static void explain_changed_text(const buffer *text, const char *path) {
    const char *start = (const char *)text->data;
    if (start == NULL) {
        return;
    }
    const char *line_end = memchr(start, '\n', text->len);
    const bool is_marked = text->len > 2 && text->data[0] >= 0xef;
    if (is_marked || (holds_manifest(text) && line_end != NULL && line_end[-1] == '\r')) {
        app_advise("%s has %s, which a manifest never has when it is signed; fetch it again as a "
                   "binary file",
                   path, is_marked ? "a byte-order mark" : "CRLF line ends");
    }
}

/* A key that signs somebody else's manifest as a plain file does not vouch for what that lists. */
static int read_listing(inspection *self, const buffer *text) {
    if (!manifest_parse(&self->listed, text, self->path)) {
        return APP_EXIT_ERROR;
    }
    if (strcmp(self->listed.fingerprint, self->signature.key->fingerprint) != 0) {
        app_error("%s: signed by %s, but made for another key, %s", self->path,
                  self->signature.key->name, self->listed.fingerprint);
        return APP_EXIT_INVALID;
    }
    return APP_EXIT_OK;
}

static void open_manifest(inspection *self) {
    verifier *v = self->verifier;
    char found[PATH_MAX];
    given_signature signature = {0};
    buffer text = {0};
    self->signature.status = APP_EXIT_ERROR;
    if (release_folder_open(&self->folder, self->path, self->path) &&
        input_read_at_most(&text, self->path, "the manifest", MAX_MANIFEST_MEBIBYTES) &&
        verifier_read_signature(&signature, found, v, self->path) &&
        (is_stdin(found) || input_declare(found, "the signature"))) {
        const trial tried =
            verifier_try_bytes(v, &signature.bytes, (wattle_bytes){text.data, text.len});
        self->signature = verifier_conclude(v, tried, &signature, (sighting){self->path, 0});
    }
    if (self->signature.status == APP_EXIT_OK) {
        self->signature.status = read_listing(self, &text);
    } else if (self->signature.status == APP_EXIT_INVALID) {
        explain_changed_text(&text, self->path);
    }
    buffer_free(&signature.bytes);
    buffer_free(&text);
}

/* The entries with this name or below it. Returns whether there is one. */
static bool choose_entries(inspection *self, const char *name) {
    const manifest *listed = &self->listed;
    const size_t len = strlen(name);
    bool any = false;
    for (size_t i = manifest_seek(listed, name);
         i < listed->count && strncmp(listed->entries[i].name, name, len) == 0; i++) {
        const char next = listed->entries[i].name[len];
        if (len == 0 || next == '\0' || next == '/') {
            any = self->is_chosen[i] = true;
        }
    }
    return any;
}

static bool choose_files(inspection *self) {
    const request *asked = self->verifier->asked;
    self->is_chosen = calloc(self->listed.count, sizeof *self->is_chosen);
    if (self->is_chosen == NULL) {
        return app_fail("out of memory");
    }
    if (asked->argument_count == 0) {
        return choose_entries(self, "");
    }
    self->found.hash = self->listed.hash;
    for (size_t i = 0; i < asked->argument_count; i++) {
        char name[PATH_MAX];
        struct stat file;
        if (!release_folder_name(name, &self->folder, asked->arguments[i])) {
            return false;
        }
        const bool is_missing =
            choose_entries(self, name) && lstat(asked->arguments[i], &file) != 0;
        if (!is_missing && !release_folder_search(&self->found, &self->folder, name)) {
            return false;
        }
    }
    manifest_sort(&self->found);
    return true;
}

static void record(inspection *self, const char *name, const char *finding, int status) {
    const request *asked = self->verifier->asked;
    self->checked_count++;
    self->failed_count += status != APP_EXIT_OK;
    self->status = status > self->status ? status : self->status;
    if (self->results != NULL) {
        json_t *result = json_pack("{soss}", "file", json_of_text(name), "status", finding);
        if (json_array_append_new(self->results, result) != 0) {
            self->status = app_exit_status(app_fail("out of memory"));
        }
    } else if (status == APP_EXIT_OK && asked->argument_count > 0 &&
               asked->value[OPT_QUIET] == NULL) {
        app_print_escaped(stdout, self->folder.typed);
        app_print_escaped(stdout, name);
        (void)puts(": OK");
    }
}

static void judge(inspection *self, const hashed_file *file, const manifest_entry *entry) {
    if (file->state != FILE_HASHED) {
        release_folder_explain(&self->folder, file);
        const bool is_error = file->state == FILE_UNREADABLE;
        const char *finding = file->state == FILE_MISSING ? "missing" : "changed";
        record(self, file->name, is_error ? "error" : finding,
               is_error ? APP_EXIT_ERROR : APP_EXIT_INVALID);
    } else if (memcmp(file->digest, entry->digest, wattle_hash_size(self->listed.hash)) != 0) {
        app_error("%s%s: changed since it was signed", self->folder.typed, file->name);
        record(self, file->name, "changed", APP_EXIT_INVALID);
    } else {
        record(self, file->name, "valid", APP_EXIT_OK);
    }
}

static bool check_listed(inspection *self) {
    const manifest *listed = &self->listed;
    hashed_file *files = calloc(listed->count, sizeof *files);
    if (files == NULL) {
        return app_fail("out of memory");
    }
    size_t count = 0;
    for (size_t i = 0; i < listed->count; i++) {
        if (self->is_chosen[i]) {
            files[count++].name = listed->entries[i].name;
        }
    }
    const bool ok = release_folder_hash(files, count, &self->folder, listed->hash);
    for (size_t i = 0, k = 0; ok && i < listed->count; i++) {
        if (self->is_chosen[i]) {
            judge(self, &files[k++], &listed->entries[i]);
        }
    }
    free(files);
    return ok;
}

static void check_unlisted(inspection *self) {
    for (size_t i = 0; i < self->found.count; i++) {
        const char *name = self->found.entries[i].name;
        const size_t place = manifest_seek(&self->listed, name);
        if (place == self->listed.count || strcmp(self->listed.entries[place].name, name) != 0) {
            app_error("%s%s: not listed in the manifest", self->folder.typed, name);
            record(self, name, "unlisted", APP_EXIT_INVALID);
        }
    }
}

static void check_files(inspection *self) {
    bool ok = choose_files(self) && check_listed(self);
    if (ok) {
        check_unlisted(self);
        ok = self->checked_count > 0 ||
             app_fail("found no file of the release there, so nothing was verified");
    }
    self->status = ok ? self->status : APP_EXIT_ERROR;
    if (self->failed_count > 0) {
        app_error("%s: %zu of %zu files failed", self->path, self->failed_count,
                  self->checked_count);
    }
}

static void print_field(const char *label, const char *value) {
    if (*value != '\0') {
        (void)printf("%-12s ", label);
        app_print_escaped(stdout, value);
        (void)putchar('\n');
    }
}

static void print_summary(const inspection *self) {
    const trusted_key *key = self->signature.key;
    print_field("signed by", key->name);
    print_field("scheme", key->info.name);
    print_field("fingerprint", key->fingerprint);
    print_field("leaf", self->signature.leaf.digits);
    print_field("time", self->listed.time.text);
    print_field("comment", self->listed.comment);
    if (self->status == APP_EXIT_OK) {
        app_print_escaped(stdout, self->path);
        (void)printf(": OK (%zu", self->checked_count);
        if (self->checked_count < self->listed.count) {
            (void)printf(" of %zu", self->listed.count);
        }
        (void)printf(" file%s%s%s)\n", self->listed.count == 1 ? "" : "s",
                     key->lapse[0] != '\0' ? ", " : "", key->lapse);
    }
}

static bool print_results(const inspection *self) {
    const manifest *listed = &self->listed;
    const bool is_signed = self->signature.status == APP_EXIT_OK;
    const bool has_comment = is_signed && listed->comment[0] != '\0';
    const json_field fields[] = {
        {"file", json_of_text(self->path)},
        {"time", json_of_text(is_signed ? listed->time.text : NULL)},
        {"comment", json_of_text(has_comment ? listed->comment : NULL)},
        {"hash", json_of_text(is_signed ? wattle_hash_name(listed->hash) : NULL)}};
    return print_json(json_pack("{sbsoso}", "valid", self->status == APP_EXIT_OK, "manifest",
                                verdict_json(JSON_OF_FIELDS(fields), &self->signature), "files",
                                self->results));
}

int verify_manifest(verifier *v) {
    const bool as_json = v->asked->value[OPT_JSON] != NULL;
    inspection self = {.verifier = v,
                       .path = v->asked->value[OPT_MANIFEST],
                       .results = as_json ? json_array() : NULL};
    open_manifest(&self);
    self.status = self.signature.status;
    if (self.signature.status == APP_EXIT_OK) {
        check_files(&self);
    }
    if (as_json) {
        self.status = print_results(&self) ? self.status : APP_EXIT_ERROR;
    } else if (self.signature.status == APP_EXIT_OK && v->asked->value[OPT_QUIET] == NULL) {
        print_summary(&self);
    }
    manifest_free(&self.listed);
    manifest_free(&self.found);
    free(self.is_chosen);
    return self.status;
}
