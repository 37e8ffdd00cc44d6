#include "kit/names.h"

#include "kit/report.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_LETTERS = WATTLE_MAX_NAME_SIZE };

static size_t significant_letters(char letters[MAX_LETTERS], const char *name) {
    size_t count = 0;
    for (; *name != '\0' && count < MAX_LETTERS; name++) {
        if (isalnum((unsigned char)*name)) {
            letters[count++] = (char)toupper((unsigned char)*name);
        }
    }
    return count;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours, whatever the case and separators. */
static size_t edit_distance(const char *first, const char *second) {
    char a[MAX_LETTERS];
    char b[MAX_LETTERS];
    const size_t a_len = significant_letters(a, first);
    const size_t b_len = significant_letters(b, second);
    uint8_t cost[MAX_LETTERS + 1][MAX_LETTERS + 1] = {{0}};
    for (size_t i = 0; i <= a_len; i++) {
        for (size_t j = 0; j <= b_len; j++) {
            size_t least = i + j;
            if (i > 0 && j > 0) {
                least = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
                least = smaller(least, cost[i - 1][j - 1] + (size_t)(a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                least = smaller(least, cost[i - 2][j - 2] + 1U);
            }
            cost[i][j] = (uint8_t)least;
        }
    }
    return cost[a_len][b_len];
}

void app_nearest_offer(app_nearest *nearest, const char *candidate) {
    const size_t distance = edit_distance(nearest->typed, candidate);
    if (nearest->best[0] == '\0' || distance < nearest->distance) {
        nearest->distance = distance;
        (void)snprintf(nearest->best, sizeof nearest->best, "%s", candidate);
    }
}

bool app_nearest_is_close(const app_nearest *nearest) {
    return nearest->best[0] != '\0' && 2 * nearest->distance <= strlen(nearest->best);
}

/* A slip of the hand, or a name of the same family. Any other may be of a different algorithm. */
static bool is_likely_meant(const app_nearest *nearest) {
    enum { SLIPS = 2, FAMILY_LETTERS = 3 };
    char typed[MAX_LETTERS];
    char best[MAX_LETTERS];
    const bool same_family = significant_letters(typed, nearest->typed) >= FAMILY_LETTERS &&
                             significant_letters(best, nearest->best) >= FAMILY_LETTERS &&
                             memcmp(typed, best, FAMILY_LETTERS) == 0;
    return app_nearest_is_close(nearest) && (nearest->distance <= SLIPS || same_family);
}

static bool unknown_name(const char *kind, const app_nearest *nearest, const char *advice) {
    if (is_likely_meant(nearest)) {
        return app_fail("unknown %s '%s'; did you mean %s? %s", kind, nearest->typed, nearest->best,
                        advice);
    }
    return app_fail("unknown %s '%s'; %s", kind, nearest->typed, advice);
}

wattle_scheme_info app_describe(wattle_scheme scheme) {
    wattle_scheme_info info;
    if (wattle_scheme_describe(&info, scheme) != WATTLE_OK) {
        info = (wattle_scheme_info){.name = "unknown", .family = "", .specification = ""};
    }
    return info;
}

/* Any LMS set is also an HSS set of one level, though the list does not repeat them. */
static void offer_scheme(app_nearest *nearest, const char *candidate) {
    const bool is_lms = strncmp(candidate, "LMS", 3) == 0;
    const bool wants_hss = strncasecmp(nearest->typed, "HSS", 3) == 0;
    const bool wants_lms = strncasecmp(nearest->typed, "LMS", 3) == 0;
    char renamed[WATTLE_MAX_NAME_SIZE];
    if (is_lms && wants_hss) {
        (void)snprintf(renamed, sizeof renamed, "HSS%.80s", candidate + 3);
        app_nearest_offer(nearest, renamed);
    } else if (is_lms || !(wants_lms || wants_hss) || strncmp(candidate, "HSS", 3) == 0) {
        app_nearest_offer(nearest, candidate);
    }
}

#define LEVEL_ADVICE                                                                               \
    "the hash is SHA256, SHA256_192, SHAKE256 or SHAKE256_192, and each level has H5, H10, H15, "  \
    "H20 or H25 and W1, W2, W4 or W8"

static const char *advice_on_scheme(const char *name) {
    if (strncasecmp(name, "HSS", 3) == 0) {
        return "the form is HSS-SHA256-H10-W4/H5-W8, with 1 to 8 levels; " LEVEL_ADVICE;
    }
    return strncasecmp(name, "LMS", 3) == 0 ? "the form is LMS-SHA256-H10-W4; " LEVEL_ADVICE
                                            : "'wattle list --all' shows them all";
}

static const char *after(const char *letters, const char *prefix) {
    return strncmp(letters, prefix, strlen(prefix)) == 0 ? letters + strlen(prefix) : NULL;
}

/* The number after the last `mark` in the letters, or `otherwise`. */
static unsigned long number_after(const char *letters, char mark, unsigned long otherwise) {
    const char *at = strrchr(letters, mark);
    return at != NULL && isdigit((unsigned char)at[1]) ? strtoul(at + 1, NULL, 10) : otherwise;
}

/* RFC 8554 names the tree (LMS_SHA256_M32_H10) and its one-time keys (LMOTS_SHA256_N32_W4). */
static bool suggest_for_rfc_8554(const char *name, const char *letters) {
    const bool is_short = strstr(letters, "M24") != NULL || strstr(letters, "N24") != NULL;
    const bool is_long = strstr(letters, "M32") != NULL || strstr(letters, "N32") != NULL;
    const bool is_hss = after(letters, "HSS") != NULL;
    char tree[MAX_LETTERS + 1];
    (void)snprintf(tree, sizeof tree, "%s", letters);
    char *one_time = strstr(tree + 1, "LMOTS");
    if (one_time != NULL) {
        *one_time = '\0';
    }
    char meant[WATTLE_MAX_NAME_SIZE];
    (void)snprintf(meant, sizeof meant, "%s-%s%s-H%lu-W%lu", is_hss ? "HSS" : "LMS",
                   strstr(letters, "SHAKE") != NULL ? "SHAKE256" : "SHA256", is_short ? "_192" : "",
                   number_after(tree, 'H', 10), number_after(letters, 'W', 4));
    wattle_scheme scheme = 0;
    if (is_short == is_long || !(is_hss || after(letters, "LM") != NULL) ||
        wattle_scheme_find(&scheme, meant) != WATTLE_OK) {
        return false;
    }
    app_error("unknown scheme '%s'; did you mean %s? One name here has the RFC's tree, with its H, "
              "and its one-time signature, with W1, W2, W4 or W8",
              name, meant);
    return true;
}

static void suggest_for_sphincs(const char *name, const char *letters) {
    /* In SPHINCS+-SHAKE256-192f the hash has a number too. */
    const char *size = "128S";
    static const char *const sizes[] = {"256S", "256F", "192S", "192F", "128S", "128F"};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        size = strstr(letters, sizes[i]) != NULL ? sizes[i] : size;
    }
    app_error("unknown scheme '%s'; did you mean SLH-DSA-%s-%.3s%c? SPHINCS+ became SLH-DSA "
              "(FIPS 205), whose signatures are not compatible with it",
              name, strstr(letters, "SHAKE") != NULL ? "SHAKE" : "SHA2", size, tolower(size[3]));
}

/* True if the name is one that others use, and the user has been told what it is here. */
static bool explain_other_name(const char *name) {
    char letters[MAX_LETTERS + 1];
    letters[significant_letters(letters, name)] = '\0';
    const char *crystal = after(letters, "CRYSTALS");
    wattle_scheme scheme = 0;
    if (after(letters, "FNDSA") != NULL) {
        app_error("unknown scheme '%s': FN-DSA is the name of FIPS 206, which is not out and will "
                  "differ from Falcon; for today's scheme use Falcon-512 or Falcon-1024",
                  name);
    } else if (after(letters, "SPHINCS") != NULL) {
        suggest_for_sphincs(name, letters);
    } else if (after(letters, "HASHMLDSA") != NULL || after(letters, "HASHSLHDSA") != NULL) {
        app_error("unknown scheme '%s'; name the set without 'Hash', and sign or verify with "
                  "--prehash",
                  name);
    } else if (crystal != NULL && wattle_scheme_find(&scheme, crystal) == WATTLE_OK) {
        app_error("unknown scheme '%s'; did you mean %s?", name, app_describe(scheme).name);
    } else {
        return suggest_for_rfc_8554(name, letters);
    }
    return true;
}

bool app_find_scheme(wattle_scheme *scheme, const char *name) {
    if (wattle_scheme_find(scheme, name) == WATTLE_OK) {
        return true;
    }
    if (explain_other_name(name)) {
        return false;
    }
    app_nearest nearest = {.typed = name};
    for (size_t i = 0; wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme_info info = app_describe(wattle_scheme_at(i));
        /* A broken scheme is suggested only to someone who has typed its family's name. */
        if (info.standing != WATTLE_BROKEN ||
            strncasecmp(name, info.family, strlen(info.family)) == 0) {
            offer_scheme(&nearest, info.name);
        }
    }
    const bool names_levels =
        strncasecmp(name, "LMS-", 4) == 0 || strncasecmp(name, "HSS-", 4) == 0;
    static const char *const families[] = {"LMS", "HSS", "XMSS", "XMSSMT"};
    for (size_t i = 0; !names_levels && i < sizeof families / sizeof *families; i++) {
        app_nearest_offer(&nearest, families[i]);
    }
    return unknown_name("scheme", &nearest, advice_on_scheme(name));
}

bool app_find_hash(wattle_hash_id *hash, const char *name) {
    if (wattle_hash_find(hash, name) == WATTLE_OK) {
        return true;
    }
    app_nearest nearest = {.typed = name};
    for (wattle_hash_id id = WATTLE_SHA2_256; wattle_hash_name(id) != NULL; id++) {
        app_nearest_offer(&nearest, wattle_hash_name(id));
    }
    return unknown_name("hash", &nearest, "names are like SHA2-256, SHA3-512 and SHAKE-128");
}
