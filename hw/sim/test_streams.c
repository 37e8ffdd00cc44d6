/* The two streams: back-pressure, packets that are refused, and reset in mid-stream. The model
 * itself checks the rules of AXI4-Stream in every cycle. */
#include "../driver/registers.h"
#include "support/support.h"
#include "twin.h"

enum { LONG_ENOUGH = 20000, A_WHILE = 2500 };

static twin t;
static const uint8_t text[300] = {0, 0, 3, 4, [63] = 5, [68] = 6, [299] = 7};
static size_t beat_size;

static int start(void **state) {
    (void)state;
    twin_start(&t, 4);
    beat_size = t.bus->read(NULL, ENGINE_STREAM);
    return 0;
}

static void command(uint32_t value) {
    t.bus->write(NULL, ENGINE_COMMAND, value);
}

static void assert_answer(bool ends, size_t len) {
    size_t got = 0;
    assert_int_equal(model_await_answer(t.signature, &got, ends ? LONG_ENOUGH : A_WHILE), ends);
    assert_int_equal(got, len);
}

static void assert_signed_mu(void) {
    assert_answer(true, WATTLE_ENGINE_SIGNATURE_SIZE);
    twin_compare(&t, WATTLE_ENGINE_OK, text);
}

static void both_ends_may_stall_at_random(void **state) {
    (void)state;
    twin_load_key(&t);
    static const size_t lengths[] = {0, 1, 2, 61, 62, 63, WATTLE_ENGINE_MAX_MESSAGE_SIZE};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        twin_load_wave(&t, TWIN_PASSING);
        model_set_jitter(i + 1);
        twin_sign(&t, (wattle_bytes){text, lengths[i]}, (wattle_bytes){0});
        model_set_jitter(0);
        assert_int_equal(t.place, 1);
    }
}

static void a_stalled_signature_waits_and_outlives_commands(void **state) {
    (void)state;
    static const uint32_t commands[] = {ENGINE_CLEAR, ENGINE_ZEROISE};
    for (size_t i = 0; i < 2; i++) {
        twin_load_key(&t);
        twin_load_wave(&t, TWIN_PASSING);
        model_send(text, WATTLE_MU_SIZE, true);
        model_allow(SIZE_MAX, 3);
        assert_answer(false, 3 * beat_size);
        assert_int_equal(t.bus->read(NULL, ENGINE_SIGNATURE), 0);
        command(commands[i]);
        assert_answer(false, 3 * beat_size);
        model_allow(SIZE_MAX, SIZE_MAX);
        assert_signed_mu();
    }
}

static void a_request_that_runs_out_gets_an_empty_packet(void **state) {
    (void)state;
    twin_load_key(&t);
    twin_load_wave(&t, TWIN_FAILING_LATER);
    model_send(text, WATTLE_MU_SIZE, true);
    assert_answer(true, 0);
    twin_assert_error(&t, ENGINE_EMPTY);
    assert_int_equal(model_bytes_held("response") + model_bytes_held("queue"), 0);
    t.spent = t.loaded;
    twin_sign_mu(&t, text);
    assert_int_equal(t.place, 0);
}

static void a_packet_of_a_wrong_length_spends_nothing(void **state) {
    (void)state;
    static const struct {
        size_t len;
        bool is_mu;
    } packets[] = {{72, false}, {300, false}, {63, true}, {65, true}, {0, true}, {256, true}};
    twin_load_key(&t);
    twin_load_wave(&t, TWIN_PASSING);
    for (size_t i = 0; i < sizeof packets / sizeof *packets; i++) {
        model_send(text, packets[i].len, packets[i].is_mu);
        assert_answer(true, 0);
        twin_assert_error(&t, ENGINE_BAD_ACCESS);
    }
    twin_sign_mu(&t, text);
    assert_int_equal(t.place, 1);
}

static void a_packet_waits_for_its_turn(void **state) {
    (void)state;
    twin_load_key(&t);
    twin_load_wave(&t, TWIN_PASSING);
    t.bus->write(NULL, ENGINE_ATTEMPT, 0);
    model_send(text, WATTLE_MU_SIZE, true);
    assert_answer(false, 0);
    command(ENGINE_CLEAR);
    assert_signed_mu();

    assert_ok(wattle_engine_zeroise(&t.engine));
    assert_int_equal(
        wattle_engine_sign_mu(t.signature, sizeof t.signature, &t.engine, text, WATTLE_MU_SIZE),
        WATTLE_ENGINE_ERR_OUT_OF_TURN);
}

static void zeroise_in_a_request_ends_it_with_an_empty_packet(void **state) {
    (void)state;
    for (size_t sent = 1; sent <= 71; sent += 70) {
        twin_load_key(&t);
        twin_load_wave(&t, TWIN_PASSING);
        model_send(text, 71, false);
        model_allow(sent, SIZE_MAX);
        model_idle(30);
        command(ENGINE_ZEROISE);
        model_idle(2);
        model_allow(SIZE_MAX, SIZE_MAX);
        assert_answer(true, 0);
        command(ENGINE_CLEAR);
        twin_assert_blank(&t);
    }
}

static void reset_in_mid_stream_leaves_nothing(void **state) {
    (void)state;
    const size_t last = (WATTLE_ENGINE_SIGNATURE_SIZE - 1) / beat_size;
    const size_t stops[][2] = {{1, 0}, {SIZE_MAX, 0}, {SIZE_MAX, 5}, {SIZE_MAX, last}};
    for (size_t i = 0; i < sizeof stops / sizeof *stops; i++) {
        twin_load_key(&t);
        twin_load_wave(&t, TWIN_PASSING);
        model_send(text, 71, false);
        model_allow(stops[i][0], stops[i][1]);
        assert_answer(false, stops[i][1] * beat_size);
        model_reset();
        twin_assert_blank(&t);
    }
    twin_load_key(&t);
    twin_load_wave(&t, TWIN_PASSING);
    twin_sign_mu(&t, text);
    assert_int_equal(t.place, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_ends_may_stall_at_random),
        cmocka_unit_test(a_stalled_signature_waits_and_outlives_commands),
        cmocka_unit_test(a_request_that_runs_out_gets_an_empty_packet),
        cmocka_unit_test(a_packet_of_a_wrong_length_spends_nothing),
        cmocka_unit_test(a_packet_waits_for_its_turn),
        cmocka_unit_test(zeroise_in_a_request_ends_it_with_an_empty_packet),
        cmocka_unit_test(reset_in_mid_stream_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}
