/* The hashes of RFC 8391 and SP 800-208 in one lane. Each begins with a domain and a key. */
#include "base/bytes.h"
#include "merkle/kernels/single.h"

enum { ADDRESS_BYTES = 32, STEP_AT = 24 };

/* Returns where the message's key goes. */
static uint8_t *begin(wt_single *message, const wt_merkle_key *key, uint8_t domain,
                      size_t input_len) {
    const size_t domain_size = wt_xmss_domain_size(key->n);
    wt_single_begin(message, key, key->n == 64 ? &wt_sha512 : &wt_sha256, NULL);
    message->bytes[domain_size - 1] = domain;
    wt_single_pad(message, domain_size + key->n + input_len);
    return message->bytes + domain_size;
}

/* PRF, or with the secret seed PRFkeygen. Returns where the address is, at the end of the input. */
static uint8_t *begin_prf(wt_single *message, const wt_merkle_jobs *jobs, bool secret) {
    const wt_merkle_key *key = jobs->keys[0];
    const size_t n = key->n;
    const size_t input_len = (secret ? n : 0) + ADDRESS_BYTES;
    uint8_t *input = NULL;
    if (key->hash == WT_MERKLE_SHA2 && n != 24) {
        wt_single_begin(message, key, n == 64 ? &wt_sha512 : &wt_sha256,
                        secret ? &key->secret_midstate : &key->public_midstate);
        wt_single_pad(message, input_len);
        input = message->bytes;
    } else {
        input = begin(message, key, secret ? WT_XMSS_PRF_KEYGEN : WT_XMSS_PRF, input_len);
        wt_single_copy(input, secret ? key->secret_seed : key->public_seed, n);
        input += n;
    }
    if (secret) {
        wt_single_copy(input, key->public_seed, n);
        input += n;
    }
    for (size_t i = 0; i < WT_ADDRESS_WORDS; i++) {
        wt_store_be32(input + 4 * i, jobs->address[i][0]);
    }
    return input;
}

/* Fills `fields` with a key and the masked inputs (Algorithms 2 and 7). */
static void key_and_mask(uint8_t *fields, const wt_single *prf, uint8_t *address,
                         const void *const *inputs, size_t count) {
    const size_t n = prf->n;
    for (size_t i = 0; i <= count; i++) {
        address[ADDRESS_BYTES - 1] = (uint8_t)i;
        wt_single_hash(fields + i * n, prf);
    }
    for (size_t i = 0; i < count; i++) {
        uint8_t *masked = fields + (i + 1) * n;
        const uint8_t *input = inputs[i];
        for (size_t at = 0; at < n; at += 8) {
            wt_store_le(masked + at, wt_load_le(masked + at, 8) ^ wt_load_le(input + at, 8), 8);
        }
    }
}

static void walk(const wt_merkle_jobs *jobs) {
    const wt_merkle_key *key = jobs->keys[0];
    uint8_t value[WT_MERKLE_MAX_N];
    wt_single prf;
    wt_single message;
    if (jobs->seeded) {
        begin_prf(&prf, jobs, true);
        wt_single_hash(value, &prf);
    } else {
        wt_single_copy(value, jobs->from[0], key->n);
    }
    uint8_t *address = begin_prf(&prf, jobs, false);
    uint8_t *fields = begin(&message, key, WT_XMSS_F, key->n);
    for (unsigned i = 0; i < jobs->steps; i++) {
        wt_store_be32(address + STEP_AT, jobs->address[WT_ADDRESS_STEP][0] + i);
        key_and_mask(fields, &prf, address, (const void *[]){value}, 1);
        wt_single_hash(value, &message);
    }
    wt_single_copy(jobs->to[0], value, key->n);
}

static void pair(const wt_merkle_jobs *jobs) {
    const wt_merkle_key *key = jobs->keys[0];
    wt_single prf;
    wt_single message;
    uint8_t *address = begin_prf(&prf, jobs, false);
    uint8_t *fields = begin(&message, key, WT_XMSS_H, (size_t)2 * key->n);
    key_and_mask(fields, &prf, address, (const void *[]){jobs->from[0], jobs->right[0]}, 2);
    wt_single_hash(jobs->to[0], &message);
}

const wt_merkle_engine wt_xmss_single = {1, {walk, pair, NULL}, NULL};
