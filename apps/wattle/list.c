#include "kit/json.h"
#include "kit/names.h"
#include "kit/report.h"
#include "wattle/commands.h"

static const char *kind_of(const wattle_scheme_info *info) {
    return info->abilities & WATTLE_CAN_SIGN ? "signature" : "kem";
}

static json_t *abilities_json(uint32_t abilities) {
    static const struct {
        uint32_t bit;
        const char *name;
    } known[] = {{WATTLE_CAN_SIGN, "sign"},       {WATTLE_CAN_ENCAP, "encap"},
                 {WATTLE_CAN_CONTEXT, "context"}, {WATTLE_CAN_DETERMINISTIC, "deterministic"},
                 {WATTLE_CAN_PREHASH, "prehash"}, {WATTLE_CAN_MU, "mu"},
                 {WATTLE_CAN_POOL, "pool"}};
    json_t *names = json_array();
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if ((abilities & known[i].bit) &&
            json_array_append_new(names, json_string(known[i].name)) != 0) {
            json_decref(names);
            return NULL;
        }
    }
    return names;
}

/* Zero stands for something that the scheme lacks. */
static json_t *size_json(size_t size) {
    return size > 0 ? json_integer((json_int_t)size) : json_null();
}

static json_t *scheme_json(const wattle_scheme_info *info) {
    return json_pack(
        "{ss ss ss ss ss si so sb so so so so sb so so}", "name", info->name, "family",
        info->family, "kind", kind_of(info), "specification", info->specification, "standing",
        wattle_standing_name(info->standing), "level", (int)info->level, "abilities",
        abilities_json(info->abilities), "stateful", (info->abilities & WATTLE_IS_STATEFUL) != 0,
        "seed_bytes", size_json(info->seed_size), "public_key_bytes",
        size_json(info->public_key_size), "secret_key_bytes", size_json(info->secret_key_size),
        "signature_bytes", size_json(info->signature_size), "signature_length_varies",
        (info->abilities & WATTLE_LENGTH_VARIES) != 0, "ciphertext_bytes",
        size_json(info->ciphertext_size), "shared_secret_bytes",
        size_json(info->shared_secret_size));
}

static json_t *all_json(void) {
    json_t *rows = json_array();
    for (size_t i = 0; wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme_info info = app_describe(wattle_scheme_at(i));
        if (json_array_append_new(rows, scheme_json(&info)) != 0) {
            json_decref(rows);
            return NULL;
        }
    }
    return rows;
}

static void print_table(bool all) {
    const int width = all ? 36 : 26; /* of the longest name */
    printf("%-*s %-9s %5s %10s %9s  %s\n", width, "SCHEME", "KIND", "LEVEL", "PUBLIC KEY",
           "SIG OR CT", "STANDING");
    size_t hidden = 0;
    for (size_t i = 0; wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme_info info = app_describe(wattle_scheme_at(i));
        if (!all && (info.abilities & WATTLE_IS_UNCOMMON)) {
            hidden++;
            continue;
        }
        char size[32];
        (void)snprintf(size, sizeof size, "%s%zu",
                       info.abilities & WATTLE_LENGTH_VARIES ? "<=" : "",
                       info.signature_size + info.ciphertext_size);
        printf("%-*s %-9s %5u %10zu %9s  %s (%s)\n", width, info.name, kind_of(&info),
               (unsigned)info.level, info.public_key_size, size,
               wattle_standing_name(info.standing), info.specification);
    }
    if (hidden > 0) {
        printf("... and %zu less common sets, which --all shows\n", hidden);
    }
    (void)puts(
        "LMS, HSS and XMSS keys are stateful. HSS takes 1 to 8 levels of any LMS height and\n"
        "width, as in HSS-SHA256-H15-W8/H10-W4.");
}

static bool run(request *asked) {
    if (asked->value[OPT_JSON] != NULL) {
        return print_json(all_json());
    }
    print_table(asked->value[OPT_ALL] != NULL);
    return true;
}

const app_command list_command = {
    .name = "list",
    .summary = "show the schemes, with their sizes and standing",
    .usage = "[--all] [--json]",
    .help = "Shows the schemes of this build, with their NIST security level and the bytes\n"
            "of a public key and of a signature or ciphertext. The JSON always has every set.\n\n"
            "Examples:\n"
            "  wattle list\n"
            "  wattle list --json | jq -r '.[].name'\n",
    .takes = OPTIONS(OPT_ALL, OPT_JSON),
    .action = run,
};
