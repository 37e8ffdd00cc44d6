#include "offers.h"

#include "operations.h"
#include "report.h"

#include <assert.h>

/* OpenSSL tells a constructor nothing about the algorithm that it was fetched for, so each place in
 * the list of algorithms needs functions of its own. The places are numbered in octal. */
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define THIRTY_TWO(X, a, b, c, d) EIGHT(X, a) EIGHT(X, b) EIGHT(X, c) EIGHT(X, d)
#define EACH_PLACE(X)                                                                              \
    THIRTY_TWO(X, 00, 01, 02, 03) THIRTY_TWO(X, 04, 05, 06, 07) THIRTY_TWO(X, 010, 011, 012, 013)

#define DEFINE_CONSTRUCTORS(place)                                                                 \
    static void *algorithm_##place(void *owner) {                                                  \
        return &((provider *)owner)->algorithms[place];                                            \
    }                                                                                              \
    static void *key_##place(void *owner) {                                                        \
        return key_new(algorithm_##place(owner));                                                  \
    }                                                                                              \
    static void *generation_##place(void *owner, int selection, const OSSL_PARAM params[]) {       \
        return generation_new(algorithm_##place(owner), selection, params);                        \
    }
#define LIST_CONSTRUCTORS(place)                                                                   \
    {{CALL(OSSL_FUNC_KEYMGMT_NEW, key_##place),                                                    \
      CALL(OSSL_FUNC_KEYMGMT_GEN_INIT, generation_##place), NO_MORE_CALLS},                        \
     {CALL(OSSL_FUNC_DECODER_NEWCTX, algorithm_##place), NO_MORE_CALLS}},

EACH_PLACE(DEFINE_CONSTRUCTORS)

static const struct {
    OSSL_DISPATCH keymgmt[3], decoder[2];
} constructors[] = {EACH_PLACE(LIST_CONSTRUCTORS)};
static_assert(COUNT(constructors) == MAX_ALGORITHMS, "each algorithm needs its constructors");

enum { MAX_KEYMGMT_CALLS = 32, MAX_DECODER_CALLS = 8 };

/* Each table ends at its first row of zeros. */
struct offers {
    OSSL_ALGORITHM keymgmt[MAX_ALGORITHMS + 1];
    OSSL_ALGORITHM signatures[MAX_ALGORITHMS + 1];
    OSSL_ALGORITHM kems[MAX_ALGORITHMS + 1];
    OSSL_ALGORITHM decoders[2 * MAX_ALGORITHMS + 1];
    OSSL_ALGORITHM encoders[ENCODER_KINDS * MAX_ALGORITHMS + 1];
    struct own_calls {
        OSSL_DISPATCH keymgmt[MAX_KEYMGMT_CALLS];
        OSSL_DISPATCH public_decoder[MAX_DECODER_CALLS], secret_decoder[MAX_DECODER_CALLS];
    } calls[MAX_ALGORITHMS];
};

/* Returns where the next calls go. */
static OSSL_DISPATCH *append(OSSL_DISPATCH *to, const OSSL_DISPATCH *calls) {
    while (calls->function_id != 0) {
        *to++ = *calls++;
    }
    return to;
}

static void offer(OSSL_ALGORITHM **next, const algorithm *offered, const char *properties,
                  const OSSL_DISPATCH *calls) {
    *(*next)++ = (OSSL_ALGORITHM){offered->names, properties, calls, offered->info.specification};
}

offers *offers_make(const provider *owner) {
    offers *all = allocate(owner, sizeof *all);
    if (all == NULL) {
        return NULL;
    }
    OSSL_ALGORITHM *keymgmt = all->keymgmt;
    OSSL_ALGORITHM *signatures = all->signatures;
    OSSL_ALGORITHM *kems = all->kems;
    OSSL_ALGORITHM *decoders = all->decoders;
    OSSL_ALGORITHM *encoders = all->encoders;
    for (size_t i = 0; i < owner->algorithm_count; i++) {
        const algorithm *next = &owner->algorithms[i];
        struct own_calls *own = &all->calls[i];
        append(append(append(own->keymgmt, constructors[i].keymgmt), keymgmt_calls),
               generation_calls);
        offer(&keymgmt, next, OURS, own->keymgmt);
        if (next->info.abilities & WATTLE_CAN_SIGN) {
            offer(&signatures, next, OURS, signature_calls);
        }
        if (next->info.abilities & WATTLE_CAN_ENCAP) {
            offer(&kems, next, OURS, kem_calls);
        }
        const bool has_files = next->info.oid_len > 0;
        for (size_t kind = 0; kind < (has_files ? ENCODER_KINDS : 1); kind++) {
            offer(&encoders, next, encoder_kinds[kind].properties, encoder_kinds[kind].calls);
        }
        if (has_files) {
            append(append(own->public_decoder, constructors[i].decoder), public_decoder_calls);
            append(append(own->secret_decoder, constructors[i].decoder), secret_decoder_calls);
            offer(&decoders, next, OURS ",input=der,structure=SubjectPublicKeyInfo",
                  own->public_decoder);
            offer(&decoders, next, OURS ",input=der,structure=PrivateKeyInfo", own->secret_decoder);
        }
    }
    return all;
}

const OSSL_ALGORITHM *offers_for(const offers *all, int operation) {
    static const OSSL_ALGORITHM stores[] = {{"wattle", OURS, store_calls, "Wattle's key files"},
                                            {NULL, NULL, NULL, NULL}};
    switch (operation) {
    case OSSL_OP_KEYMGMT:
        return all->keymgmt;
    case OSSL_OP_SIGNATURE:
        return all->signatures;
    case OSSL_OP_KEM:
        return all->kems;
    case OSSL_OP_DECODER:
        return all->decoders;
    case OSSL_OP_ENCODER:
        return all->encoders;
    case OSSL_OP_STORE:
        return stores;
    default:
        return NULL;
    }
}
