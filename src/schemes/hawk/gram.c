#include "schemes/hawk/gram.h"

#include "base/secret.h"
#include "schemes/hawk/public.h"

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

bool wt_hawk_compute_gram(wt_hawk_gram *gram, const wt_hawk_params *params, const int8_t *fg,
                          const int8_t *big_fg) {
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
