#include "schemes/falcon/modq.h"

#include "base/secret.h"
#include "schemes/falcon/poly.h"

enum { Q = WT_FALCON_Q };

/* From a value of at most 2q - 1 either way, to [0, q). */
WT_INLINE int16_t least_residue(int16_t a) {
    a = (int16_t)(a + (a >> 15 & 2 * Q) - Q);
    return (int16_t)(a + (a >> 15 & Q));
}

static void transform(int16_t *output, const int8_t *input, unsigned logn) {
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        output[i] = (int16_t)input[i];
    }
    wt_falcon_poly_current()->ntt(output, logn);
    wt_classify(output, sizeof *output << logn);
}

/* Not declassified. */
static uint32_t has_zero(const int16_t *values, unsigned logn) {
    int16_t signs = 0;
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        signs = (int16_t)(signs | (least_residue(values[i]) - 1));
    }
    return (uint16_t)signs >> 15;
}

bool wt_falcon_is_invertible(const int8_t *f, unsigned logn) {
    wt_falcon_poly values;
    transform(values.c, f, logn);
    const uint32_t singular = has_zero(values.c, logn);
    wt_wipe(&values, sizeof values);
    wt_wipe_stack();
    /* An f without an inverse is thrown away. */
    return wt_reveal(singular) == 0;
}

/* g * factor / f in [0, q), where a NULL factor is 1. Returns has_zero() of f. */
static uint32_t divide(int16_t *quotient, const int8_t *f, const int8_t *g, const int8_t *factor,
                       unsigned logn) {
    const wt_falcon_poly_kernels *kernels = wt_falcon_poly_current();
    const size_t n = (size_t)1 << logn;
    wt_falcon_poly other;
    transform(other.c, f, logn);
    const uint32_t singular = has_zero(other.c, logn);
    /* f^(q - 2). Each product is divided by 2^16, which leaves 2^32 / f. */
    wt_copy(quotient, other.c, n * sizeof *quotient);
    for (int bit = 12; bit >= 0; bit--) {
        kernels->multiply(quotient, quotient, quotient, logn);
        if (((Q - 2) >> bit & 1) != 0) {
            kernels->multiply(quotient, quotient, other.c, logn);
        }
    }
    /* Three more products cancel that, and the 2^16 of the inverse transform. */
    transform(other.c, g, logn);
    kernels->multiply(quotient, quotient, other.c, logn);
    for (size_t i = 0; i < n; i++) {
        other.c[i] = 1;
    }
    kernels->multiply(quotient, quotient, other.c, logn);
    if (factor != NULL) {
        transform(other.c, factor, logn);
    }
    kernels->multiply(quotient, quotient, other.c, logn);
    kernels->inverse_ntt(quotient, logn);
    wt_classify(quotient, n * sizeof *quotient);
    for (size_t i = 0; i < n; i++) {
        quotient[i] = least_residue(quotient[i]);
    }
    wt_wipe(&other, sizeof other);
    wt_wipe_stack();
    return singular;
}

void wt_falcon_public_poly(int16_t *h, const int8_t *f, const int8_t *g, unsigned logn) {
    (void)divide(h, f, g, NULL, logn);
    /* This is the public key. */
    wt_declassify(h, sizeof *h << logn);
}

bool wt_falcon_complete_basis(int8_t *big_g, const int8_t *f, const int8_t *g, const int8_t *big_f,
                              unsigned logn) {
    wt_falcon_poly residues;
    const uint32_t singular = divide(residues.c, f, g, big_f, logn);
    int16_t margins = 0;
    for (size_t i = 0; i < (size_t)1 << logn; i++) {
        const int16_t raised = least_residue((int16_t)(residues.c[i] + 127));
        margins = (int16_t)(margins | (2 * 127 - raised));
        big_g[i] = (int8_t)(raised - 127);
    }
    wt_wipe(&residues, sizeof residues);
    /* Whether the key is valid is the caller's result. */
    return wt_reveal(singular | (uint16_t)margins >> 15) == 0;
}
