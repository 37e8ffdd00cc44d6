/* The family's table, with prepared keys and streams. */
#include "schemes/mldsa/mldsa.h"

static wattle_scheme scheme_at(size_t index) {
    const wt_mldsa_params *params = wt_mldsa_params_at(index);
    return params != NULL ? params->scheme : 0;
}

static bool shape_of(wt_shape *shape, wattle_scheme scheme) {
    const wt_mldsa_params *params = wt_mldsa_params_of(scheme);
    if (params == NULL || params->scheme != scheme) {
        return false;
    }
    const uint32_t standard_only =
        WATTLE_CAN_CONTEXT | WATTLE_CAN_PREHASH | WATTLE_CAN_MU | WATTLE_CAN_POOL;
    *shape =
        (wt_shape){.abilities = WATTLE_CAN_SIGN | WATTLE_CAN_DETERMINISTIC |
                                WATTLE_CAN_SIGNATURE_LAST | (params->round3 ? 0 : standard_only),
                   .seed_size = WT_MLDSA_SEED,
                   .public_key_size = wt_mldsa_t1_offset(params->k),
                   .secret_key_size = wt_mldsa_t0_offset(params, params->k),
                   .signature_size = wt_mldsa_signature_size(params)};
    return true;
}

static void describe_standard(wattle_scheme_info *info, const wt_mldsa_params *params) {
    /* 2.16.840.1.101.3.4.3.n */
    const uint8_t oid[] = {0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x03, params->oid_arc};
    info->family = "ML-DSA";
    info->specification = "FIPS 204";
    info->standing = WATTLE_STANDARD;
    wt_copy(info->oid, oid, sizeof oid);
    info->oid_len = sizeof oid;
}

static void describe_round3(wattle_scheme_info *info, const wt_mldsa_params *params) {
    /* 1.3.6.1.4.1.2.267.7.k.l */
    const uint8_t oid[] = {
        0x2b, 6, 1, 4, 1, 2, 0x82, 0x0b, 7, (uint8_t)params->k, (uint8_t)params->l};
    info->family = "Dilithium";
    info->specification = "round 3, v3.1";
    info->standing = WATTLE_SUPERSEDED;
    wt_copy(info->oid, oid, sizeof oid);
    info->oid_len = sizeof oid;
}

static void describe(wattle_scheme_info *info, wattle_scheme scheme) {
    const wt_mldsa_params *params = wt_mldsa_params_of(scheme);
    wt_copy(info->name, params->name, sizeof params->name);
    info->level = params->level;
    (params->round3 ? describe_round3 : describe_standard)(info, params);
}

/* Every string of the right length is a public key. */
static wattle_status check_public(wattle_scheme scheme, const uint8_t *public_key) {
    (void)scheme;
    (void)public_key;
    return WATTLE_OK;
}

static size_t prepared_size(wattle_scheme scheme, bool secret) {
    const wt_mldsa_params *params = wt_mldsa_params_of(scheme);
    const size_t public_size =
        sizeof(wt_mldsa_prepared) + wt_mldsa_row_offset(params, params->k) * sizeof(wt_mldsa_poly);
    const size_t secret_size =
        params->k * sizeof(wt_mldsa_poly) + (params->l + params->k) * sizeof(wt_mldsa_small);
    return public_size + (secret ? secret_size : 0);
}

/* Algorithm 7, lines 1 to 4. s1 and s2 need no NTT here. */
static void prepare_secret(const wt_mldsa_run *run, wt_mldsa_prepared *prepared,
                           const uint8_t *sk) {
    const wt_mldsa_params *params = run->params;
    wt_mldsa_poly *t0_hat = prepared->matrix + wt_mldsa_row_offset(params, params->k);
    wt_mldsa_small *s = (void *)(t0_hat + params->k);
    for (size_t i = 0; i < params->k; i++) {
        run->kernels->unpack(&t0_hat[i], sk + wt_mldsa_t0_offset(params, i), WT_MLDSA_D);
        run->kernels->ntt(&t0_hat[i]);
    }
    for (size_t i = 0; i < params->l + params->k; i++) {
        run->kernels->unpack_small(&s[i], sk + wt_mldsa_s_offset(params, i), params->eta,
                                   i >= params->l);
    }
    prepared->t0_hat = t0_hat;
    prepared->s = s;
}

static void prepare(void *memory, const wt_key *key) {
    wt_mldsa_prepared *prepared = memory;
    const uint8_t *pk = key->public_key;
    wt_mldsa_run run;
    wt_mldsa_begin(&run, key->scheme);
    const wt_mldsa_params *params = run.params;
    wt_job tr;
    wt_mldsa_matrix A_hat;
    wt_lanes_hash(&run.lanes, &tr, wt_output_bytes(prepared->tr, params->tr_size), WT_SHAKE256, pk,
                  wt_mldsa_t1_offset(params->k));
    wt_mldsa_expand_a(&run, &A_hat, pk, (wt_mldsa_room){prepared->matrix, SIZE_MAX, params->l + 1});
    for (size_t i = 0; i < params->k; i++) {
        wt_mldsa_poly *t1_hat = prepared->matrix + wt_mldsa_row_offset(params, i) + params->l;
        run.kernels->unpack(t1_hat, pk + wt_mldsa_t1_offset(i), WT_MLDSA_T1_BITS);
        run.kernels->ntt(t1_hat);
        wt_lanes_wait_fan(&run.lanes, &A_hat.fans[i]);
    }
    wt_lanes_wait(&run.lanes, &tr);
    prepared->t0_hat = NULL;
    prepared->s = NULL;
    if (key->secret_key != NULL) {
        prepare_secret(&run, prepared, key->secret_key);
    }
    wt_lanes_end(&run.lanes);
}

/* A message in pieces is hashed to mu, and the rest is the operation with an external mu. So a
 * stream is one sponge, and does not depend on the signature. */

static void begin_mu(wt_sponge *sponge, const wt_key *key, const wt_message *message) {
    const wt_mldsa_prepared *prepared = key->prepared;
    const wt_mldsa_params *params = wt_mldsa_params_of(key->scheme);
    uint8_t head[WT_MLDSA_HEAD_SIZE];
    if (prepared != NULL) {
        wt_copy(head, prepared->tr, params->tr_size);
    } else if (key->secret_key != NULL) {
        wt_copy(head, key->secret_key + WT_MLDSA_TR_OFFSET, params->tr_size);
    } else {
        wt_mldsa_lean_tr(head, params, key->public_key);
    }
    wt_sponge_begin(sponge, WT_SHAKE256);
    wt_sponge_absorb(sponge, head, wt_mldsa_complete_head(head, params, message));
    wt_wipe(head, sizeof head);
}

static wt_message finish_mu(wt_sponge *sponge, uint8_t *mu) {
    wt_sponge_squeeze(sponge, mu, WT_MLDSA_HASH);
    return (wt_message){.body = mu, .body_len = WT_MLDSA_HASH, .is_mu = true};
}

void wt_mldsa_compute_mu(uint8_t *mu, const wt_key *key, const wt_message *message) {
    if (message->is_mu) {
        wt_copy(mu, message->body, WT_MLDSA_HASH);
        return;
    }
    wt_sponge sponge;
    begin_mu(&sponge, key, message);
    wt_sponge_absorb(&sponge, message->body, message->body_len);
    finish_mu(&sponge, mu);
    wt_wipe(&sponge, sizeof sponge);
}

static wattle_status stream_begin(void *stream, const wt_input *input,
                                  const wt_randomness *randomness) {
    (void)randomness;
    begin_mu(stream, &input->key, &input->message);
    return WATTLE_OK;
}

static void stream_update(void *stream, const uint8_t *piece, size_t len) {
    wt_sponge_absorb(stream, piece, len);
}

static wattle_status stream_sign(void *stream, uint8_t *signature, size_t *signature_len,
                                 const wt_input *input, const wt_randomness *randomness) {
    uint8_t mu[WT_MLDSA_HASH];
    const wt_message message = finish_mu(stream, mu);
    const wattle_status status =
        wt_mldsa_family.sign(signature, signature_len, &input->key, &message, randomness);
    wt_wipe_stack();
    wt_wipe(mu, sizeof mu);
    return status;
}

static wattle_status stream_verify(void *stream, const wt_input *input) {
    uint8_t mu[WT_MLDSA_HASH];
    wt_input with_mu = *input;
    with_mu.message = finish_mu(stream, mu);
    const wattle_status status = wt_mldsa_family.verify(&with_mu);
    wt_wipe_stack();
    wt_wipe(mu, sizeof mu);
    return status;
}

const wt_family wt_mldsa_family = {
    .id = WT_FAMILY_ID(WATTLE_ML_DSA_44),
    .scheme_at = scheme_at,
    .shape = shape_of,
    .describe = describe,
    .keygen = WT_LOW_MEMORY ? wt_mldsa_lean_keygen : wt_mldsa_keygen,
    .check_public = check_public,
    .check_secret = WT_LOW_MEMORY ? wt_mldsa_lean_check_secret : wt_mldsa_check_secret,
    .prepared_size = prepared_size,
    .prepare = prepare,
    .sign = WT_LOW_MEMORY ? wt_mldsa_lean_sign : wt_mldsa_sign,
    .verify = WT_LOW_MEMORY ? wt_mldsa_lean_verify : wt_mldsa_verify,
    .verify_group = WT_LOW_MEMORY ? NULL : wt_mldsa_verify_group,
    .compute_mu = wt_mldsa_compute_mu,
    .stream_size = sizeof(wt_sponge),
    .stream_begin = stream_begin,
    .stream_update = stream_update,
    .stream_sign = stream_sign,
    .stream_verify = stream_verify,
};
