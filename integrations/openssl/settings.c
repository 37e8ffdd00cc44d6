#include "settings.h"

#include "report.h"

#include <string.h>
#include <strings.h>

typedef struct seed_settings {
    wattle_scheme example;
    const char *retain_seed, *prefer_seed, *input_formats, *output_formats;
} seed_settings;

#define SEED_SETTINGS(example, prefix)                                                             \
    {                                                                                              \
        example, prefix ".retain_seed", prefix ".prefer_seed", prefix ".input_formats",            \
            prefix ".output_formats"                                                               \
    }

static const seed_settings families[] = {SEED_SETTINGS(WATTLE_ML_DSA_44, "ml-dsa"),
                                         SEED_SETTINGS(WATTLE_ML_KEM_768, "ml-kem")};

/* The library reads the layouts that predate the RFCs, but writes none of them. */
static const struct {
    const char *name;
    wattle_keyfile_form form;
    bool written;
} formats[] = {
    {"seed-priv", WATTLE_FORM_BOTH, true},      {"seed-only", WATTLE_FORM_SEED, true},
    {"priv-only", WATTLE_FORM_EXPANDED, true},  {"bare-seed", WATTLE_FORM_SEED, false},
    {"bare-priv", WATTLE_FORM_EXPANDED, false}, {"oqskeypair", WATTLE_FORM_EXPANDED, false}};

const char *setting_text(const provider *owner, const char *name) {
    char *text = NULL;
    OSSL_PARAM query[] = {OSSL_PARAM_utf8_ptr(name, &text, 0), OSSL_PARAM_END};
    return owner->get_params(owner->handle, query) ? text : NULL;
}

bool setting_flag(bool *value, const provider *owner, const char *name) {
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    const char *text = setting_text(owner, name);
    for (size_t i = 0; text != NULL && i < COUNT(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *value = i % 2 == 1;
            return true;
        }
    }
    return text == NULL || fail(owner, WATTLE_ERR_ARGUMENT,
                                "the setting %s is '%s'; expected yes or no", name, text);
}

/* Moves to the start of a list's next word, and gives its length. */
static size_t find_word(const char **list) {
    static const char separators[] = ", \t";
    *list += strspn(*list, separators);
    return strcspn(*list, separators);
}

bool setting_wants(const provider *owner, const char *name) {
    const char *word = setting_text(owner, "only");
    for (size_t len; word != NULL && (len = find_word(&word)) > 0; word += len) {
        if (strncasecmp(word, name, len) == 0) {
            return true;
        }
    }
    return word == NULL;
}

bool setting_check_only(const provider *owner) {
    const char *word = setting_text(owner, "only");
    for (size_t len; word != NULL && (len = find_word(&word)) > 0; word += len) {
        size_t i = 0;
        while (i < owner->algorithm_count &&
               strncasecmp(word, owner->algorithms[i].info.name, len) != 0) {
            i++;
        }
        if (i == owner->algorithm_count) {
            return fail(owner, WATTLE_ERR_SCHEME,
                        "the setting 'only' has '%.*s', with which no offered name begins",
                        (int)len, word);
        }
    }
    return true;
}

static const seed_settings *seed_settings_of(const algorithm *of) {
    for (size_t i = 0; i < COUNT(families); i++) {
        if (shares_standard(of, families[i].example)) {
            return &families[i];
        }
    }
    return NULL;
}

bool setting_keeps_seed(bool *keeps, const algorithm *of, wattle_keyfile_form source) {
    const seed_settings *names = seed_settings_of(of);
    bool retains = true;
    bool prefers = true;
    const bool ok = names == NULL || (setting_flag(&retains, of->owner, names->retain_seed) &&
                                      setting_flag(&prefers, of->owner, names->prefer_seed));
    *keeps = retains && (prefers || source != WATTLE_FORM_BOTH);
    return ok;
}

/* Takes the next word of a list: its row in `formats`, one past them if it is unknown, or -1. */
static int next_format(const char **list) {
    const size_t len = find_word(list);
    const char *word = *list;
    *list += len;
    size_t row = 0;
    while (row < COUNT(formats) &&
           (strlen(formats[row].name) != len || strncasecmp(word, formats[row].name, len) != 0)) {
        row++;
    }
    return len > 0 ? (int)row : -1;
}

bool setting_allows_input(const algorithm *of, wattle_keyfile_form form) {
    const seed_settings *names = seed_settings_of(of);
    const char *list = names != NULL ? setting_text(of->owner, names->input_formats) : NULL;
    if (list == NULL || form == WATTLE_FORM_PUBLIC) {
        return true;
    }
    for (int row = next_format(&list); row >= 0; row = next_format(&list)) {
        if (row < (int)COUNT(formats) && formats[row].form == form) {
            return true;
        }
    }
    return fail(of->owner, WATTLE_ERR_OPTION, "the key's format is not among the %s",
                names->input_formats);
}

bool setting_output_form(wattle_keyfile_form *form, const algorithm *of, bool has_seed) {
    const seed_settings *names = seed_settings_of(of);
    *form = WATTLE_FORM_SECRET;
    if (names == NULL) {
        return true;
    }
    const char *list = setting_text(of->owner, names->output_formats);
    list = list != NULL ? list : "seed-priv, priv-only";
    for (int row = next_format(&list); row >= 0; row = next_format(&list)) {
        if (row == (int)COUNT(formats) || !formats[row].written) {
            return fail(of->owner, WATTLE_ERR_OPTION,
                        "%s may list only seed-priv, seed-only and priv-only",
                        names->output_formats);
        }
        if (has_seed || formats[row].form == WATTLE_FORM_EXPANDED) {
            *form = formats[row].form;
            return true;
        }
    }
    return fail(of->owner, WATTLE_ERR_NO_SEED, "%s lacks priv-only", names->output_formats);
}
