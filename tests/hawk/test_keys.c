/* Seeds, and the checks on a secret key. */
#include "hawk/fixtures.h"
#include "ntru/room.h"

#include "base/bytes.h"
#include "schemes/hawk/hawk.h"

#include <math.h>
#include <wattle/encoding.h>

static wattle_status import_status(const key_pair *pair) {
    wattle_key *key = NULL;
    const wattle_status status = wattle_key_import(&key, pair->params->scheme, WATTLE_KEY_SECRET,
                                                   pair->secret_key, pair->secret_size);
    if (status == WATTLE_OK) {
        uint8_t public_key[MAX_PUBLIC];
        size_t len = 0;
        assert_ok(wattle_key_export(public_key, sizeof public_key, &len, key, WATTLE_KEY_PUBLIC));
        assert_memory_equal(public_key, pair->public_key, len);
    }
    wattle_key_free(key);
    return status;
}

static void a_refused_seed_gives_way_to_its_hash(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        const key_pair pair = seeded_pair(set, 1);
        const size_t size = pair.params->seed_size;
        key_pair tried = pair;
        uint64_t seed = 1;
        seeded_fill(&seed, tried.secret_key, size);
        size_t refused = 0;
        for (; !wt_hawk_try_seed(tried.public_key, tried.secret_key, pair.params, ntru_room);
             refused++) {
            wt_sponge_hash(tried.secret_key, size, WT_SHAKE256, tried.secret_key, size);
        }
        assert_true(refused > 0);
        assert_memory_equal(tried.secret_key, pair.secret_key, pair.secret_size);
    }
}

static void a_changed_bit_in_each_field_of_a_secret_key(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        key_pair pair = seeded_pair(set, 2);
        const size_t big_f = 8 * pair.params->seed_size;
        const size_t hash = big_f + 2 * pair.n;
        const size_t bits[] = {0,
                               big_f - 1,
                               big_f,
                               big_f + pair.n - 1,
                               big_f + pair.n,
                               hash - 1,
                               hash,
                               8 * pair.secret_size - 1};
        assert_ok(import_status(&pair));
        for (size_t i = 0; i < WT_COUNT(bits); i++) {
            uint8_t signature[MAX_SIGNATURE];
            flip_bit(pair.secret_key, bits[i]);
            assert_int_equal(import_status(&pair),
                             bits[i] < hash ? WATTLE_ERR_KEY_EQUATION : WATTLE_ERR_KEY_HASH);
            assert_int_equal(sign_with(signature, &pair, "", 0), import_status(&pair));
            wattle_options options = {.flags = WATTLE_ALLOW_BROKEN,
                                      .random = seeded_random,
                                      .random_state = &(uint64_t){i}};
            size_t len = 0;
            assert_int_equal(wattle_sign_raw(signature, sizeof signature, &len, pair.params->scheme,
                                             pair.secret_key, pair.secret_size, "", 0, &options),
                             import_status(&pair));
            /* With the system's randomness the raw call does not make the public key, to hash it.
             */
            options.random = NULL;
            assert_int_equal(wattle_sign_raw(signature, sizeof signature, &len, pair.params->scheme,
                                             pair.secret_key, pair.secret_size, "", 0, &options),
                             bits[i] < hash ? WATTLE_ERR_KEY_EQUATION : WATTLE_OK);
            assert_int_equal(all_zero(signature, sizeof signature), bits[i] < hash);
            flip_bit(pair.secret_key, bits[i]);
        }
    }
}

/* Made by the designers' code, whose F and G for this seed are not the nearest ones. */
static void a_key_that_was_rounded_the_other_way(void **state) {
    (void)state;
    static const char secret_key[] =
        "5b2d221041355ab544dddf5d0e0e29ed3d463e7ba3d2ca4ea164faa86e4fc4595943c9aedee47847"
        "2e7df51e1e6ad668a3c64fdabfdc6cdaae69fbc0115609e3f1f0589e0429304d867626e261207ca9"
        "70c78e5097a34bff77e56337bc717ec66a4c9ff71f643a69e39c6e108cae0853f4cd4ef98125c1c3"
        "023fa039ffeb13d835a36b58cf2f66e556d227cbd9040f6d7ba6bcb3c64e904e0379f99148a4b8b9"
        "77b74f57740a39de6ecfc034982c797d203258823368fa786b59613ceee0c98270129561266e67ce"
        "61790df78da56eb1ff101e9e4c21be7aa82b378cbe159bfc38c535a40fca208447def29d0fb1944b"
        "0e1ac453fbfca92e9774f5bfb7559ef55edb4a59851b4e373b45819539251ee39e0e7ca91a46ce5b"
        "a38fd55186c75a15dfabd1fe49f6404cea44379d3746cb3e778ec9626bbda55e4a1da919767b3579"
        "6b368c3a4032ba02d1317849cc40f25850c279753ab4b2757a19a9ee5929947fc7407d60a816ad67";
    key_pair pair = {.params = wt_hawk_params_at(1), .secret_size = MAX_SECRET};
    size_t len = 0;
    assert_ok(wattle_hex_decode(pair.secret_key, MAX_SECRET, &len, secret_key, 2 * MAX_SECRET));
    key_pair nearest = pair;
    assert_true(wt_hawk_try_seed(nearest.public_key, nearest.secret_key, pair.params, ntru_room));
    assert_memory_not_equal(nearest.secret_key, pair.secret_key, MAX_SECRET);
    assert_ok(import_status(&nearest));

    wattle_key *key = NULL;
    uint8_t signature[MAX_SIGNATURE];
    assert_ok(
        wattle_key_import(&key, WATTLE_HAWK_1024, WATTLE_KEY_SECRET, pair.secret_key, MAX_SECRET));
    assert_ok(sign_with(signature, &pair, "text", 4));
    assert_ok(wattle_verify(key, signature, MAX_SIGNATURE, "text", 4, NULL));
    wattle_key_free(key);
}

static void finish_secret_key(key_pair *pair, const wt_hawk_solution *s) {
    wt_hawk_parities(pair->secret_key + pair->params->seed_size, s->big_fg, 2 * pair->n);
    wt_hawk_hash_key(pair->secret_key + wt_hawk_key_hash_offset(pair->params), pair->params,
                     pair->public_key);
}

/* (F, G) + (f, g) solves the equation too, but no solver would leave it. */
static void a_solution_that_is_not_reduced(void **state) {
    (void)state;
    key_pair pair;
    wt_hawk_solution s;
    uint64_t seed = 0;
    do {
        assert_true(seed < 20);
        pair = seeded_pair(0, seed++);
        assert_true(wt_hawk_solve(&s, pair.params, pair.secret_key, pair.params->most_dual_norm,
                                  ntru_room));
        for (size_t i = 0; i < 2 * pair.n; i++) {
            s.big_fg[i] = (int8_t)(s.big_fg[i] + s.fg[i]);
        }
    } while (!wt_hawk_publish(pair.public_key, pair.params, s.fg, s.big_fg));
    finish_secret_key(&pair, &s);
    assert_int_equal(import_status(&pair), WATTLE_ERR_KEY_EQUATION);
}

static void the_least_norm_of_f_and_g(void **state) {
    (void)state;
    static const uint32_t bounds[SETS] = {2080, 7981};
    for (size_t set = 0; set < SETS; set++) {
        const key_pair pair = seeded_pair(set, 4);
        wt_hawk_params params = *pair.params;
        assert_int_equal(params.least_key_norm, bounds[set]);
        wt_hawk_solution s;
        wt_hawk_sample_fg(s.fg, &params, pair.secret_key);
        params.least_key_norm = 0;
        for (size_t i = 0; i < 2 * pair.n; i++) {
            params.least_key_norm += (uint32_t)(s.fg[i] * s.fg[i]);
        }
        assert_true(wt_hawk_solve(&s, &params, pair.secret_key, params.most_dual_norm, ntru_room));
        params.least_key_norm++;
        assert_false(wt_hawk_solve(&s, &params, pair.secret_key, params.most_dual_norm, ntru_room));
    }
}

/* With f = 1 and F = 127 (1 + x + x^2) + last x^3, q11[1] is 127 (254 + last). */
static void the_bound_on_q11(void **state) {
    (void)state;
    for (int8_t last = 4; last <= 5; last++) {
        const int8_t fg[2 * MAX_N] = {1};
        const int8_t big_fg[2 * MAX_N] = {127, 127, 127, last};
        wt_hawk_gram gram;
        assert_int_equal(wt_hawk_compute_gram(&gram, wt_hawk_params_at(0), fg, big_fg),
                         127 * (254 + last) < 1 << 15);
    }
}

/* With f = a + bx and F = c, q00[1] is ab and q01[0] is ac. The code could hold -2^bits. */
static void the_bounds_on_q00_and_q01(void **state) {
    (void)state;
    const struct {
        size_t set;
        int8_t a, b, c;
        bool valid;
    } cases[] = {{0, 73, 7, 0, true},  {0, 64, 8, 0, false},  {0, 64, -8, 0, false},
                 {0, 65, 0, 63, true}, {0, 64, 0, 64, false}, {0, 64, 0, -64, false},
                 {1, 33, 31, 0, true}, {1, 32, 32, 0, false}, {1, 32, -32, 0, false}};
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        const int8_t fg[2 * MAX_N] = {cases[i].a, cases[i].b};
        const int8_t big_fg[2 * MAX_N] = {cases[i].c};
        wt_hawk_gram gram;
        assert_int_equal(wt_hawk_compute_gram(&gram, wt_hawk_params_at(cases[i].set), fg, big_fg),
                         cases[i].valid);
    }
}

/* Importing allows the dual norm one part in 1024 more than generating does. */
static void keys_of_seeds_that_generating_refuses(void **state) {
    (void)state;
    const struct {
        uint32_t seed;
        uint32_t excess; /* of the dual norm, in 1024ths and rounded up */
        wattle_status status;
    } cases[] = {
        {37, 0, WATTLE_ERR_KEY_NORM}, {7186, 1, WATTLE_OK}, {8493, 2, WATTLE_ERR_KEY_EQUATION}};
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        const wt_hawk_params *params = wt_hawk_params_at(0);
        key_pair pair = {params, 512, .secret_size = wt_hawk_secret_key_size(params)};
        wt_store_le(pair.secret_key, cases[i].seed, 4);
        assert_false(wt_hawk_try_seed(pair.public_key, pair.secret_key, params, ntru_room));
        wt_hawk_solution s;
        for (uint32_t excess = 0; excess <= cases[i].excess; excess++) {
            const uint32_t bound = params->most_dual_norm + excess * params->most_dual_norm / 1024;
            assert_int_equal(wt_hawk_solve(&s, params, pair.secret_key, bound, ntru_room),
                             excess == cases[i].excess);
        }
        assert_int_equal(wt_hawk_publish(pair.public_key, params, s.fg, s.big_fg),
                         cases[i].status != WATTLE_ERR_KEY_NORM);
        finish_secret_key(&pair, &s);
        assert_int_equal(import_status(&pair), cases[i].status);
    }
}

/* Takes away or adds the x^i (f, g) that moves the coefficient of q01 / q00 nearest to sign * goal
 * across zero. */
static wattle_status import_rounded_otherwise(size_t set, int sign, double goal) {
    static int32_t expanded[WT_HAWK_MAX_EXPANDED];
    key_pair pair = seeded_pair(set, 4);
    const size_t n = pair.n;
    int32_t ratio[MAX_N] = {512};
    assert_true(wt_hawk_expand_public(expanded, pair.params, pair.public_key));
    const double one = 512 << wt_hawk_project(ratio, pair.params, expanded, ratio);
    size_t place = 0;
    for (size_t i = 1; i < n; i++) {
        place =
            fabs(sign * ratio[i] / one - goal) < fabs(sign * ratio[place] / one - goal) ? i : place;
    }
    assert_true(fabs(sign * ratio[place] / one - goal) < 0.006);
    wt_hawk_solution s;
    assert_true(
        wt_hawk_solve(&s, pair.params, pair.secret_key, pair.params->most_dual_norm, ntru_room));
    for (size_t j = 0; j < 2 * n; j++) {
        int8_t *target = &s.big_fg[j / n * n + (j + place) % n];
        *target = (int8_t)(*target - (j % n + place < n ? sign : -sign) * s.fg[j]);
    }
    assert_true(wt_hawk_publish(pair.public_key, pair.params, s.fg, s.big_fg));
    finish_secret_key(&pair, &s);
    return import_status(&pair);
}

static void only_near_ties_may_be_rounded_either_way(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            assert_ok(import_rounded_otherwise(set, sign, 0.5));
            assert_int_equal(import_rounded_otherwise(set, sign, 0.484), WATTLE_ERR_KEY_EQUATION);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refused_seed_gives_way_to_its_hash),
        cmocka_unit_test(a_changed_bit_in_each_field_of_a_secret_key),
        cmocka_unit_test(a_key_that_was_rounded_the_other_way),
        cmocka_unit_test(a_solution_that_is_not_reduced),
        cmocka_unit_test(only_near_ties_may_be_rounded_either_way),
        cmocka_unit_test(the_least_norm_of_f_and_g),
        cmocka_unit_test(the_bound_on_q11),
        cmocka_unit_test(the_bounds_on_q00_and_q01),
        cmocka_unit_test(keys_of_seeds_that_generating_refuses)};
    return run_on_each_backend(tests);
}
