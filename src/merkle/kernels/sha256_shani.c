/* The three families on the SHA instructions, as four lanes. The instructions want a stream to a
 * register, so chains are turned that way once per call and other hashes once per block. Two busy
 * lanes run as two streams, which takes no longer than one. */
#define WT_LANES32 4
#define WT_CORE 256
#define WT_CORE_SHORT_XMSS_CHAIN
#include "merkle/kernels/families.h"

#include "hash/kernels/sha256_streams.h"

/* Four words of every lane, as a quad for each lane. */
WT_INLINE void to_quads(__m128i quads[WT_LANES], const wt_words *words) {
    WT_UNROLL
    for (size_t i = 0; i < 4; i++) {
        quads[i] = (__m128i)words[i];
    }
    wt_transpose_pieces(quads);
}

WT_INLINE void pack_states(wt_sha256_packed states[WT_LANES], const wt_words *words) {
    __m128i abef[WT_LANES];
    __m128i cdgh[WT_LANES];
    to_quads(abef, (const wt_words[]){words[5], words[4], words[1], words[0]});
    to_quads(cdgh, (const wt_words[]){words[7], words[6], words[3], words[2]});
    WT_UNROLL
    for (size_t lane = 0; lane < WT_LANES; lane++) {
        states[lane] = (wt_sha256_packed){abef[lane], cdgh[lane]};
    }
}

WT_INLINE void unpack_states(wt_words *words, const wt_sha256_packed states[WT_LANES]) {
    __m128i abef[4] = {states[0].abef, states[1].abef, states[2].abef, states[3].abef};
    __m128i cdgh[4] = {states[0].cdgh, states[1].cdgh, states[2].cdgh, states[3].cdgh};
    wt_transpose_pieces(abef);
    wt_transpose_pieces(cdgh);
    WT_UNROLL
    for (size_t i = 0; i < 8; i++) {
        words[i] = (wt_words)((i & 2) == 0 ? abef : cdgh)[3 - (i & 1) - i / 4 * 2];
    }
}

WT_INLINE wt_sha256_packed add_states(wt_sha256_packed a, wt_sha256_packed b) {
    return (wt_sha256_packed){_mm_add_epi32(a.abef, b.abef), _mm_add_epi32(a.cdgh, b.cdgh)};
}

WT_INLINE void to_blocks(__m128i blocks[WT_LANES][4], const wt_words *words) {
    WT_UNROLL
    for (size_t i = 0; i < 4; i++) {
        __m128i quads[WT_LANES];
        to_quads(quads, words + 4 * i);
        WT_UNROLL
        for (size_t lane = 0; lane < WT_LANES; lane++) {
            blocks[lane][i] = quads[lane];
        }
    }
}

WT_INLINE void block_in(unsigned streams, wt_words *state) {
    wt_sha256_packed states[WT_LANES];
    __m128i blocks[WT_LANES][4];
    pack_states(states, state);
    to_blocks(blocks, state + WT_INPUT_AT);
    wt_sha256_streams_compress(states, blocks, streams);
    unpack_states(state, states);
}

/* In one function, compilers would run the two shared streams first and then the other two. */
static WT_NOINLINE void block_in_two(wt_words *state) {
    block_in(2, state);
}

static WT_NOINLINE void block_in_four(wt_words *state) {
    block_in(4, state);
}

static void wt_core_block(wt_words state[WT_STATE_WORDS], unsigned busy) {
    if (busy <= 2) {
        block_in_two(state);
    } else {
        block_in_four(state);
    }
}

/* Blocks whose first quad is fixed, so that its four rounds run only once. */
typedef struct opened {
    wt_sha256_packed start[WT_LANES];
    wt_sha256_packed work[WT_LANES];
    __m128i blocks[WT_LANES][4];
} opened;

WT_INLINE void open_blocks(opened *fixed, const wt_words *state, const wt_words *words,
                           unsigned streams) {
    pack_states(fixed->start, state);
    pack_states(fixed->work, state);
    to_blocks(fixed->blocks, words);
    wt_sha256_streams_rounds(fixed->work, fixed->blocks, streams, 0, 1);
}

/* `blocks` are the fixed ones with changes after their first quad. */
WT_INLINE void close_blocks(wt_sha256_packed *digests, const opened *fixed,
                            __m128i blocks[WT_LANES][4], unsigned streams) {
    wt_sha256_packed work[WT_LANES];
    WT_UNROLL
    for (size_t lane = 0; lane < streams; lane++) {
        work[lane] = fixed->work[lane];
    }
    wt_sha256_streams_rounds(work, blocks, streams, 1, 16);
    WT_UNROLL
    for (size_t lane = 0; lane < streams; lane++) {
        digests[lane] = add_states(fixed->start[lane], work[lane]);
    }
}

typedef uint8_t bytes16 __attribute__((vector_size(16)));

/* Byte shuffles that take a packed digest straight to its place in a quad of the next block, and
 * the padding bit if it falls there. */
typedef struct placement {
    __m128i from_abef, from_cdgh, padding;
} placement;

WT_INLINE placement place_value(size_t quad, size_t at, size_t n) {
    const bytes16 in_quad = {3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12};
    const bytes16 in_value = in_quad + (uint8_t)(16 * quad - at);
    const bytes16 source = 15 - ((in_value & 7) | (in_value >> 1 & 8));
    const bytes16 unused = source | (bytes16)(in_value >= (uint8_t)n);
    const bytes16 in_cdgh = (bytes16)((in_value & 8) != 0);
    return (placement){(__m128i)(unused | in_cdgh), (__m128i)(unused | ~in_cdgh),
                       (__m128i)((bytes16)(in_value == (uint8_t)n) & 0x80)};
}

WT_INLINE void chain_in(unsigned streams, wt_words *value, const wt_words *state, size_t length,
                        size_t n, unsigned steps) {
    placement places[3];
    WT_UNROLL
    for (size_t i = 0; i < 3; i++) {
        places[i] = place_value(i + 1, length % 64, n);
    }
    places[2].padding |= _mm_set_epi32((int)(8 * (length + n)), 0, 0, 0);
    const __m128i one_step = _mm_set_epi32(0, 0, 1 << (32 - 8 * (length % 4)), 0);
    opened fixed;
    wt_sha256_packed values[WT_LANES];
    open_blocks(&fixed, state, state + WT_INPUT_AT, streams);
    pack_states(values, value);
    do {
        __m128i blocks[WT_LANES][4];
        WT_UNROLL
        for (size_t lane = 0; lane < streams; lane++) {
            blocks[lane][0] = fixed.blocks[lane][0];
            /* The prefix ends in the second quad, and the padding starts after it. */
            WT_UNROLL
            for (size_t i = 0; i < 3; i++) {
                blocks[lane][i + 1] = (i == 0 ? fixed.blocks[lane][1] : places[i].padding) |
                                      _mm_shuffle_epi8(values[lane].abef, places[i].from_abef) |
                                      _mm_shuffle_epi8(values[lane].cdgh, places[i].from_cdgh);
            }
            fixed.blocks[lane][1] = _mm_add_epi8(fixed.blocks[lane][1], one_step);
        }
        close_blocks(values, &fixed, blocks, streams);
    } while (--steps > 0);
    unpack_states(value, values);
}

static WT_NOINLINE void wt_core_chain(wt_words *value, const wt_words *state, size_t length,
                                      size_t n, unsigned steps, unsigned busy) {
    for (size_t i = n / 4; i < 8; i++) {
        value[i] = wt_splat(0);
    }
    if (busy <= 2) {
        chain_in(2, value, state, length, n, steps);
    } else {
        chain_in(4, value, state, length, n, steps);
    }
}

/* Two quads of input, and the padding of a message of 96 bytes. */
WT_INLINE void set_half_block(__m128i block[4], __m128i first, __m128i second) {
    block[0] = first;
    block[1] = second;
    block[2] = _mm_set_epi32(0, 0, 0, INT32_MIN);
    block[3] = _mm_set_epi32(8 * 96, 0, 0, 0);
}

WT_INLINE void xmss_prf_in(unsigned streams, wt_sha256_packed *outputs, const opened *addresses,
                           unsigned step, unsigned field) {
    const __m128i change = _mm_set_epi32((int)field, (int)step, 0, 0);
    __m128i blocks[WT_LANES][4];
    WT_UNROLL
    for (size_t lane = 0; lane < streams; lane++) {
        const __m128i *address = addresses->blocks[lane];
        set_half_block(blocks[lane], address[0], _mm_add_epi32(address[1], change));
    }
    close_blocks(outputs, addresses, blocks, streams);
}

/* F. `zeros` is the state after the eight rounds over its domain. */
WT_INLINE void xmss_f_in(unsigned streams, wt_sha256_packed *values, const wt_sha256_packed *keys,
                         const wt_sha256_packed *masks, wt_sha256_packed initial,
                         wt_sha256_packed zeros) {
    wt_sha256_packed work[WT_LANES];
    __m128i blocks[WT_LANES][4];
    WT_UNROLL
    for (size_t lane = 0; lane < streams; lane++) {
        work[lane] = zeros;
        blocks[lane][0] = blocks[lane][1] = _mm_setzero_si128();
        blocks[lane][2] = wt_sha256_first_quad(keys[lane]);
        blocks[lane][3] = wt_sha256_second_quad(keys[lane]);
    }
    wt_sha256_streams_rounds(work, blocks, streams, 2, 16);
    WT_UNROLL
    for (size_t lane = 0; lane < streams; lane++) {
        const wt_sha256_packed masked = {values[lane].abef ^ masks[lane].abef,
                                         values[lane].cdgh ^ masks[lane].cdgh};
        set_half_block(blocks[lane], wt_sha256_first_quad(masked), wt_sha256_second_quad(masked));
        values[lane] = add_states(initial, work[lane]);
    }
    wt_sha256_streams_compress(values, blocks, streams);
}

WT_INLINE void xmss_chain_in(unsigned streams, wt_words *value, const wt_words *midstate,
                             const wt_merkle_jobs *jobs) {
    wt_words words[16];
    WT_UNROLL
    for (size_t i = 0; i < 16; i++) {
        words[i] = i < WT_ADDRESS_WORDS ? wt_address_word(jobs, i) : wt_splat(0);
    }
    opened addresses;
    open_blocks(&addresses, midstate, words, streams);
    const wt_sha256_packed initial =
        wt_sha256_pack(wt_load_quad(wt_sha256_initial), wt_load_quad(wt_sha256_initial + 4));
    wt_sha256_packed zeros = initial;
    __m128i domain[1][4] = {{{0}}};
    wt_sha256_streams_rounds(&zeros, domain, 1, 0, 2);
    wt_sha256_packed values[WT_LANES];
    pack_states(values, value);
    for (unsigned step = 0; step < jobs->steps; step++) {
        wt_sha256_packed fields[2][WT_LANES];
        for (unsigned field = 0; field < 2; field++) {
            xmss_prf_in(streams, fields[field], &addresses, step, field);
        }
        xmss_f_in(streams, values, fields[0], fields[1], initial, zeros);
    }
    unpack_states(value, values);
}

static WT_NOINLINE void wt_core_xmss_chain(wt_words *value, const wt_words *midstate,
                                           const wt_merkle_jobs *jobs) {
    if (jobs->count <= 2) {
        xmss_chain_in(2, value, midstate, jobs);
    } else {
        xmss_chain_in(4, value, midstate, jobs);
    }
}

/* With n = 24, a PRF's input fills a block: its domain, the seed, the address and the padding bit.
 * Only the last quad changes along a chain. A second block holds nothing but the length. */
WT_INLINE void short_prf_in(unsigned streams, wt_sha256_packed *outputs, const opened *inputs,
                            unsigned step, unsigned field) {
    wt_sha256_packed work[WT_LANES];
    __m128i blocks[WT_LANES][4];
    WT_UNROLL
    for (size_t lane = 0; lane < streams; lane++) {
        work[lane] = inputs->work[lane];
        wt_copy(blocks[lane], inputs->blocks[lane], sizeof blocks[lane]);
        blocks[lane][3] =
            _mm_add_epi32(blocks[lane][3], _mm_set_epi32(0, (int)field, (int)step, 0));
    }
    wt_sha256_streams_rounds(work, blocks, streams, 3, 16);
    WT_UNROLL
    for (size_t lane = 0; lane < streams; lane++) {
        outputs[lane] = add_states(inputs->start[lane], work[lane]);
        blocks[lane][0] = blocks[lane][1] = blocks[lane][2] = _mm_setzero_si128();
        blocks[lane][3] = _mm_set_epi32(8 * 60, 0, 0, 0);
    }
    wt_sha256_streams_compress(outputs, blocks, streams);
}

/* F: a zero word, six of the key, six of the masked value, and the padding. */
WT_INLINE void short_f_in(unsigned streams, wt_sha256_packed *values, const wt_sha256_packed *keys,
                          const wt_sha256_packed *masks, wt_sha256_packed initial) {
    const __m128i first_word = _mm_set_epi32(0, 0, 0, -1);
    __m128i blocks[WT_LANES][4];
    WT_UNROLL
    for (size_t lane = 0; lane < streams; lane++) {
        const wt_sha256_packed masked = {values[lane].abef ^ masks[lane].abef,
                                         values[lane].cdgh ^ masks[lane].cdgh};
        const __m128i key = wt_sha256_first_quad(keys[lane]);
        const __m128i low = wt_sha256_first_quad(masked);
        const __m128i high = wt_sha256_second_quad(masked);
        const __m128i key_end = _mm_unpacklo_epi64(wt_sha256_second_quad(keys[lane]), low);
        blocks[lane][0] = _mm_slli_si128(key, 4);
        blocks[lane][1] = _mm_alignr_epi8(key_end, key, 12);
        blocks[lane][2] = _mm_alignr_epi8(high, low, 4);
        blocks[lane][3] =
            (_mm_srli_si128(high, 4) & first_word) | _mm_set_epi32(8 * 52, 0, INT32_MIN, 0);
        values[lane] = initial;
    }
    wt_sha256_streams_compress(values, blocks, streams);
}

WT_INLINE void short_xmss_chain_in(unsigned streams, wt_words *value, const wt_words *seed,
                                   const wt_merkle_jobs *jobs) {
    wt_words state[WT_STATE_WORDS];
    wt_stream prf = xmss_begin(state, jobs, WT_XMSS_PRF, seed, 24, WT_RATE);
    WT_UNROLL
    for (size_t i = 0; i < WT_ADDRESS_WORDS; i++) {
        wt_stream_number(&prf, wt_address_word(jobs, i), 4);
    }
    state[WT_STATE_WORDS - 1] = wt_splat(0x80000000);
    opened inputs;
    open_blocks(&inputs, state, state + WT_INPUT_AT, streams);
    wt_sha256_streams_rounds(inputs.work, inputs.blocks, streams, 1, 3);
    wt_sha256_packed values[WT_LANES];
    value[6] = value[7] = wt_splat(0);
    pack_states(values, value);
    for (unsigned step = 0; step < jobs->steps; step++) {
        wt_sha256_packed fields[2][WT_LANES];
        for (unsigned field = 0; field < 2; field++) {
            short_prf_in(streams, fields[field], &inputs, step, field);
        }
        short_f_in(streams, values, fields[0], fields[1], inputs.start[0]);
    }
    unpack_states(value, values);
}

static WT_NOINLINE void wt_core_short_xmss_chain(wt_words *value, const wt_words *seed,
                                                 const wt_merkle_jobs *jobs) {
    if (jobs->count <= 2) {
        short_xmss_chain_in(2, value, seed, jobs);
    } else {
        short_xmss_chain_in(4, value, seed, jobs);
    }
}

/* Without the transposition that wt_core_block() pays. */
static void raw(size_t repeats) {
    wt_sha256_packed states[WT_LANES] = {{{0}, {0}}};
    __m128i input[WT_LANES][4] = {{{0}}};
    for (size_t i = 0; i < repeats; i++) {
        __m128i blocks[WT_LANES][4];
        __asm__ volatile("" : : "r"(states), "r"(input) : "memory");
        WT_UNROLL
        for (size_t quad = 0; quad < 16; quad++) {
            blocks[quad / 4][quad % 4] = input[quad / 4][quad % 4];
        }
        wt_sha256_streams_compress(states, blocks, WT_LANES);
    }
}

const wt_merkle_engine wt_lms_sha256_shani = {WT_LANES, {lms_walk, lms_pair, lms_join}, raw};
const wt_merkle_engine wt_xmss_sha256_shani = {WT_LANES, {xmss_walk, xmss_pair, NULL}, raw};
const wt_merkle_engine wt_slh_sha256_shani = {WT_LANES, {slh_walk, slh_pair, slh_join}, raw};
