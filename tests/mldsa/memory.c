/* Signatures and verdicts do not depend on where the work lies, nor on how many attempts are made
 * side by side. The linker sends the library's allocations and its choice of kernels here. */
#include "api/key.h"
#include "schemes/mldsa/mldsa.h"
#include "support/support.h"

#include <string.h>

enum { SETS = 6, MAX_SIGNATURE = 4627, BATCH = 7 };

static struct {
    bool fails;
    size_t asked;
    size_t held;
    size_t size;
    size_t wiped; /* bytes at the start of the last block, when it was released */
} heap;

static unsigned attempts = 1;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_wt_system_allocate(size_t size);
void *__wrap_wt_system_allocate(size_t size);
void __real_wt_system_release(void *memory);
void __wrap_wt_system_release(void *memory);
const wt_mldsa_kernels *__real_wt_mldsa_current(void);
const wt_mldsa_kernels *__wrap_wt_mldsa_current(void);

void *__wrap_wt_system_allocate(size_t size) {
    heap.asked++;
    if (heap.fails) {
        return NULL;
    }
    heap.held++;
    heap.size = size;
    return memset(__real_wt_system_allocate(size), 0xa5, size);
}

void __wrap_wt_system_release(void *memory) {
    const uint8_t *bytes = memory;
    heap.held--;
    heap.wiped = 0;
    while (heap.wiped < heap.size && bytes[heap.wiped] == 0) {
        heap.wiped++;
    }
    __real_wt_system_release(memory);
}

const wt_mldsa_kernels *__wrap_wt_mldsa_current(void) {
    static wt_mldsa_kernels kernels;
    kernels = *__real_wt_mldsa_current();
    kernels.attempts = attempts;
    return &kernels;
}

// NOLINTEND(bugprone-reserved-identifier)

enum { PLAIN, PREPARED, PLAIN_IN, PREPARED_IN, FORMS };

/* The last two lie in memory that the next call with this number uses again. */
static void make_forms(wattle_key *keys[FORMS], wattle_scheme scheme, uint8_t number) {
    static uint8_t plain[BATCH][8192 + 4096];
    static uint8_t prepared[BATCH][100 * 1024];
    const uint8_t seed[32] = {number};
    assert_ok(wattle_key_import(&keys[PLAIN], scheme, WATTLE_KEY_SEED, seed, sizeof seed));
    assert_ok(wattle_key_prepare(&keys[PREPARED], keys[PLAIN]));
    assert_ok(wattle_key_import_in(&keys[PLAIN_IN], plain[number], sizeof *plain, scheme,
                                   WATTLE_KEY_SEED, seed, sizeof seed));
    assert_ok(wattle_key_prepare_in(&keys[PREPARED_IN], prepared[number], sizeof *prepared,
                                    keys[PLAIN_IN]));
}

static void free_forms(wattle_key *keys[FORMS]) {
    for (size_t form = 0; form < FORMS; form++) {
        wattle_key_free(keys[form]);
    }
}

static const wattle_options deterministic = {.flags = WATTLE_DETERMINISTIC};

/* Form FORMS is the raw key, whose check is one more pass over the matrix. */
static void assert_signs(const uint8_t *expected, wattle_key *keys[FORMS], size_t form,
                         uint8_t message) {
    uint8_t secret[4896];
    uint8_t signature[MAX_SIGNATURE];
    size_t secret_len = 0;
    size_t len = 0;
    assert_ok(wattle_key_export(secret, sizeof secret, &secret_len, keys[0], WATTLE_KEY_SECRET));
    heap.asked = 0;
    assert_ok(
        form < FORMS
            ? wattle_sign(signature, MAX_SIGNATURE, &len, keys[form], &message, 1, &deterministic)
            : wattle_sign_raw(signature, MAX_SIGNATURE, &len, wattle_key_scheme(keys[0]), secret,
                              secret_len, &message, 1, &deterministic));
    assert_memory_equal(signature, expected, len);
    assert_int_equal(heap.held, 0);

    const wt_mldsa_params *params = wt_mldsa_params_of(wattle_key_scheme(keys[0]));
    if (form == PLAIN_IN || form == PREPARED_IN) {
        assert_int_equal(heap.asked, 0);
    } else if (form != PREPARED && params->k > 4) {
        assert_int_equal(heap.asked, 1);
    }
    if (heap.asked > 0 && !heap.fails) {
        /* Only the matrix may be left. */
        const size_t entries = form == PREPARED ? 0 : (size_t)params->k * params->l;
        assert_true(heap.wiped + entries * sizeof(wt_mldsa_poly) >= heap.size);
    }
}

static void signatures_are_the_same(void **state) {
    (void)state;
    for (size_t set = 0; set < SETS; set++) {
        wattle_key *keys[FORMS];
        make_forms(keys, wt_mldsa_params_at(set)->scheme, 0);
        for (uint8_t message = 0; message < 3; message++) {
            uint8_t expected[MAX_SIGNATURE];
            size_t len = 0;
            assert_ok(wt_mldsa_lean_sign(expected, &len,
                                         &(wt_key){.scheme = wattle_key_scheme(keys[0]),
                                                   .secret_key = keys[0]->view.secret_key},
                                         &(wt_message){.body = &message, .body_len = 1},
                                         &(wt_randomness){.deterministic = true}));
            for (size_t i = 0; i < (size_t)4 * (FORMS + 1); i++) {
                heap.fails = i % 2 != 0;
                attempts = 1 + i / 2 % 2;
                assert_signs(expected, keys, i / 4, message);
            }
        }
        free_forms(keys);
    }
}

/* Item 4 is forged, and item 5 is malformed. */
static void assert_verdicts(const wattle_batch_item *items, bool may_allocate) {
    wattle_status verdicts[BATCH];
    heap.asked = 0;
    assert_int_equal(wattle_verify_batch(verdicts, items, BATCH), WATTLE_ERR_SIGNATURE);
    assert_int_equal(heap.asked, may_allocate);
    for (size_t n = 0; n < BATCH; n++) {
        assert_int_equal(verdicts[n], n == 4 || n == 5 ? WATTLE_ERR_SIGNATURE : WATTLE_OK);
        wattle_status alone = WATTLE_OK;
        assert_int_equal(wattle_verify_batch(&alone, &items[n], 1), verdicts[n]);
    }
    assert_true(heap.held == 0 && (may_allocate || heap.asked == 0));
}

/* One key twice in a row keeps its matrix if there is room, and a prepared key comes between two
 * that are not. The messages are long enough to make a single verification ask for the heap. */
static void verdicts_are_the_same(void **state) {
    (void)state;
    static const uint8_t message[4096];
    static const uint8_t signers[BATCH] = {0, 0, 1, 2, 3, 1, 0};
    static uint8_t signatures[BATCH][MAX_SIGNATURE];
    for (size_t set = 0; set < SETS; set++) {
        wattle_key *keys[4][FORMS];
        wattle_batch_item items[BATCH];
        for (uint8_t n = 0; n < 4; n++) {
            make_forms(keys[n], wt_mldsa_params_at(set)->scheme, n);
        }
        for (size_t n = 0; n < BATCH; n++) {
            items[n] = (wattle_batch_item){
                .signature = signatures[n], .message = message, .message_len = sizeof message - n};
            assert_ok(wattle_sign(signatures[n], MAX_SIGNATURE, &items[n].signature_len,
                                  keys[signers[n]][PREPARED], message, items[n].message_len,
                                  &deterministic));
        }
        signatures[4][100] ^= 1;
        signatures[5][items[5].signature_len - 1] = 255;
        for (size_t i = 0; i < 3; i++) {
            heap.fails = i == 1;
            for (size_t n = 0; n < BATCH; n++) {
                items[n].key = keys[signers[n]][(i == 2 ? PLAIN_IN : PLAIN) + (n == 2)];
            }
            assert_verdicts(items, i != 2);
        }
        for (size_t n = 0; n < 4; n++) {
            free_forms(keys[n]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(signatures_are_the_same),
                                       cmocka_unit_test(verdicts_are_the_same)};
    return run_on_each_backend(tests);
}
