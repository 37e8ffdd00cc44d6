#include "support/stateful.h"

#include "api/key.h"
#include "api/stateful/signer.h"
#include "base/bytes.h"

#include <string.h>

wattle_status try_to_sign_note(signed_note *signature, const wattle_key *key) {
    return wattle_sign(signature->bytes, wattle_signature_size(key), &signature->len, key, NOTE,
                       sizeof NOTE, &(wattle_options){.random = zero_random});
}

void sign_note(signed_note *signature, const wattle_key *key) {
    assert_in_range(wattle_signature_size(key), 1, sizeof signature->bytes);
    assert_ok(try_to_sign_note(signature, key));
    assert_int_equal(signature->len, wattle_signature_size(key));
    assert_ok(wattle_verify(key, signature->bytes, signature->len, NOTE, sizeof NOTE, NULL));
}

uint64_t index_of(const signed_note *signature, const wattle_key *key) {
    wt_hypertree plan;
    assert_ok(wt_stateful_plan(&plan, wattle_key_scheme(key)));
    uint64_t index = 0;
    if ((plan.scheme & 0xff) == WATTLE_XMSS) {
        for (size_t i = 0; i < plan.levels[plan.depth - 1].chains_at - plan.n; i++) {
            index = index << 8 | signature->bytes[i];
        }
        return index;
    }
    for (unsigned level = 0; level < plan.depth; level++) {
        const uint8_t *leaf = signature->bytes + plan.levels[level].chains_at - plan.n - 8;
        index = index << plan.levels[level].height | wt_load_be32(leaf);
    }
    return index;
}

void sign_note_at(const wattle_key *key, uint64_t index) {
    static signed_note signature;
    sign_note(&signature, key);
    assert_int_equal(index_of(&signature, key), index);
}

uint64_t sign_in_a_row(const wattle_key *key, uint64_t first, uint64_t count) {
    uint64_t *pieces = &key->signer->trees.unsaved_pieces;
    uint64_t most = 0;
    for (uint64_t index = first; index < first + count; index++) {
        *pieces = 0;
        sign_note_at(key, index);
        most = *pieces > most ? *pieces : most;
    }
    /* So that freeing the key still saves the cache. */
    *pieces = 1;
    return most;
}

wattle_scheme scheme_named(const char *name) {
    wattle_scheme scheme = 0;
    assert_ok(wattle_scheme_find(&scheme, name));
    return scheme;
}

wattle_key *new_key(memory_store *store, const char *name) {
    wattle_key *key = NULL;
    *store = (memory_store){0};
    assert_ok(memory_store_create_named(&key, store, name));
    store->builds = 0;
    return key;
}

wattle_key *open_key(memory_store *store) {
    wattle_key *key = NULL;
    assert_ok(memory_store_open(&key, store));
    return key;
}

void discard_key(wattle_key *key, memory_store *store) {
    wattle_key_free(key);
    memory_store_drop_cache(store);
}

static wattle_status verify_in_pieces(const wattle_key *key, wattle_bytes signature,
                                      wattle_bytes message) {
    wattle_stream *stream = NULL;
    assert_ok(wattle_verify_begin(&stream, key, signature.data, signature.len, NULL));
    for (size_t done = 0, size = 1; done < message.len; done += size, size *= 3) {
        size = size < message.len - done ? size : message.len - done;
        assert_ok(wattle_stream_update(stream, (const uint8_t *)message.data + done, size));
    }
    const wattle_status verdict = wattle_verify_finish(stream);
    wattle_stream_free(stream);
    return verdict;
}

void assert_verdict(wattle_status verdict, wattle_scheme scheme, wattle_bytes public_key,
                    wattle_bytes signature, wattle_bytes message) {
    wattle_key *key = NULL;
    assert_ok(wattle_key_import(&key, scheme, WATTLE_KEY_PUBLIC, public_key.data, public_key.len));
    assert_int_equal(
        wattle_verify(key, signature.data, signature.len, message.data, message.len, NULL),
        verdict);
    assert_int_equal(verify_in_pieces(key, signature, message), verdict);
    const bool is_lms = (uint8_t)scheme == (uint8_t)WATTLE_LMS;
    assert_int_equal(boot_verdict(is_lms ? wattle_boot_begin_lms : wattle_boot_begin_xmss, scheme,
                                  public_key, signature, message, NULL),
                     verdict);
    wattle_key_free(key);

    const wattle_batch_item item = {NULL,           scheme,         public_key.data,
                                    public_key.len, signature.data, signature.len,
                                    message.data,   message.len,    NULL};
    wattle_batch_item items[2] = {item, item};
    items[0].message = "another message";
    items[0].message_len = 15;
    wattle_status verdicts[2];
    assert_int_equal(wattle_verify_batch(verdicts, items, 2), WATTLE_ERR_SIGNATURE);
    assert_int_equal(verdicts[0], WATTLE_ERR_SIGNATURE);
    assert_int_equal(verdicts[1], verdict);
}

void assert_record_verdict(record *r, wattle_scheme scheme) {
    const bool valid = !record_has(r, "result") || record_is(r, "result", "valid");
    assert_verdict(valid ? WATTLE_OK : WATTLE_ERR_SIGNATURE, scheme, record_bytes(r, "pk"),
                   record_bytes(r, "sig"), record_bytes(r, "msg"));
}

unsigned top_height(wattle_scheme scheme) {
    wt_hypertree plan;
    assert_ok(wt_stateful_plan(&plan, scheme));
    return plan.levels[0].height;
}

bool has_many_trees_of_height_10(wattle_scheme scheme) {
    wt_hypertree plan;
    assert_ok(wt_stateful_plan(&plan, scheme));
    return plan.levels[0].height == 10 && plan.depth >= 3;
}

void regenerate_xmss(record *r, bool with_signature) {
    static const char *const fields[] = {"sk_seed", "sk_prf", "pub_seed"};
    uint8_t seed[WT_MAX_STATEFUL_SEED_SIZE];
    size_t seed_len = 0;
    for (size_t i = 0; i < 3; i++) {
        const wattle_bytes part = record_bytes(r, fields[i]);
        memcpy(seed + seed_len, part.data, part.len);
        seed_len += part.len;
    }
    memory_store store = {0};
    wattle_key *key = NULL;
    assert_ok(memory_store_create(&key, &store, record_scheme(r), (wattle_bytes){seed, seed_len},
                                  WATTLE_TOP_TREE_ONLY));
    static signed_note made;
    assert_ok(wattle_key_export(made.bytes, sizeof made.bytes, &made.len, key, WATTLE_KEY_PUBLIC));
    assert_record_equal(r, "pk", made.bytes, made.len);
    if (with_signature) {
        assert_ok(wattle_count_parse(&store.next, record_text(r, "index")));
        const wattle_bytes message = record_bytes(r, "msg");
        assert_ok(wattle_sign(made.bytes, sizeof made.bytes, &made.len, key, message.data,
                              message.len, NULL));
        assert_record_equal(r, "sig", made.bytes, made.len);
    }
    discard_key(key, &store);
}
