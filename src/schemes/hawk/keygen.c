/* HawkKeyGen (Algorithm 13). */
#include "schemes/hawk/hawk.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "hash/lanes.h"
#include "ntru/solve.h"
#include "schemes/room.h"

/* ---- f and g ---- */

WT_NOINLINE void wt_hawk_hash_streams(uint8_t *streams, size_t stream_size, const uint8_t *seed,
                                      size_t seed_size) {
    static const uint8_t numbers[WT_HAWK_STREAMS] = {0, 1, 2, 3};
    wt_lanes lanes;
    wt_job jobs[WT_HAWK_STREAMS];
    wt_lanes_begin(&lanes);
    for (size_t i = 0; i < WT_HAWK_STREAMS; i++) {
        wt_lanes_open(&lanes, &jobs[i], wt_output_bytes(streams + i * stream_size, stream_size),
                      WT_SHAKE256);
        wt_lanes_feed(&lanes, &jobs[i], seed, seed_size);
    }
    for (size_t i = 0; i < WT_HAWK_STREAMS; i++) {
        wt_lanes_feed(&lanes, &jobs[i], &numbers[i], 1);
        wt_job_close(&jobs[i]);
    }
    for (size_t i = 0; i < WT_HAWK_STREAMS; i++) {
        wt_lanes_wait(&lanes, &jobs[i]);
    }
    wt_lanes_end(&lanes);
    wt_wipe(jobs, sizeof jobs);
}

void wt_hawk_sample_fg(int8_t *fg, const wt_hawk_params *params, const uint8_t *seed) {
    WT_ALIGNED uint8_t streams[WT_HAWK_STREAMS * WT_HAWK_MAX_N];
    const size_t n = wt_hawk_degree(params);
    const size_t stream_size = n * n / 1024;
    wt_hawk_hash_streams(streams, stream_size, seed, params->seed_size);
    wt_hawk_current()->binomial(fg, streams, params->logn);
    wt_wipe(streams, WT_HAWK_STREAMS * stream_size);
}

void wt_hawk_parities(uint8_t *bits, const int8_t *coefficients, size_t count) {
    for (size_t i = 0; i < count; i += 8) {
        /* The product gathers the bytes' lowest bits in its top byte. */
        const uint64_t lowest =
            wt_load_le((const uint8_t *)coefficients + i, 8) & 0x0101010101010101;
        bits[i / 8] = (uint8_t)(lowest * 0x0102040810204080 >> 56);
    }
}

/* ---- The Gram matrix Q ---- */

/* The NTTs of two polynomials. */
typedef struct column {
    WT_ALIGNED int32_t entry[2][WT_HAWK_MAX_N];
} column;

static void transform(column *c, const int8_t *pair, unsigned logn) {
    const size_t n = (size_t)1 << logn;
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < n; i++) {
            c->entry[k][i] = (int32_t)pair[k * n + i];
        }
        wt_hawk_current()->ntt(c->entry[k], c->entry[k], &wt_hawk_p1, logn);
    }
}

/* a0 b0* + a1 b1*, which for entries of one byte stays below p1 / 2. */
static void inner_product(int32_t *q, const column *a, const column *b, unsigned logn) {
    const size_t n = (size_t)1 << logn;
    for (size_t i = 0; i < n; i++) {
        uint32_t sum = 0;
        for (size_t k = 0; k < 2; k++) {
            const uint32_t product = wt_hawk_multiply(
                (uint32_t)a->entry[k][i], (uint32_t)b->entry[k][n - 1 - i], &wt_hawk_p1);
            sum = wt_hawk_add(sum, product, WT_HAWK_P1);
        }
        q[i] = (int32_t)sum;
    }
    wt_hawk_current()->inverse_ntt(q, wt_hawk_product_factor(1, logn), logn);
    /* The public key gives all of it. A seed that fails a bound is never used. */
    wt_declassify(q, n * sizeof *q);
    for (size_t i = 0; i < n; i++) {
        q[i] -= q[i] > WT_HAWK_P1 / 2 ? WT_HAWK_P1 : 0;
    }
}

static bool is_within(const int32_t *values, size_t count, unsigned bits) {
    int32_t sizes = 0;
    for (size_t i = 0; i < count; i++) {
        sizes |= values[i] < 0 ? -values[i] : values[i];
    }
    return sizes >> bits == 0;
}

WT_NOINLINE bool wt_hawk_compute_gram(wt_hawk_gram *gram, const wt_hawk_params *params,
                                      const int8_t *fg, const int8_t *big_fg) {
    const unsigned logn = params->logn;
    const size_t n = wt_hawk_degree(params);
    column columns[2];
    transform(&columns[0], fg, logn);
    transform(&columns[1], big_fg, logn);
    int32_t *q11 = gram->q01;
    inner_product(q11, &columns[1], &columns[1], logn);
    const bool is_short = is_within(q11 + 1, n - 1, params->q11_bits);
    inner_product(gram->q00, &columns[0], &columns[0], logn);
    inner_product(gram->q01, &columns[1], &columns[0], logn);
    wt_wipe(columns, sizeof columns);
    wt_wipe_stack();
    return is_short && is_within(gram->q00, 1, 15) &&
           is_within(gram->q00 + 1, n - 1, params->q00.bits) &&
           is_within(gram->q01, n, params->q01.bits);
}

bool wt_hawk_publish(uint8_t *public_key, const wt_hawk_params *params, const int8_t *fg,
                     const int8_t *big_fg) {
    wt_hawk_gram gram = {0};
    return wt_hawk_compute_gram(&gram, params, fg, big_fg) &&
           wt_hawk_encode_public(public_key, params, gram.q00, gram.q01) &&
           wt_hawk_is_public_key(params, public_key);
}

/* ---- The key pair ---- */

/* Lines 3 to 5. The upper bound is the solver's, and that of q00's constant term. */
static bool is_odd_and_long(const wt_hawk_params *params, const int8_t *fg) {
    const size_t n = wt_hawk_degree(params);
    int32_t sums[2] = {0, 0};
    uint32_t norm = 0;
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < n; i++) {
            const int16_t coefficient = (int16_t)fg[k * n + i];
            sums[k] += coefficient;
            norm += (uint32_t)(coefficient * coefficient);
        }
    }
    const uint32_t outside = ((norm - params->least_key_norm) | (INT16_MAX - norm)) >> 31;
    /* It holds for every key, and a seed that fails is never used. */
    return wt_reveal((uint32_t)(sums[0] & sums[1] & 1) & ~outside) != 0;
}

WT_NOINLINE bool wt_hawk_solve(wt_hawk_solution *s, const wt_hawk_params *params,
                               const uint8_t *seed, uint32_t most_dual_norm, void *room) {
    const size_t n = wt_hawk_degree(params);
    wt_hawk_sample_fg(s->fg, params, seed);
    return is_odd_and_long(params, s->fg) &&
           wt_ntru_dual_norm_within(s->fg, s->fg + n, params->logn,
                                    (uint64_t)most_dual_norm << 16) &&
           wt_ntru_solve(s->big_fg, s->big_fg + n, s->fg, s->fg + n, params->logn, 1, room);
}

bool wt_hawk_try_seed(uint8_t *public_key, uint8_t *secret_key, const wt_hawk_params *params,
                      void *room) {
    wt_hawk_solution s;
    const bool found = wt_hawk_solve(&s, params, secret_key, params->most_dual_norm, room) &&
                       wt_hawk_publish(public_key, params, s.fg, s.big_fg);
    if (found) {
        wt_hawk_parities(secret_key + params->seed_size, s.big_fg, 2 * wt_hawk_degree(params));
        wt_hawk_hash_key(secret_key + wt_hawk_key_hash_offset(params), params, public_key);
    }
    wt_wipe(&s, sizeof s);
    wt_wipe_stack();
    return found;
}

/* Where the specification draws a new seed, the next one is the hash of the last. */
wattle_status wt_hawk_keygen_in(void *room, uint8_t *public_key, uint8_t *secret_key,
                                wattle_scheme scheme, const uint8_t *seed) {
    const wt_hawk_params *params = wt_hawk_params_of(scheme);
    wt_copy(secret_key, seed, params->seed_size);
    while (!wt_hawk_try_seed(public_key, secret_key, params, room)) {
        wt_sponge_hash(secret_key, params->seed_size, WT_SHAKE256, secret_key, params->seed_size);
    }
    return WATTLE_OK;
}

static wattle_status keygen_job(void *room, const void *arguments) {
    const wt_key_job *job = arguments;
    return wt_hawk_keygen_in(room, job->public_key, job->secret_key, job->scheme, job->input);
}

wattle_status wt_hawk_keygen(uint8_t *public_key, uint8_t *secret_key, wattle_scheme scheme,
                             const uint8_t *seed) {
    return wt_with_room(WT_NTRU_ROOM(wt_hawk_params_of(scheme)->logn), keygen_job,
                        &(wt_key_job){public_key, secret_key, scheme, seed});
}
