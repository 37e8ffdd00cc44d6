/* Every public call of every family works on a 64 KiB thread, and calls on objects in the caller's
 * memory take nothing from the heap. The linker wraps malloc() to count its calls. */
#include "store/scratch.h"
#include "support/memory_store.h"
#include "support/stack.h"

#include "api/key.h"
#include "api/stateful/signer.h"

#include <wattle/encoding.h>
#include <wattle/parts.h>

#include <stdio.h>
#include <stdlib.h>

enum { SMALL_THREAD = 64 * KIB, ROOM = 1024 * KIB, BATCH = 9 };

static const wattle_options allowed = {.flags = WATTLE_ALLOW_BROKEN};
static const char message[] = "a message";

/* Everything large is here, so that the jobs' own frames are small. */
static struct {
    wattle_scheme scheme;
    wattle_scheme_info info;
    bool on_heap;
    wattle_key *key;
    wattle_key *other;
    uint8_t key_room[ROOM];
    uint8_t other_room[ROOM];
    uint8_t object_room[2][ROOM];
    uint8_t public_key[4 * KIB];
    uint8_t secret_key[8 * KIB];
    uint8_t output[128 * KIB];
    size_t output_len;
    uint8_t reply[8 * KIB];
    uint8_t shared[32];
    memory_store store;
    size_t allocations;
    size_t failures;
} job;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
 */
void *__real_malloc(size_t size);
void *__wrap_malloc(size_t size);

void *__wrap_malloc(size_t size) {
    __atomic_fetch_add(&job.allocations, 1, __ATOMIC_RELAXED);
    return __real_malloc(size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
 */

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const wattle_status status_ = (call);                                                      \
        if (status_ != WATTLE_OK) {                                                                \
            return status_;                                                                        \
        }                                                                                          \
    } while (0)

static wattle_status generate(void) {
    return job.on_heap ? wattle_key_generate(&job.key, job.scheme, &allowed)
                       : wattle_key_generate_in(&job.key, job.key_room, ROOM, job.scheme, &allowed);
}

static wattle_status import(void) {
    for (wattle_key_part part = WATTLE_KEY_PUBLIC; wattle_key_has(job.key, part); part++) {
        size_t len = 0;
        TRY(wattle_key_export(job.output, sizeof job.output, &len, job.key, part));
        TRY(job.on_heap ? wattle_key_import(&job.other, job.scheme, part, job.output, len)
                        : wattle_key_import_in(&job.other, job.other_room, ROOM, job.scheme, part,
                                               job.output, len));
        wattle_key_free(job.other);
    }
    return WATTLE_OK;
}

static wattle_status key_files(void) {
    const bool stateful = (job.info.abilities & WATTLE_IS_STATEFUL) != 0;
    size_t len = 0;
    TRY(wattle_keyfile_write(job.output, sizeof job.output, &len, job.key,
                             stateful ? WATTLE_FORM_PUBLIC : WATTLE_FORM_EXPANDED,
                             WATTLE_FORMAT_PEM));
    TRY(job.on_heap
            ? wattle_keyfile_read(&job.other, NULL, job.output, len)
            : wattle_keyfile_read_in(&job.other, NULL, job.other_room, ROOM, job.output, len));
    wattle_key_free(job.other);
    return WATTLE_OK;
}

static wattle_status prepare(void) {
    TRY(job.on_heap ? wattle_key_prepare(&job.other, job.key)
                    : wattle_key_prepare_in(&job.other, job.other_room, ROOM, job.key));
    wattle_key_free(job.key);
    job.key = job.other;
    return WATTLE_OK;
}

static wattle_status sign(void) {
    return wattle_sign(job.output, sizeof job.output, &job.output_len, job.key, message,
                       sizeof message, &allowed);
}

static wattle_status verify(void) {
    return wattle_verify(job.key, job.output, job.output_len, message, sizeof message, NULL);
}

static wattle_status verify_batch(void) {
    static wattle_batch_item items[BATCH];
    wattle_status verdicts[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        items[i] = (wattle_batch_item){.key = job.key,
                                       .signature = job.output,
                                       .signature_len = job.output_len,
                                       .message = message,
                                       .message_len = sizeof message};
    }
    return wattle_verify_batch(verdicts, items, BATCH);
}

static wattle_status sign_stream(void) {
    wattle_stream *stream = NULL;
    TRY(job.on_heap ? wattle_sign_begin(&stream, job.key, &allowed)
                    : wattle_sign_begin_in(&stream, job.object_room[0], ROOM, job.key, &allowed));
    TRY(wattle_stream_update(stream, message, sizeof message));
    if ((job.info.abilities & WATTLE_TWO_PASS) != 0) {
        TRY(wattle_stream_rewind(stream));
        TRY(wattle_stream_update(stream, message, sizeof message));
    }
    TRY(wattle_sign_finish(stream, job.output, sizeof job.output, &job.output_len));
    wattle_stream_free(stream);
    return WATTLE_OK;
}

static wattle_status verify_stream(void) {
    wattle_stream *stream = NULL;
    wattle_stream *copy = NULL;
    TRY(job.on_heap ? wattle_verify_begin(&stream, job.key, job.output, job.output_len, NULL)
                    : wattle_verify_begin_in(&stream, job.object_room[0], ROOM, job.key, job.output,
                                             job.output_len, NULL));
    TRY(wattle_stream_update(stream, message, sizeof message));
    TRY(job.on_heap ? wattle_stream_copy(&copy, stream)
                    : wattle_stream_copy_in(&copy, job.object_room[1], ROOM, stream));
    wattle_stream_free(stream);
    TRY(wattle_verify_finish(copy));
    wattle_stream_free(copy);
    return WATTLE_OK;
}

/* The third signature finds the pool empty. */
static wattle_status sign_from_pool(void) {
    const wattle_pool_options options = {.capacity = 2};
    wattle_pool *pool = NULL;
    TRY(job.on_heap ? wattle_pool_create(&pool, job.key, &options)
                    : wattle_pool_create_in(&pool, job.object_room[0], ROOM, job.key, &options));
    TRY(wattle_pool_fill(pool, WATTLE_POOL_ALL));
    for (size_t i = 0; i < 3; i++) {
        TRY(wattle_pool_sign(job.output, sizeof job.output, &job.output_len, pool, message,
                             sizeof message, NULL));
    }
    wattle_pool_free(pool);
    return WATTLE_OK;
}

static wattle_status encap_and_decap(void) {
    TRY(wattle_encap(job.output, sizeof job.output, job.shared, 32, job.key, NULL));
    return wattle_decap(job.shared, 32, job.key, job.output, job.info.ciphertext_size, NULL);
}

static wattle_status exchange(void) {
    wattle_exchange *begun = NULL;
    TRY(job.on_heap
            ? wattle_exchange_begin(&begun, job.output, sizeof job.output, WATTLE_AKE, job.key,
                                    job.key, NULL)
            : wattle_exchange_begin_in(&begun, job.object_room[0], ROOM, job.output,
                                       sizeof job.output, WATTLE_AKE, job.key, job.key, NULL));
    TRY(wattle_exchange_respond(job.reply, sizeof job.reply, job.shared, 32, WATTLE_AKE, job.key,
                                job.key, job.output,
                                wattle_exchange_request_size(job.scheme, WATTLE_AKE), NULL));
    TRY(wattle_exchange_finish(begun, job.shared, 32, job.reply,
                               wattle_exchange_reply_size(job.scheme, WATTLE_AKE)));
    wattle_exchange_free(begun);
    return WATTLE_OK;
}

static wattle_status raw_calls(void) {
    const wattle_scheme_info *info = &job.info;
    const wattle_options options = {
        .flags = WATTLE_ALLOW_BROKEN |
                 ((info->abilities & WATTLE_CAN_DETERMINISTIC) != 0 ? WATTLE_DETERMINISTIC : 0)};
    TRY(wattle_key_generate_raw(job.public_key, sizeof job.public_key, job.secret_key,
                                sizeof job.secret_key, job.scheme, &allowed));
    if ((info->abilities & WATTLE_CAN_ENCAP) != 0) {
        TRY(wattle_encap_raw(job.output, sizeof job.output, job.shared, 32, job.scheme,
                             job.public_key, info->public_key_size, NULL));
        return wattle_decap_raw(job.shared, 32, job.scheme, job.secret_key, info->secret_key_size,
                                job.output, info->ciphertext_size, NULL);
    }
    TRY(wattle_sign_raw(job.output, sizeof job.output, &job.output_len, job.scheme, job.secret_key,
                        info->secret_key_size, message, sizeof message, &options));
    return wattle_verify_raw(job.scheme, job.public_key, info->public_key_size, job.output,
                             job.output_len, message, sizeof message, NULL);
}

static wattle_status parts(void) {
    for (size_t i = 0; wattle_part_name(job.scheme, i) != NULL; i++) {
        TRY(wattle_part_run(job.scheme, i, 1));
    }
    const bool signs = (job.info.abilities & WATTLE_CAN_SIGN) != 0;
    const wattle_status status = wattle_part_run_hashing(job.scheme, signs ? "verify" : "decap", 1);
    return status == WATTLE_ERR_OPERATION ? WATTLE_OK : status;
}

static wattle_status create_and_open(void) {
    static uint8_t room[16 * ROOM];
    const wattle_store store = memory_store_calls(&job.store);
    const wattle_state_options options = {.threads = 1};
    job.store = (memory_store){.cache_failure = WATTLE_ERR_STORE};
    TRY(wattle_key_create_in(&job.key, room, sizeof room, job.scheme, &store, &options));
    wattle_key_free(job.key);
    return wattle_key_open_in(&job.key, room, sizeof room, &store, &options);
}

static wattle_status file_store(void) {
    static wattle_file_store_info info;
    const wattle_file_store_options replace = {.flags = WATTLE_FILE_STORE_REPLACE};
    const wattle_count leaves = wattle_count_of(2);
    TRY(wattle_file_store_create(&job.key, job.scheme, "key", &replace, NULL));
    wattle_key_free(job.key);
    (void)remove("share");
    (void)remove("bound");
    TRY(wattle_file_store_split("share", "key", &leaves, NULL));
    TRY(wattle_file_store_bind("bound", "key", &leaves, job.shared, 32, NULL));
    TRY(wattle_file_store_reseal("key", NULL));
    TRY(wattle_file_store_adopt("key", NULL));
    TRY(wattle_file_store_describe(&info, "key", NULL));
    TRY(wattle_file_store_open(&job.key, "key", NULL, NULL));
    return wattle_key_reserve(job.key, 2);
}

static wattle_status find_and_move_past_leaf(void) {
    wattle_count leaf;
    TRY(sign());
    TRY(wattle_signature_leaf(&leaf, job.scheme, job.output, job.output_len));
    TRY(wattle_key_find_leaf(&leaf, job.key, job.output, job.output_len));
    TRY(wattle_key_move_past(job.key, &leaf));
    return wattle_key_remaining(&leaf, job.key);
}

/* The deepest way down: a failed check rebuilds the trees, and saves them, within a pool's fill. */
static wattle_status mend_trees(void) {
    wt_trees *trees = &job.key->signer->trees;
    trees->lowest_root[0] ^= 1;
    (void)remove("key.cache");
    return sign_from_pool();
}

static int count_entry(void *count, const wattle_log_entry *entry) {
    (void)entry;
    ++*(size_t *)count;
    return 0;
}

static wattle_status read_log(void) {
    size_t count = 0;
    TRY(wattle_file_store_read_log("key", count_entry, &count, NULL));
    return count > 0 ? WATTLE_OK : WATTLE_ERR_LOG_READ;
}

static wattle_status hashes(void) {
    static wattle_bytes messages[17];
    for (size_t i = 0; i < 17; i++) {
        messages[i] = (wattle_bytes){job.secret_key, 100 * i};
    }
    for (wattle_hash_id hash = WATTLE_SHA2_256; hash <= WATTLE_SHAKE_256; hash++) {
        TRY(wattle_hash(job.output, wattle_hash_size(hash), hash, job.secret_key, 1000));
        TRY(wattle_hash_many(job.output, wattle_hash_size(hash), hash, messages, 17));
    }
    return WATTLE_OK;
}

/* Counts a failure and goes on, so that one run lists them all. */
static void check(const char *name, stack_job *call) {
    job.allocations = 0;
    const size_t used = stack_run_in(SMALL_THREAD, call);
    const bool failed = used > SMALL_THREAD || (!job.on_heap && job.allocations > 0);
    job.failures += failed;
    if (failed || getenv("WATTLE_SHOW_STACK") != NULL) {
        printf("%s, %s, %s: %zu bytes below the caller, %zu allocations%s\n", job.info.name,
               job.on_heap ? "on the heap" : "in the caller's memory", name,
               (size_t)(stack_top - stack_low), job.allocations, failed ? ": TOO MUCH" : "");
    }
}

#define CHECK(call) check(#call, call)

static void check_operations(void) {
    if ((job.info.abilities & WATTLE_CAN_ENCAP) != 0) {
        CHECK(encap_and_decap);
        CHECK(exchange);
        return;
    }
    CHECK(sign);
    CHECK(verify);
    CHECK(verify_batch);
    CHECK(sign_stream);
    CHECK(verify_stream);
    if ((job.info.abilities & WATTLE_CAN_POOL) != 0) {
        CHECK(sign_from_pool);
    }
}

static void check_scheme(wattle_scheme scheme, bool on_heap) {
    job.scheme = scheme;
    job.info = scheme_info(scheme);
    job.on_heap = on_heap;
    const bool stateful = (job.info.abilities & WATTLE_IS_STATEFUL) != 0;
    if (!stateful) {
        CHECK(generate);
    } else if (on_heap) {
        CHECK(file_store);
    } else {
        CHECK(create_and_open);
    }
    CHECK(import);
    CHECK(key_files);
    check_operations();
    if (!stateful) {
        CHECK(prepare);
        check_operations();
    } else if (on_heap) {
        CHECK(find_and_move_past_leaf);
        CHECK(mend_trees);
        CHECK(read_log);
    }
    wattle_key_free(job.key);
    if (on_heap) {
        CHECK(parts);
    }
    if (on_heap && !stateful) {
        CHECK(raw_calls);
    }
}

static void lattice_schemes(void **state) {
    (void)state;
    job.failures = 0;
    for (size_t i = 0; wattle_scheme_at(i) != 0; i++) {
        const wattle_scheme scheme = wattle_scheme_at(i);
        if ((scheme_info(scheme).abilities & (WATTLE_IS_STATEFUL | WATTLE_TWO_PASS)) == 0) {
            check_scheme(scheme, true);
            check_scheme(scheme, false);
        }
    }
    CHECK(hashes);
    assert_int_equal(job.failures, 0);
}

/* One quick set for each engine: a set's other parameters do not change the frames. */
static void hash_based_schemes(void **state) {
    (void)state;
    static const char *const names[] = {
        "SLH-DSA-SHA2-128f",       "SLH-DSA-SHA2-192f",
        "SLH-DSA-SHAKE-128f",      "LMS-SHA256-H5-W1",
        "LMS-SHAKE256_192-H5-W4",  "HSS-SHA256-H5-W2/H5-W2/H5-W2/H5-W2/H5-W2/H5-W2/H5-W2/H5-W2",
        "XMSSMT-SHA2_20/4_256",    "XMSSMT-SHA2_20/4_512",
        "XMSSMT-SHAKE256_20/4_192"};
    job.failures = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        wattle_scheme scheme = 0;
        assert_ok(wattle_scheme_find(&scheme, names[i]));
        check_scheme(scheme, true);
        check_scheme(scheme, false);
    }
    assert_int_equal(job.failures, 0);
}

static wattle_status too_deep(void) {
    volatile uint8_t frame[SMALL_THREAD];
    frame[0] = 0;
    return frame[0] == 0 ? WATTLE_OK : WATTLE_ERR_ARGUMENT;
}

static void an_overflow_is_seen(void **state) {
    (void)state;
    assert_true(stack_run_in(SMALL_THREAD, too_deep) > SMALL_THREAD);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(lattice_schemes),
                                       cmocka_unit_test(hash_based_schemes),
                                       cmocka_unit_test(an_overflow_is_seen)};
    void *scratch = NULL;
    if (enter_scratch(&scratch) != 0) {
        return 1;
    }
    const int status = run_on_each_variant(tests);
    return leave_scratch(&scratch) != 0 || status != 0;
}
