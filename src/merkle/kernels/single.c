/* The engines of one lane. They are the portable back end, and do the serial work of the
 * others: a message is laid out in bytes and goes to the back end's best one-stream kernel. */
#include "base/bytes.h"
#include "base/secret.h"
#include "hash/sha2.h"
#include "hash/sponge.h"
#include "merkle/kernels/engine.h"

/* A message that is padded once, and then hashed any number of times as its bytes change. */
typedef struct wt_single {
    WT_ALIGNED uint8_t bytes[3 * WT_SHA2_MAX_BLOCK];
    wt_sha2_one_fn *compress; /* NULL for SHAKE */
    const void *start;
    size_t start_len; /* bytes that `start` has taken in */
    size_t block_size;
    size_t blocks;
    size_t n;
} wt_single;

/* With a size that compilers can see, for the common n. */
WT_INLINE void wt_single_copy(uint8_t *to, const void *from, size_t n) {
    if (n == 32) {
        wt_copy(to, from, 32);
    } else if (n == 16) {
        wt_copy(to, from, 16);
    } else {
        wt_copy(to, from, n);
    }
}

/* Clears the bytes. `sha2` is ignored if the key's hash is SHAKE. With a midstate, the bytes follow
 * the block that made it. */
static void wt_single_begin(wt_single *message, const wt_merkle_key *key, const wt_sha2_kind *sha2,
                            const struct wt_merkle_midstate *midstate) {
    wt_wipe(message->bytes, sizeof message->bytes);
    message->n = key->n;
    message->start = NULL;
    message->start_len = 0;
    if (key->hash != WT_MERKLE_SHA2) {
        message->compress = NULL;
        message->block_size = key->hash == WT_MERKLE_SHAKE128 ? WT_SHAKE128_RATE : WT_SHAKE256_RATE;
        return;
    }
    message->compress = sha2->kernels()->one;
    message->block_size = sha2->block_size;
    message->start = sha2->initial;
    if (midstate != NULL) {
        const bool wide = sha2->block_size == WT_SHA2_MAX_BLOCK;
        message->start = wide ? (const void *)midstate->sha512 : (const void *)midstate->sha256;
        message->start_len = sha2->block_size;
    }
}

/* `len` is at most 256. */
static void wt_single_pad(wt_single *message, size_t len) {
    const bool shake = message->compress == NULL;
    /* SHA-2 ends in a length field of two words. */
    const size_t needed = len + 1 + (shake ? 0 : message->block_size / 8);
    size_t end = message->block_size;
    for (message->blocks = 1; end < needed; message->blocks++) {
        end += message->block_size;
    }
    if (shake) {
        message->bytes[len] = 0x1f;
        message->bytes[end - 1] ^= 0x80;
    } else {
        message->bytes[len] = 0x80;
        wt_store_be32(message->bytes + end - 4, (uint32_t)(8 * (message->start_len + len)));
    }
}

/* The state of either kind of hash. */
typedef union hash_state {
    wt_sha2_state sha2;
    uint8_t keccak[WT_KECCAK_BYTES];
} hash_state;

WT_INLINE void start(hash_state *state, const wt_single *message) {
    if (message->compress == NULL) {
        wt_wipe(state->keccak, sizeof state->keccak);
    } else if (message->block_size == WT_SHA2_MAX_BLOCK) {
        wt_copy(state->sha2.wide, message->start, sizeof state->sha2.wide);
    } else {
        wt_copy(state->sha2.narrow, message->start, sizeof state->sha2.narrow);
    }
}

WT_INLINE void take_blocks(hash_state *state, const wt_single *message, const uint8_t *input,
                           size_t blocks) {
    if (message->compress == NULL) {
        wt_keccak_current()->absorb(state->keccak, input, blocks, message->block_size);
    } else {
        message->compress(&state->sha2, input, blocks);
    }
}

WT_INLINE void write_output(uint8_t *output, const hash_state *state, const wt_single *message) {
    const size_t n = message->n;
    if (message->compress == NULL) {
        wt_single_copy(output, state->keccak, n);
        return;
    }
    const bool wide = message->block_size == WT_SHA2_MAX_BLOCK;
    for (size_t i = 0; i < n / 8; i++) {
        const uint32_t *narrow = state->sha2.narrow;
        wt_store_be64(output + 8 * i, wide ? state->sha2.wide[i]
                                           : (uint64_t)narrow[2 * i] << 32 | narrow[2 * i + 1]);
    }
}

/* The n bytes of output may lie in the message. */
static WT_NOINLINE void wt_single_hash(uint8_t *output, const wt_single *message) {
    WT_ALIGNED hash_state state;
    start(&state, message);
    take_blocks(&state, message, message->bytes, message->blocks);
    write_output(output, &state, message);
}

/* The hash of the first `len` bytes, fewer than a block, followed by `tail`; with no padding first.
 */
static WT_NOINLINE void wt_single_hash_long(uint8_t *output, wt_single *message, size_t len,
                                            const uint8_t *tail, size_t tail_len) {
    const size_t block_size = message->block_size;
    WT_ALIGNED hash_state state;
    start(&state, message);
    if (len + tail_len > block_size) {
        const size_t head = block_size - len;
        wt_copy(message->bytes + len, tail, head);
        take_blocks(&state, message, message->bytes, 1);
        size_t blocks = 0;
        size_t taken = head;
        for (; tail_len - taken >= block_size; taken += block_size) {
            blocks++;
        }
        take_blocks(&state, message, tail + head, blocks);
        wt_wipe(message->bytes, block_size);
        message->start_len += len + taken;
        tail += taken;
        tail_len -= taken;
        len = 0;
    }
    wt_copy(message->bytes + len, tail, tail_len);
    wt_single_pad(message, len + tail_len);
    take_blocks(&state, message, message->bytes, message->blocks);
    write_output(output, &state, message);
}

/* The hashes of RFC 8554 in one lane. Each begins with I, four bytes and two bytes. */

enum { LMS_PREFIX = WT_LMS_ID_BYTES + 6 };

static void lms_begin(wt_single *message, const wt_merkle_jobs *jobs) {
    const wt_merkle_key *key = jobs->keys[0];
    wt_single_begin(message, key, &wt_sha256, NULL);
    wt_copy(message->bytes, key->public_seed, WT_LMS_ID_BYTES);
    wt_store_be32(message->bytes + WT_LMS_ID_BYTES, jobs->address[WT_ADDRESS_LEAF][0]);
    message->bytes[LMS_PREFIX - 2] = (uint8_t)(jobs->address[WT_ADDRESS_CHAIN][0] >> 8);
    message->bytes[LMS_PREFIX - 1] = (uint8_t)jobs->address[WT_ADDRESS_CHAIN][0];
}

/* Appendix A, then Algorithm 1, step 4. */
static void lms_walk(const wt_merkle_jobs *jobs) {
    const wt_merkle_key *key = jobs->keys[0];
    wt_single message;
    uint8_t *value = message.bytes + LMS_PREFIX + 1;
    lms_begin(&message, jobs);
    wt_single_pad(&message, LMS_PREFIX + 1 + key->n);
    wt_single_copy(value, jobs->seeded ? key->secret_seed : jobs->from[0], key->n);
    if (jobs->seeded) {
        message.bytes[LMS_PREFIX] = WT_LMS_SEED;
        wt_single_hash(value, &message);
    }
    for (unsigned i = 0; i < jobs->steps; i++) {
        message.bytes[LMS_PREFIX] = (uint8_t)(jobs->address[WT_ADDRESS_STEP][0] + i);
        wt_single_hash(value, &message);
    }
    wt_single_copy(jobs->to[0], value, key->n);
}

static void lms_pair(const wt_merkle_jobs *jobs) {
    const size_t n = jobs->parameters->n;
    wt_single message;
    lms_begin(&message, jobs);
    wt_single_pad(&message, LMS_PREFIX + 2 * n);
    wt_single_copy(message.bytes + LMS_PREFIX, jobs->from[0], n);
    wt_single_copy(message.bytes + LMS_PREFIX + n, jobs->right[0], n);
    wt_single_hash(jobs->to[0], &message);
}

static void lms_join(const wt_merkle_jobs *jobs) {
    wt_single message;
    lms_begin(&message, jobs);
    wt_single_hash_long(jobs->to[0], &message, LMS_PREFIX, jobs->from[0], jobs->values * message.n);
}

const wt_merkle_engine wt_lms_single = {1, {lms_walk, lms_pair, lms_join}, NULL};

/* The hashes of RFC 8391 and SP 800-208 in one lane. Each begins with a domain and a key. */

enum { ADDRESS_BYTES = 32, STEP_AT = 24 };

/* Returns where the message's key goes. */
static uint8_t *xmss_begin(wt_single *message, const wt_merkle_key *key, uint8_t domain,
                           size_t input_len) {
    const size_t domain_size = wt_xmss_domain_size(key->n);
    wt_single_begin(message, key, key->n == 64 ? &wt_sha512 : &wt_sha256, NULL);
    message->bytes[domain_size - 1] = domain;
    wt_single_pad(message, domain_size + key->n + input_len);
    return message->bytes + domain_size;
}

/* PRF, or with the secret seed PRFkeygen. Returns where the address is, at the end of the input. */
static uint8_t *xmss_begin_prf(wt_single *message, const wt_merkle_jobs *jobs, bool secret) {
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
        input = xmss_begin(message, key, secret ? WT_XMSS_PRF_KEYGEN : WT_XMSS_PRF, input_len);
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

static void xmss_walk(const wt_merkle_jobs *jobs) {
    const wt_merkle_key *key = jobs->keys[0];
    uint8_t value[WT_MERKLE_MAX_N];
    wt_single prf;
    wt_single message;
    if (jobs->seeded) {
        xmss_begin_prf(&prf, jobs, true);
        wt_single_hash(value, &prf);
    } else {
        wt_single_copy(value, jobs->from[0], key->n);
    }
    uint8_t *address = xmss_begin_prf(&prf, jobs, false);
    uint8_t *fields = xmss_begin(&message, key, WT_XMSS_F, key->n);
    for (unsigned i = 0; i < jobs->steps; i++) {
        wt_store_be32(address + STEP_AT, jobs->address[WT_ADDRESS_STEP][0] + i);
        key_and_mask(fields, &prf, address, (const void *[]){value}, 1);
        wt_single_hash(value, &message);
    }
    wt_single_copy(jobs->to[0], value, key->n);
}

static void xmss_pair(const wt_merkle_jobs *jobs) {
    const wt_merkle_key *key = jobs->keys[0];
    wt_single prf;
    wt_single message;
    uint8_t *address = xmss_begin_prf(&prf, jobs, false);
    uint8_t *fields = xmss_begin(&message, key, WT_XMSS_H, (size_t)2 * key->n);
    key_and_mask(fields, &prf, address, (const void *[]){jobs->from[0], jobs->right[0]}, 2);
    wt_single_hash(jobs->to[0], &message);
}

const wt_merkle_engine wt_xmss_single = {1, {xmss_walk, xmss_pair, NULL}, NULL};

/* The hashes of FIPS 205, section 11, in one lane. Each begins with PK.seed and an address. */

/* Both forms of the address end in its type and three words. */
enum { TYPE_FROM_END = 13 };

/* Returns the length so far. */
static size_t slh_begin(wt_single *message, const wt_merkle_jobs *jobs, const wt_sha2_kind *sha2) {
    const wt_merkle_key *key = jobs->keys[0];
    wt_single_begin(message, key, sha2, &key->public_midstate);
    uint8_t *layer = message->bytes;
    size_t tree_at = 1;
    size_t len = 22;
    if (key->hash != WT_MERKLE_SHA2) {
        wt_single_copy(message->bytes, key->public_seed, key->n);
        layer += key->n + 3;
        tree_at = key->n + 8;
        len = key->n + 32;
    }
    *layer = (uint8_t)jobs->address[WT_ADDRESS_LAYER][0];
    wt_store_be32(message->bytes + tree_at, jobs->address[WT_ADDRESS_TREE_HIGH][0]);
    wt_store_be32(message->bytes + tree_at + 4, jobs->address[WT_ADDRESS_TREE_LOW][0]);
    message->bytes[len - TYPE_FROM_END] = (uint8_t)jobs->address[WT_ADDRESS_TYPE][0];
    wt_store_be32(message->bytes + len - 12, jobs->address[WT_ADDRESS_LEAF][0]);
    wt_store_be32(message->bytes + len - 8, jobs->address[WT_ADDRESS_CHAIN][0]);
    wt_store_be32(message->bytes + len - 4, jobs->address[WT_ADDRESS_STEP][0]);
    return len;
}

/* PRF, then Algorithm 5. */
static void slh_walk(const wt_merkle_jobs *jobs) {
    const wt_merkle_key *key = jobs->keys[0];
    wt_single message;
    const size_t len = slh_begin(&message, jobs, &wt_sha256);
    uint8_t *value = message.bytes + len;
    wt_single_pad(&message, len + key->n);
    wt_single_copy(value, jobs->seeded ? key->secret_seed : jobs->from[0], key->n);
    if (jobs->seeded) {
        uint8_t *type = value - TYPE_FROM_END;
        const uint8_t kept = *type;
        *type = kept == WT_TYPE_WOTS_HASH ? WT_TYPE_WOTS_PRF : WT_TYPE_FORS_PRF;
        wt_single_hash(value, &message);
        *type = kept;
    }
    for (unsigned i = 0; i < jobs->steps; i++) {
        wt_store_be32(value - 4, jobs->address[WT_ADDRESS_STEP][0] + i);
        wt_single_hash(value, &message);
    }
    wt_single_copy(jobs->to[0], value, key->n);
}

static size_t slh_begin_node(wt_single *message, const wt_merkle_jobs *jobs) {
    return slh_begin(message, jobs, jobs->parameters->n == 16 ? &wt_sha256 : &wt_sha512);
}

static void slh_pair(const wt_merkle_jobs *jobs) {
    const size_t n = jobs->parameters->n;
    wt_single message;
    const size_t len = slh_begin_node(&message, jobs);
    wt_single_pad(&message, len + 2 * n);
    wt_single_copy(message.bytes + len, jobs->from[0], n);
    wt_single_copy(message.bytes + len + n, jobs->right[0], n);
    wt_single_hash(jobs->to[0], &message);
}

static void slh_join(const wt_merkle_jobs *jobs) {
    wt_single message;
    const size_t len = slh_begin_node(&message, jobs);
    wt_single_hash_long(jobs->to[0], &message, len, jobs->from[0], jobs->values * message.n);
}

const wt_merkle_engine wt_slh_single = {1, {slh_walk, slh_pair, slh_join}, NULL};
