/* run COUNT: signs that many messages of every length through the streams with a full queue, each
 * compared with the software. Prints the public key, then for each signature a line of JSON. */
#include "../driver/registers.h"
#include "support/support.h"
#include "twin.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static twin t;

static void print_hex(const char *name, const uint8_t *bytes, size_t len) {
    printf("\"%s\": \"", name);
    for (size_t i = 0; i < len; i++) {
        printf("%02x", bytes[i]);
    }
    printf("\"");
}

/* A request that runs out of attempts is made again, and the cycles of both count. */
static void sign_one(size_t len) {
    uint8_t message[WATTLE_ENGINE_MAX_MESSAGE_SIZE];
    seeded_fill(&t.seed, message, len);
    const model_times *edges = model_clock();
    const size_t spent = t.spent;
    uint64_t loading = 0;
    uint64_t wait = 0;
    uint64_t verdict = 0;
    do {
        twin_load_new(&t, t.engine.capacity - 1 - (t.loaded - t.spent));
        const uint64_t start = edges->now;
        twin_load_new(&t, 1);
        loading = edges->now - start;

        twin_sign(&t, (wattle_bytes){message, len}, (wattle_bytes){0});
        const uint32_t cycles = t.engine.bus.read(NULL, ENGINE_CYCLES);
        assert_true(t.place == 0 || cycles == edges->ready - edges->commanded);
        verdict += cycles;
        /* The cycles of the first and of the last beat both count. */
        wait += edges->last_out - edges->first_in + 1;
    } while (t.place == 0);

    printf("{\"wait\": %" PRIu64 ", \"verdict\": %" PRIu64 ", \"loading\": %" PRIu64
           ", \"spent\": %zu, ",
           wait, verdict, loading, t.spent - spent);
    print_hex("message", message, len);
    printf(", ");
    print_hex("signature", t.signature, sizeof t.signature);
    printf("}\n");
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("usage: run COUNT\n", stderr);
        return 2;
    }
    /* Outside a test, cmocka would otherwise exit without saying which assertion failed. */
    assert_int_equal(setenv("CMOCKA_TEST_ABORT", "1", 1), 0);
    twin_start(&t, 1);
    printf("{");
    print_hex("public_key", t.public_key, sizeof t.public_key);
    printf("}\n");
    const size_t count = strtoul(argv[1], NULL, 10);
    for (size_t i = 0; i < count; i++) {
        sign_one(WATTLE_ENGINE_MAX_MESSAGE_SIZE - i % WATTLE_ENGINE_MAX_MESSAGE_SIZE);
    }
    return fflush(stdout) != 0;
}
