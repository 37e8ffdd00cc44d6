/* The submitters' known answers: SamplerZ alone, and under the shipped Fourier sampling. */
#include "samplerz.h"
#include "signing_kernels.h"

#include "schemes/falcon/falcon.h"

#include <stdlib.h>

typedef struct listed_bits {
    uniform_bits source;
    wattle_bytes left;
} listed_bits;

static uint8_t listed_byte(uniform_bits *source) {
    uint8_t byte = 0;
    assert_int_equal(fixed_random(&((listed_bits *)source)->left, &byte, 1), 0);
    return byte;
}

static uint72 listed_wide(uniform_bits *source) {
    uint72 value = {listed_byte(source), 0};
    for (size_t i = 0; i < 8; i++) {
        value.low = value.low << 8 | listed_byte(source);
    }
    return value;
}

static double record_double(record *r, const char *field) {
    const uint64_t bits = wt_load_be64(record_bytes(r, field).data);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void check_sample(record *r) {
    listed_bits bits = {{listed_wide, listed_byte}, record_bytes(r, "octets")};
    assert_int_equal(sampler_z(&bits.source, record_double(r, "mu"), record_double(r, "sigma"),
                               record_double(r, "sigmin")),
                     strtol(record_text(r, "z"), NULL, 10));
    assert_int_equal(bits.left.len, 0);
}

static void the_specified_sampler_gives_its_vectors(void **state) {
    (void)state;
    assert_true(for_each_record("falcon/samplerz.txt", check_sample) > 100);
}

/* The submitters' generator: eight ChaCha20 blocks at a time, interleaved by words. SHAKE256 gives
 * it 12 input words and a first counter, which is xored into the last two. */
typedef struct submitted_bits {
    uniform_bits source;
    uint8_t seed[56];
    uint64_t blocks;
    uint8_t buffer[512];
    size_t used;
} submitted_bits;

static void submitted_refill(submitted_bits *bits) {
    for (size_t block = 0; block < 8; block++) {
        const uint64_t counter = wt_load_le(bits->seed + 48, 8) + bits->blocks++;
        uint32_t input[12];
        uint32_t words[16];
        for (size_t w = 0; w < 12; w++) {
            input[w] = (uint32_t)wt_load_le(bits->seed + 4 * w, 4);
        }
        input[10] ^= (uint32_t)counter;
        input[11] ^= (uint32_t)(counter >> 32);
        chacha20_block(words, input);
        for (size_t w = 0; w < 16; w++) {
            wt_store_le(bits->buffer + 32 * w + 4 * block, words[w], 4);
        }
    }
    bits->used = 0;
}

static uint8_t submitted_byte(uniform_bits *source) {
    submitted_bits *bits = (submitted_bits *)source;
    if (bits->used == sizeof bits->buffer) {
        submitted_refill(bits);
    }
    return bits->buffer[bits->used++];
}

/* Little-endian, and the buffer's last nine bytes or fewer are dropped. */
static uint72 submitted_wide(uniform_bits *source) {
    submitted_bits *bits = (submitted_bits *)source;
    if (bits->used + 9 >= sizeof bits->buffer) {
        submitted_refill(bits);
    }
    const uint8_t *bytes = bits->buffer + bits->used;
    bits->used += 9;
    return (uint72){bytes[8], wt_load_le(bytes, 8)};
}

typedef struct bit_reader {
    wattle_bytes bytes;
    size_t at;
} bit_reader;

static int read_bits(bit_reader *reader, unsigned count) {
    const uint8_t *bytes = reader->bytes.data;
    int value = 0;
    for (; count > 0; count--, reader->at++) {
        assert_true(reader->at / 8 < reader->bytes.len);
        value = 2 * value + (bytes[reader->at / 8] >> (7 - reader->at % 8) & 1);
    }
    return value;
}

static unsigned read_basis(int8_t polynomials[4][WT_FALCON_MAX_N], wattle_bytes secret_key) {
    bit_reader reader = {secret_key, 4};
    const unsigned logn = (unsigned)read_bits(&reader, 4);
    assert_in_range(logn, 9, 10);
    for (size_t p = 0; p < 3; p++) {
        const unsigned bits = p < 2 ? wt_falcon_fg_bits(logn) : 8;
        for (size_t i = 0; i < 1U << logn; i++) {
            const int field = read_bits(&reader, bits);
            polynomials[p][i] = (int8_t)(field - (field >> (bits - 1) << bits));
        }
    }
    assert_true(wt_falcon_complete_basis(polynomials[3], polynomials[0], polynomials[1],
                                         polynomials[2], logn));
    return logn;
}

/* Algorithm 3. */
static void hash_to_point(uint16_t *point, record *r, unsigned logn) {
    wt_sponge sponge;
    wt_sponge_begin(&sponge, WT_SHAKE256);
    wt_sponge_absorb(&sponge, record_bytes(r, "nonce").data, WT_FALCON_SALT_BYTES);
    wt_sponge_absorb(&sponge, record_bytes(r, "msg").data, record_bytes(r, "msg").len);
    for (size_t i = 0; i < 1U << logn;) {
        uint8_t two[2];
        wt_sponge_squeeze(&sponge, two, 2);
        const int value = two[0] << 8 | two[1];
        if (value < 5 * WT_FALCON_Q) {
            point[i++] = (uint16_t)(value % WT_FALCON_Q);
        }
    }
}

static void check_signature(record *r) {
    static WT_ALIGNED double expanded[WT_FALCON_EXPANDED(10)];
    static WT_ALIGNED double work[WT_FALCON_SAMPLING_WORK(10)];
    WT_ALIGNED int8_t secret[4][WT_FALCON_MAX_N];
    const unsigned logn = read_basis(secret, record_bytes(r, "sk"));
    const wt_falcon_basis basis = {logn, secret[0], secret[1], secret[2], secret[3]};
    assert_int_equal(kernels->expand(expanded, &basis), WT_FALCON_SOUND);

    const wattle_bytes seed = record_bytes(r, "sign_seed");
    submitted_bits bits = {{submitted_wide, submitted_byte}, .used = sizeof bits.buffer};
    wt_sponge_hash(bits.seed, sizeof bits.seed, WT_SHAKE256, seed.data, seed.len);
    specified_sampler specified = {&bits.source, sigma_min_of(logn)};
    wt_falcon_sampler sampler = {.substitute = use_sampler_z, .substitute_state = &specified};
    uint16_t point[WT_FALCON_MAX_N];
    int16_t s2[WT_FALCON_MAX_N];
    hash_to_point(point, r, logn);
    assert_true(
        kernels->attempt(s2, work, &sampler, logn, expanded, point, wt_falcon_norm_bound(logn)));

    /* Algorithm 18. */
    bit_reader signature = {record_bytes(r, "sig"), 8 * WT_FALCON_S2_OFFSET};
    for (size_t i = 0; i < 1U << logn; i++) {
        const int sign = 1 - 2 * read_bits(&signature, 1);
        int magnitude = read_bits(&signature, 7);
        while (read_bits(&signature, 1) == 0) {
            magnitude += 128;
        }
        assert_int_equal(s2[i], sign * magnitude);
    }
}

static void fourier_sampling_gives_the_published_signatures(void **state) {
    (void)state;
    assert_int_equal(for_each_record("falcon/kat.txt", check_signature), 40);
}

int main(void) {
    require_vectors();
    const struct CMUnitTest once[] = {cmocka_unit_test(the_specified_sampler_gives_its_vectors)};
    const struct CMUnitTest each[] = {
        cmocka_unit_test(fourier_sampling_gives_the_published_signatures)};
    return cmocka_run_group_tests(once, NULL, NULL) | run_on_each_kernel_table(each);
}
