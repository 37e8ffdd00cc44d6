/* The portable kernels of ML-KEM keep the bounds that mlkem.h states, and no cast cuts a value
 * short on the way. */
#include "mlkem_contracts.h"

typedef int16_t coefficient;
#include "polynomials.h"

static void transforms(void) {
    wt_mlkem_poly p;
    make_within(p.c, -Q, Q);
    ntt(&p);
    claim_within(p.c, -WT_MLKEM_NTT_BOUND, WT_MLKEM_NTT_BOUND);
    make_within(p.c, -Q, Q);
    inverse_ntt(&p);
    claim_within(p.c, -Q, Q);
}

static void products(void) {
    wt_mlkem_poly row[WT_MLKEM_MAX_K];
    wt_mlkem_factor factors[WT_MLKEM_MAX_K];
    for (size_t j = 0; j < WT_MLKEM_MAX_K; j++) {
        make_within(row[j].c, -WT_MLKEM_NTT_BOUND, WT_MLKEM_NTT_BOUND);
        make_factor(&factors[j], &row[j]);
        claim_within(factors[j].even, -2800, 2800);
        claim_within(factors[j].odd, -2800, 2800);
        make_within(row[j].c, -4095, 4095);
    }
    for (unsigned count = 2; count <= WT_MLKEM_MAX_K; count++) {
        wt_mlkem_poly sum;
        dot(&sum, row, factors, count);
        claim_within(sum.c, -Q, Q);
    }
}

static void encodings(void) {
    static const unsigned widths[] = {1, 4, 5, 10, 11, 12};
    wt_mlkem_poly p;
    for (size_t i = 0; i < WT_COUNT(widths); i++) {
        const size_t len = (size_t)32 * widths[i];
        make_within(p.c, INT16_MIN, INT16_MAX);
        encode(new_bytes(len), &p, widths[i]);
        (void)decode(&p, any_bytes(len), widths[i]);
        claim_within(p.c, 0, widths[i] == 12 ? 4095 : Q - 1);
    }
    for (unsigned eta = 2; eta <= 3; eta++) {
        sample_noise(&p, any_bytes((size_t)64 * eta), eta);
    }
}

int main(void) {
    transforms();
    products();
    encodings();
    reached();
    return 0;
}
