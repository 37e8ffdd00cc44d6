#include "keys/save.h"
#include "kit/rows.h"
#include "wattle/bound.h"
#include "wattle/commands.h"

#include <wattle/encoding.h>

static json_t *describe(const request *asked, const char *fingerprint) {
    const loaded_key *loaded = &asked->loaded;
    const bool is_private = loaded->form != WATTLE_FORM_PUBLIC;
    const char *public_type = loaded->from_certificate ? "certificate" : "public";
    return json_pack("{ss ss* ss ss* ss sb ss si ss}", "scheme", asked->info.name, "prehash",
                     wattle_hash_name(wattle_key_prehash(loaded->key)), "type",
                     is_private ? "private" : public_type, "form",
                     is_private && !loaded->in_store ? key_form_name(loaded->form) : NULL, "format",
                     loaded->format, "encrypted", loaded->encrypted, "standing",
                     wattle_standing_name(asked->info.standing), "level", (int)asked->info.level,
                     "fingerprint", fingerprint);
}

/* As decimal strings: an HSS key's numbers overflow those of JSON readers. */
static json_t *add_state(json_t *fields, const wattle_file_store_info *share) {
    char id[2 * sizeof share->id + 1] = "";
    const count_text remaining = count_to_text(&share->remaining);
    const count_text first = count_to_text(&share->first);
    const count_text next = count_to_text(&share->next);
    const count_text end = count_to_text(&share->end);
    json_t *has_record = share->binding_len == 0 ? json_boolean(!share->needs_adopting) : NULL;
    if (wattle_hex_encode(id, sizeof id, share->id, sizeof share->id) != WATTLE_OK ||
        json_object_update_new(fields, json_pack("{ss ss ss ss ss so*}", "remaining",
                                                 remaining.digits, "first_leaf", first.digits,
                                                 "next_leaf", next.digits, "end_leaf", end.digits,
                                                 "share", id, "has_record", has_record)) != 0) {
        json_decref(fields);
        return NULL;
    }
    return fields;
}

static bool run(request *asked) {
    char fingerprint[FINGERPRINT_SIZE];
    if (!request_load_key(asked, asked->arguments[0], NEED_EITHER, 0) || !bound_prepare(asked) ||
        !key_fingerprint(fingerprint, asked->loaded.key)) {
        return false;
    }
    json_t *fields = describe(asked, fingerprint);
    if (asked->loaded.in_store) {
        fields = add_state(fields, &asked->loaded.share);
    }
    const bool ok = fields == NULL || !is_bound(asked) || bound_calls->show(fields, asked);
    return print_record(fields, asked->value[OPT_JSON] != NULL) && ok;
}

const app_command key_show_command = {
    .name = "key show",
    .summary = "check a key and say what it is",
    .usage = "FILE [--json]",
    .help = "Checks a key or certificate and shows its scheme and fingerprint, never its\n"
            "secret. The fingerprint is the SHA-256 of the public key in DER, and so the same\n"
            "for both halves of a pair. Of a stateful key it shows how many signatures\n"
            "remain, and of a bound key the state of its counter in etcd.\n\n"
            "Examples:\n"
            "  wattle key show release.key\n"
            "  wattle key show -s ML-DSA-65 key.hex --json\n",
    .takes = OPTIONS(OPT_JSON, KEY_READING_OPTIONS, ETCD_OPTIONS),
    .arguments = {"FILE"},
    .argument_role = "the key",
    .action = run,
};
