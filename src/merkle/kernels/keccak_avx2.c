/* Keccak's engines on AVX2 have sixteen sliced lanes. Chains stay sliced from step to step. Hashes
 * of more than one block, and calls with few jobs, go through four lanes of whole words instead. */
#define WT_LANES64 4
#define WT_CORE 1600
#include "merkle/kernels/families.h"

#include "hash/kernels/keccak_sliced.h"

/* Sixteen sliced lanes cost less than three times four. */
enum { FEWEST_TO_SLICE = 2 * WT_LANES + 1, MAX_N = 32, MAX_PREFIX = 96 };

/* ---- Four lanes at a time ---- */

/* The four lanes from `first`, as far as the start of a hash depends on them. */
WT_INLINE void take_addresses(wt_merkle_jobs *four, const wt_merkle_jobs *jobs, size_t first) {
    WT_UNROLL
    for (size_t i = 0; i < WT_ADDRESS_WORDS; i++) {
        wt_copy(four->address[i], jobs->address[i] + first, WT_LANES * sizeof(uint32_t));
    }
    wt_copy(four->keys, jobs->keys + first, WT_LANES * sizeof(void *));
    four->parameters = jobs->parameters;
    four->mixed = jobs->mixed;
    four->seeded = jobs->seeded;
    four->count = WT_LANES;
}

static WT_NOINLINE void run_in_fours(void (*run)(const wt_merkle_jobs *),
                                     const wt_merkle_jobs *jobs, unsigned steps) {
    wt_merkle_jobs four;
    four.steps = steps;
    four.values = jobs->values;
    four.earlier = jobs->earlier;
    four.unfinished = jobs->unfinished;
    for (size_t first = 0; first < jobs->count; first += WT_LANES) {
        take_addresses(&four, jobs, first);
        wt_copy(four.from, jobs->from + first, WT_LANES * sizeof(void *));
        wt_copy(four.right, jobs->right + first, WT_LANES * sizeof(void *));
        wt_copy(four.to, jobs->to + first, WT_LANES * sizeof(void *));
        four.carry =
            jobs->carry != NULL ? (void *)(jobs->carry->words + first * WT_KECCAK_BYTES) : NULL;
        run(&four);
    }
}

/* ---- Sliced blocks, in which byte i of a word is bytes 2i and 2i + 1 of each half of a slice ----
 */

typedef uint8_t slice_bytes __attribute__((vector_size(32)));
typedef wt_sliced_word sliced_value[MAX_N / 8];

static const slice_bytes places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
                                   0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

WT_INLINE wt_slice_bits only_place(size_t place) {
    return (wt_slice_bits)(places == (uint8_t)place);
}

/* Xors byte `at` of every lane with `byte`. */
WT_INLINE void flip(wt_sliced_word *words, size_t at, unsigned byte) {
    WT_UNROLL
    for (size_t bit = 0; bit < 8; bit++) {
        if ((byte >> bit & 1) != 0) {
            words[at / 8].slices[bit % 4] ^= only_place(at % 8 * 2 + bit / 4);
        }
    }
}

/* Adds one to byte `at` of every lane, modulo 256. */
WT_INLINE void increment(wt_sliced_word *words, size_t at) {
    wt_slice_bits carry = only_place(at % 8 * 2);
    WT_UNROLL
    for (size_t bit = 0; bit < 8; bit++) {
        wt_slice_bits *slice = &words[at / 8].slices[bit % 4];
        const wt_slice_bits sum = *slice ^ carry;
        carry &= *slice;
        carry = bit == 3 ? carry << 8 : carry;
        *slice = sum;
    }
}

/* Xors in a value from byte `at`. A shuffle gives zero where its index is negative. */
static void put(wt_sliced_word *words, size_t at, const wt_sliced_word *value, size_t n) {
    const slice_bytes staying = places - (uint8_t)(at % 8 * 2);
    const slice_bytes spilling = staying ^ 0x80;
    words += at / 8;
    WT_UNROLL
    for (size_t k = 0; k < WT_SLICES; k++) {
        wt_slice_bits spilled = {0};
        for (size_t i = 0; i < n / 8; i++) {
            const __m256i slice = (__m256i)value[i].slices[k];
            words[i].slices[k] ^=
                spilled ^ (wt_slice_bits)_mm256_shuffle_epi8(slice, (__m256i)staying);
            spilled = (wt_slice_bits)_mm256_shuffle_epi8(slice, (__m256i)spilling);
        }
        words[n / 8].slices[k] ^= spilled;
    }
}

/* Hashes of one block that start alike. */
typedef struct sliced_work {
    /* Before the first block, the prefix is written there in whole words. */
    union {
        wt_sliced_side state;
        wt_merkle_jobs four;
    };
    union {
        wt_sliced_side other;
        wt_slice_bits quarters[4][WT_STATE_WORDS];
    };
    wt_sliced_word prefix[MAX_PREFIX / 8];
    size_t prefix_len;
    size_t n;
    size_t rate;
    sliced_value values[3];
} sliced_work;

/* Writes the start of a hash in four lanes, and returns its length. */
typedef size_t prefix_writer(wt_words *state, const wt_merkle_jobs *four);

WT_INLINE void begin(sliced_work *work, const wt_merkle_jobs *jobs, prefix_writer *write) {
    for (size_t i = 0; i < WT_SLICED_LANES / WT_LANES; i++) {
        take_addresses(&work->four, jobs, i * WT_LANES);
        work->prefix_len = write(work->quarters[i], &work->four);
    }
    wt_sliced_gather(work->prefix, work->quarters, (work->prefix_len + 7) / 8);
    work->n = jobs->parameters->n;
    work->rate = jobs->parameters->hash == WT_MERKLE_SHAKE128 ? WT_SHAKE128_RATE : WT_RATE;
}

/* A block with `len` bytes of the prefix: all, or none. */
static wt_sliced_word *start_block(sliced_work *work, size_t len) {
    wt_sliced_word *words = work->state.words;
    WT_UNROLL
    for (size_t i = 0; i < WT_STATE_WORDS; i++) {
        const bool copied = i < MAX_PREFIX / 8 && 8 * i < len;
        WT_UNROLL
        for (size_t k = 0; k < WT_SLICES; k++) {
            words[i].slices[k] = copied ? work->prefix[i].slices[k] : (wt_slice_bits){0};
        }
    }
    return words;
}

/* Puts `count` values behind `len` bytes, and leaves the digest at the start of the state. */
static const wt_sliced_word *finish_block(sliced_work *work, size_t len, size_t count) {
    wt_sliced_word *words = work->state.words;
    for (size_t i = 0; i < count; i++, len += work->n) {
        put(words, len, work->values[i], work->n);
    }
    flip(words, len, 0x1f);
    flip(words, work->rate - 1, 0x80);
    wt_sliced_permute(&work->state, &work->other, true);
    return words;
}

WT_INLINE void keep(wt_sliced_word *value, const wt_sliced_word *digest) {
    WT_UNROLL
    for (size_t i = 0; i < MAX_N / 8 * WT_SLICES; i++) {
        value[i / WT_SLICES].slices[i % WT_SLICES] = digest[i / WT_SLICES].slices[i % WT_SLICES];
    }
}

/* Replaces the first value by the hash of the prefix and `count` values. */
static void hash_values(sliced_work *work, size_t count) {
    start_block(work, work->prefix_len);
    keep(work->values[0], finish_block(work, work->prefix_len, count));
}

/* As wt_stream_chain(). */
static void walk_chain(sliced_work *work, unsigned steps) {
    for (unsigned step = 0; step < steps; step++) {
        hash_values(work, 1);
        increment(work->prefix, work->prefix_len - 1);
    }
}

WT_INLINE void load_chain_start(sliced_work *work, const wt_merkle_jobs *jobs) {
    wt_sliced_load(work->values[0], jobs->seeded ? jobs->keys : jobs->from,
                   jobs->seeded ? offsetof(wt_merkle_key, secret_seed) : 0, work->n);
}

static WT_NOINLINE void pair_after(prefix_writer *write, const wt_merkle_jobs *jobs) {
    sliced_work work;
    begin(&work, jobs, write);
    wt_sliced_load(work.values[0], jobs->from, 0, work.n);
    wt_sliced_load(work.values[1], jobs->right, 0, work.n);
    hash_values(&work, 2);
    wt_sliced_store(jobs->to, 0, work.values[0], work.n);
}

/* ---- LMS ---- */

static size_t lms_node_prefix(wt_words *state, const wt_merkle_jobs *four) {
    return lms_begin(state, four).at;
}

static size_t lms_step_prefix(wt_words *state, const wt_merkle_jobs *four) {
    return lms_begin_step(state, four).at;
}

static WT_NOINLINE void lms_walk_sliced(const wt_merkle_jobs *jobs) {
    sliced_work work;
    begin(&work, jobs, lms_step_prefix);
    load_chain_start(&work, jobs);
    walk_chain(&work, jobs->steps + (jobs->seeded ? 1 : 0));
    wt_sliced_store(jobs->to, 0, work.values[0], work.n);
}

static WT_NOINLINE void lms_pair_sliced(const wt_merkle_jobs *jobs) {
    pair_after(lms_node_prefix, jobs);
}

/* ---- XMSS ---- */

WT_INLINE size_t xmss_prefix_sized(wt_words *state, const wt_merkle_jobs *four, size_t n) {
    wt_words seed[MAX_N / 8];
    wt_load_seed(seed, four, false, n);
    wt_stream stream = xmss_begin(state, four, WT_XMSS_PRF, seed, n, WT_RATE);
    xmss_put_address(&stream, four, 0, 0);
    return stream.at;
}

/* The whole input of the PRF that gives the key. */
static size_t xmss_prefix(wt_words *state, const wt_merkle_jobs *four) {
    return four->parameters->n == 24 ? xmss_prefix_sized(state, four, 24)
                                     : xmss_prefix_sized(state, four, 32);
}

/* As xmss_masked_hash(), with the inputs in values 1 and 2. */
static void xmss_masked_hash_sliced(sliced_work *work, unsigned inputs) {
    for (unsigned field = 0; field <= inputs; field++) {
        flip(start_block(work, work->prefix_len), work->prefix_len - 1, field);
        const wt_sliced_word *digest = finish_block(work, work->prefix_len, 0);
        if (field == 0) {
            keep(work->values[0], digest);
        }
        for (size_t i = 0; field > 0 && i < work->n / 8 * WT_SLICES; i++) {
            work->values[field][i / WT_SLICES].slices[i % WT_SLICES] ^=
                digest[i / WT_SLICES].slices[i % WT_SLICES];
        }
    }
    const size_t domain_size = wt_xmss_domain_size(work->n);
    flip(start_block(work, 0), domain_size - 1, inputs == 1 ? WT_XMSS_F : WT_XMSS_H);
    keep(work->values[1], finish_block(work, domain_size, 1 + inputs));
}

static WT_NOINLINE void xmss_run_sliced(const wt_merkle_jobs *jobs, const void *const *from,
                                        unsigned inputs, unsigned steps) {
    sliced_work work;
    begin(&work, jobs, xmss_prefix);
    wt_sliced_load(work.values[1], from, 0, work.n);
    if (inputs == 2) {
        wt_sliced_load(work.values[2], jobs->right, 0, work.n);
    }
    for (unsigned step = 0; step < steps; step++) {
        xmss_masked_hash_sliced(&work, inputs);
        /* The last byte of the address's word before the last. */
        increment(work.prefix, work.prefix_len - 5);
    }
    wt_sliced_store(jobs->to, 0, work.values[1], work.n);
}

/* The secrets, which are one hash in 46, wait in the outputs. */
static void xmss_walk_sliced(const wt_merkle_jobs *jobs) {
    if (jobs->seeded) {
        run_in_fours(xmss_walk, jobs, 0);
    }
    xmss_run_sliced(jobs, jobs->seeded ? (const void *const *)jobs->to : jobs->from, 1,
                    jobs->steps);
}

static void xmss_pair_sliced(const wt_merkle_jobs *jobs) {
    xmss_run_sliced(jobs, jobs->from, 2, 1);
}

/* ---- SLH-DSA ---- */

static size_t slh_prefix(wt_words *state, const wt_merkle_jobs *four) {
    const wt_words type = wt_address_word(four, WT_ADDRESS_TYPE);
    if (four->parameters->n == 16) {
        return slh_begin(state, four, type, 16).at;
    }
    return four->parameters->n == 24 ? slh_begin(state, four, type, 24).at
                                     : slh_begin(state, four, type, 32).at;
}

static WT_NOINLINE void slh_walk_sliced(const wt_merkle_jobs *jobs) {
    /* The type is followed by three words, and PRF's differs from a chain's in the same bits. */
    enum { TYPE_FROM_END = 13, TO_PRF = WT_TYPE_WOTS_HASH ^ WT_TYPE_WOTS_PRF };
    _Static_assert((WT_TYPE_FORS_TREE ^ TO_PRF) == WT_TYPE_FORS_PRF, "in FORS too");
    sliced_work work;
    begin(&work, jobs, slh_prefix);
    load_chain_start(&work, jobs);
    if (jobs->seeded) {
        flip(start_block(&work, work.prefix_len), work.prefix_len - TYPE_FROM_END, TO_PRF);
        keep(work.values[0], finish_block(&work, work.prefix_len, 1));
    }
    walk_chain(&work, jobs->steps);
    wt_sliced_store(jobs->to, 0, work.values[0], work.n);
}

static WT_NOINLINE void slh_pair_sliced(const wt_merkle_jobs *jobs) {
    pair_after(slh_prefix, jobs);
}

/* ---- The engines ---- */

static void raw(size_t repeats) {
    wt_sliced_side sides[2];
    wt_fill(sides, 0, sizeof sides[0]);
    for (size_t i = 0; i < repeats; i++) {
        wt_sliced_permute(&sides[0], &sides[1], false);
    }
}

#define EITHER_WAY(name)                                                                           \
    static void name##_either_way(const wt_merkle_jobs *jobs) {                                    \
        if (jobs->count >= FEWEST_TO_SLICE && jobs->parameters->n <= MAX_N) {                      \
            name##_sliced(jobs);                                                                   \
        } else {                                                                                   \
            run_in_fours(name, jobs, jobs->steps);                                                 \
        }                                                                                          \
    }
EITHER_WAY(lms_walk)
EITHER_WAY(lms_pair)
EITHER_WAY(xmss_walk)
EITHER_WAY(xmss_pair)
EITHER_WAY(slh_walk)
EITHER_WAY(slh_pair)

static void lms_join_in_fours(const wt_merkle_jobs *jobs) {
    run_in_fours(lms_join, jobs, 0);
}

static void slh_join_in_fours(const wt_merkle_jobs *jobs) {
    run_in_fours(slh_join, jobs, 0);
}

const wt_merkle_engine wt_lms_keccak_avx2 = {
    WT_SLICED_LANES, {lms_walk_either_way, lms_pair_either_way, lms_join_in_fours}, raw};
const wt_merkle_engine wt_xmss_keccak_avx2 = {
    WT_SLICED_LANES, {xmss_walk_either_way, xmss_pair_either_way, NULL}, raw};
const wt_merkle_engine wt_slh_keccak_avx2 = {
    WT_SLICED_LANES, {slh_walk_either_way, slh_pair_either_way, slh_join_in_fours}, raw};
