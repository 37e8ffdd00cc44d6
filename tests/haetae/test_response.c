/* The response z: its product, and its rejection at the exact bounds. */
#include "haetae/sets.h"
#include "support/model.h"

#include "schemes/haetae/haetae.h"

#include <math.h>

enum { ONE = 1 << WT_HAETAE_FRACTION };

static void set_shifts(wt_haetae_shifts *s, size_t n, int32_t coefficient) {
    s->c[n] = (int8_t)-coefficient;
    s->c[N + n] = (int8_t)coefficient;
}

static void challenge_times_secret(void **state) {
    (void)state;
    uint64_t seed = 1;
    const unsigned weights[] = {0, 58, 63, 64, 80, 126, 127, WT_HAETAE_MAX_WEIGHT};
    for (unsigned round = 0; round < WT_COUNT(weights) * MODEL_PATTERNS; round++) {
        const unsigned pattern = round % MODEL_PATTERNS;
        const int32_t sign = seeded_next(&seed) % 2 == 0 ? 1 : -1;
        wt_haetae_terms c = {.count = weights[round / MODEL_PATTERNS]};
        wt_haetae_shifts s;
        wt_haetae_poly y;
        for (size_t n = 0; n < N; n++) {
            set_shifts(&s, n, model_pattern(&seed, pattern, n, 2));
            y.c[n] = model_pattern(&seed, pattern, n, (1 << 27) + (1 << 26));
        }
        int64_t product[N] = {0};
        for (size_t i = 0; i < c.count; i++) {
            c.places[i] = (uint8_t)(pattern % 3 == 0 ? N - 1 - i : seeded_next(&seed));
            for (size_t n = 0; n < N; n++) {
                product[(n + c.places[i]) % N] += (n + c.places[i] < N ? 1 : -1) * s.c[N + n];
            }
        }
        wt_haetae_poly z = y;
        wt_haetae_norms norms = {1, 2};
        wt_haetae_signing_current()->respond(&z, &norms, &s, &c, sign);
        for (size_t n = 0; n < N; n++) {
            const int64_t expected = y.c[n] + product[n] * sign * ONE;
            assert_int_equal(z.c[n], expected);
            norms.response -= (uint64_t)(expected * expected);
            norms.reflected -= (uint64_t)((2 * expected - y.c[n]) * (2 * expected - y.c[n]));
        }
        assert_int_equal(norms.response, 1);
        assert_int_equal(norms.reflected, 2);
    }
}

/* Coefficients whose squares add up to `norm`. */
static void spend(wt_haetae_poly *p, int64_t norm) {
    for (size_t n = 0; n < N; n++) {
        int64_t root = (int64_t)sqrt((double)norm) + 1;
        while (root * root > norm) {
            root--;
        }
        p->c[n] = (int32_t)root;
        norm -= root * root;
    }
}

/* c * s is STEP in its first TERMS places, where z is `each`, and |z|^2 is `norm`. */
enum { TERMS = 120, STEP = 2 * ONE };

static bool is_accepted(const wt_haetae_params *params, int64_t each, int64_t norm, uint8_t coins) {
    static wt_haetae_shifts s[WT_HAETAE_MAX_POLYS];
    wt_haetae_poly y[WT_HAETAE_MAX_POLYS] = {0};
    uint8_t c[WT_HAETAE_BITMAP] = {0};
    memset(c, 0xff, TERMS / 8);
    set_shifts(&s[0], 0, STEP / ONE);
    for (size_t n = 0; n < TERMS; n++) {
        y[0].c[n] = (int32_t)(coins % 2 == 0 ? each - STEP : STEP - each);
    }
    spend(&y[params->l + params->k - 1], norm - TERMS * each * each);
    return wt_haetae_respond(y, c, s, coins, params);
}

static void rejection_at_the_bounds(void **state) {
    (void)state;
    const int64_t bounds[SETS][2] = {
        {96944109, 96805527}, {335438492, 335171879}, {499239142, 498849991}};
    for (size_t set = 0; set < SETS; set++) {
        const wt_haetae_params *params = wt_haetae_params_at(set);
        const int64_t outer = bounds[set][0] * ONE * ONE;
        const int64_t inner = bounds[set][1] * ONE * ONE;
        const int64_t each = (int64_t)sqrt((double)inner / (TERMS + 10));
        /* The |z|^2 at which 2z - y lies on the masks' sphere. */
        const int64_t edge = outer - TERMS * (2 * each + STEP) * STEP;
        for (uint8_t sign = 0; sign < 2; sign++) {
            assert_true(is_accepted(params, each, inner, sign));
            assert_true(is_accepted(params, each, inner, sign | 2));
            assert_false(is_accepted(params, each, inner + 1, sign));
            assert_true(is_accepted(params, each, edge, sign | 2));
            assert_false(is_accepted(params, each, edge - 1, sign | 2));
            assert_true(is_accepted(params, each, edge - 1, sign | 0xfc));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(challenge_times_secret),
                                       cmocka_unit_test(rejection_at_the_bounds)};
    return run_on_each_backend(tests);
}
