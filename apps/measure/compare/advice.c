#include "measure/compare/advice.h"

#include "kit/report.h"
#include "measure/compare/run.h"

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
    if (chosen == &f->pre_standard && f->standard.name != NULL) {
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

static void weigh_standing(json_t **list, const field *f, const candidate *chosen,
                           const compare_role *role) {
    const candidate *other = chosen == &f->standard ? &f->pre_standard : &f->standard;
    if (chosen == &f->pre_standard) {
        say(list, "It is pre-standard: the final standard may differ, so plan to move keys.");
        if (other->name != NULL) {
            say(list, "If you need a standard today, take %s: %s.", other->name,
                other->merit.figures);
        }
    } else if (beats(other, chosen)) {
        say(list, "%s is %.1f times as good, with %s. But it is pre-standard, and %s.", other->name,
            chosen->merit.cost / other->merit.cost, other->merit.figures,
            role->needs_standard != NULL ? role->needs_standard
                                         : "that is worth the risk only from twice as good");
    }
}

static json_t *give_trade_offs(const field *f, const candidate *chosen, const compare_role *role) {
    json_t *list = json_array();
    if (chosen->name == NULL) {
        return list;
    }
    weigh_standing(&list, f, chosen, role);
    if (flag(chosen->scheme, "stateful")) {
        say(&list, "It is stateful: a key has a fixed number of signatures, and must never be "
                   "copied or restored from a backup.");
    }
    const bool offers_hashes =
        role->suits_hash_based && !flag(chosen->scheme, "hash_based") && f->hash_based.name != NULL;
    if (offers_hashes) {
        say(&list, "To rest on a hash function alone, and not on lattices, take %s%s: %s.",
            f->hash_based.name, flag(f->hash_based.scheme, "stateful") ? ", which is stateful" : "",
            f->hash_based.merit.figures);
    }
    const candidate *next = &f->next_standard;
    if (chosen == &f->standard && next->name != NULL &&
        !(offers_hashes && next->scheme == f->hash_based.scheme)) {
        say(&list, "The next standard scheme is %s, of level %.0f%s: %s.", next->name,
            compare_figure(next->scheme, "level"),
            next->merit.cost < chosen->merit.cost * close_call ? ", and too close to call" : "",
            next->merit.figures);
    }
    if (f->classical.name != NULL) {
        say(&list, "For scale, %s, which a quantum computer would break: %s.", f->classical.name,
            f->classical.merit.figures);
    }
    return list;
}

static json_t *advise_role(const json_t *run, const compare_role *role,
                           const compare_question *question) {
    const field f = survey(run, role, question);
    const candidate *chosen = choose(&f, role);
    return json_pack("{ss ss si ss? ss ss so so}", "use", role->use, "kind", role->kind, "level",
                     question->level, "scheme", chosen->name, "standing",
                     compare_text(chosen->scheme, "standing"), "figures", chosen->merit.figures,
                     "reasons", give_reasons(&f, chosen, role, question->level), "trade_offs",
                     give_trade_offs(&f, chosen, role));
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
