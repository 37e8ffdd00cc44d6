#include "measure/bench/choice.h"

#include "kit/names.h"
#include "kit/report.h"
#include "measure/bench/memory.h"
#include "measure/bench/peer.h"

#include <stdlib.h>
#include <string.h>

static bool add_scheme(bench_choice *choice, wattle_scheme scheme) {
    for (size_t i = 0; i < choice->scheme_count; i++) {
        if (choice->schemes[i] == scheme) {
            return true;
        }
    }
    wattle_scheme *schemes = bench_grow(choice->schemes, choice->scheme_count, sizeof *schemes);
    if (schemes == NULL) {
        return false;
    }
    choice->schemes = schemes;
    schemes[choice->scheme_count++] = scheme;
    return true;
}

/* In any letter case, with or without separators. */
static bool is_same_name(const char *typed, const char *name) {
    app_nearest nearest = {.typed = typed};
    app_nearest_offer(&nearest, name);
    return nearest.distance == 0;
}

static bool is_common(const wattle_scheme_info *info) {
    return (info->abilities & WATTLE_IS_UNCOMMON) == 0;
}

/* A large family is represented by its lowest security level. */
static bool is_representative(const wattle_scheme_info *info) {
    enum { MOST_OF_A_SMALL_FAMILY = 6 };
    size_t relatives = 0;
    bool lowest = true;
    for (size_t i = 0; wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme_info other = app_describe(wattle_scheme_at(i));
        if (is_common(&other) && strcmp(other.family, info->family) == 0) {
            relatives++;
            lowest &= info->level <= other.level;
        }
    }
    return lowest || relatives <= MOST_OF_A_SMALL_FAMILY;
}

static bool add_default_schemes(bench_choice *choice) {
    bool ok = true;
    for (size_t i = 0; ok && wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme_info info = app_describe(wattle_scheme_at(i));
        if (is_common(&info) && (!choice->quick || is_representative(&info))) {
            ok = add_scheme(choice, wattle_scheme_at(i));
        }
    }
    return ok;
}

bool bench_choose_scheme(bench_choice *choice, const char *name) {
    bool is_family = false;
    for (size_t i = 0; wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme_info info = app_describe(wattle_scheme_at(i));
        if (is_common(&info) && is_same_name(name, info.family)) {
            is_family = true;
            if (!add_scheme(choice, wattle_scheme_at(i))) {
                return false;
            }
        }
    }
    if (is_family) {
        return true;
    }
    wattle_scheme scheme = 0;
    if (!app_find_scheme(&scheme, name)) {
        return false;
    }
    if ((app_describe(scheme).abilities & WATTLE_IS_GENERIC) != 0) {
        return app_fail("'%s' leaves parameters open; name one set from 'wattle list'", name);
    }
    return add_scheme(choice, scheme);
}

bool bench_choose_operation(bench_choice *choice, const char *name) {
    app_nearest nearest = {.typed = name};
    for (bench_operation operation = 0; operation < BENCH_OPERATION_COUNT; operation++) {
        app_nearest_offer(&nearest, bench_operation_name(operation));
        if (nearest.distance == 0) {
            choice->operations[operation] = true;
            return true;
        }
    }
    return app_fail("unknown operation '%s'; the nearest name is %s", name, nearest.best);
}

bool bench_choose_peer(bench_choice *choice, const char *path) {
    if (choice->peer_count == BENCH_MOST_PEERS) {
        return app_fail("--against takes %d libraries at most", BENCH_MOST_PEERS);
    }
    bench_library *peer = &choice->peers[choice->peer_count++];
    if (!bench_peer_load(peer, path)) {
        return false;
    }
    unsigned alike = 0;
    for (size_t i = 0; i < choice->peer_count; i++) {
        alike += choice->peers[i].stateless == peer->stateless;
    }
    if (alike > 1) {
        const size_t len = strlen(peer->name);
        (void)snprintf(peer->name + len, sizeof peer->name - len, "-%u", alike);
    }
    return true;
}

bool bench_choice_apply(bench_request *request, bench_choice *choice) {
    if (choice->scheme_count == 0 && !add_default_schemes(choice)) {
        return false;
    }
    request->effort = choice->quick ? bench_quick_effort : bench_full_effort;
    request->schemes = choice->schemes;
    request->scheme_count = choice->scheme_count;
    request->peers = choice->peers;
    request->peer_count = choice->peer_count;
    bool any_chosen = false;
    for (bench_operation operation = 0; operation < BENCH_OPERATION_COUNT; operation++) {
        any_chosen |= choice->operations[operation];
    }
    bool any_work = false;
    for (bench_operation operation = 0; operation < BENCH_OPERATION_COUNT; operation++) {
        request->skip[operation] = any_chosen && !choice->operations[operation];
        for (size_t i = 0; i < choice->scheme_count && !request->skip[operation]; i++) {
            const bench_scheme scheme = {choice->schemes[i], app_describe(choice->schemes[i])};
            any_work |= bench_scheme_has(&scheme, operation);
        }
    }
    return any_work || app_fail("none of the chosen schemes has any of the chosen operations");
}

void bench_choice_free(bench_choice *choice) {
    for (size_t i = 0; i < choice->peer_count; i++) {
        bench_peer_free(&choice->peers[i]);
    }
    free(choice->schemes);
}
