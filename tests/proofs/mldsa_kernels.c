/* The portable kernels of ML-DSA keep the bounds that mldsa.h states, without overflow. */
#include "mldsa_contracts.h"

typedef int32_t coefficient;
#include "polynomials.h"

static void transforms(void) {
    wt_mldsa_poly p;
    make_within(p.c, -Q, Q);
    ntt(&p);
    claim_within(p.c, -WT_MLDSA_NTT_BOUND, WT_MLDSA_NTT_BOUND);
    make_within(p.c, 1 - Q, Q - 1);
    inverse_ntt(&p);
    claim_within(p.c, LEAST_LOOSE, MOST_LOOSE);
}

/* The row's one large polynomial may be any of them, since their order does not change the sum. */
static void products(void) {
    wt_mldsa_poly row[8];
    wt_mldsa_poly vector[8];
    for (unsigned j = 0; j < 8; j++) {
        wt_mldsa_poly sum;
        make_within(row[j].c, j == 0 ? -WT_MLDSA_NTT_BOUND : -Q, j == 0 ? WT_MLDSA_NTT_BOUND : Q);
        make_within(vector[j].c, -WT_MLDSA_NTT_BOUND, WT_MLDSA_NTT_BOUND);
        dot(&sum, row, vector, j + 1);
        claim_within(sum.c, 1 - Q, Q - 1);
    }
}

static void encodings(void) {
    static const unsigned widths[] = {3, 4, 10, 13, 18, 20};
    wt_mldsa_poly p;
    for (size_t i = 0; i < WT_COUNT(widths); i++) {
        const size_t len = (size_t)32 * widths[i];
        unpack(&p, any_bytes(len), widths[i]);
        claim_within(p.c, -Q, Q);
        pack(new_bytes(len), &p, widths[i]);
    }
    make_within(p.c, 1 - (1 << 30), (1 << 30) - 1);
    (void)check_norm(&p, (int32_t)any_between(0, (1 << 30) - 1));
}

/* Their results are checked on every value, by tests/long/every_value.c. */
static void roundings(unsigned bits) {
    wt_mldsa_poly w;
    wt_mldsa_poly other;
    wt_mldsa_hint hint;
    uint8_t *w1 = any_bytes((size_t)32 * bits);
    make_within(w.c, LEAST_LOOSE, MOST_LOOSE);
    make_within(other.c, -GAMMA2(bits), GAMMA2(bits));
    make_any(hint.bits, sizeof hint.bits);
    use_hint(w1, &w, &hint, bits);
    (void)make_hint(&hint, &other, &w, w1, bits);
    decompose(w1, &w, bits);
    make_within(w.c, LEAST_LOOSE + 4, MOST_LOOSE - 4);
    make_within(other.c, -4, 4);
    power2round(&w, &other);
}

int main(void) {
    transforms();
    products();
    encodings();
    roundings(4);
    roundings(6);
    reached();
    return 0;
}
