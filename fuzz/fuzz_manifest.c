/* A manifest that is accepted names nothing outside its folder, and survives being written. */
#include "fuzz.h"
#include "wattle/manifest.h"

static void check_names(const manifest *list) {
    for (size_t i = 0; i < list->count; i++) {
        const char *name = list->entries[i].name;
        char *framed = malloc(strlen(name) + 3);
        must(framed != NULL && sprintf(framed, "/%s/", name) > 0);
        must(strstr(framed, "//") == NULL && strstr(framed, "/../") == NULL);
        must(manifest_seek(list, name) == i);
        free(framed);
    }
}

static void check_writing(const manifest *list) {
    buffer text;
    manifest again = {0};
    must(manifest_write(&text, list) && manifest_parse(&again, &text, "again"));
    must(again.count == list->count && again.hash == list->hash &&
         strcmp(again.comment, list->comment) == 0);
    for (size_t i = 0; i < list->count; i++) {
        const manifest_entry *a = &list->entries[i];
        const manifest_entry *b = &again.entries[i];
        must(strcmp(a->name, b->name) == 0 && memcmp(a->digest, b->digest, sizeof a->digest) == 0);
    }
    manifest_free(&again);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *messages = stderr;
    stderr = silence();
    buffer text;
    manifest list = {0};
    must(buffer_copy(&text, data, size));
    if (manifest_parse(&list, &text, "input")) {
        check_names(&list);
        check_writing(&list);
    }
    manifest_free(&list);
    buffer_free(&text);
    stderr = messages;
    return 0;
}
