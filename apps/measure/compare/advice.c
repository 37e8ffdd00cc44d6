#include "measure/compare/advice.h"

#include "kit/report.h"
#include "measure/compare/run.h"
#include "measure/compare/words.h"

#include <stdarg.h>
#include <string.h>

/* A scheme that may still change has to be this many times as good as the best standard one. */
static const double pre_standard_margin = 2;
/* Nearer than this, another run could order the two differently. */
static const double close_call = 1.15;

typedef struct candidate {
    const char *name; /* NULL for none */
    const json_t *scheme;
    compare_merit merit;
} candidate;

/* The best candidates of each sort. */
typedef struct field {
    candidate standard;
    candidate next_standard;
    candidate pre_standard;
    candidate hash_based;
    candidate stateless;
    candidate deployed;
    candidate classical;
    size_t count;
} field;

static bool flag(const json_t *scheme, const char *name) {
    return json_is_true(json_object_get(scheme, name));
}

static bool beats(const candidate *a, const candidate *b) {
    return a->name != NULL && (b->name == NULL || a->merit.cost < b->merit.cost);
}

static void keep_better(candidate *best, const candidate *c) {
    if (beats(c, best)) {
        *best = *c;
    }
}

/* Only the two standings named here can be advised: never broken, superseded or unknown. */
static void enter(field *f, const candidate *c, const compare_role *role, int level) {
    if (compare_text_is(c->scheme, "standing", "classical")) {
        keep_better(&f->classical, c);
    }
    if (compare_figure(c->scheme, "level") < level ||
        (flag(c->scheme, "stateful") && !role->suits_hash_based)) {
        return;
    }
    if (compare_text_is(c->scheme, "standing", "standard")) {
        keep_better(&f->next_standard, beats(c, &f->standard) ? &f->standard : c);
        keep_better(&f->standard, c);
        if (flag(c->scheme, "hash_based")) {
            keep_better(&f->hash_based, c);
        }
        if (!flag(c->scheme, "stateful")) {
            keep_better(&f->stateless, c);
        }
        if (role->deployed != NULL && strcmp(c->name, role->deployed) == 0) {
            f->deployed = *c;
        }
        f->count++;
    } else if (compare_text_is(c->scheme, "standing", "pre-standard")) {
        keep_better(&f->pre_standard, c);
        f->count++;
    }
}

static field survey(const json_t *run, const compare_role *role, const compare_question *question) {
    field f = {0};
    json_t *schemes = json_object_get(run, "schemes");
    for (void *at = json_object_iter(schemes); at != NULL;
         at = json_object_iter_next(schemes, at)) {
        const json_t *scheme = json_object_iter_value(at);
        const candidate c = {json_object_iter_key(at), scheme,
                             role->judge(scheme, question->megabits_per_second * 1e6)};
        if (compare_text_is(scheme, "kind", role->kind) && c.merit.cost > 0) {
            enter(&f, &c, role, question->level);
        }
    }
    return f;
}

static const candidate *choose(const field *f, const compare_role *role) {
    const bool worth_the_risk =
        role->needs_standard == NULL && f->pre_standard.name != NULL &&
        (f->standard.name == NULL ||
         f->pre_standard.merit.cost * pre_standard_margin <= f->standard.merit.cost);
    if (f->deployed.name != NULL && f->deployed.scheme != f->standard.scheme) {
        return &f->deployed;
    }
    return worth_the_risk ? &f->pre_standard : &f->standard;
}

/* A list of sentences; NULL once memory has run out. */
__attribute__((format(printf, 2, 3))) static void say(json_t **list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (json_array_append_new(*list, json_vsprintf(format, arguments)) != 0) {
        json_decref(*list);
        *list = NULL;
    }
    va_end(arguments);
}

static json_t *give_reasons(const field *f, const candidate *chosen, const compare_role *role,
                            int level) {
    json_t *list = json_array();
    if (chosen->name == NULL) {
        say(&list,
            "These results hold no %sscheme of level %d or more that suits this use. Broken and "
            "superseded schemes are never advised%s.",
            role->needs_standard != NULL ? "standard " : "", level,
            role->suits_hash_based ? "" : ", and stateful ones only for firmware");
        return list;
    }
    say(&list, "Measure: %s.", role->measure);
    if (chosen == &f->deployed) {
        say(&list, "It is what other programs speak, which counts for more than that measure.");
    } else if (chosen == &f->pre_standard && f->standard.name != NULL) {
        say(&list, "It is the best of %zu candidates, and %.1f times as good as any standard one.",
            f->count, f->standard.merit.cost / chosen->merit.cost);
    } else if (f->count == 1) {
        say(&list, "It is the only candidate in these results.");
    } else if (beats(&f->pre_standard, chosen)) {
        say(&list, "It is the best standard scheme of %zu candidates.", f->count);
    } else {
        say(&list, "It is the best of %zu candidates.", f->count);
    }
    return list;
}

/* A choice, and what is said of it. */
typedef struct advice {
    const field *candidates;
    const candidate *chosen;
    const compare_role *role;
    json_t *cautions;
    json_t *trade_offs;
    json_t *named; /* every scheme that these sentences speak of */
} advice;

static const char *mention(advice *given, const candidate *c) {
    say(&given->named, "%s", c->name);
    return c->name;
}

static void warn_of_state(advice *given) {
    const double signatures = compare_figure(given->chosen->scheme, "signatures");
    const candidate *stateless = &given->candidates->stateless;
    say(&given->cautions,
        "It is stateful: a key signs %s times in all, and must never be copied or restored from a "
        "backup.",
        signatures < 1e10 ? compare_count(signatures).text : "over ten billion");
    if (stateless->name != NULL) {
        say(&given->cautions, "If the signer cannot keep state, take %s: %s.",
            mention(given, stateless), stateless->merit.figures);
    } else {
        say(&given->cautions,
            "If the signer cannot keep state, take ML-DSA or SLH-DSA, which these "
            "results lack at this level.");
    }
}

static void weigh_standing(advice *given) {
    const field *f = given->candidates;
    const candidate *chosen = given->chosen;
    if (chosen == &f->pre_standard) {
        say(&given->cautions,
            "It is pre-standard: the final standard may differ, so plan to move keys.");
        if (f->standard.name != NULL) {
            say(&given->cautions, "If you need a standard today, take %s: %s.",
                mention(given, &f->standard), f->standard.merit.figures);
        }
    } else if (beats(&f->pre_standard, chosen)) {
        const candidate *other = &f->pre_standard;
        const char *needs_standard = given->role->needs_standard;
        say(&given->trade_offs,
            "%s is %.1f times as good, with %s. But it is pre-standard, and %s.",
            mention(given, other), chosen->merit.cost / other->merit.cost, other->merit.figures,
            needs_standard != NULL ? needs_standard
                                   : "that is worth the risk only from twice as good");
    }
}

static void name_alternatives(advice *given) {
    const field *f = given->candidates;
    const candidate *chosen = given->chosen;
    const bool offers_hashes = given->role->suits_hash_based &&
                               !flag(chosen->scheme, "hash_based") && f->hash_based.name != NULL;
    if (offers_hashes) {
        say(&given->trade_offs,
            "To rest on a hash function alone, and not on lattices, take %s%s: %s.",
            mention(given, &f->hash_based),
            flag(f->hash_based.scheme, "stateful") ? ", which is stateful" : "",
            f->hash_based.merit.figures);
    }
    const candidate *next = &f->next_standard;
    if (chosen == &f->deployed) {
        say(&given->trade_offs, "Between programs of your own, %s costs less: %s.",
            mention(given, &f->standard), f->standard.merit.figures);
    } else if (chosen == &f->standard && next->name != NULL &&
               !(offers_hashes && next->scheme == f->hash_based.scheme)) {
        say(&given->trade_offs, "The next standard scheme is %s, of level %.0f%s: %s.",
            mention(given, next), compare_figure(next->scheme, "level"),
            next->merit.cost < chosen->merit.cost * close_call ? ", and too close to call" : "",
            next->merit.figures);
    }
    if (f->classical.name != NULL) {
        say(&given->trade_offs, "For scale, %s, which a quantum computer would break: %s.",
            mention(given, &f->classical), f->classical.merit.figures);
    }
}

static json_t *advise_role(const json_t *run, const compare_role *role,
                           const compare_question *question) {
    const field f = survey(run, role, question);
    const candidate *chosen = choose(&f, role);
    advice given = {&f, chosen, role, json_array(), json_array(), json_array()};
    if (chosen->name != NULL) {
        if (role->caution != NULL) {
            say(&given.cautions, "%s", role->caution(chosen->name));
        }
        if (flag(chosen->scheme, "stateful")) {
            warn_of_state(&given);
        }
        (void)mention(&given, chosen);
        weigh_standing(&given);
        name_alternatives(&given);
    }
    return json_pack("{ss ss si si ss? ss ss so so so so}", "use", role->use, "kind", role->kind,
                     "level", question->level, "megabits_per_second",
                     role->uses_link ? question->megabits_per_second : 0, "scheme", chosen->name,
                     "standing", compare_text(chosen->scheme, "standing"), "figures",
                     chosen->merit.figures, "cautions", given.cautions, "reasons",
                     give_reasons(&f, chosen, role, question->level), "trade_offs",
                     given.trade_offs, "named", given.named);
}

json_t *compare_advise(const json_t *run, const compare_question *question) {
    json_t *list = json_array();
    bool ok = list != NULL;
    for (const compare_role *role = compare_roles; ok && role->use != NULL; role++) {
        if (question->use == NULL || strcmp(question->use, role->use) == 0) {
            ok = json_array_append_new(list, advise_role(run, role, question)) == 0;
        }
    }
    if (!ok) {
        app_error("out of memory");
        json_decref(list);
    }
    return ok ? list : NULL;
}
