/* The working memory of Falcon, Hawk and HAETAE: on the heap it is wiped and may be refused, and a
 * key in the caller's memory does without. The linker wraps the library's allocator. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_KEY = 2752, MAX_SIGNATURE = 2948 };

static const wattle_scheme schemes[] = {WATTLE_FALCON_512, WATTLE_FALCON_1024, WATTLE_HAWK_512,
                                        WATTLE_HAWK_1024,  WATTLE_HAETAE_2,    WATTLE_HAETAE_3,
                                        WATTLE_HAETAE_5};

static struct {
    bool refuses;
    size_t sizes[2]; /* of the blocks that are held, which go back last first */
    size_t given;
    size_t released;
} heap;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
 */
void *__real_wt_system_allocate(size_t size);
void *__wrap_wt_system_allocate(size_t size);
void __real_wt_system_release(void *memory);
void __wrap_wt_system_release(void *memory);

void *__wrap_wt_system_allocate(size_t size) {
    if (heap.refuses) {
        return NULL;
    }
    assert_in_range(heap.given - heap.released, 0, 1);
    heap.sizes[heap.given++ - heap.released] = size;
    return memset(__real_wt_system_allocate(size), 0xa5, size);
}

void __wrap_wt_system_release(void *memory) {
    assert_true(all_zero(memory, heap.sizes[heap.given - ++heap.released]));
    __real_wt_system_release(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
 */

typedef struct outputs {
    uint8_t public_key[MAX_KEY];
    uint8_t secret_key[MAX_KEY];
    uint8_t signature[MAX_SIGNATURE];
    size_t len;
} outputs;

#define SEEDED                                                                                     \
    (&(wattle_options){                                                                            \
        .flags = WATTLE_ALLOW_BROKEN, .random = seeded_random, .random_state = &(uint64_t){1}})

static wattle_status generate_raw(outputs *made, wattle_scheme scheme) {
    return wattle_key_generate_raw(made->public_key, MAX_KEY, made->secret_key, MAX_KEY, scheme,
                                   SEEDED);
}

static wattle_status sign_raw(outputs *made, wattle_scheme scheme) {
    return wattle_sign_raw(made->signature, MAX_SIGNATURE, &made->len, scheme, made->secret_key,
                           scheme_info(scheme).secret_key_size, "m", 1, SEEDED);
}

static void assert_signs_as(const outputs *raw, wattle_key *key) {
    outputs made;
    assert_ok(wattle_sign(made.signature, MAX_SIGNATURE, &made.len, key, "m", 1, SEEDED));
    assert_int_equal(made.len, raw->len);
    assert_memory_equal(made.signature, raw->signature, raw->len);
    assert_ok(wattle_verify(key, raw->signature, raw->len, "m", 1, NULL));
    wattle_key_free(key);
}

static void keys_in_the_callers_memory_need_no_heap(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof schemes / sizeof *schemes; i++) {
        const wattle_scheme scheme = schemes[i];
        outputs raw;
        heap.refuses = false;
        heap.given = heap.released = 0;
        assert_ok(generate_raw(&raw, scheme));
        assert_ok(sign_raw(&raw, scheme));
        assert_in_range(heap.given, 1, 3);
        assert_int_equal(heap.released, heap.given);

        heap.refuses = true;
        wattle_key *key = NULL;
        const size_t size = wattle_key_memory_size(scheme, WATTLE_KEY_SEED);
        void *memory = malloc(size);
        assert_ok(wattle_key_generate_in(&key, memory, size, scheme, SEEDED));
        assert_signs_as(&raw, key);
        assert_ok(wattle_key_import_in(&key, memory, size, scheme, WATTLE_KEY_SECRET,
                                       raw.secret_key, scheme_info(scheme).secret_key_size));
        assert_signs_as(&raw, key);
        free(memory);
    }
}

static void a_full_heap_is_reported(void **state) {
    (void)state;
    outputs made;
    const wattle_scheme signers[] = {WATTLE_FALCON_512, WATTLE_HAETAE_2};
    const wattle_scheme solvers[] = {WATTLE_FALCON_512, WATTLE_HAWK_512};
    for (size_t i = 0; i < 2; i++) {
        heap.refuses = false;
        assert_ok(generate_raw(&made, signers[i]));
        assert_ok(sign_raw(&made, signers[i]));
        heap.refuses = true;
        assert_int_equal(sign_raw(&made, signers[i]), WATTLE_ERR_MEMORY);
        assert_true(made.len == 0 && all_zero(made.signature, MAX_SIGNATURE));
        assert_int_equal(generate_raw(&made, solvers[i]), WATTLE_ERR_MEMORY);
        assert_true(all_zero(made.secret_key, MAX_KEY));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(keys_in_the_callers_memory_need_no_heap),
                                       cmocka_unit_test(a_full_heap_is_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
