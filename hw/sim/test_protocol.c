/* What the registers refuse, what can be read, and what is erased. */
#include "../driver/registers.h"
#include "../firmware/feeder.h"
#include "support/support.h"
#include "twin.h"

#include <string.h>

enum { OKAY = 0, SLVERR = 2, ATTEMPT_WORDS = WATTLE_ENGINE_ATTEMPT_SIZE / 4 };

static twin t;
static const uint8_t text[300] = {1, 2, 3, [68] = 4, [299] = 5};

static uint32_t get(uint32_t offset) {
    return t.engine.bus.read(NULL, offset);
}

static void put(uint32_t offset, uint32_t value) {
    t.engine.bus.write(NULL, offset, value);
}

static void await_rest(void) {
    while (get(ENGINE_STATUS) & ENGINE_BUSY) {
    }
}

static void sign_until_done(size_t message_len, size_t context_len) {
    do {
        twin_load_new(&t, t.engine.lanes);
        twin_sign(&t, (wattle_bytes){text, message_len}, (wattle_bytes){text + 1, context_len});
    } while (t.place == 0);
}

static int start(void **state) {
    (void)state;
    twin_start(&t, 3);
    twin_use_streams(&t, false);
    return 0;
}

static void every_length_and_a_bus_that_stalls(void **state) {
    (void)state;
    twin_load_key(&t);
    sign_until_done(0, 0);
    sign_until_done(0, WATTLE_ENGINE_MAX_MESSAGE_SIZE);
    model_set_jitter(1);
    twin_load_wave(&t, TWIN_PASSING);
    twin_sign(&t, (wattle_bytes){text, 60}, (wattle_bytes){text, 9});
    model_set_jitter(0);
    assert_int_equal(t.place, 1);
    assert_int_equal(
        wattle_engine_sign(t.signature, sizeof t.signature, &t.engine, text, 61, text, 9),
        WATTLE_ENGINE_ERR_MESSAGE_LENGTH);
    assert_true(all_zero(t.signature, sizeof t.signature));
}

static void only_the_public_registers_can_be_read(void **state) {
    (void)state;
    twin_load_key(&t);
    twin_load_new(&t, 1);
    put(ENGINE_MESSAGE, 7);
    for (uint32_t i = 0; i < 512; i++) {
        const uint32_t offset = i % 256 + i / 256 * ENGINE_KEY;
        if (offset != ENGINE_ID && offset != ENGINE_CONFIG && offset != ENGINE_STATUS &&
            offset != ENGINE_CYCLES && offset != ENGINE_STREAM) {
            assert_int_equal(get(offset), 0);
            twin_assert_error(&t,
                              offset == ENGINE_SIGNATURE ? ENGINE_OUT_OF_TURN : ENGINE_BAD_ACCESS);
        }
    }
}

static void a_rejected_response_is_never_read_and_is_erased(void **state) {
    (void)state;
    twin_load_key(&t);
    for (bool written = false; !written;) {
        twin_load_wave(&t, TWIN_FAILING_LATER);
        put(ENGINE_COMMAND, ENGINE_SIGN_MU);
        do {
            written |= model_bytes_held("response") > 0;
            assert_int_equal(get(ENGINE_SIGNATURE), 0);
        } while (get(ENGINE_STATUS) & ENGINE_BUSY);
        assert_int_equal(get(ENGINE_SIGNATURE), 0);
        twin_assert_error(&t, ENGINE_OUT_OF_TURN);
    }
    assert_int_equal(model_bytes_held("response") + model_bytes_held("queue"), 0);
}

static void attempts_are_spent_at_once_and_erased_after(void **state) {
    (void)state;
    twin_load_key(&t);
    twin_load_wave(&t, TWIN_FAILING_THE_SCREEN);
    twin_load_wave(&t, TWIN_PASSING);
    assert_true(model_bytes_held("queue") > 1000);
    put(ENGINE_COMMAND, ENGINE_SIGN_MU);
    model_idle(1);
    assert_int_equal(wattle_engine_level(&t.engine), t.engine.lanes);
    await_rest();
    assert_int_equal(get(ENGINE_STATUS), ENGINE_KEYED | ENGINE_READY);
    assert_int_equal(model_bytes_held("queue"), 0);
    put(ENGINE_COMMAND, ENGINE_SIGN_MU);
    twin_assert_error(&t, ENGINE_OUT_OF_TURN);
    put(ENGINE_COMMAND, ENGINE_SIGN_MU);
    twin_assert_error(&t, ENGINE_EMPTY);
}

static void commands_out_of_turn(void **state) {
    (void)state;
    assert_ok(wattle_engine_zeroise(&t.engine));
    static const uint32_t without_key[][2] = {{ENGINE_COMMAND, ENGINE_SIGN_MU},
                                              {ENGINE_ATTEMPT, 0}};
    for (size_t i = 0; i < 2; i++) {
        put(without_key[i][0], without_key[i][1]);
        twin_assert_error(&t, ENGINE_OUT_OF_TURN);
    }
    twin_load_key(&t);
    static const uint32_t refused[][3] = {
        {ENGINE_KEY, 0, ENGINE_OUT_OF_TURN},
        {ENGINE_COMMAND, 9, ENGINE_BAD_ACCESS},
        {ENGINE_COMMAND, ENGINE_SIGN_MESSAGE | 72 << 8, ENGINE_BAD_ACCESS},
        {ENGINE_STATUS, 0, ENGINE_BAD_ACCESS},
        {ENGINE_MESSAGE + 72, 0, ENGINE_BAD_ACCESS}};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        put(refused[i][0], refused[i][1]);
        twin_assert_error(&t, refused[i][2]);
    }
    static const uint32_t while_signing[][2] = {{ENGINE_COMMAND, ENGINE_SIGN_MU},
                                                {ENGINE_COMMAND, ENGINE_CLEAR},
                                                {ENGINE_MESSAGE, 0},
                                                {ENGINE_ATTEMPT, 0}};
    for (size_t i = 0; i < sizeof while_signing / sizeof *while_signing; i++) {
        twin_load_wave(&t, TWIN_PASSING);
        put(ENGINE_COMMAND, ENGINE_SIGN_MU);
        put(while_signing[i][0], while_signing[i][1]);
        twin_assert_error(&t, ENGINE_OUT_OF_TURN);
    }
}

static void a_load_that_lost_a_word_makes_no_attempt(void **state) {
    (void)state;
    twin_load_key(&t);
    for (size_t i = 0; i <= ATTEMPT_WORDS; i++) {
        assert_int_equal(model_write_bytes(ENGINE_ATTEMPT, 0x55555555, i == 700 ? 0x3 : 0xf),
                         i == 700 ? SLVERR : OKAY);
    }
    assert_int_equal(wattle_engine_level(&t.engine), 0);
    twin_assert_error(&t, ENGINE_BAD_ACCESS);
    put(ENGINE_ATTEMPT, 1);
    twin_load_wave(&t, TWIN_PASSING);
    twin_sign(&t, (wattle_bytes){text, 1}, (wattle_bytes){0});
    assert_int_equal(t.place, 1);
}

/* As a bridge may, it sends a write without strobes before each word. */
static void write_after_nothing(void *state, uint32_t offset, uint32_t value) {
    (void)state;
    assert_int_equal(model_write_bytes(offset, ~value, 0), OKAY);
    put(offset, value);
}

static void a_write_without_strobes_is_ignored(void **state) {
    (void)state;
    assert_ok(wattle_engine_zeroise(&t.engine));
    const wattle_engine_bus bridge = {t.bus->read, write_after_nothing, NULL, NULL};
    wattle_engine engine;
    assert_ok(wattle_engine_attach(&engine, &bridge));
    assert_ok(wattle_engine_load_key(&engine, t.secret_key, sizeof t.secret_key));
    t.loaded = t.spent = 0;
    twin_load_wave(&t, TWIN_PASSING);
    assert_int_equal(model_write_bytes(ENGINE_COMMAND, ENGINE_ZEROISE, 0), OKAY);
    twin_compare(&t, wattle_engine_sign_mu(t.signature, sizeof t.signature, &engine, text, 64),
                 text);
    assert_int_equal(t.place, 1);
}

static void write_first_page(void *state, uint32_t offset, uint32_t value) {
    (void)state;
    assert_true(offset < 4096);
    put(offset, value);
}

static void the_first_page_signs_and_loads_nothing(void **state) {
    (void)state;
    twin_load_key(&t);
    twin_load_wave(&t, TWIN_PASSING);
    const wattle_engine_bus page = {t.bus->read, write_first_page, NULL, NULL};
    wattle_engine engine;
    assert_ok(wattle_engine_attach(&engine, &page));
    twin_compare(&t, wattle_engine_sign_mu(t.signature, sizeof t.signature, &engine, text, 64),
                 text);
    assert_int_equal(t.place, 1);
    await_rest();
    /* No address there is an alias of KEY or ATTEMPT. */
    for (uint32_t offset = 0; offset < ENGINE_KEY; offset += offset < 256 ? 4 : offset) {
        const bool is_message = offset >= ENGINE_MESSAGE && offset < ENGINE_MESSAGE + 72;
        for (uint32_t word = 0; word < 2; word++) {
            put(offset + (offset < 256 ? 0 : 4 * word), 0x55555555);
            twin_assert_error(&t, is_message ? 0 : ENGINE_BAD_ACCESS);
        }
    }
    assert_int_equal(model_bytes_held("queue"), 0);
}

static void a_full_queue_takes_no_more(void **state) {
    (void)state;
    uint8_t attempt[WATTLE_ENGINE_ATTEMPT_SIZE] = {1};
    twin_load_key(&t);
    twin_load_new(&t, t.engine.capacity);
    assert_int_equal(wattle_engine_load_attempt(&t.engine, attempt, sizeof attempt),
                     WATTLE_ENGINE_ERR_FULL);
    assert_true(all_zero(attempt, sizeof attempt));
    twin_sign(&t, (wattle_bytes){text, 1}, (wattle_bytes){0});
    assert_true(t.place > 0);
}

static void reset_and_zeroise_at_any_stage(void **state) {
    (void)state;
    twin_load_key(&t);
    twin_load_wave(&t, TWIN_PASSING);
    twin_sign_mu(&t, text);
    const uint32_t whole = get(ENGINE_CYCLES);
    /* In the message's hash, the commitment's, the sampler, the test, and with a signature waiting.
     */
    const uint32_t moments[] = {0, whole / 5, whole * 4 / 10, whole * 9 / 10, whole + 40};
    for (size_t i = 0; i < 2 * sizeof moments / sizeof *moments; i++) {
        twin_load_key(&t);
        twin_load_wave(&t, TWIN_PASSING);
        put(ENGINE_ATTEMPT, 0xffffffff);
        put(ENGINE_COMMAND, ENGINE_SIGN_MESSAGE);
        model_idle(moments[i / 2]);
        if (i % 2 == 0) {
            model_reset();
        } else {
            put(ENGINE_COMMAND, ENGINE_ZEROISE);
        }
        twin_assert_blank(&t);
    }
    twin_load_key(&t);
    sign_until_done(1, 0);
}

static uint32_t read_nothing(void *state, uint32_t offset) {
    return offset == ENGINE_ID ? *(const uint32_t *)state : ENGINE_BUSY;
}

static void write_nowhere(void *state, uint32_t offset, uint32_t value) {
    (void)state, (void)offset, (void)value;
}

static void the_driver_names_a_missing_engine_and_a_bad_key(void **state) {
    (void)state;
    uint32_t answer = 0xffffffff;
    const wattle_engine_bus dead = {read_nothing, write_nowhere, &answer, NULL};
    wattle_engine engine;
    assert_int_equal(wattle_engine_open(&engine, &dead), WATTLE_ENGINE_ERR_ABSENT);
    answer = ENGINE_IDENTITY;
    assert_int_equal(wattle_engine_open(&engine, &dead), WATTLE_ENGINE_ERR_TIMEOUT);
    const uint8_t key[WATTLE_ENGINE_SECRET_KEY_SIZE] = {[895] = 5 << 5};
    assert_int_equal(wattle_engine_load_key(&t.engine, key, sizeof key), WATTLE_ENGINE_ERR_KEY);
    assert_int_equal(wattle_engine_load_key(&t.engine, t.secret_key, 32), WATTLE_ENGINE_ERR_KEY);
}

/* `state` counts down the words until a reset. */
static void write_then_reset(void *state, uint32_t offset, uint32_t value) {
    put(offset, value);
    if ((offset == ENGINE_KEY || offset == ENGINE_ATTEMPT) && --*(int *)state == 0) {
        model_reset();
    }
}

static void the_driver_notices_a_reset_after_its_last_word(void **state) {
    (void)state;
    int words = 1068;
    wattle_engine engine = t.engine;
    engine.bus = (wattle_engine_bus){t.engine.bus.read, write_then_reset, &words, NULL};
    assert_int_equal(wattle_engine_load_key(&engine, t.secret_key, sizeof t.secret_key),
                     WATTLE_ENGINE_ERR_OUT_OF_TURN);
    uint8_t attempt[WATTLE_ENGINE_ATTEMPT_SIZE] = {1};
    words = ATTEMPT_WORDS;
    twin_load_key(&t);
    assert_int_equal(wattle_engine_load_attempt(&engine, attempt, sizeof attempt),
                     WATTLE_ENGINE_ERR_OUT_OF_TURN);
    twin_load_key(&t);
}

static void the_feeder_needs_entropy(void **state) {
    (void)state;
    static wattle_feeder feeder;
    wattle_key *key = seeded_key(WATTLE_ML_DSA_44, 4);
    wattle_bytes entropy = {text, 32};
    assert_int_equal(wattle_feeder_begin(&feeder, &t.engine.bus, key, NULL, NULL),
                     WATTLE_ENGINE_ERR_RANDOM);
    assert_int_equal(wattle_feeder_fill(&feeder, 1), WATTLE_ENGINE_ERR_ARGUMENT);
    twin_assert_blank(&t);
    assert_ok(wattle_feeder_begin(&feeder, &t.engine.bus, key, fixed_random, &entropy));
    assert_ok(wattle_feeder_fill(&feeder, 2));
    assert_int_equal(wattle_feeder_fill(&feeder, 2), WATTLE_ENGINE_ERR_RANDOM);
    assert_int_equal(wattle_engine_level(&t.engine), 2);
    assert_ok(wattle_feeder_end(&feeder));
    assert_true(all_zero(&feeder, sizeof feeder));
    twin_assert_blank(&t);
    wattle_key_free(key);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_length_and_a_bus_that_stalls),
        cmocka_unit_test(only_the_public_registers_can_be_read),
        cmocka_unit_test(a_rejected_response_is_never_read_and_is_erased),
        cmocka_unit_test(attempts_are_spent_at_once_and_erased_after),
        cmocka_unit_test(commands_out_of_turn),
        cmocka_unit_test(a_load_that_lost_a_word_makes_no_attempt),
        cmocka_unit_test(a_write_without_strobes_is_ignored),
        cmocka_unit_test(the_first_page_signs_and_loads_nothing),
        cmocka_unit_test(a_full_queue_takes_no_more),
        cmocka_unit_test(reset_and_zeroise_at_any_stage),
        cmocka_unit_test(the_driver_names_a_missing_engine_and_a_bad_key),
        cmocka_unit_test(the_driver_notices_a_reset_after_its_last_word),
        cmocka_unit_test(the_feeder_needs_entropy),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}
