#include "measure/compare/classical.h"

#include <secp256k1.h>
#include <sodium.h>

static bool open_sodium(bench_session *session) {
    (void)session;
    return sodium_init() >= 0;
}

static void close_sodium(bench_session *session) {
    (void)session;
}

static bool ed25519_keygen(bench_session *session, bench_case *c) {
    (void)session;
    return crypto_sign_ed25519_keypair(c->public_key, c->secret_key) == 0;
}

static bool ed25519_sign(bench_session *session, bench_case *c) {
    c->signature_len = session->scheme->info.signature_size;
    return crypto_sign_ed25519_detached(c->signature, NULL, c->message, sizeof c->message,
                                        c->secret_key) == 0;
}

static bool ed25519_verify(bench_session *session, bench_case *c) {
    (void)session;
    return crypto_sign_ed25519_verify_detached(c->signature, c->message, sizeof c->message,
                                               c->public_key) == 0;
}

const bench_driver compare_ed25519 = {
    .state_size = 1,
    .open = open_sodium,
    .close = close_sodium,
    .calls = {[BENCH_KEYGEN] = ed25519_keygen,
              [BENCH_SIGN] = ed25519_sign,
              [BENCH_VERIFY] = ed25519_verify},
};

typedef struct curve_state {
    secp256k1_context *context;
} curve_state;

static secp256k1_context *context_of(const bench_session *session) {
    return ((const curve_state *)session->state)->context;
}

static bool open_curve(bench_session *session) {
    curve_state *state = session->state;
    /* Before release 0.2 both flags are needed. NOLINTNEXTLINE(misc-redundant-expression) */
    state->context = secp256k1_context_create(SECP256K1_CONTEXT_SIGN | SECP256K1_CONTEXT_VERIFY);
    return state->context != NULL && sodium_init() >= 0;
}

static void close_curve(bench_session *session) {
    secp256k1_context_destroy(context_of(session));
}

static bool ecdsa_keygen(bench_session *session, bench_case *c) {
    secp256k1_pubkey point;
    size_t len = session->scheme->info.public_key_size;
    do {
        randombytes_buf(c->secret_key, session->scheme->info.secret_key_size);
    } while (!secp256k1_ec_pubkey_create(context_of(session), &point, c->secret_key));
    return secp256k1_ec_pubkey_serialize(context_of(session), c->public_key, &len, &point,
                                         SECP256K1_EC_COMPRESSED);
}

/* The other schemes hash the message themselves, so ECDSA pays for that too. */
static bool digest_message(uint8_t digest[32], const bench_case *c) {
    return wattle_hash(digest, 32, WATTLE_SHA2_256, c->message, sizeof c->message) == WATTLE_OK;
}

static bool ecdsa_sign(bench_session *session, bench_case *c) {
    const secp256k1_context *context = context_of(session);
    uint8_t digest[32];
    secp256k1_ecdsa_signature signature;
    c->signature_len = session->scheme->info.signature_size;
    return digest_message(digest, c) &&
           secp256k1_ecdsa_sign(context, &signature, digest, c->secret_key, NULL, NULL) &&
           secp256k1_ecdsa_signature_serialize_compact(context, c->signature, &signature);
}

static bool ecdsa_verify(bench_session *session, bench_case *c) {
    const secp256k1_context *context = context_of(session);
    uint8_t digest[32];
    secp256k1_pubkey point;
    secp256k1_ecdsa_signature signature;
    return digest_message(digest, c) &&
           secp256k1_ec_pubkey_parse(context, &point, c->public_key,
                                     session->scheme->info.public_key_size) &&
           secp256k1_ecdsa_signature_parse_compact(context, &signature, c->signature) &&
           secp256k1_ecdsa_verify(context, &signature, digest, &point);
}

const bench_driver compare_secp256k1 = {
    .state_size = sizeof(curve_state),
    .open = open_curve,
    .close = close_curve,
    .calls =
        {[BENCH_KEYGEN] = ecdsa_keygen, [BENCH_SIGN] = ecdsa_sign, [BENCH_VERIFY] = ecdsa_verify},
};
