/* Sign: mu and the seed of the masks, then attempts until one is accepted. */
#include "schemes/haetae/haetae.h"

#include "base/bytes.h"
#include "base/secret.h"
#include "base/system.h"
#include "schemes/room.h"

/* One attempt in five or six is accepted, so a real key fails with a chance below 2^-256. The
 * streams' 16-bit numbers do not repeat within this many. */
enum { MAX_ATTEMPTS = 1024 };

typedef struct request {
    wt_haetae_run *run;
    uint8_t *signature;
    wt_key key;
    const wt_message *message;
    const wt_randomness *randomness;
} request;

typedef struct seed_work {
    wt_haetae_mu_job hash;
    uint8_t input[2 * WT_HAETAE_SEED + WT_HAETAE_HASH];
} seed_work;

/* mu, and seed_ybb = H(K || rnd || mu). */
static wattle_status derive_seeds(uint8_t *mu, uint8_t *seed_ybb, seed_work *work,
                                  const request *asked) {
    wt_haetae_run *run = asked->run;
    uint8_t *rnd = work->input + WT_HAETAE_SEED;
    wt_fill(rnd, 0, WT_HAETAE_SEED);
    if (!asked->randomness->deterministic) {
        const wattle_status status = wt_random_bytes(rnd, WT_HAETAE_SEED, asked->randomness);
        if (status != WATTLE_OK) {
            return status;
        }
    }
    wt_haetae_start_mu(run, &work->hash, mu, &asked->key, asked->message);
    wt_haetae_feed_message(run, &work->hash, asked->message);
    wt_lanes_wait(&run->lanes, &work->hash.job);
    wt_copy(work->input, asked->key.secret_key + wt_haetae_k_offset(run->params), WT_HAETAE_SEED);
    wt_copy(rnd + WT_HAETAE_SEED, mu, WT_HAETAE_HASH);
    wt_lanes_hash(&run->lanes, &work->hash.job, wt_output_bytes(seed_ybb, WT_HAETAE_HASH),
                  WT_SHAKE256, work->input, sizeof work->input);
    wt_lanes_wait(&run->lanes, &work->hash.job);
    return WATTLE_OK;
}

/* w = A round(y), and c = SampleBinaryChallenge(HighBits(w), LSB(round(y_0)), mu). `transforms` has
 * room for l polynomials. */
static WT_NOINLINE void commit(wt_haetae_run *run, wt_haetae_challenge *c, wt_haetae_poly *w,
                               wt_haetae_poly *transforms, const wt_haetae_entry *a,
                               const wt_haetae_poly *y) {
    const wt_haetae_params *params = run->params;
    const wt_haetae_signing_kernels *kernels = wt_haetae_signing_current();
    uint8_t lsb[WT_HAETAE_N];
    for (size_t j = 0; j < params->l; j++) {
        kernels->round(&transforms[j], &y[j]);
    }
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        lsb[n] = (uint8_t)(transforms[0].c[n] & 1);
    }
    for (size_t j = 0; j < params->l; j++) {
        run->ring->ntt(&transforms[j]);
    }
    wt_haetae_open_challenge(&run->lanes, c, lsb, params);
    for (size_t i = 0; i < params->k; i++) {
        wt_haetae_multiply_row(run, &w[i], a, transforms, i);
        kernels->commit(wt_haetae_w1_of(c, i), &w[i], &y[params->l + i],
                        i == 0 ? lsb : wt_haetae_all_even, params->low_bits);
        wt_haetae_feed_w1(&run->lanes, c, i);
    }
    wt_haetae_feed_mu(&run->lanes, c, params);
}

static void list_terms_var(wt_haetae_terms *terms, const uint8_t *bits) {
    unsigned count = 0;
    for (unsigned at = 0; at < WT_HAETAE_BITMAP; at += 4) {
        uint32_t ones = (uint32_t)wt_load_le(bits + at, 4);
        for (; ones != 0 && count < WT_HAETAE_MAX_WEIGHT; ones &= ones - 1) {
            terms->places[count++] = (uint8_t)(8 * at + (unsigned)__builtin_ctz(ones));
        }
    }
    terms->count = count;
}

WT_NOINLINE bool wt_haetae_respond(wt_haetae_poly *y, const uint8_t *c, const wt_haetae_shifts *s,
                                   uint8_t coins, const wt_haetae_params *params) {
    const wt_haetae_signing_kernels *kernels = wt_haetae_signing_current();
    wt_haetae_terms terms;
    list_terms_var(&terms, c);
    const int32_t sign = 1 - 2 * (int32_t)wt_opaque(coins & 1U);
    wt_haetae_norms norms = {0};
    for (size_t i = 0; i < params->l + params->k; i++) {
        kernels->respond(&y[i], &norms, &s[i], &terms, sign);
    }
    /* |z| > B', or else |2z - y| < B and the coin says so. The chance of a rejection is the same
     * for every key and challenge. That of each reason alone is not, so both tests always run. */
    const uint32_t outside = wt_haetae_exceeds(norms.response, params->response_bound);
    const uint32_t either_sign = wt_haetae_exceeds(norms.reflected + 1, params->mask_bound) ^ 1;
    return wt_reveal(outside | (either_sign & coins >> 1)) == 0;
}

static void split_z1(int16_t *high, uint8_t *low, const wt_haetae_poly *z) {
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        const int32_t whole = wt_haetae_round(z->c[n]);
        high[n] = (int16_t)((whole + 128) >> 8);
        low[n] = (uint8_t)whole;
    }
}

/* h = HighBits(w) - HighBits(w - 2 round(z2)), as the residue that is nearest to zero. */
static void make_hint(int16_t *hint, const wt_haetae_poly *w, const wt_haetae_poly *z,
                      unsigned low_bits) {
    const int32_t values = wt_haetae_high_values(low_bits);
    const int32_t half = values >> 1;
    for (size_t n = 0; n < WT_HAETAE_N; n++) {
        const int32_t without =
            wt_haetae_wrap(w->c[n] - 2 * wt_haetae_round(z->c[n]), 2 * WT_HAETAE_Q);
        const int32_t step =
            wt_haetae_high_bits(w->c[n], low_bits) - wt_haetae_high_bits(without, low_bits);
        hint[n] = (int16_t)(wt_haetae_wrap(step + half, values) - half);
    }
}

/* (HighBits(z1), LowBits(z1), h, c). False if they have no encoding that fits. `coded` ends with
 * the last of l high parts, so it needs no more than the room of l polynomials. */
static bool write_signature(uint8_t *signature, wt_haetae_coded *coded, const uint8_t *c,
                            const wt_haetae_poly *w, const wt_haetae_poly *z,
                            const wt_haetae_params *params) {
    wt_copy(signature, c, WT_HAETAE_BITMAP);
    for (size_t j = 0; j < params->l; j++) {
        split_z1(coded->high + j * WT_HAETAE_N, signature + WT_HAETAE_LOW_OFFSET + j * WT_HAETAE_N,
                 &z[j]);
    }
    for (size_t i = 0; i < params->k; i++) {
        make_hint(coded->hint + i * WT_HAETAE_N, &w[i], &z[params->l + i], params->low_bits);
    }
    /* An accepted z is independent of the key, even if it then does not fit. */
    wt_declassify(signature, wt_haetae_lengths_offset(params));
    wt_declassify(coded->high, (size_t)params->l * WT_HAETAE_N * sizeof coded->high[0]);
    wt_declassify(coded->hint, (size_t)params->k * WT_HAETAE_N * sizeof coded->hint[0]);
    return wt_haetae_encode_var(signature, coded, params);
}

/* Not inlined, so that its locals lie in the part of the stack that is wiped. */
static WT_NOINLINE bool make_attempts(wt_haetae_hyperball *ball, wt_haetae_challenge *c,
                                      const wt_haetae_entry *a, const request *asked) {
    wt_haetae_run *run = asked->run;
    const wt_haetae_params *params = run->params;
    const void *s = (const uint8_t *)a + wt_haetae_matrix_size(params);
    wt_haetae_poly *y = ball->y; /* and later z */
    wt_haetae_poly *w = y + params->l + params->k;
    void *scratch = w + params->k;
    for (unsigned number = 0; number < MAX_ATTEMPTS; number++) {
        if (!wt_haetae_hyperball_draw(run, ball)) {
            continue;
        }
        commit(run, c, w, scratch, a, y);
        wt_lanes_wait(&run->lanes, &c->hash);
        if (wt_haetae_respond(y, c->bits, s, wt_haetae_hyperball_coins(ball), params) &&
            write_signature(asked->signature, scratch, c->bits, w, y, params)) {
            return true;
        }
    }
    return false;
}

typedef struct signing {
    const request *asked;
    const wt_haetae_entry *a;    /* the matrix, with s behind it */
    wt_haetae_entry *unfinished; /* the same if it is still being sampled, or NULL */
    wt_haetae_lead lead;
} signing;

/* `room` is the masks'. */
static WT_NOINLINE wattle_status sign_in(void *room, const void *arguments) {
    const signing *work = arguments;
    const request *asked = work->asked;
    wt_haetae_run *run = asked->run;
    wt_haetae_challenge c; /* mu stays in it from one attempt to the next */
    wt_haetae_hyperball ball;
    /* Until the masks start, their place is free. */
    wattle_status status = derive_seeds(wt_haetae_mu_of(&c, run->params), ball.seed, room, asked);
    if (status == WATTLE_OK) {
        wt_haetae_hyperball_begin(run, &ball, room, work->lead);
        if (work->unfinished != NULL) {
            wt_haetae_finish_matrix(run, work->unfinished, asked->key.public_key);
        }
        status = make_attempts(&ball, &c, work->a, asked) ? WATTLE_OK : WATTLE_ERR_KEY_RANGE;
    }
    wt_lanes_end(&run->lanes);
    wt_wipe(&ball, sizeof ball);
    wt_wipe(&c, sizeof c);
    return status;
}

static WT_NOINLINE wattle_status sign_on_stack(signing *work) {
    WT_ALIGNED uint8_t room[WT_HAETAE_ROOM(WT_HAETAE_STACK_STREAMS, WT_HAETAE_STACK_OUTPUTS)];
    work->lead = (wt_haetae_lead){WT_HAETAE_STACK_STREAMS, WT_HAETAE_STACK_OUTPUTS};
    const wattle_status status = sign_in(room, work);
    wt_wipe(room, sizeof room);
    return status;
}

/* The masks go to the heap where the stack has too little room to keep the lanes full. */
static wattle_status sign_expanded(const wt_haetae_entry *a, wt_haetae_entry *unfinished,
                                   const request *asked) {
    signing work = {asked, a, unfinished, wt_haetae_full_lead(asked->run)};
    if (!WT_HAS_SYSTEM || !asked->key.may_allocate ||
        work.lead.outputs <= WT_HAETAE_STACK_OUTPUTS) {
        return sign_on_stack(&work);
    }
    return wt_with_room(WT_HAETAE_ROOM(work.lead.streams, work.lead.outputs), sign_in, &work);
}

/* `room` is the matrix, s, then the rows' fans. */
static wattle_status expand_and_sign(void *room, const void *arguments) {
    const request *asked = arguments;
    const wt_haetae_params *params = asked->run->params;
    void *s = (uint8_t *)room + wt_haetae_matrix_size(params);
    void *rows = (uint8_t *)room + wt_haetae_expanded_size(params);
    wt_haetae_expand_secret(s, asked->key.secret_key, params);
    wt_haetae_start_matrix(asked->run, rows, room, asked->key.public_key);
    return sign_expanded(room, room, asked);
}

static WT_NOINLINE wattle_status sign_checked(uint8_t *signature, const wt_key *key,
                                              const wt_message *message,
                                              const wt_randomness *randomness) {
    const wt_haetae_prepared *prepared = key->prepared;
    wt_haetae_run run;
    wt_haetae_begin(&run, key->scheme);
    request asked = {.run = &run, .key = *key, .message = message, .randomness = randomness};
    asked.signature = signature;
    if (prepared != NULL) {
        return sign_expanded(prepared->matrix, NULL, &asked);
    }
    /* A secret key begins with the public one. */
    asked.key.public_key = key->secret_key;
    wt_declassify(asked.key.public_key, wt_haetae_public_size(run.params));
    return wt_with_room(wt_haetae_expanded_size(run.params) + sizeof(wt_haetae_rows),
                        expand_and_sign, &asked);
}

/* In a frame of its own, so that signing uses the same stack. */
static WT_NOINLINE wattle_status check_raw_key(const wt_key *key) {
    uint8_t public_key[WT_HAETAE_MAX_PUBLIC_KEY];
    return wt_haetae_check_secret(public_key, key->scheme, key->secret_key);
}

wattle_status wt_haetae_sign(uint8_t *signature, size_t *signature_len, const wt_key *key,
                             const wt_message *message, const wt_randomness *randomness) {
    const wattle_status status = wt_is_raw(key) ? check_raw_key(key) : WATTLE_OK;
    *signature_len = wt_haetae_params_of(key->scheme)->signature_size;
    return status == WATTLE_OK ? sign_checked(signature, key, message, randomness) : status;
}
