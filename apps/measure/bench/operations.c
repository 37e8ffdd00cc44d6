#include "measure/bench/operations.h"

#include <wattle/extension.h>
#include <wattle/slhdsa.h>

static const struct {
    const char *name;
    bench_operation plain;
    uint32_t ability;
} operations[BENCH_OPERATION_COUNT] = {
    [BENCH_KEYGEN] = {"keygen", BENCH_KEYGEN, WATTLE_CAN_SIGN | WATTLE_CAN_ENCAP},
    [BENCH_SIGN] = {"sign", BENCH_SIGN, WATTLE_CAN_SIGN},
    [BENCH_VERIFY] = {"verify", BENCH_VERIFY, WATTLE_CAN_SIGN},
    [BENCH_ENCAP] = {"encap", BENCH_ENCAP, WATTLE_CAN_ENCAP},
    [BENCH_DECAP] = {"decap", BENCH_DECAP, WATTLE_CAN_ENCAP},
    [BENCH_SIGN_PREPARED] = {"sign-prepared", BENCH_SIGN, WATTLE_CAN_SIGN},
    [BENCH_VERIFY_PREPARED] = {"verify-prepared", BENCH_VERIFY, WATTLE_CAN_SIGN},
    [BENCH_ENCAP_PREPARED] = {"encap-prepared", BENCH_ENCAP, WATTLE_CAN_ENCAP},
    [BENCH_DECAP_PREPARED] = {"decap-prepared", BENCH_DECAP, WATTLE_CAN_ENCAP},
    [BENCH_SIGN_IMPORTED] = {"sign-imported", BENCH_SIGN, WATTLE_CAN_SIGN},
    [BENCH_VERIFY_IMPORTED] = {"verify-imported", BENCH_VERIFY, WATTLE_CAN_SIGN},
    [BENCH_ENCAP_IMPORTED] = {"encap-imported", BENCH_ENCAP, WATTLE_CAN_ENCAP},
    [BENCH_DECAP_IMPORTED] = {"decap-imported", BENCH_DECAP, WATTLE_CAN_ENCAP},
    [BENCH_VERIFY_BATCH] = {"verify-batch", BENCH_VERIFY, WATTLE_CAN_SIGN},
    [BENCH_SIGN_ONLINE] = {"sign-online", BENCH_SIGN, WATTLE_CAN_POOL},
    [BENCH_STORE_RESERVE] = {"store-reserve", BENCH_STORE_RESERVE, WATTLE_IS_STATEFUL},
    [BENCH_UAKE_BEGIN] = {"uake-begin", BENCH_UAKE_BEGIN, WATTLE_CAN_ENCAP},
    [BENCH_UAKE_RESPOND] = {"uake-respond", BENCH_UAKE_RESPOND, WATTLE_CAN_ENCAP},
    [BENCH_UAKE_FINISH] = {"uake-finish", BENCH_UAKE_FINISH, WATTLE_CAN_ENCAP},
    [BENCH_AKE_BEGIN] = {"ake-begin", BENCH_AKE_BEGIN, WATTLE_CAN_ENCAP},
    [BENCH_AKE_RESPOND] = {"ake-respond", BENCH_AKE_RESPOND, WATTLE_CAN_ENCAP},
    [BENCH_AKE_FINISH] = {"ake-finish", BENCH_AKE_FINISH, WATTLE_CAN_ENCAP},
};

const char *bench_operation_name(bench_operation operation) {
    return operations[operation].name;
}

bench_operation bench_plain_form(bench_operation operation) {
    return operations[operation].plain;
}

bool bench_is_prepared(bench_operation operation) {
    return operation >= BENCH_SIGN_PREPARED && operation <= BENCH_DECAP_PREPARED;
}

bool bench_is_imported(bench_operation operation) {
    return operation >= BENCH_SIGN_IMPORTED && operation <= BENCH_DECAP_IMPORTED;
}

bool bench_is_exchange(bench_operation operation) {
    return operation >= BENCH_UAKE_BEGIN && operation <= BENCH_AKE_FINISH;
}

bool bench_needs_secret_key(bench_operation operation) {
    return bench_plain_form(operation) == BENCH_SIGN || bench_plain_form(operation) == BENCH_DECAP;
}

bool bench_is_stateful(const bench_scheme *scheme) {
    return (scheme->info.abilities & WATTLE_IS_STATEFUL) != 0;
}

bool bench_is_hash_based(const bench_scheme *scheme) {
    return bench_is_stateful(scheme) ||
           WATTLE_FAMILY_OF(scheme->id) == WATTLE_FAMILY_OF(WATTLE_SLH_DSA_SHA2_128S);
}

bool bench_is_hybrid(wattle_scheme scheme) {
    return WATTLE_FAMILY_OF(scheme) >= WATTLE_FIRST_EXTENSION_FAMILY;
}

static bool grows_when_prepared(wattle_scheme scheme, wattle_key_part part) {
    return wattle_key_prepared_memory_size(scheme, part) > wattle_key_memory_size(scheme, part);
}

bool bench_scheme_has(const bench_scheme *scheme, bench_operation operation) {
    if ((scheme->info.abilities & operations[operation].ability) == 0) {
        return false;
    }
    if (bench_is_stateful(scheme)) {
        return bench_plain_form(operation) == operation || operation == BENCH_SIGN_ONLINE;
    }
    if (bench_is_hybrid(scheme->id)) {
        return !bench_is_exchange(operation);
    }
    /* Where preparing adds nothing to a key, these rows would repeat the plain one. */
    const bool with_object = bench_is_prepared(operation) || bench_is_imported(operation);
    return !with_object || grows_when_prepared(scheme->id, WATTLE_KEY_PUBLIC) ||
           (bench_needs_secret_key(operation) &&
            grows_when_prepared(scheme->id, WATTLE_KEY_SECRET));
}

/* Listing the steady ones makes the mean, which hides nothing, the default for a new family. */
bool bench_is_quoted_by_mean(const bench_scheme *scheme, bench_operation operation) {
    const bool hash_based = bench_is_hash_based(scheme);
    switch (bench_plain_form(operation)) {
    case BENCH_SIGN:
        return !hash_based || bench_is_stateful(scheme);
    case BENCH_KEYGEN:
        return !hash_based && (scheme->info.abilities & WATTLE_CAN_SIGN) != 0 &&
               WATTLE_FAMILY_OF(scheme->id) != WATTLE_FAMILY_OF(WATTLE_ML_DSA_44);
    default:
        return false;
    }
}
