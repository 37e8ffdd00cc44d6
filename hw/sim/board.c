/* A test build of the firmware, for QEMU. Its entropy is a fixed seed, which no real board may
 * have, and its bus is the pair of pipes of link.h. It counts its own instructions, and prints
 * lines of JSON as run.c does. */
#include "../firmware/feeder.h"
#include "link.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wattle.h>
#include <wattle/pool.h>

enum { ENGINE_SIGNATURES = 4, SOFTWARE_SIGNATURES = 300, SHORT_MESSAGE = 32, LONG_MESSAGE = 200 };

static int requests;
static int replies;
static uint32_t spent_on_link;
static uint32_t last_access;

static void must(int status, const char *what) {
    if (status != 0) {
        printf("%s failed with status %d\n", what, status);
        exit(1);
    }
}

/* Without those of the pipes, where a board has one load or store, or starts a DMA. */
static uint32_t instructions(void) {
    uint32_t retired = 0;
    __asm__ volatile("csrr %0, minstret" : "=r"(retired));
    return retired - spent_on_link;
}

static void receive(void *bytes, size_t len) {
    for (size_t at = 0; at < len;) {
        const ssize_t got = read(replies, (uint8_t *)bytes + at, len - at);
        must(got <= 0, "the link");
        at += (size_t)got;
    }
}

/* `packet` and `answer` are those of an exchange. */
static uint32_t cross_link(link_access access, const uint8_t *packet, uint8_t *answer) {
    const uint32_t start = instructions();
    uint32_t value = 0;
    access.instructions = start - last_access;
    must(write(requests, &access, sizeof access) != (ssize_t)sizeof access ||
             (packet != NULL && write(requests, packet, access.offset) != (ssize_t)access.offset),
         "the link");
    receive(&value, access.kind == LINK_WRITE ? 0 : sizeof value);
    receive(answer, answer == NULL ? 0 : WATTLE_ENGINE_SIGNATURE_SIZE);
    last_access = start;
    spent_on_link += instructions() - start;
    return value;
}

static uint32_t read_word(void *state, uint32_t offset) {
    (void)state;
    return cross_link((link_access){.kind = LINK_READ, .offset = offset}, NULL, NULL);
}

static void write_word(void *state, uint32_t offset, uint32_t value) {
    (void)state;
    (void)cross_link((link_access){.kind = LINK_WRITE, .offset = offset, .value = value}, NULL,
                     NULL);
}

static size_t exchange(void *state, uint8_t *answer, const uint8_t *packet, size_t len,
                       bool is_mu) {
    (void)state;
    return cross_link((link_access){.kind = LINK_EXCHANGE, .offset = (uint32_t)len, .value = is_mu},
                      packet, answer);
}

static int fixed_entropy(void *state, uint8_t *output, size_t len) {
    uint32_t *calls = state;
    ++*calls;
    return (int)wattle_hash(output, len, WATTLE_SHAKE_256, calls, sizeof *calls);
}

static void print_hex(const char *before, const uint8_t *bytes, size_t len, const char *after) {
    (void)fputs(before, stdout);
    for (size_t i = 0; i < len; i++) {
        printf("%02x", bytes[i]);
    }
    (void)fputs(after, stdout);
}

static void print_count(const char *name, uint64_t total, unsigned runs) {
    printf("{\"%s\": %lu}\n", name, (unsigned long)(total / runs));
}

static void sign_on_engine(wattle_feeder *feeder) {
    uint32_t start = instructions();
    must((int)wattle_feeder_fill(feeder, SIZE_MAX), "filling");
    print_count("attempt_loaded", instructions() - start, feeder->engine.capacity);
    uint32_t signing = 0;
    for (unsigned i = 0; i < ENGINE_SIGNATURES; i++) {
        const uint8_t message[LONG_MESSAGE] = {(uint8_t)i};
        const size_t len = i == 0 ? LONG_MESSAGE : SHORT_MESSAGE;
        uint8_t signature[WATTLE_ENGINE_SIGNATURE_SIZE];
        must((int)wattle_feeder_fill(feeder, SIZE_MAX), "filling");
        start = instructions();
        must((int)wattle_feeder_sign(signature, sizeof signature, feeder, message, len, NULL, 0),
             "signing");
        signing += i == 0 ? 0 : instructions() - start;
        print_hex("{\"message\": \"", message, len, "\", ");
        print_hex("\"signature\": \"", signature, sizeof signature, "\"}\n");
    }
    print_count("through_driver", signing, ENGINE_SIGNATURES - 1);
}

static void sign_in_software(const wattle_key *key, const wattle_options *options) {
    static uint8_t memory[512 * 1024];
    const wattle_pool_options pooling = {.flags = WATTLE_POOL_NO_FALLBACK,
                                         .capacity = 64,
                                         .random = options->random,
                                         .random_state = options->random_state};
    wattle_pool *pool = NULL;
    must((int)wattle_pool_create_in(&pool, memory, sizeof memory, key, &pooling), "a pool");
    uint64_t ordinary = 0;
    uint64_t offline = 0;
    uint64_t online = 0;
    for (unsigned i = 0; i < SOFTWARE_SIGNATURES; i++) {
        const uint32_t message[SHORT_MESSAGE / 4] = {i};
        uint8_t signature[WATTLE_ENGINE_SIGNATURE_SIZE];
        size_t len = 0;
        const uint32_t start = instructions();
        must((int)wattle_sign(signature, sizeof signature, &len, key, message, sizeof message,
                              options),
             "signing");
        const uint32_t signed_at = instructions();
        must((int)wattle_pool_fill(pool, WATTLE_POOL_ALL), "filling");
        const uint32_t filled_at = instructions();
        must((int)wattle_pool_sign(signature, sizeof signature, &len, pool, message, sizeof message,
                                   NULL),
             "signing");
        online += instructions() - filled_at;
        offline += filled_at - signed_at;
        ordinary += signed_at - start;
    }
    wattle_pool_info info;
    wattle_pool_describe(&info, pool);
    print_count("ordinary", ordinary, SOFTWARE_SIGNATURES);
    print_count("online", online, SOFTWARE_SIGNATURES);
    print_count("attempt", offline, (unsigned)info.made);
}

/* With the last argument "software" it also counts signing without the engine. */
int main(int argc, char **argv) {
    static wattle_feeder feeder;
    static uint8_t memory[8192];
    uint32_t calls = 0;
    const wattle_options options = {.random = fixed_entropy, .random_state = &calls};
    const wattle_engine_bus bus = {read_word, write_word, NULL, exchange};
    wattle_key *key = NULL;
    uint8_t public_key[1312];
    size_t len = 0;
    requests = open("requests", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    replies = open("replies", O_RDONLY);
    must(requests < 0 || replies < 0, "opening the link");
    must((int)wattle_key_generate_in(&key, memory, sizeof memory, WATTLE_ML_DSA_44, &options),
         "a key");
    must((int)wattle_key_export(public_key, sizeof public_key, &len, key, WATTLE_KEY_PUBLIC),
         "a key");
    print_hex("{\"public_key\": \"", public_key, len, "\"}\n");
    must((int)wattle_feeder_begin(&feeder, &bus, key, fixed_entropy, &calls), "beginning");
    sign_on_engine(&feeder);
    if (argv[argc - 1][0] == 's') {
        sign_in_software(feeder.key, &options);
    }
    must((int)wattle_feeder_end(&feeder), "ending");
    exit(0);
}
